"""The collective functions of sub-groups, each with its operands and its model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import ALL_SCALARS, INT, UINT, USHORT, Array, Element, Fixture, Teams

from .layout import Layout

INTEGERS = ALL_SCALARS[:8]
KINDS = ("reduce", "scan_inclusive", "scan_exclusive")
CLUSTERS = tuple(2**n for n in range(8))


@dataclass(frozen=True)
class Modelled:
    """`x` and `k` go in, and `result` comes out of each active item, unless it is `undefined`."""

    x: Array
    result: Array
    k: Array | None = None
    undefined: Array | bool = False


Model = Callable[[Fixture, Element, Layout], Modelled]


@dataclass(frozen=True)
class Function:
    """`call` is an expression of `x` and `k`. With `clusters` it has `{}` for the cluster's size,
    which the model gets as `cluster`."""

    name: str
    call: str
    model: Callable[..., Modelled]
    types: tuple[Element, ...] = ALL_SCALARS
    clusters: bool = False

    @property
    def calls(self) -> dict[int, str]:
        return {size: self.call.format(size) for size in (CLUSTERS if self.clusters else (0,))}

    @property
    def statements(self) -> list[str]:
        """With `clusters`, `x` stays as it is if the call resolves to a wider overload."""
        text = "if (sizeof({0}) == sizeof x) x = {0};" if self.clusters else "x = {0};"
        return [text.format(call) for call in self.calls.values()]


# Reductions, scans and votes


def _combined(
    operation: str, kind: str, t: Fixture, scalar: Element, layout: Layout,
    cluster: int = 0, *, only_ones: bool = False,
) -> Modelled:  # fmt: skip
    teams = layout.teams.clusters(cluster) if cluster else layout.teams
    x = t.team_operands(scalar, teams, operation)
    x = (x != 0).astype(x.dtype) if only_ones else x
    return Modelled(x, teams.combined(operation, kind, x))


def logical(name: str, operation: str, kind: str, clusters: bool = False) -> Iterator[Function]:
    """One for predicates of 0 and 1, and one where any other number stands for true."""
    call = f"sub_group_{name}(x{', {}' if clusters else ''}) != 0"
    for label, only_ones in (name, True), (f"{name}_nonzero", False):
        model = partial(_combined, operation, kind, only_ones=only_ones)
        yield Function(label, call, model, (INT,), clusters)


def combining(
    prefix: str, kinds: tuple[str, ...], operations: str, clusters: bool = False
) -> Iterator[Function]:
    for kind in kinds:
        for operation in operations.split():
            name = f"{prefix}{kind}_{operation}"
            if operation.startswith("logical_"):
                yield from logical(name, operation, kind, clusters)
            else:
                call = f"sub_group_{name}(x{', {}' if clusters else ''})"
                types = INTEGERS if operation in ("and", "or", "xor") else ALL_SCALARS
                yield Function(name, call, partial(_combined, operation, kind), types, clusters)


def _for_each_team(t: Fixture, teams: Teams, element: Element = USHORT) -> Array:
    return np.asarray(t.array(element, len(teams))[teams.team])


def _first(teams: Teams) -> Array:
    return teams.some_lane(np.zeros(len(teams)))


def elect(t: Fixture, scalar: Element, layout: Layout) -> Modelled:
    chosen = layout.teams.lane == _first(layout.teams)
    return Modelled(t.array(scalar, len(chosen)), chosen)


def all_equal(t: Fixture, scalar: Element, layout: Layout) -> Modelled:
    """In turn: all are equal; one differs by one bit; only inactive items differ; and for floats
    zeros of both signs, which are equal, and NaNs, which are not."""
    teams, others = layout.teams, t.array(scalar, len(layout.teams))
    x, style = others[teams.team], (teams.team + t.rng.randrange(5)) % 5
    is_odd = teams.lane == teams.some_lane(_for_each_team(t, teams))
    bits, is_float = x.view(f"u{scalar.size}"), scalar.dtype.kind == "f"
    place = _for_each_team(t, teams) % (np.finfo(x.dtype).nmant if is_float else 8 * scalar.size)
    bits ^= (is_odd & (style % 2 == 1)).astype(bits.dtype) << place.astype(bits.dtype)
    x = np.where((style == 2) & ~teams.active, others, x)
    if is_float:
        x = np.where(style == 3, others * 0, x)
        if t.device.has("fp16_infinities" if scalar.size == 2 else "fp32_infinities"):
            x[(style == 4) & (teams.combined("add", "reduce", np.ones(len(x))) > 1)] = np.nan
    same = (x == x[teams.at(_first(teams))]).astype(np.int32)
    return Modelled(x, teams.combined("logical_and", "reduce", same))


# Moves between lanes


def moving(lanes: Callable[..., tuple[Array, Array]]) -> Model:
    """`lanes` gives each item's `k`, and the lane whose value it then gets."""

    def model(t: Fixture, element: Element, layout: Layout, **more: int) -> Modelled:
        x, (k, lane) = t.array(element, len(layout.teams)), lanes(t, layout, **more)
        source = layout.teams.at(lane)
        return Modelled(x, x[source], k, undefined=source < 0)

    return model


def straying(model: Model) -> Model:
    """A quarter of the items get a `k` that leads outside, which spoils their own results alone."""

    def strays(t: Fixture, element: Element, layout: Layout) -> Modelled:
        tame, (coins, far) = model(t, element, layout), t.array(UINT, (2, len(layout.teams)))
        assert tame.k is not None
        outside = np.where(coins & 4, layout.widest + far % layout.widest, 2**32 - 1)
        is_stray = coins % 4 == 0
        k = np.where(is_stray, outside, tame.k)
        return replace(tame, k=k, undefined=tame.undefined | is_stray)

    return strays


@moving
def broadcast(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    teams = layout.teams
    last = teams.combined("max", "reduce", teams.lane).clip(0)
    ways = _first(teams), last, teams.some_lane(_for_each_team(t, teams))
    lane = np.choose(np.minimum(teams.team % 4, 2), ways)
    return lane, lane


@moving
def broadcast_first(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    return layout.teams.lane, _first(layout.teams)


def _anyone(t: Fixture, teams: Teams) -> Array:
    """An active lane: in some sub-groups one for all, which compilers treat apart."""
    own = t.array(USHORT, len(teams))
    return teams.some_lane(np.where(teams.team % 3, own, own[teams.team]))


def _distance(t: Fixture, teams: Teams, room: Array) -> Array:
    """In some sub-groups one for all, which may then lead outside."""
    own = t.array(USHORT, len(teams))
    return np.where(teams.team % 3, own % (room + 1), own[teams.team] % teams.sizes)


@moving
def shuffle(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    lane = _anyone(t, layout.teams)
    return lane, lane


@moving
def shuffle_xor(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    teams = layout.teams
    butterfly = (1 << teams.team // 4 % 7) % teams.sizes
    mask = np.where(teams.team % 4, _anyone(t, teams) ^ teams.lane, butterfly)
    return mask, teams.lane ^ mask


@moving
def shuffle_up(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    delta = _distance(t, layout.teams, layout.teams.lane)
    return delta, layout.teams.lane - delta


@moving
def shuffle_down(t: Fixture, layout: Layout) -> tuple[Array, Array]:
    teams = layout.teams
    delta = _distance(t, teams, teams.sizes - 1 - teams.lane)
    return delta, teams.lane + delta


@moving
def rotate(t: Fixture, layout: Layout, cluster: int = 0) -> tuple[Array, Array]:
    """By up to three turns. The sign of a negative number's remainder is not specified."""
    lane, turn = layout.teams.lane, cluster or layout.widest
    delta = _for_each_team(t, layout.teams, UINT).astype(np.int64) % (3 * turn)
    return delta, lane - lane % turn + (lane + delta) % turn

"""Lanes moved from one vector to another: by swizzles, through pointers, and by the built-ins."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    FLOAT,
    LONG,
    SHORT,
    UCHAR,
    ULONG,
    Allowed,
    Array,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
    integer,
)

from . import suite

_MOVES = 2
_SHUFFLED_WIDTHS = (2, 4, 8, 16)


def _rows(draws: Draws, scalar: Element, width: int) -> Array:
    """Floats are normal numbers: a device need not move any other unchanged."""

    def lane() -> Array:
        is_float = scalar.dtype.kind == "f"
        return draws.binades(-14, 15).astype(scalar.dtype) if is_float else draws.bits(scalar.dtype)

    return np.stack([lane() for _ in range(width)], axis=1)


def _swizzle(name: str, width: int, lanes: Sequence[int]) -> str:
    if width == 1:
        return name
    is_lettered = width <= 4 and len(lanes) <= 4 and sum(lanes) % 2
    digits = "xyzw" if is_lettered else "0123456789abcdef"
    return f"{name}.{'' if is_lettered else 's'}{''.join(digits[lane] for lane in lanes)}"


Move = Callable[[Element, int, int, str, list[int], list[int]], str]


def _copy(
    scalar: Element, source: int, target: int, name: str, to: list[int], of: list[int]
) -> str:
    return f"{_swizzle(name, target, to)} = {_swizzle('x', source, of)};"


def _cast(
    scalar: Element, source: int, target: int, name: str, to: list[int], of: list[int]
) -> str:
    kind = f"({scalar.c_name} *)"
    return " ".join(f"({kind}&{name})[{a}] = ({kind}&x)[{b}];" for a, b in zip(to, of, strict=True))


def _call(
    scalar: Element, source: int, target: int, name: str, to: list[int], of: list[int]
) -> str:
    """The swizzle is of one call's result, and is another's argument."""
    moved = scalar.vector(len(to) if source > 1 else 1).c_name
    lanes = _swizzle(f"same_{scalar.vector(source).c_name}(x)", source, of)
    return f"{_swizzle(name, target, to)} = same_{moved}({lanes});"


def _moved(move: Move, scalar: Element, source: int, width: int) -> Operation:
    """Each result starts as `y`, and some of its lanes are replaced. The choices do not depend on
    the seed, so that drivers can cache the program."""
    rng, target = (
        random.Random(f"{move.__name__} {scalar.label} {source} {width}"),
        scalar.vector(width),
    )
    counts = [width, *rng.choices([n for n in ALL_WIDTHS if n <= width], k=_MOVES - 1)]
    moves = [(rng.sample(range(width), n), rng.choices(range(source), k=n)) for n in counts]
    lines = [
        f"{target.c_name} r{n} = y; {move(scalar, source, width, f'r{n}', *lanes)}"
        for n, lanes in enumerate(moves)
    ]

    def model(device: object, x: Array, y: Array) -> list[Allowed]:
        results = [y.copy() for _ in moves]
        for result, (to, of) in zip(results, moves, strict=True):
            result[:, to] = x[:, of]
        return [Allowed.between(result, result) for result in results]

    kinds = (scalar.vector(n).c_name for n in ALL_WIDTHS) if move is _call else ()
    return Operation(
        [scalar.vector(source), target],
        {f"r{n}": target for n in range(_MOVES)},
        model,
        lambda draws: [_rows(draws, scalar, source), _rows(draws, scalar, width)],
        own_inputs=True,
        first="\n".join(lines),
        before="".join(f"{kind} same_{kind}({kind} v) {{ return v; }}\n" for kind in kinds),
        scale=1 / 16,
    )


_PAIRS: dict[str, Any] = {"scalar": ALL_SCALARS, "source": ALL_WIDTHS, "width": ALL_WIDTHS}
MOVES = {
    "copy": Operations(partial(_moved, _copy), apart=["scalar"], **_PAIRS),
    # Each of these keeps its vectors in memory, and many in one kernel take minutes to compile.
    "array_cast": Operations(
        partial(_moved, _cast), apart=["scalar", "source"], per_build=6, **_PAIRS
    ),
    "function_call": Operations(partial(_moved, _call), apart=["scalar"], **_PAIRS),
}


@suite.test(Tag.KHRONOS, each=MOVES, cases=axes(**_PAIRS), family="shuffle {}", effort=5)
def test_shuffle(t: Fixture, calls: Operations, scalar: Element, source: int, width: int) -> None:
    """The named lanes are copied, and the others keep their values."""
    calls.check(t, scalar, source, width)


def _built_in(count: int, is_wild: bool, scalar: Element, source: int, width: int) -> Operation:
    """One mask comes from memory, with its ignored bits set at random, and the other is a constant.
    If that `is_wild` it has such bits too, and is the only one."""
    mask, lanes = integer(scalar.size, False), count * source
    rng = random.Random(f"{count} {scalar.label} {source} {width}")
    constant = rng.choices(range(lanes, 4 * lanes) if is_wild else range(lanes), k=width)

    def model(device: object, *inputs: Array) -> list[Allowed]:
        rows = np.hstack(inputs[:count])
        masks = inputs[count].astype(np.uint8), np.array([constant])
        chosen = (np.take_along_axis(rows, x % lanes, axis=1) for x in masks[is_wild:])
        return [Allowed.between(x, x) for x in chosen]

    call = "shuffle(x, {})" if count == 1 else "shuffle2(x, y, {})"
    masks = "xyz"[count], mask.vector(width).literal(*constant)
    return Operation(
        [*[scalar.vector(source)] * count, mask.vector(width)],
        {call.format(text): scalar.vector(width) for text in masks[is_wild:]},
        model,
        lambda d: [*(_rows(d, scalar, source) for _ in range(count)), _rows(d, mask, width)],
        own_inputs=True,
        scale=1 / 4,
    )


_SHUFFLED = {"scalar": ALL_SCALARS, "source": _SHUFFLED_WIDTHS, "width": _SHUFFLED_WIDTHS}
# Each has a kernel of its own, as a compiler may get only the branches around them wrong.
BUILT_INS = {
    name: Operations(
        partial(_built_in, count, False), apart=list(_SHUFFLED), per_build=16, **_SHUFFLED
    )
    for name, count in (("built_in", 1), ("built_in_dual_input", 2))
}


@suite.test(
    Tag.KHRONOS,
    each=BUILT_INS,
    name="test_shuffle_{}",
    cases=axes(**_SHUFFLED),
    family="{}",
    effort=10,
)
def shuffle_built_in(
    t: Fixture, calls: Operations, scalar: Element, source: int, width: int
) -> None:
    """Each lane is the one that the low bits of its mask name."""
    calls.check(t, scalar, source, width)


IN_BRANCHES = Operations(partial(_built_in, 1, False, LONG, 2), width=_SHUFFLED_WIDTHS)


@suite.test(needs=LONG.needs, effort=10)
def test_shuffles_in_branches(t: Fixture) -> None:
    """Of several shuffles in uniform branches of one kernel, the chosen one stores its lanes."""
    IN_BRANCHES.check(t, 2)


WILD = Operations(
    lambda inputs, **case: _built_in(inputs, True, **case),
    apart=["inputs", "scalar", "source"],
    inputs=(1, 2),
    scalar=(UCHAR, SHORT, FLOAT, ULONG),
    source=(2, 4, 16),
    width=(2, 8),
)


@suite.test(cases=WILD.axes, effort=10)
def test_shuffle_constant_high_bits(
    t: Fixture, inputs: int, scalar: Element, source: int, width: int
) -> None:
    """The high bits of a mask are ignored when it is a constant too."""
    WILD.check(t, inputs, scalar, source, width)

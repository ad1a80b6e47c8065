"""The functions that make and read ballots: 128 bits, one for each lane."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from clcts.harness import INT, UCHAR, UINT, USHORT, Array, Element, Fixture

from .functions import Function, Modelled
from .layout import Layout

BALLOT = UINT.vector(4)
_BITS = np.arange(128)


def _packed(bits: Array) -> Array:
    return np.asarray(np.packbits(bits, axis=1, bitorder="little").view("<u4"))


def _need_room(t: Fixture, layout: Layout) -> None:
    if layout.widest > len(_BITS):
        t.skip("a ballot has too few bits for this sub-group")


def _ballot(only_ones: bool, t: Fixture, element: Element, layout: Layout) -> Modelled:
    _need_room(t, layout)
    teams = layout.teams
    k = t.team_operands(INT, teams, "logical_or")
    bits = np.zeros((teams.team.max() + 1, len(_BITS)), bool)
    bits[teams.team, teams.lane] = (k != 0) & teams.active
    return Modelled(t.array(element, len(k)), _packed(bits[teams.team]), k != 0 if only_ones else k)


def _mask(compare: np.ufunc, t: Fixture, element: Element, layout: Layout) -> Modelled:
    _need_room(t, layout)
    bits = compare(_BITS, layout.teams.lane[:, None]) & (layout.widest > _BITS)
    return Modelled(t.array(element, len(bits)), _packed(bits))


# What each gives for an item's bits below the largest size, its lane, and its `k`.
_READERS: dict[str, tuple[str, Callable[[Array, Array, Array], Array]]] = {
    "inverse_ballot": ("(x) != 0", lambda bits, lane, k: (bits & (lane == _BITS)).any(axis=1)),
    "ballot_bit_extract": ("(x, k) != 0", lambda bits, lane, k: (bits & (k == _BITS)).any(axis=1)),
    "ballot_bit_count": ("(x)", lambda bits, lane, k: bits.sum(axis=1)),
    "ballot_inclusive_scan": ("(x)", lambda bits, lane, k: (bits & (lane >= _BITS)).sum(axis=1)),
    "ballot_exclusive_scan": ("(x)", lambda bits, lane, k: (bits & (lane > _BITS)).sum(axis=1)),
    "ballot_find_lsb": ("(x)", lambda bits, lane, k: bits.argmax(axis=1)),
    "ballot_find_msb": ("(x)", lambda bits, lane, k: _BITS[-1] - bits[:, ::-1].argmax(axis=1)),
}


def _read(name: str, t: Fixture, element: Element, layout: Layout) -> Modelled:
    """The ballots have a bit in 16, in 2, or all. Those above the largest size do not count."""
    _need_room(t, layout)
    teams, count = layout.teams, len(layout.teams)
    chances = np.array([16, 128, 128, 256])[t.array(UCHAR, (count, 1)) % 4]
    bits = t.array(UCHAR, (count, len(_BITS))) < chances
    bits = bits[teams.team] if name == "inverse_ballot" else bits
    k = t.array(USHORT, count) % teams.sizes
    result = _READERS[name][1](bits & (layout.widest > _BITS), teams.lane[:, None], k[:, None])
    is_empty = ~(bits & (teams.sizes[:, None] > _BITS)).any(axis=1)
    return Modelled(
        _packed(bits), np.repeat(result[:, None], 4, axis=1), k, is_empty & ("find" in name)
    )


def functions() -> Iterator[Function]:
    for name, only_ones in ("ballot", True), ("ballot_nonzero", False):
        yield Function(name, "sub_group_ballot(as_int(k))", partial(_ballot, only_ones), (BALLOT,))
    for name, (arguments, _) in _READERS.items():
        call = f"(uint4)((uint)(sub_group_{name}{arguments}))"
        yield Function(name, call, partial(_read, name), (BALLOT,))
    comparisons = np.equal, np.greater_equal, np.greater, np.less_equal, np.less
    for name, compare in zip(("eq", "ge", "gt", "le", "lt"), comparisons, strict=True):
        call = f"get_sub_group_{name}_mask()"
        yield Function(f"{name}_mask", call, partial(_mask, compare), (BALLOT,))

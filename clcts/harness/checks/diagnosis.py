"""Puts a name to the damage when bytes or lanes differ from the model."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from clcts.harness.cl.outcomes import Failure
from clcts.harness.values.data import Array, Bytes
from clcts.harness.values.numeric.allowed import Allowed, ordered, spelled

_SHOWN = 16
_PROBE = 12
_UNTOUCHED = "destination untouched"
# Between a NaN and a number.
_FAR = 2**64 - 1


def explain(
    what: str, got: Bytes, expected: Bytes, before: Bytes | None = None, span: slice | None = None
) -> Failure:
    """`before` is what the memory held earlier, and `span` the range that was meant to change."""
    wrong = got != expected
    count = int(np.count_nonzero(wrong))
    first, end = int(wrong.argmax()), len(wrong) - int(wrong[::-1].argmax())
    unwritten = _unwritten(got, expected, before, wrong, span or slice(0, len(got)), first, end)
    outside = _outside(wrong, span)
    shape = unwritten or _lanes(got, expected, first) or _shift(got, expected, first, end)
    counted = f"{count} of {len(got)} bytes differ, first at offset {first}"
    shown = slice(first, first + _SHOWN)
    # Swapped lanes and shifts show only with enough data, so the symptom does not name them.
    damage = "incomplete" if unwritten else "outside" if outside else "wrong"
    return Failure(
        f"{what}: {shape or outside}; {counted}" if shape or outside else f"{what}: {counted}",
        [f"expected {expected[shown].tobytes().hex(' ')}   got {got[shown].tobytes().hex(' ')}"],
        damage="unwritten" if unwritten == _UNTOUCHED else damage,
    )


def of_lanes(values: Array, allowed: Allowed, wrong: Array) -> tuple[str, int | None]:
    """The damage in the lanes that are `wrong`, and for floats the worst one's distance in ULP from
    what is allowed. It takes in all of them, since a known bug must not hide a worse one."""
    poison = allowed.poison()
    is_due = ~allowed.holds(poison)
    is_unwritten = np.array_equal(ordered(values)[is_due], ordered(poison)[is_due])
    if values.dtype.kind != "f":
        return "unwritten" if is_unwritten else "wrong", None
    found = values[wrong]
    own = allowed.wider(wrong) if allowed.wider else None
    low, high = (own.low, own.high) if own else (allowed.low[:, wrong], allowed.high[:, wrong])
    keys, ends = ordered(found), np.vstack([low, high])
    gaps = (np.maximum(ordered(ends), keys) - np.minimum(ordered(ends), keys)).astype(np.uint64)
    distances = np.where(np.isnan(ends) | np.isnan(found), np.uint64(_FAR), gaps).min(axis=0)
    is_zero_sign = (found == 0) & (ends == 0).any(axis=0)
    if is_unwritten:
        return "unwritten", _FAR
    if is_zero_sign.all():
        return "zero_sign", 1
    return "nan" if (is_zero_sign | (distances == _FAR)).all() else "wrong", int(distances.max())


def _unwritten(
    got: Bytes,
    expected: Bytes,
    before: Bytes | None,
    wrong: NDArray[np.bool_],
    span: slice,
    first: int,
    end: int,
) -> str:
    """Wrong bytes that still hold the poison, or the earlier contents."""
    old = ~expected if before is None else before
    stale = (got == old) | (got == ~expected)
    if not stale[wrong].all() or first < span.start or end > span.stop:
        return ""
    if stale[span].all():
        return _UNTOUCHED
    if stale[first : span.stop].all():
        return f"tail missing, the last {span.stop - first} bytes were not written"
    if stale[span.start : end].all():
        return f"head missing, the first {end - span.start} bytes were not written"
    return "some bytes were not written"


def _lanes(got: Bytes, expected: Bytes, first: int) -> str:
    """The same reordering of lanes in each of the first few damaged elements."""
    for size in (2, 4, 8, 16, 32, 64, 128):
        start = first - first % size
        count = min((len(got) - start) // size, 16)
        if count * size < 16:
            continue
        for lane in (lane for lane in (8, 4, 2, 1) if 1 < size // lane <= 16):
            mine, theirs = (
                [
                    column.tobytes()
                    for column in side[start : start + count * size]
                    .reshape(count, -1, lane)
                    .swapaxes(0, 1)
                ]
                for side in (got, expected)
            )
            if sorted(mine) == sorted(theirs):
                order = " ".join(str(theirs.index(column)) for column in mine)
                return f"lanes swapped, each {size} bytes hold their {lane}-byte lanes as {order}"
    return ""


def _shift(got: Bytes, expected: Bytes, first: int, end: int) -> str:
    """Bytes at either end of the damage that belong somewhere else in the model."""
    if end - first < _PROBE:
        return ""
    model = expected.tobytes()
    for position in (first, end - _PROBE, (first + end - _PROBE) // 2):
        probe = got[position : position + _PROBE].tobytes()
        home = model.find(probe)
        if home not in (-1, position) and model.find(probe, home + 1) == -1:
            direction = "later" if position > home else "earlier"
            return f"data shifted by {abs(position - home)} bytes, {direction} than it belongs"
    return ""


def _outside(wrong: NDArray[np.bool_], span: slice | None) -> str:
    if span is None:
        return ""
    sides = {"before": wrong[: span.start], "after": wrong[span.stop :]}
    counts = [f"{np.count_nonzero(part)} {side}" for side, part in sides.items() if part.any()]
    if not counts:
        return ""
    return f"bytes written outside the range {span.start}..{span.stop}, {' and '.join(counts)} it"


def first_element(got: Bytes, expected: Bytes, typed: Array) -> list[str]:
    """The first wrong number and its index, if the model has a type or a shape."""
    if typed.dtype.kind not in "iuf" or (typed.ndim == 1 and typed.dtype == np.uint8):
        return []
    place = int((got != expected).argmax()) // typed.itemsize
    index = [int(number) for number in np.unravel_index(place, typed.shape)]
    wrong, right = (spelled(side.view(typed.dtype)[place]) for side in (got, expected))
    return [f"element {index} is {wrong}, expected {right}"]

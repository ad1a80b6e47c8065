"""Fills."""

from clcts.harness import (
    HOST_FLAGS,
    SCALARS,
    WIDTHS,
    Element,
    Fixture,
    MemFlags,
    Tag,
    axes,
    repeated,
)

from . import suite
from .kernels import BY_TYPE, STRUCT, move
from .placement import PLACES, Place

PATTERN_SIZES = (1, 2, 4, 8, 16, 32, 64, 128)

# Ranges of a buffer of 1031 patterns, as (first, count).
EDGES = {
    "first": (0, 1),
    "second": (1, 1),
    "last": (1030, 1),
    "whole": (0, 1031),
    "all_but_first": (1, 1030),
    "all_but_last": (0, 1030),
    "odd_middle": (33, 517),
}


@suite.test(
    Tag.KHRONOS,
    each=SCALARS,
    cases=axes(range=range(8), width=WIDTHS, flags=HOST_FLAGS),
    family=BY_TYPE,
)
def test_buffer_fill(t: Fixture, scalar: Element, range: int, width: int, flags: MemFlags) -> None:
    """A fill changes exactly the range it names, as a kernel sees it."""
    _fill_random_range(t, scalar.vector(width), flags)


@suite.test(
    Tag.KHRONOS, cases=axes(range=range(8), flags=HOST_FLAGS), family=BY_TYPE.format("struct")
)
def test_buffer_fill_struct(t: Fixture, range: int, flags: MemFlags) -> None:
    """A fill with a structure changes exactly the range it names."""
    _fill_random_range(t, STRUCT, flags)


def _fill_random_range(t: Fixture, element: Element, flags: MemFlags) -> None:
    before, pattern = t.random(t.elements, element), t.random(1, element)
    span = t.random_span(t.elements, element.size, least=8)
    buffer = t.buffer(flags, holding=before)

    t.queue.fill(buffer, t.host(pattern), span, event=True).wait()

    expected = before.copy()
    expected[span] = repeated(pattern, span.stop - span.start)
    copied = t.buffer(MemFlags.COPY_HOST_PTR, unlike=expected)
    move(t, element, buffer, copied)
    t.expect_contents(copied, expected, "the filled buffer", before=before, span=span)


@suite.test(cases=axes(pattern=PATTERN_SIZES, range=EDGES, place=PLACES))
def test_buffer_fill_edges(t: Fixture, pattern: int, range: tuple[int, int], place: Place) -> None:
    """Every pattern size fills at the edges, and may be overwritten once the call returns."""
    if pattern == 128:
        t.need("int64")  # the largest pattern is the largest vector
    target = place.make(t, 1031 * pattern)
    span = slice(range[0] * pattern, sum(range) * pattern)
    data = t.random(pattern)
    host = t.host(data)

    t.queue.fill(target.buffer, host, span)
    host.poison(data)

    target.expect_changed(span, repeated(data, span.stop - span.start))

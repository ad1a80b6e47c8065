"""Rectangular reads, writes and copies."""

from clcts.harness import HOST_FLAGS, DriverError, Error, Fixture, Layout, MemFlags, Triple, axes

from . import suite
from .placement import SUB_BUFFER_PLACES, WHOLE_PLACES, Place

REGIONS = {
    "byte": (1, 1, 1),
    "row": (61, 1, 1),
    "column": (1, 37, 1),
    "plane": (33, 17, 1),
    "box": (13, 7, 5),
    "aligned_box": (64, 16, 4),
}
BOX = REGIONS["box"]
MEANS = ("read", "write", "copy")
PADDED = {"rows": Layout((2, 0, 1), 20), "slices": Layout((2, 1, 1), 20, 200)}
PITCHES = ("default", "tight", "padded_rows", "padded")
CASES = axes(region=REGIONS, source=PITCHES, target=PITCHES, place=WHOLE_PLACES)


def random_layout(t: Fixture, region: Triple, pitches: str) -> tuple[Layout, int]:
    """A layout of that kind with a random origin, and a size of memory that holds its slices."""
    width, height, depth = region
    x = y = row = layer = 0
    if pitches == "tight":
        row, layer = width, width * height
    elif pitches.startswith("padded"):
        row = width + t.rng.randint(1, 19)
        x = t.rng.randint(1, row - width)
        if pitches == "padded":
            y = t.rng.randint(1, 3)
            layer = row * (height + y + t.rng.randint(0, 2))
    layout = Layout((x, y, t.rng.randint(0, 2)), row, layer)
    return layout, (layout.origin[2] + depth) * layout.pitches(region)[1] + t.rng.choice((0, 67))


@suite.test(cases=CASES)
def test_buffer_rect_read(
    t: Fixture, region: Triple, source: str, target: str, place: Place
) -> None:
    """A rectangular read follows both origins and all pitches, and leaves the gaps alone."""
    _read(t, region, *random_layout(t, region, source), target, place)


def _read(t: Fixture, region: Triple, inside: Layout, size: int, target: str, place: Place) -> None:
    outside, host_size = random_layout(t, region, target)
    placed, before = place.make(t, size), t.random(host_size)
    outside.view(before, region)[:] = ~inside.view(placed.model, region)
    host = t.host(before, skew=t.rng.randrange(4))

    t.queue.read_rect(placed.buffer, inside, host, outside, region)

    expected = before.copy()
    outside.view(expected, region)[:] = inside.view(placed.model, region)
    t.expect_equal(host, expected, "the host array", before=before)


@suite.test(each=("write", "copy"), cases=CASES, name="test_buffer_rect_{}")
def _rect_into(t: Fixture, by: str, region: Triple, source: str, target: str, place: Place) -> None:
    """A rectangular transfer into a buffer changes the region that it names, and not the gaps."""
    _put(t, by, region, *random_layout(t, region, target), source, place)


def _put(
    t: Fixture, by: str, region: Triple, inside: Layout, size: int, source: str, place: Place
) -> None:
    outside, source_size = random_layout(t, region, source)
    placed, data = place.make(t, size), t.random(source_size)
    outside.view(data, region)[:] = ~inside.view(placed.model, region)

    if by == "write":
        t.queue.write_rect(placed.buffer, inside, t.host(data, size % 4), outside, region)
    else:
        other = t.buffer(MemFlags.COPY_HOST_PTR, holding=data)
        t.queue.copy_rect(other, outside, placed.buffer, inside, region)

    expected = placed.model.copy()
    inside.view(expected, region)[:] = outside.view(data, region)
    span = slice(inside.start(region), inside.end(region))
    placed.expect_changed(span, expected[span])


def _transfer(t: Fixture, by: str, inside: Layout, size: int, other: str, place: Place) -> None:
    if by == "read":
        _read(t, BOX, inside, size, other, place)
    else:
        _put(t, by, BOX, inside, size, other, place)


@suite.test(cases=axes(by=MEANS, place=SUB_BUFFER_PLACES))
def test_sub_buffer_rect(t: Fixture, by: str, place: Place) -> None:
    """A rectangle in a sub-buffer is placed from the sub-buffer's origin, whatever the pitches."""
    for pitches in PITCHES:
        _transfer(t, by, *random_layout(t, BOX, pitches), pitches, place)


@suite.test(cases=axes(target=("buffer", "sibling"), pitches=PITCHES))
def test_rect_copy_from_sub_buffer(t: Fixture, target: str, pitches: str) -> None:
    """The source may be a sub-buffer, and the target another part of its parent."""
    to, target_size = random_layout(t, BOX, pitches)
    start, size = Layout((1, 1, 1), 256, 256 * 9), 256 * 9 * 6
    origin = -(-target_size // t.device.alignment) * t.device.alignment
    data, expected = t.random(origin + size), t.random(origin + size)
    parent = t.buffer(holding=data)
    source = parent.sub_buffer(slice(origin, origin + size))
    if target == "sibling":
        whole, expected = parent, data.copy()
        into = parent.sub_buffer(slice(0, target_size))
    else:
        whole = into = t.buffer(holding=expected)

    t.queue.copy_rect(source, start, into, to, BOX)

    to.view(expected, BOX)[:] = start.view(data[origin:], BOX)
    t.expect_contents(whole, expected)


BIG = {"wide": (70_001, 9, 3), "tall": (7, 70_001, 2), "deep": (5, 3, 70_001)}


@suite.test(cases=axes(by=MEANS, region=BIG), effort=20)
def test_buffer_rect_of_megabytes(t: Fixture, by: str, region: Triple) -> None:
    """A rectangle is whole though it is staged in pieces, or has a side beyond 16 bits."""
    inside, size = random_layout(t, region, "padded_rows")
    if by == "read":
        _read(t, region, inside, size, "default", WHOLE_PLACES[0])
    else:
        _put(t, by, region, inside, size, "default", WHOLE_PLACES[0])


@suite.test(cases=axes(by=MEANS, padding=PADDED))
def test_buffer_rect_at_the_end(t: Fixture, by: str, padding: Layout) -> None:
    """A region that ends at the buffer's last byte moves rightly, with no room for its padding."""
    try:
        _transfer(t, by, padding, padding.end(BOX), "tight", WHOLE_PLACES[0])
    except DriverError as error:
        if error.code != Error.INVALID_VALUE or not error.call.endswith("Rect"):
            raise
        t.skip(
            "the driver counts the last padding as part of a region, as the specification allows"
        )


ONE_DEFAULT = {
    "row": Layout((0, 0, 1), 0, 13 * 9),
    "slice": Layout((3, 0, 1), 20, 0),
    "both_from_an_origin": Layout((5, 2, 1), 0, 0),
}


@suite.test(cases=axes(by=MEANS, side=("buffer", "other"), default=ONE_DEFAULT))
def test_buffer_rect_default_pitch(t: Fixture, by: str, side: str, default: Layout) -> None:
    """Each pitch may be 0 alone, while the other three are set to something else."""
    layouts = [default, Layout((1, 2, 1), 17, 17 * 11)]
    inside, outside = layouts if side == "buffer" else layouts[::-1]
    stored, other = t.random(2048), t.random(2048)
    buffer, host = t.buffer(holding=stored), t.host(other)

    if by == "read":
        t.queue.read_rect(buffer, inside, host, outside, BOX, blocking=False).wait()
        outside.view(other, BOX)[:] = inside.view(stored, BOX)
    elif by == "write":
        t.queue.write_rect(buffer, inside, host, outside, BOX, blocking=False).wait()
    else:
        t.queue.copy_rect(t.buffer(holding=other), outside, buffer, inside, BOX)

    inside.view(stored, BOX)[:] = outside.view(other, BOX)
    t.expect_equal(host, other, "the host array")
    t.expect_contents(buffer, stored)


# The origins of the source and of the target.
WITHIN = {
    "beside": ((0, 0, 0), (20, 0, 0)),
    "below": ((0, 0, 0), (0, 6, 0)),
    "behind": ((0, 0, 0), (0, 0, 3)),
    "left": ((21, 1, 1), (2, 1, 1)),
    "above": ((3, 7, 2), (4, 2, 1)),
    "below_by_x_alone": ((0, 0, 0), (6 * 41, 0, 0)),
    "in_front": ((1, 2, 3), (2, 1, 0)),
}


@suite.test(cases=axes(to=WITHIN))
def test_buffer_rect_copy_within(t: Fixture, to: tuple[Triple, Triple]) -> None:
    """A rectangular copy inside one buffer works when the regions interleave without overlap."""
    region, row, layer = (19, 5, 3), 41, 41 * 12
    source, target = (Layout(origin, row, layer) for origin in to)
    if target.origin[0] > row:  # earlier texts have a test for overlap that refuses this
        t.need("opencl_3_0")
    before = t.random(6 * layer)
    buffer = t.buffer(t.rng.choice([*HOST_FLAGS.values()]), holding=before)

    t.queue.copy_rect(buffer, source, buffer, target, region)

    expected = before.copy()
    target.view(expected, region)[:] = source.view(before, region)
    t.expect_contents(buffer, expected, before=before)

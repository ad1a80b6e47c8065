"""Offsets and sizes that do not fit in 31 or 32 bits."""

from clcts.harness import Fixture, Layout, MapFlags, axes, repeated

from . import suite

BOUNDARIES = {"2gib": 2**31, "4gib": 2**32}
WINDOW = 65_536
MEANS = ("write", "read", "fill", "map", "copy_in", "copy_out", "write_rect")


@suite.test(cases=axes(boundary=BOUNDARIES, by=MEANS, at=("across", "beyond")), large=True)
def test_buffer_large_offset(t: Fixture, boundary: int, by: str, at: str) -> None:
    """A transfer at 2 GiB or 4 GiB lands there, and not near the start."""
    buffer = t.buffer(size=boundary + 2 * WINDOW)
    # The far window is reached through a sub-buffer, whose offsets are small.
    far = buffer.sub_buffer(slice(boundary - WINDOW, boundary + WINDOW))
    near_model, before = t.random(2 * WINDOW), t.random(2 * WINDOW)
    t.queue.write(buffer, t.host(near_model))
    t.queue.write(far, t.host(before))
    start = WINDOW + (-1001 if at == "across" else 1001)
    inside = slice(start, start + 4099)
    span = slice(boundary - WINDOW + inside.start, boundary - WINDOW + inside.stop)
    old, data = before[inside], ~before[inside]

    if by == "read":
        t.expect_contents(buffer, data := old, "the read", offset=span.start)
    elif by == "copy_out":
        other = t.buffer(unlike=old)
        t.queue.copy(buffer, other, span)
        t.expect_contents(other, data := old, "the copy")
    elif by == "write":
        t.queue.write(buffer, t.host(data), span.start)
    elif by == "write_rect":
        layout = Layout((span.start % WINDOW, span.start // WINDOW, 0), WINDOW)
        t.queue.write_rect(buffer, layout, t.host(data), Layout(), (len(data), 1, 1))
    elif by == "copy_in":
        t.queue.copy(t.buffer(holding=data), buffer, to=span.start)
    elif by == "fill":
        t.queue.fill(buffer, t.host(data[:1]), span)
        data = repeated(data[:1], len(data))
    else:
        with t.queue.map(buffer, MapFlags.READ | MapFlags.WRITE, span) as mapped:
            t.expect_equal(mapped.memory, old, "the map")
            mapped.memory.store(data)

    expected = before.copy()
    expected[inside] = data
    t.expect_contents(far, expected, "the far window", before=before, span=inside)
    t.expect_contents(buffer, near_model, "the start of the buffer")


@suite.test(cases=axes(boundary=BOUNDARIES, by=("fill", "copy")), large=True)
def test_buffer_large_size(t: Fixture, boundary: int, by: str) -> None:
    """One fill or copy of more than 2 GiB or 4 GiB reaches every byte, and no further."""
    size = boundary + WINDOW
    pattern, tail = t.random(16), t.random(WINDOW)
    result = t.buffer(size=size + WINDOW)
    t.queue.fill(result, t.poisoned(pattern), slice(0, boundary // 2))
    t.queue.fill(result, t.poisoned(pattern), slice(boundary // 2, size))
    t.queue.write(result, t.host(tail), size)

    if by == "fill":
        t.queue.fill(result, t.host(pattern), slice(0, size))
    else:
        source = t.buffer(size=size)
        t.queue.fill(source, t.host(pattern), slice(0, boundary // 2))
        t.queue.fill(source, t.host(pattern), slice(boundary // 2, size))
        t.queue.copy(source, result)

    chunk = repeated(pattern, 2**24)
    for offset in range(0, size, len(chunk)):
        t.expect_contents(result, chunk[: size - offset], f"the bytes at {offset}", offset=offset)
    t.expect_contents(result, tail, "the bytes after the range", offset=size)


@suite.test(cases=axes(boundary=BOUNDARIES), large=True)
def test_buffer_large_round_trip(t: Fixture, boundary: int) -> None:
    """One write and one read of more than 2 GiB or 4 GiB move every byte."""
    buffer = t.buffer(size=boundary + WINDOW + 1)
    data = t.random(buffer.size)
    with t.scope():
        t.queue.write(buffer, t.host(data))
    t.expect_contents(buffer, data)

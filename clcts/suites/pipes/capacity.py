"""Empty pipes, full pipes, and pipes whose storage is used again."""

from clcts.harness import INT, UINT, Element, Fixture, Tag, axes, packed_bytes

from . import PIPES, suite
from .forms import FORMS, RESERVED, Form, Kernels
from .serial import WAYS, Serial

FAMILY = "pipes of one int"
CAPACITIES = {"1": 1, "5": 5, "64": 64, "n": 0}
BY_FORM = axes(form=FORMS, capacity=CAPACITIES)


@suite.test(Tag.KHRONOS, needs=PIPES, family=FAMILY)
def test_pipe_readwrite_errors(t: Fixture) -> None:
    """Of too many reservations, none succeed on an empty pipe, and exactly the capacity after."""
    capacity = t.elements - t.elements // 2
    items = max(t.elements, capacity + 1)
    kernels, pipe = Kernels(t, RESERVED, INT), t.pipe(INT.size, capacity)
    data = t.random(items, INT)

    early = kernels.reader(pipe, data)
    early.start()
    early.expect(0, "early read")

    writer = kernels.writer(pipe, data)
    writer.start()
    accepted = writer.expect(capacity, "write")

    reader = kernels.reader(pipe, data)
    reader.start()
    reader.expect_received(data, INT, capacity, accepted)


# Refilling uses the pipe's storage again, which has overrun the heap in a real driver.
@suite.test(Tag.KHRONOS, needs=PIPES, throwaway=True)
def test_pipe_query_functions(t: Fixture) -> None:
    """Both ends report the count and the capacity as a pipe is filled, drained and refilled."""
    for way in "plain", "batch":
        _count_along(t, way)


def _count_along(t: Fixture, way: str) -> None:
    capacity, half = t.elements, t.elements // 2
    pipe = Serial(t, t.pipe(UINT.size, capacity))
    data = t.random(capacity + half, UINT)
    written = read = 0
    pipe.expect_counts(0, capacity)
    for change in (1, capacity - 1, -half, half, -capacity):
        if change > 0:
            pipe.write(data[4 * written : 4 * (written + change)], way)
            written += change
        elif change < 0:
            pipe.read(data[4 * read : 4 * (read - change)], way)
            read -= change
        pipe.expect_counts(written - read, capacity)


@suite.test(cases=BY_FORM, needs=PIPES, family=FAMILY)
def test_pipe_empty(t: Fixture, form: Form, capacity: int) -> None:
    """A read of a pipe that has been filled and drained is refused."""
    capacity = capacity or t.elements
    Kernels(t, form, INT).round_trip(t.pipe(INT.size, capacity), capacity)


@suite.test(cases=axes(form=FORMS), needs=PIPES, family=FAMILY)
def test_pipe_starts_empty(t: Fixture, form: Form) -> None:
    """A read of a new pipe is refused."""
    Kernels(t, form, INT).expect_refused("read", t.pipe(INT.size, 5))


@suite.test(cases=axes(form=FORMS), needs=PIPES, family=FAMILY)
def test_pipe_survives_refused_read(t: Fixture, form: Form) -> None:
    """An empty pipe still works after it has refused a read."""
    kernels, pipe = Kernels(t, form, INT), t.pipe(INT.size, 5)
    kernels.expect_refused("read", pipe)
    kernels.round_trip(pipe, 5)


@suite.test(cases=BY_FORM, needs=PIPES, family=FAMILY)
def test_pipe_full(t: Fixture, form: Form, capacity: int) -> None:
    """Exactly the capacity fits, and one more write is refused."""
    capacity = capacity or t.elements
    kernels, pipe = Kernels(t, form, INT), t.pipe(INT.size, capacity)
    kernels.write(pipe, t.random(capacity, INT))
    kernels.expect_refused("write", pipe)


@suite.test(cases=axes(form=FORMS), needs=PIPES, family=FAMILY)
def test_pipe_survives_refused_write(t: Fixture, form: Form) -> None:
    """A full pipe still holds its packets after it has refused one more."""
    kernels, pipe, data = Kernels(t, form, INT), t.pipe(INT.size, 5), t.random(5, INT)
    kernels.write(pipe, data)
    kernels.expect_refused("write", pipe)
    kernels.read(pipe, data)


@suite.test(
    cases=axes(end=("write", "read"), way=WAYS[1:], ask=("one_too_many", "above_capacity")),
    needs=PIPES,
    family=FAMILY,
)
def test_pipe_oversized_reservation(t: Fixture, end: str, way: str, ask: str) -> None:
    """A reservation of more than is free, or stored, is refused; the exact amount is not."""
    pipe, data = Serial(t, t.pipe(UINT.size, 11)), t.random(11, UINT)
    stored, free = data[: 4 * 4], data[4 * 4 :]
    pipe.write(stored, way)

    fits = len(free if end == "write" else stored) // 4
    too_many = t.random(fits + 1 if ask == "one_too_many" else 12, UINT)
    (pipe.write if end == "write" else pipe.read)(too_many, way, refused=True)

    pipe.write(free, way)
    pipe.read(data, way)


@suite.test(
    cases=axes(way=WAYS[:2], packet=(UINT, packed_bytes(1024))), needs=PIPES, throwaway=True
)
def test_pipe_wraps_around(t: Fixture, way: str, packet: Element) -> None:
    """A small pipe carries many times its capacity, with its ends meeting at every position."""
    pipe = Serial(t, t.pipe(packet.size, 5), packet)
    for count in (5, 5, *[3] * 7, *[4] * 7, *[5] * 7):
        data = t.random(count, packet)
        pipe.write(data, way)
        pipe.read(data, way)

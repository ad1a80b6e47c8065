"""Pipes as objects: many at once, released in use, and ordered by events."""

from clcts.harness import INT, Fixture, axes

from . import PIPES, suite
from .capacity import FAMILY
from .forms import FORMS, PLAIN, Form, Kernels


@suite.test(cases=axes(form=FORMS, pipes=(2, 30)), needs=PIPES, family=FAMILY)
def test_pipes_stay_apart(t: Fixture, form: Form, pipes: int) -> None:
    """One kernel fills pipe after pipe, without waiting, and each then holds its own packets."""
    kernels = Kernels(t, form, INT)
    filled = [(t.pipe(INT.size, 64 + n), t.random(64, INT)) for n in range(pipes)]
    writers = [kernels.writer(pipe, data) for pipe, data in filled]
    for writer in writers:
        writer.start()

    for writer in writers:
        writer.expect(64, "write")
    for pipe, data in t.rng.sample(filled, pipes):
        kernels.read(pipe, data)


@suite.test(needs=PIPES, family=FAMILY)
def test_pipe_released_while_queued(t: Fixture) -> None:
    """A released pipe lasts until the kernels queued on it are done."""
    kernels, data = Kernels(t, PLAIN, INT), t.random(t.elements, INT)
    with t.without_error_codes():
        pipe = t.pipe(INT.size, t.elements)
    writer, reader = kernels.writer(pipe, data), kernels.reader(pipe, data)
    pipe.retained().release()
    reader.start(after=[writer.start()])

    pipe.release()
    kernels.write(t.pipe(INT.size, t.elements), ~data)  # takes the storage, if it was freed

    reader.expect_received(data, INT)


@suite.test(needs=PIPES, family=FAMILY)
def test_pipe_waits_for_events(t: Fixture) -> None:
    """A reader on another queue waits for the event of a writer that a user event holds."""
    kernels, data, pipe = Kernels(t, PLAIN, INT), t.random(100, INT), t.pipe(INT.size, 100)
    writer, reader = kernels.writer(pipe, data), kernels.reader(pipe, data)
    other = t.context.new_queue()
    t.queue.finish()
    gate = t.context.user_event()
    written = writer.start([gate], queue=other)
    other.flush()

    read = reader.start([written])
    t.queue.flush()
    t.expect_held(read)
    gate.set()

    reader.expect_received(data, INT)

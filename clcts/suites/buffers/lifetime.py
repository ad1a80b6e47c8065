"""Objects released while they are in use, and destructor callbacks."""

from itertools import pairwise

from clcts.harness import HOST_FLAGS, ON_OBJECT, Fixture, Info, MemFlags, axes, keep_busy

from . import suite
from .kernels import move_bytes

SIZE = 262_147


@suite.test(cases=axes(by=("copy", "kernel"), flags=HOST_FLAGS))
def test_buffer_released_while_queued(t: Fixture, by: str, flags: MemFlags) -> None:
    """A released buffer lasts until the commands queued on it are done."""
    # No user event holds the queue: releasing a buffer while one is unset is undefined.
    data = t.random(min(SIZE, 16 * t.elements + 3))
    chain = [t.buffer(flags, holding=data), *(t.buffer(flags, unlike=data) for _ in range(8))]
    for source, target in pairwise(chain):
        if by == "copy":
            t.queue.copy(source, target)
        else:
            move_bytes(t, t.queue, source, target, slice(0, len(data)), 0)
        source.release()
        t.buffer(MemFlags.COPY_HOST_PTR, unlike=data)  # takes the storage, if it was freed

    t.expect_contents(chain[-1], data, "the end of the chain")


@suite.test(cases=axes(flags=HOST_FLAGS))
def test_sub_buffer_outlives_parent(t: Fixture, flags: MemFlags) -> None:
    """A released parent lasts until its sub-buffers are gone."""
    span = slice(3 * t.device.alignment, SIZE - 1)
    data = t.random(SIZE)
    parent = t.buffer(flags, holding=data)
    part, destroyed = parent.sub_buffer(span), parent.on_destroy()

    parent.release()
    t.buffer(MemFlags.COPY_HOST_PTR, unlike=data)

    t.expect_contents(part, data[span], "the sub-buffer")
    t.expect_not_called(destroyed, "the parent's destructor callback")
    t.queue.finish()
    part.release()
    t.expect_called(destroyed, parent)


@suite.test()
def test_queue_released_while_busy(t: Fixture) -> None:
    """Commands finish after their queue is released."""
    data = t.random(SIZE)
    source, target = t.buffer(holding=data), t.buffer(unlike=data)

    with t.context.new_queue() as queue:
        copied = queue.copy(source, target, event=True)
    copied.wait()

    t.expect_contents(target, data, "the target")


@suite.test(cases=axes(object=("buffer", "sub_buffer")))
def test_buffer_destructors(t: Fixture, object: str) -> None:
    """Destructor callbacks run once each, newest first, and only after the last release."""
    buffer = t.buffer(size=1024)
    if object == "sub_buffer":
        buffer = buffer.sub_buffer(slice(0, 100))
    callbacks = [buffer.on_destroy() for _ in range(3)]

    buffer.retained().release()
    t.expect_not_called(callbacks[-1], "a destructor callback")
    buffer.release()

    for callback in callbacks:
        t.expect_called(callback, buffer)
    for older, newer in pairwise(callbacks):
        t.expect_called_before(newer, older, "destructor callbacks")


@suite.test(cases=axes(count=(1, 40), flags=HOST_FLAGS))
def test_buffer_destructor_follows_use(t: Fixture, count: int, flags: MemFlags) -> None:
    """However many there are, they run newest first after a buffer in use is released."""
    data = t.random(SIZE)
    source, target = t.buffer(flags, holding=data), t.buffer(unlike=data)
    callbacks = [source.on_destroy() for _ in range(count)]
    t.queue.copy(source, target)
    source.release()

    t.expect_contents(target, data, "the copy")
    t.queue.finish()
    for callback in callbacks:
        t.expect_called(callback, source)
    for older, newer in pairwise(callbacks):
        t.expect_called_before(newer, older, "destructor callbacks")


@suite.test(cases=axes(by=("copy", "kernel")))
def test_destructor_reuses_host_memory(t: Fixture, by: str) -> None:
    """By the time of the callback, no command needs the array that the buffer used."""
    data = t.random(4099)
    source, target = t.buffer(MemFlags.USE_HOST_PTR, holding=data), t.buffer(unlike=data)
    with t.deferred() as inside:  # any call that writes to the array will do
        t.call("clGetPlatformInfo", t.platform, Info.PLATFORM_PROFILE, 64, source.host, None)
    t.call("clSetMemObjectDestructorCallback", source, ON_OBJECT, callback := t.callback(inside))
    keep_busy(t, t.queue)
    if by == "copy":
        t.queue.copy(source, target)
    else:
        move_bytes(t, t.queue, source, target, slice(0, len(data)), 0)
    source.release()
    t.expect_contents(target, data, "the copy")
    t.queue.finish()
    t.expect_called(callback, source)

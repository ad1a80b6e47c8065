"""Random valid operations on buffers, each mirrored in a model on the host.

An operation's shape is drawn when it is made and its data when it runs, and none leaves anything
open. So any subset of a sequence is valid too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clcts.harness import (
    Buffer,
    Bytes,
    Fixture,
    Layout,
    MapFlags,
    MigrationFlags,
    Queue,
    Step,
    repeated,
)

from .kernels import xor_bytes


@dataclass(frozen=True, eq=False)
class Part:
    """A buffer or sub-buffer. `model` is a view of the model of the storage that it lies in."""

    name: str
    buffer: Buffer
    model: Bytes
    storage: Buffer
    origin: int = 0

    def cut(self, name: str, span: slice) -> "Part":
        return Part(name, self.buffer.sub_buffer(span), self.model[span], self.storage, span.start)

    def is_apart_from(self, other: "Part") -> bool:
        return (
            self.storage is not other.storage
            or self.origin + len(self.model) <= other.origin
            or other.origin + len(other.model) <= self.origin
        )


Work = Callable[[Queue], None]
Operation = Callable[["Operations", Part], tuple[str, Work]]


def _range(part: Part, span: slice) -> str:
    return f"{part.name}[{span.start}:{span.stop}]"


def hand_over(earlier: Queue, later: Queue) -> None:
    """Puts the next commands of `later` after those of `earlier`, without the host waiting."""
    marker = earlier.marker()
    earlier.flush()
    later.barrier(after=[marker], event=False)


class Operations:
    def __init__(self, t: Fixture, parts: Sequence[Part], queues: Sequence[Queue]) -> None:
        self._t = t
        self._parts = parts
        self._queues = queues
        self._current = t.queue

    def step(self, kinds: Sequence[Operation], *, check: bool = False) -> Step:
        """One of `kinds` on a random part and queue. With `check`, that part is then compared."""
        rng = self._t.rng
        part, index = rng.choice(self._parts), rng.randrange(len(self._queues))
        by_event = not check and rng.random() < 0.5
        text, work = rng.choice(kinds)(self, part)

        def run() -> None:
            self._switch(self._queues[index], by_event)
            if not check:
                work(self._current)
                return
            with self._t.scope():
                work(self._current)
                self.expect(part)

        return Step(f"{text}, on queue {index}" if len(self._queues) > 1 else text, run)

    def expect(self, part: Part) -> None:
        self._t.expect_contents(
            part.buffer, part.model, part.name, queue=self._current, in_bulk=True
        )

    def _switch(self, queue: Queue, by_event: bool) -> None:
        if queue is self._current:
            return
        # Events between devices have a test of their own, since a race there cannot be shrunk.
        if by_event and queue.device is self._current.device:
            hand_over(self._current, queue)
        else:
            self._current.finish()
        self._current = queue

    def _span(self, part: Part) -> slice:
        """Often the whole part, whose old contents a driver may then drop, or one end of it."""
        size = len(part.model)
        some = self._t.random_span(size)
        ends = slice(0, size), slice(0, some.stop), slice(some.start, size), slice(size - 1, size)
        return self._t.rng.choice([*ends, *[some] * 4])

    def read(self, part: Part) -> tuple[str, Work]:
        span = self._span(part)
        where = _range(part, span)
        return f"read {where}", lambda queue: self._t.expect_contents(
            part.buffer, part.model[span], where, offset=span.start, queue=queue
        )

    def write(self, part: Part) -> tuple[str, Work]:
        span, blocking = self._span(part), self._t.rng.random() < 0.5

        def work(queue: Queue) -> None:
            part.model[span] = self._t.random(span.stop - span.start)
            queue.write(part.buffer, self._t.host(part.model[span]), span.start, blocking=blocking)

        return f"write {_range(part, span)}{'' if blocking else ' without blocking'}", work

    def rewrite(self, part: Part) -> tuple[str, Work]:
        span, salt = self._span(part), self._t.rng.randint(1, 255)

        def work(queue: Queue) -> None:
            host = self._t.read(part.buffer, part.model[span], span.start, queue=queue)
            self._t.expect_equal(host, part.model[span], _range(part, span))
            part.model[span] ^= salt
            host.store(part.model[span])
            queue.write(part.buffer, host, span.start)

        return f"read, change and write back {_range(part, span)}", work

    def change_mapped(self, part: Part) -> tuple[str, Work]:
        return self._map(part, MapFlags.READ | MapFlags.WRITE, "change through a map")

    def write_mapped(self, part: Part) -> tuple[str, Work]:
        return self._map(part, MapFlags.WRITE, "write through a map")

    def replace_mapped(self, part: Part) -> tuple[str, Work]:
        return self._map(part, MapFlags.WRITE_INVALIDATE_REGION, "replace through a map")

    def read_mapped(self, part: Part) -> tuple[str, Work]:
        return self._map(part, MapFlags.READ, "read through a map")

    def _map(self, part: Part, flags: MapFlags, verb: str) -> tuple[str, Work]:
        span, salt = self._span(part), self._t.rng.randint(1, 255)
        blocking = self._t.rng.random() < 0.5

        def work(queue: Queue) -> None:
            mapped = queue.map(part.buffer, flags, span, blocking=blocking)
            if not blocking:
                mapped.event.wait()
            if flags != MapFlags.WRITE_INVALIDATE_REGION:
                self._t.expect_equal(mapped.memory, part.model[span], _range(part, span))
            if flags != MapFlags.READ:
                part.model[span] ^= salt
                mapped.memory.store(part.model[span])
            mapped.unmap()

        return f"{verb} {_range(part, span)}{'' if blocking else ' without blocking'}", work

    def copy(self, target: Part) -> tuple[str, Work]:
        rng = self._t.rng
        sources = [part for part in self._parts if part.is_apart_from(target)]
        if not sources:
            return self.kernel(target)
        source = rng.choice(sources)
        size = rng.randint(1, min(len(source.model), len(target.model)))
        start, to = (rng.randint(0, len(part.model) - size) for part in (source, target))
        span, changed = slice(start, start + size), slice(to, to + size)

        def work(queue: Queue) -> None:
            queue.copy(source.buffer, target.buffer, span, to)
            target.model[changed] = source.model[span]

        return f"copy {_range(source, span)} to {_range(target, changed)}", work

    def copy_within(self, part: Part) -> tuple[str, Work]:
        half = len(part.model) // 2
        if not half:
            return self.kernel(part)
        first = self._t.random_span(half)
        span, changed = self._t.rng.sample([first, slice(first.start + half, first.stop + half)], 2)

        def work(queue: Queue) -> None:
            queue.copy(part.buffer, part.buffer, span, changed.start)
            part.model[changed] = part.model[span]

        return f"copy {_range(part, span)} to {_range(part, changed)}", work

    def kernel(self, part: Part) -> tuple[str, Work]:
        span, salt = self._span(part), self._t.rng.randint(1, 255)

        def work(queue: Queue) -> None:
            xor_bytes(self._t, queue, part.buffer, span, salt)
            part.model[span] ^= salt

        return f"change {_range(part, span)} in a kernel", work

    def fill(self, part: Part) -> tuple[str, Work]:
        size = self._t.rng.choice([n for n in (1, 2, 4, 8, 16, 32, 64) if n <= len(part.model)])
        span = self._t.random_span(len(part.model) // size, size)

        def work(queue: Queue) -> None:
            pattern = self._t.random(size)
            queue.fill(part.buffer, self._t.host(pattern), span)
            part.model[span] = repeated(pattern, span.stop - span.start)

        return f"fill {_range(part, span)} with a pattern of {size} bytes", work

    def rect(self, part: Part) -> tuple[str, Work]:
        rng = self._t.rng
        row = rng.randint(1, min(len(part.model), 100))
        rows = self._t.random_span(min(len(part.model) // row, 20))
        columns = self._t.random_span(row)
        region = (columns.stop - columns.start, rows.stop - rows.start, 1)
        layout, writes = Layout((columns.start, rows.start, 0), row), rng.random() < 0.5

        def work(queue: Queue) -> None:
            view = layout.view(part.model, region)
            if writes:
                data = self._t.random(view.size)
                queue.write_rect(part.buffer, layout, self._t.host(data), Layout(), region)
                view[:] = data.reshape(view.shape)
            else:
                host = self._t.poisoned(view.flatten())
                queue.read_rect(part.buffer, layout, host, Layout(), region)
                self._t.expect_equal(host, view.flatten(), f"a rectangle of {part.name}")

        place = f"{region[:2]} at {layout.origin[:2]} of {part.name}, row pitch {row}"
        return f"{'write' if writes else 'read'} the rectangle {place}", work

    def migrate(self, part: Part) -> tuple[str, Work]:
        flags = self._t.rng.choice((MigrationFlags.NONE, MigrationFlags.HOST))

        def work(queue: Queue) -> None:
            queue.migrate([part.buffer], flags)

        return f"migrate {part.name} to the {'host' if flags else 'device'}", work

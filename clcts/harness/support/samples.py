"""One sample of each kind of command, for tests of ordering, events and callbacks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from clcts.harness.cl.enums import Command, MapFlags, MemType, MigrationFlags
from clcts.harness.fixture import Fixture
from clcts.harness.objects.event import Event
from clcts.harness.objects.host import HostMemory
from clcts.harness.objects.image import Image
from clcts.harness.objects.memory import Buffer
from clcts.harness.objects.program import Source
from clcts.harness.objects.queue import Mapping, Queue, Waits
from clcts.harness.values.data import Bytes, repeated
from clcts.harness.values.images.formats import PIXEL_SIZE
from clcts.harness.values.images.shape import Shape
from clcts.harness.values.rect import Layout

_FLAT = Shape(MemType.IMAGE2D, 33, 17)
_DEEP = Shape(MemType.IMAGE3D, 33, 17, 3)
_REGION = (_FLAT.width * PIXEL_SIZE, _FLAT.height, 1)

_KERNEL = Source("""
kernel void move(global const uchar *from, global uchar *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void move_all(global const uchar *from, global uchar *to, uint size)
{
    for (uint i = 0; i < size; i++)
        to[i] = from[i];
}
""")


class Trial:
    """A command made ready, with a result that is right only if `feed` ran before `run`."""

    def __init__(self, t: Fixture, sample: Sample, size: int = 0) -> None:
        self._t = t
        self._sample = sample
        size = size or (sample.source or sample.target or _FLAT).size
        self.data = (
            repeated(t.random(16), size) if sample.label.startswith("fill") else t.random(size)
        )
        self.host: HostMemory = t.poisoned(self.data)
        self.mapping: Mapping | None = None
        # A command that reads an object is fed the data. One that writes is fed the opposite.
        self._fed = t.host(~self.data if sample.writes else self.data)
        self.subject = self._make(sample.source, ~self.data)
        self.target = self.subject
        self.expected = self.data
        if sample.copies:
            old = t.random(sample.target.size if sample.target else size)
            shared = min(len(old), size)
            old[:shared] = ~self.data[:shared]
            self.target = self._make(sample.target, old)
            self.expected = old.copy()
            self.expected[:shared] = self.data[:shared]
        if sample.writes:
            self.host.store(self.data)
        if sample.command is Command.UNMAP_MEM_OBJECT and sample.source:
            self.mapping = t.queue.map_image(self.image, MapFlags.WRITE)
            for row, place in self.mapping.rows:
                row.store(self.data[place])
        elif sample.command is Command.UNMAP_MEM_OBJECT:
            self.mapping = t.queue.map(self.buffer, MapFlags.WRITE)
            self.mapping.memory.store(self.data)
        if sample.command in (Command.NDRANGE_KERNEL, Command.TASK):
            self.kernel = t.kernel(_KERNEL, "move" if sample.label == "kernel" else "move_all")
        t.queue.finish()

    def _make(self, shape: Shape | None, holding: Bytes) -> Buffer | Image:
        return self._t.image(shape, holding) if shape else self._t.buffer(holding=holding)

    @property
    def buffer(self) -> Buffer:
        assert isinstance(self.subject, Buffer)
        return self.subject

    @property
    def image(self) -> Image:
        assert isinstance(self.subject, Image)
        return self.subject

    @property
    def buffers(self) -> tuple[Buffer, Buffer]:
        assert isinstance(self.target, Buffer)
        return self.buffer, self.target

    def feed(self, queue: Queue, after: Waits = ()) -> Event:
        """Enqueues the command that must come first."""
        if self.mapping:
            return queue.marker(after=after)  # nothing may touch a buffer mapped for writing
        if isinstance(self.subject, Image):
            return queue.write_image(self.subject, self._fed, blocking=False, after=after)
        return queue.write(self.subject, self._fed, blocking=False, after=after)

    def run(self, queue: Queue, after: Waits = (), *, blocking: bool = False) -> Event:
        return self._sample.enqueue(self, queue, blocking, after)

    def verify(self) -> None:
        """Checks the result, once the command is complete."""
        what = f"the result of {self._sample.label}"
        if self._sample.writes or not self._sample.can_block:
            self._t.expect_contents(self.target, self.expected, what)
        elif self.mapping is None:
            self._t.expect_equal(self.host, self.data, what)
        elif isinstance(self.subject, Image):
            for row, place in self.mapping.rows:
                self._t.expect_equal(row, self.data[place], what)
        else:
            self._t.expect_equal(self.mapping.memory, self.data, what)


@dataclass(frozen=True)
class Sample:
    """A kind of command. `source` and `target` are image shapes, or None for buffers."""

    label: str
    command: Command
    enqueue: Callable[[Trial, Queue, bool, Waits], Event]
    can_block: bool = False
    writes: bool = False
    copies: bool = False
    source: Shape | None = None
    target: Shape | None = None

    @property
    def call(self) -> str:
        """The name of the call that enqueues it."""
        name = self.command.name.title().replace("_", "").replace("Ndrange", "NDRange")
        return f"clEnqueue{name}{'WithWaitList' if name in ('Marker', 'Barrier') else ''}"

    @property
    def needs(self) -> tuple[str, ...]:
        if _DEEP in (self.source, self.target):
            return ("images", "images_3d")
        return ("images",) if self.source or self.target else ()

    def prepare(self, t: Fixture, size: int = 0) -> Trial:
        """`size` is for a read, write, map or copy of a buffer."""
        return Trial(t, self, size)


def _read(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    if isinstance(trial.subject, Image):
        return queue.read_image(trial.image, trial.host, blocking=blocking, after=after, event=True)
    return queue.read(trial.buffer, trial.host, blocking=blocking, after=after, event=True)


def _write(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    if isinstance(trial.subject, Image):
        return queue.write_image(
            trial.image, trial.host, blocking=blocking, after=after, event=True
        )
    return queue.write(trial.buffer, trial.host, blocking=blocking, after=after, event=True)


def _map(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    read = MapFlags.READ
    if isinstance(trial.subject, Image):
        made = queue.map_image(trial.image, read, blocking=blocking, after=after, event=True)
    else:
        made = queue.map(trial.buffer, read, blocking=blocking, after=after, event=True)
    trial.mapping = made
    return made.event


def _unmap(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    assert trial.mapping
    return trial.mapping.unmap(queue=queue, after=after, event=True)


def _read_rect(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    sides = trial.buffer, Layout(), trial.host, Layout()
    return queue.read_rect(*sides, _REGION, blocking=blocking, after=after, event=True)


def _write_rect(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    sides = trial.buffer, Layout(), trial.host, Layout()
    return queue.write_rect(*sides, _REGION, blocking=blocking, after=after, event=True)


def _copy_rect(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    source, target = trial.buffers
    return queue.copy_rect(source, Layout(), target, Layout(), _REGION, after=after, event=True)


def _copy(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.copy(*trial.buffers, after=after, event=True)


def _fill(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.fill(trial.buffer, trial.host[:16], after=after, event=True)


def _migrate(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.migrate([trial.buffer], MigrationFlags.HOST, after=after, event=True)


def _launch(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.launch(trial.kernel, trial.buffers, len(trial.data), after=after, event=True)


def _copy_image(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.copy_image(trial.subject, trial.target, after=after, event=True)


BUFFER_SAMPLES = {
    sample.label: sample
    for sample in (
        Sample("kernel", Command.NDRANGE_KERNEL, _launch, copies=True),
        Sample("read", Command.READ_BUFFER, _read, can_block=True),
        Sample("write", Command.WRITE_BUFFER, _write, can_block=True, writes=True),
        Sample("map", Command.MAP_BUFFER, _map, can_block=True),
        Sample("unmap", Command.UNMAP_MEM_OBJECT, _unmap),
        Sample("copy", Command.COPY_BUFFER, _copy, copies=True),
        Sample("fill", Command.FILL_BUFFER, _fill, writes=True),
        Sample("read_rect", Command.READ_BUFFER_RECT, _read_rect, can_block=True),
        Sample("write_rect", Command.WRITE_BUFFER_RECT, _write_rect, can_block=True, writes=True),
        Sample("copy_rect", Command.COPY_BUFFER_RECT, _copy_rect, copies=True),
        Sample("migrate", Command.MIGRATE_MEM_OBJECTS, _migrate),
    )
}


def _image_samples() -> list[Sample]:
    shapes = {"2d": _FLAT, "3d": _DEEP}
    samples = [Sample("map_2d", Command.MAP_IMAGE, _map, can_block=True, source=_FLAT)]

    def copy(label: str, command: Command, source: Shape | None, target: Shape | None) -> Sample:
        return Sample(label, command, _copy_image, copies=True, source=source, target=target)

    for name, shape in shapes.items():
        samples += [
            Sample(f"read_{name}", Command.READ_IMAGE, _read, True, source=shape),
            Sample(f"write_{name}", Command.WRITE_IMAGE, _write, True, True, source=shape),
            copy(f"copy_{name}_to_buffer", Command.COPY_IMAGE_TO_BUFFER, shape, None),
            copy(f"copy_buffer_to_{name}", Command.COPY_BUFFER_TO_IMAGE, None, shape),
            *(copy(f"copy_{name}_to_{to}", Command.COPY_IMAGE, shape, shapes[to]) for to in shapes),
        ]
    return samples


IMAGE_SAMPLES = {sample.label: sample for sample in _image_samples()}


def _task(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.task(trial.kernel, [*trial.buffers, len(trial.data)], after=after, event=True)


def _fill_image(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.fill_image(trial.image, trial.host[:16], after=after, event=True)


def _marker(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.marker(after=after)


def _barrier(trial: Trial, queue: Queue, blocking: bool, after: Waits) -> Event:
    return queue.barrier(after=after)


# Every kind of command on buffers and images.
ALL_SAMPLES = (
    BUFFER_SAMPLES
    | IMAGE_SAMPLES
    | {
        sample.label: sample
        for sample in (
            Sample("task", Command.TASK, _task, copies=True),
            Sample("fill_2d", Command.FILL_IMAGE, _fill_image, writes=True, source=_FLAT),
            Sample("map_3d", Command.MAP_IMAGE, _map, can_block=True, source=_DEEP),
            Sample("unmap_2d", Command.UNMAP_MEM_OBJECT, _unmap, source=_FLAT),
            Sample("marker", Command.MARKER, _marker),
            Sample("barrier", Command.BARRIER, _barrier),
        )
    }
)

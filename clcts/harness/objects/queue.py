"""Command queues, and the maps that they make."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeAlias

from clcts.harness.cl.arguments import Handle, Handles, Numbers, Out, sizes
from clcts.harness.cl.enums import MapFlags, MigrationFlags
from clcts.harness.values.rect import Layout, Triple

from .event import Event, FlushGuard, UserEvent, wait_list
from .host import HostMemory, memory_at
from .image import Image
from .memory import Buffer, Memory
from .ownership import ContextState, Kept, Owner, Resource
from .program import Argument, Kernel

Waits: TypeAlias = Sequence[Event]
Extent: TypeAlias = int | Sequence[int]
# An origin, which may end in a mip level, and a region.
Located: TypeAlias = tuple[Sequence[int], Triple]

_ORIGIN = (0, 0, 0)
# Neither 0 nor enough for a row of two texels.
_UNANSWERED = 1


class Mapping(Resource):
    """A mapped region. Releasing it unmaps it, and waits for that, if the test has not."""

    c_type = "unsigned char *"
    memory: HostMemory
    event: Event
    rows: list[tuple[HostMemory, slice]]
    pitches: tuple[int, int]

    def __init__(self, queue: Queue, mapped: Memory) -> None:
        super().__init__(queue.commands_owner, queue.state)
        self._queue = queue
        self._mapped = mapped

    def unmap(self, *, queue: Queue | None = None, after: Waits = (), event: bool = False) -> Event:
        """On the queue that mapped it, unless another is given."""
        self.released = True
        arguments = self._mapped, self
        return (queue or self._queue).enqueue("clEnqueueUnmapMemObject", arguments, after, event)

    def _release(self) -> None:
        if not self.state.terminated:
            self.unmap()
            self._queue.finish()


class Queue(Resource):
    """Each method makes one enqueue call, with offsets and sizes in bytes.

    `after` is the wait list. A command gets an event if `event` is set or it could block and does
    not; otherwise the driver is given NULL, and the `Event` returned is empty.
    """

    c_type = "cl_command_queue"
    release_call = "clReleaseCommandQueue"

    def __init__(
        self, owner: Owner, state: ContextState, device: Handle, commands_owner: Owner
    ) -> None:
        super().__init__(owner, state)
        self.device = device
        self.commands_owner = commands_owner
        self._busy = False
        self._gives_events = True

    def create(self, name: str, *arguments: object) -> None:
        super().create(name, *arguments)
        self.commands_owner.queues.append(self._drain)

    def enqueue(
        self,
        name: str,
        arguments: Sequence[object],
        after: Waits = (),
        event: bool = False,
        result: Resource | None = None,
    ) -> Event:
        """Any enqueue call. `arguments` are those between the queue and the wait list."""
        return self.submit(name, (self, *arguments), after, event, result)

    def submit(
        self,
        name: str,
        arguments: Sequence[object],
        after: Waits,
        event: bool,
        result: Resource | None = None,
    ) -> Event:
        """The same, given all the arguments before the wait list."""
        made = Event(self.commands_owner, self.state)
        out = Out([made]) if event and self._gives_events else None
        if out and self.api.deferred is not None:
            raise ValueError("a command that a callback enqueues can have no event")
        whole = (*arguments, len(after), wait_list(after) if after else None, out)
        self.touch()
        if result is None:
            self.api.call(name, *whole)
        else:
            result.create(name, *whole)
        if out:
            out.deliver()
            self.commands_owner.items.append(made)
        return made

    def touch(self) -> None:
        """Notes that there may be work to finish before the case's objects are released."""
        self._busy = True

    @contextmanager
    def without_events(self) -> Iterator[None]:
        """In the block the driver is given NULL for every event, even if the command does not
        block."""
        self._gives_events = False
        try:
            yield
        finally:
            self._gives_events = True

    def flush(self) -> None:
        """Safe behind an unset user event: see `FlushGuard`."""
        gates = [
            gate
            for gate in self.commands_owner.gates
            if isinstance(gate, UserEvent) and gate.is_closed and gate.state is self.state
        ]
        with FlushGuard.guarding(gates) if gates and self.api.deferred is None else nullcontext():
            self.api.call("clFlush", self)

    def finish(self) -> None:
        self._busy = False
        self.api.call("clFinish", self)

    def _drain(self) -> None:
        if self._busy and not self.state.terminated:
            self.finish()

    def _release(self) -> None:
        self.commands_owner.queues.remove(self._drain)
        super()._release()

    def read(
        self, buffer: Buffer, into: HostMemory, offset: int = 0,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        arguments = (buffer, blocking, offset, len(into), into)
        return self.enqueue("clEnqueueReadBuffer", arguments, after, event or not blocking)

    def write(
        self, buffer: Buffer, source: HostMemory, offset: int = 0,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        arguments = (buffer, blocking, offset, len(source), source)
        return self.enqueue("clEnqueueWriteBuffer", arguments, after, event or not blocking)

    def copy(
        self, source: Buffer, target: Buffer, span: slice | None = None, to: int = 0,
        *, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        """Copies `span` of the source, or all of it, to offset `to`."""
        start, size = _extent(span, source)
        return self.enqueue("clEnqueueCopyBuffer", (source, target, start, to, size), after, event)

    def fill(
        self, buffer: Buffer, pattern: HostMemory, span: slice | None = None,
        *, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        arguments = (buffer, pattern, len(pattern), *_extent(span, buffer))
        return self.enqueue("clEnqueueFillBuffer", arguments, after, event)

    def read_rect(
        self, buffer: Buffer, inside: Layout, into: HostMemory, outside: Layout, region: Triple,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        """`inside` places the region in the buffer, and `outside` in host memory."""
        arguments = (buffer, blocking, *_rect(inside, outside, region), into)
        return self.enqueue("clEnqueueReadBufferRect", arguments, after, event or not blocking)

    def write_rect(
        self, buffer: Buffer, inside: Layout, source: HostMemory, outside: Layout, region: Triple,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        arguments = (buffer, blocking, *_rect(inside, outside, region), source)
        return self.enqueue("clEnqueueWriteBufferRect", arguments, after, event or not blocking)

    def copy_rect(
        self, source: Buffer, start: Layout, target: Buffer, to: Layout, region: Triple,
        *, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        arguments = (source, target, *_rect(start, to, region))
        return self.enqueue("clEnqueueCopyBufferRect", arguments, after, event)

    def map(
        self, buffer: Buffer, flags: MapFlags, span: slice | None = None,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
    ) -> Mapping:  # fmt: skip
        start, size = _extent(span, buffer)
        mapping = Mapping(self, buffer)
        arguments = (buffer, blocking, flags, start, size)
        wanted = event or not blocking
        mapping.event = self.enqueue("clEnqueueMapBuffer", arguments, after, wanted, mapping)
        mapping.memory = memory_at(self.api.trace, mapping, size)
        return mapping

    def migrate(
        self, objects: Sequence[Memory], flags: MigrationFlags = MigrationFlags.NONE,
        *, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        listed = Handles(objects)
        # The specification does not say when the list may be freed, and a driver may read it late.
        self.commands_owner.items.append(Kept(listed))
        arguments = (len(objects), listed, flags)
        return self.enqueue("clEnqueueMigrateMemObjects", arguments, after, event)

    def launch(
        self, kernel: Kernel, arguments: Sequence[Argument], items: Extent,
        *, local: Extent | None = None, offset: Extent = 0, after: Waits = (), event: bool = False,
    ) -> Event:  # fmt: skip
        """Sets the arguments and runs the kernel, in as many dimensions as `items` has. Without
        `local` the driver chooses."""
        kernel.set_arguments(arguments)
        whole = _sizes(items)
        shape = _sizes(offset) if offset else None, whole, _sizes(local) if local else None
        if any(part and len(part.values) != len(whole.values) for part in shape):
            raise ValueError(f"{items}, {local} and {offset} have different dimensions")
        return self.enqueue(
            "clEnqueueNDRangeKernel", (kernel, len(whole.values), *shape), after, event
        )

    def task(
        self,
        kernel: Kernel,
        arguments: Sequence[Argument],
        *,
        after: Waits = (),
        event: bool = False,
    ) -> Event:
        kernel.set_arguments(arguments)
        return self.enqueue("clEnqueueTask", (kernel,), after, event)

    def old_marker(self) -> Event:
        """clEnqueueMarker, of OpenCL 1.1."""
        out = Out([made := Event(self.commands_owner, self.state)])
        self.touch()
        self.api.call("clEnqueueMarker", self, out)
        out.deliver()
        self.commands_owner.items.append(made)
        return made

    def marker(self, *, after: Waits = (), event: bool = True) -> Event:
        return self.enqueue("clEnqueueMarkerWithWaitList", (), after, event)

    def barrier(self, *, after: Waits = (), event: bool = True) -> Event:
        return self.enqueue("clEnqueueBarrierWithWaitList", (), after, event)

    def read_image(
        self, image: Image, into: HostMemory,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
        box: Located | None = None, pitches: tuple[int, int] = (0, 0),
    ) -> Event:  # fmt: skip
        """`box` is for less than the whole image, and `pitches` are those of the host's memory."""
        arguments = (image, blocking, *_box(box, image), *pitches, into)
        return self.enqueue("clEnqueueReadImage", arguments, after, event or not blocking)

    def write_image(
        self, image: Image, source: HostMemory,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
        box: Located | None = None, pitches: tuple[int, int] = (0, 0),
    ) -> Event:  # fmt: skip
        arguments = (image, blocking, *_box(box, image), *pitches, source)
        return self.enqueue("clEnqueueWriteImage", arguments, after, event or not blocking)

    def fill_image(
        self, image: Image, pixel: HostMemory,
        *, after: Waits = (), event: bool = False, box: Located | None = None,
    ) -> Event:  # fmt: skip
        return self.enqueue("clEnqueueFillImage", (image, pixel, *_box(box, image)), after, event)

    def copy_image(
        self, source: Image | Buffer, target: Image | Buffer,
        *, after: Waits = (), event: bool = False,
        box: Located | None = None, to: Sequence[int] = _ORIGIN, offset: int = 0,
    ) -> Event:  # fmt: skip
        """Copies between two images, or an image and a buffer, by default as much as both hold.
        `box` is in the first image, `to` in the second, and `offset` in the buffer."""
        regions = [side.shape.region for side in (source, target) if isinstance(side, Image)]
        origin, extents = box or (_ORIGIN, map(min, zip(*regions, strict=True)))
        start, region = sizes(*origin), sizes(*extents)
        place: tuple[object, ...]
        if isinstance(source, Buffer):
            name, place = "clEnqueueCopyBufferToImage", (offset, start, region)
        elif isinstance(target, Buffer):
            name, place = "clEnqueueCopyImageToBuffer", (start, region, offset)
        else:
            name, place = "clEnqueueCopyImage", (start, sizes(*to), region)
        return self.enqueue(name, (source, target, *place), after, event)

    def map_image(
        self, image: Image, flags: MapFlags,
        *, blocking: bool = True, after: Waits = (), event: bool = False,
        box: Located | None = None,
    ) -> Mapping:  # fmt: skip
        """The driver chooses the `pitches`, so the mapping has `rows`: each piece of mapped memory,
        with its place among the tightly packed pixels."""
        mapping = Mapping(self, image)
        row, layer = sizes(_UNANSWERED), sizes(_UNANSWERED)
        arguments = (image, blocking, flags, *_box(box, image), row, layer)
        wanted = event or not blocking
        mapping.event = self.enqueue("clEnqueueMapImage", arguments, after, wanted, mapping)
        mapping.pitches = row[0], layer[0]
        pieces = (image.shape.sized(box[1]) if box else image.shape).mapped_pieces(*mapping.pitches)
        mapping.memory = memory_at(self.api.trace, mapping, pieces[-1][0].stop)
        mapping.rows = [(mapping.memory[mapped], packed) for mapped, packed in pieces]
        return mapping


def _sizes(extent: Extent) -> Numbers:
    return sizes(*extent) if isinstance(extent, Sequence) else sizes(extent)


def _box(box: Located | None, image: Image) -> list[Numbers]:
    return [sizes(*triple) for triple in box or (_ORIGIN, image.shape.region)]


def _extent(span: slice | None, buffer: Buffer) -> tuple[int, int]:
    return (0, buffer.size) if span is None else (span.start, span.stop - span.start)


def _rect(first: Layout, second: Layout, region: Triple) -> tuple[object, ...]:
    places = sizes(*first.origin), sizes(*second.origin), sizes(*region)
    return *places, first.row_pitch, first.slice_pitch, second.row_pitch, second.slice_pitch

"""Memory objects: buffers, sub-buffers, pipes and images."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass

from clcts.harness.cl.arguments import Struct, sizes
from clcts.harness.cl.callbacks import ON_DESTROY, Callback, keep_until_destroyed
from clcts.harness.cl.constants import MemFlags, MemType, Value
from clcts.harness.cl.outcomes import Failure

from .host import HostBlock, HostMemory
from .ownership import Fate, Owner, Resource

PIXEL_SIZE = 16


class Memory(Resource):
    """Any memory object. `host` is the array that it was made or loaded from, if any."""

    c_type = "cl_mem"
    release_call = "clReleaseMemObject"

    def __init__(self, owner: Owner, fate: Fate, size: int = 0) -> None:
        super().__init__(owner, fate)
        self.size = size
        self.host: HostMemory | None = None
        self._charged = 0

    def adopt(self, flags: int, host: HostMemory | None) -> None:
        """Accounts for a new object's storage, and keeps the host's alive if that is it."""
        self.host = host
        self._charged = self.size
        self.owner.device_bytes += self.size
        if host is not None and int(flags) & MemFlags.USE_HOST_PTR.value:
            if isinstance(host.root, HostBlock):
                host.root.lent = True
            keep_until_destroyed(self.api, self, host)

    def retained(self) -> Resource:
        """Takes one more reference, which the result gives back."""
        self.api.call("clRetainMemObject", self)
        reference = _Reference(self)
        self.owner.items.append(reference)
        return reference

    def on_destroy(self) -> Callback:
        """Registers a destructor callback, and returns the record of its calls."""
        callback = Callback(self.api)
        self.owner.items.append(callback)
        self.api.call("clSetMemObjectDestructorCallback", self, ON_DESTROY, callback)
        return callback

    def _release(self) -> None:
        self.owner.device_bytes -= self._charged
        super()._release()


class _Reference(Resource):
    def __init__(self, memory: Memory) -> None:
        super().__init__(memory.owner, memory.fate)
        self._as_parameter_ = int(memory)
        self._memory = memory

    def _release(self) -> None:
        self.api.call("clReleaseMemObject", self._memory)


class Buffer(Memory):
    def sub_buffer(self, span: slice, flags: MemFlags = MemFlags.NONE) -> Buffer:
        part = Buffer(self.owner, self.fate, span.stop - span.start)
        region = sizes(span.start, part.size)
        part.create("clCreateSubBuffer", self, flags, Value.BUFFER_CREATE_TYPE_REGION, region)
        return part


class Pipe(Memory):
    """A pipe. Only kernels can reach its packets."""


@dataclass(frozen=True)
class Shape:
    """An image's type and its extent in pixels. For an array, the last extent counts layers."""

    kind: MemType
    width: int
    height: int = 1
    depth: int = 1

    @property
    def region(self) -> tuple[int, int, int]:
        return self.width, self.height, self.depth

    @property
    def size(self) -> int:
        return PIXEL_SIZE * math.prod(self.region)

    def mapped_pieces(self, row_pitch: int, slice_pitch: int) -> list[tuple[slice, slice]]:
        """Each unbroken run of pixels: where it is in a map with these pitches, and when packed."""
        row = self.width * PIXEL_SIZE
        if self.kind is MemType.IMAGE1D_ARRAY:
            row_pitch, slice_pitch = slice_pitch, 0
        rows_overlap = self.height > 1 and row_pitch < row
        if rows_overlap or (self.depth > 1 and slice_pitch < row_pitch * self.height):
            raise Failure(
                f"clEnqueueMapImage gave pitches {row_pitch} and {slice_pitch},"
                f" too small for {self.region} pixels"
            )
        starts = [
            z * slice_pitch + y * row_pitch for z in range(self.depth) for y in range(self.height)
        ]
        if starts[-1] + row == self.size:
            return [(slice(0, self.size), slice(0, self.size))]
        return [(slice(at, at + row), slice(n * row, (n + 1) * row)) for n, at in enumerate(starts)]

    def format(self) -> Struct:
        """Four `uint` channels, a format that every device with images has."""
        order, channel = Value.RGBA, Value.UNSIGNED_INT32
        packed = struct.pack("II", order, channel)
        return Struct(
            "cl_image_format", packed, image_channel_order=order, image_channel_data_type=channel
        )

    def descriptor(self) -> Struct:
        fields = {"image_type": self.kind, "image_width": self.width}
        layers = {MemType.IMAGE1D_ARRAY: self.height, MemType.IMAGE2D_ARRAY: self.depth}
        flat = self.kind in (MemType.IMAGE1D, MemType.IMAGE1D_ARRAY)
        fields["image_height"] = 0 if flat else self.height
        fields["image_depth"] = self.depth if self.kind is MemType.IMAGE3D else 0
        fields["image_array_size"] = layers.get(self.kind, 0)
        packed = struct.pack("INNNNNNIIP", *fields.values(), 0, 0, 0, 0, 0)
        return Struct("cl_image_desc", packed, **fields)


class Image(Memory):
    def __init__(self, owner: Owner, fate: Fate, shape: Shape) -> None:
        super().__init__(owner, fate, shape.size)
        self.shape = shape

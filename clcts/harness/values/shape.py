"""An image's format and extent."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from clcts.harness.cl.arguments import Handle, Struct
from clcts.harness.cl.enums import ChannelOrder, ChannelType, MemType
from clcts.harness.cl.outcomes import Failure

# The channels of a pixel, in the order in which they are stored: i is intensity, and l luminance.
_CHANNELS = {
    **{
        ChannelOrder[name.upper()]: name
        for name in ["r", "a", "rg", "ra", "rgba", "bgra", "argb", "abgr"]
    },
    ChannelOrder.INTENSITY: "i",
    ChannelOrder.LUMINANCE: "l",
}
_DTYPES = {
    ChannelType.UNORM_INT8: "u1",
    ChannelType.UNORM_INT16: "u2",
    ChannelType.SNORM_INT8: "i1",
    ChannelType.SNORM_INT16: "i2",
    ChannelType.HALF_FLOAT: "f2",
    ChannelType.FLOAT: "f4",
    ChannelType.UNSIGNED_INT8: "u1",
    ChannelType.UNSIGNED_INT16: "u2",
    ChannelType.UNSIGNED_INT32: "u4",
    ChannelType.SIGNED_INT8: "i1",
    ChannelType.SIGNED_INT16: "i2",
    ChannelType.SIGNED_INT32: "i4",
}


@dataclass(frozen=True)
class Format:
    order: ChannelOrder
    type: ChannelType

    @property
    def label(self) -> str:
        return f"{self.order.label}_{self.type.label}"

    @property
    def channels(self) -> str:
        return _CHANNELS[self.order]

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(_DTYPES[self.type])

    @property
    def size(self) -> int:
        return len(self.channels) * self.dtype.itemsize


IMAGE_TYPES = tuple(kind for kind in MemType if kind.name.startswith("IMAGE"))

# A format that every device with images has.
FOUR_UINTS = Format(ChannelOrder.RGBA, ChannelType.UNSIGNED_INT32)
PIXEL_SIZE = FOUR_UINTS.size
# Those that read_imagef reads. The shuffled orders are defined for 8-bit channels only.
FLOAT_FORMATS = tuple(
    Format(order, kind)
    for order, channels in _CHANNELS.items()
    for kind, code in _DTYPES.items()
    if "SIGNED" not in kind.name and (code[1] == "1" or channels not in ("bgra", "argb", "abgr"))
)


@dataclass(frozen=True)
class Shape:
    """An image's type, extent in pixels and format. For an array, the last extent counts layers."""

    kind: MemType
    width: int
    height: int = 1
    depth: int = 1
    pixel: Format = FOUR_UINTS

    @property
    def region(self) -> tuple[int, int, int]:
        return self.width, self.height, self.depth

    @property
    def size(self) -> int:
        return self.pixel.size * math.prod(self.region)

    def mapped_pieces(self, row_pitch: int, slice_pitch: int) -> list[tuple[slice, slice]]:
        """Each unbroken run of pixels: where it is in a map with these pitches, and when packed."""
        row = self.width * self.pixel.size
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
        order, channel = self.pixel.order, self.pixel.type
        packed = struct.pack("II", order, channel)
        return Struct(
            "cl_image_format", packed, image_channel_order=order, image_channel_data_type=channel
        )

    def descriptor(
        self, row_pitch: int = 0, slice_pitch: int = 0, buffer: Handle | None = None
    ) -> Struct:
        fields: dict[str, int | Handle] = {"image_type": self.kind, "image_width": self.width}
        layers = {MemType.IMAGE1D_ARRAY: self.height, MemType.IMAGE2D_ARRAY: self.depth}
        flat = self.kind in (MemType.IMAGE1D, MemType.IMAGE1D_ARRAY, MemType.IMAGE1D_BUFFER)
        fields["image_height"] = 0 if flat else self.height
        fields["image_depth"] = self.depth if self.kind is MemType.IMAGE3D else 0
        fields["image_array_size"] = layers.get(self.kind, 0)
        rest = row_pitch, slice_pitch, 0, 0, int(buffer or 0)
        packed = struct.pack("INNNNNNIIP", *fields.values(), *rest)
        more = {"image_row_pitch": row_pitch, "image_slice_pitch": slice_pitch, "buffer": buffer}
        return Struct("cl_image_desc", packed, **fields, **{k: v for k, v in more.items() if v})

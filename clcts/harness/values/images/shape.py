"""An image's type, extent and format."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass, replace
from typing import TypeAlias

from clcts.harness.cl.arguments import Handle, Struct
from clcts.harness.cl.enums import MemType
from clcts.harness.cl.outcomes import BadReturn
from clcts.harness.values.rect import Layout, Triple

from .formats import FOUR_UINTS, Format

# An origin and a region.
Box: TypeAlias = tuple[Triple, Triple]

IMAGE_TYPES = tuple(kind for kind in MemType if kind.name.startswith("IMAGE"))
# Those that need no buffer. They are also those that a sampler can read.
OWN_MEMORY_TYPES = tuple(kind for kind in IMAGE_TYPES if kind is not MemType.IMAGE1D_BUFFER)


def with_axis(triple: Triple, axis: int, value: int) -> Triple:
    x, y, z = (value if n == axis else old for n, old in enumerate(triple))
    return x, y, z


@dataclass(frozen=True)
class Shape:
    """An image's type, extent in pixels and format. For an array, the last extent counts layers.
    `levels` is 0 unless it has mip levels. Its descriptor has `unused` for each extent that the
    type lacks."""

    kind: MemType
    width: int
    height: int = 1
    depth: int = 1
    pixel: Format = FOUR_UINTS
    levels: int = 0
    unused: int = 0

    @staticmethod
    def of(kind: MemType, extents: Triple, pixel: Format = FOUR_UINTS) -> Shape:
        """With as many of the extents as the type has."""
        width, height, depth = (*extents[: Shape(kind, 1).rank], 1, 1)[:3]
        return Shape(kind, width, height, depth, pixel)

    @property
    def region(self) -> Triple:
        return self.width, self.height, self.depth

    @property
    def count(self) -> int:
        return math.prod(self.region)

    @property
    def size(self) -> int:
        return self.pixel.size * self.count

    @property
    def is_array(self) -> bool:
        return self.kind in (MemType.IMAGE1D_ARRAY, MemType.IMAGE2D_ARRAY)

    @property
    def dimensions(self) -> int:
        """The layers of an array are none."""
        return int(self.kind.name[len("IMAGE")])

    @property
    def rank(self) -> int:
        """How many coordinates a texel has."""
        return self.dimensions + self.is_array

    @property
    def has_slices(self) -> bool:
        return self.is_array or self.kind is MemType.IMAGE3D

    @property
    def text(self) -> str:
        extents = " x ".join(map(str, self.region[: self.rank]))
        return f"{extents} texels of {self.pixel.label} in an {self.kind.label}"

    def sized(self, region: Triple) -> Shape:
        return replace(self, width=region[0], height=region[1], depth=region[2], levels=0)

    def level(self, number: int) -> Shape:
        """A mip level, as an image of its own."""
        width, height, depth = (
            max(side >> number, 1) if axis < self.dimensions else side
            for axis, side in enumerate(self.region)
        )
        return self.sized((width, height, depth))

    def origin(self, place: Triple, level: int) -> tuple[int, ...]:
        """As a call takes it. The mip level follows the texel's coordinates."""
        return (*place[: self.rank], level, 0, 0)[:4] if self.levels else place

    @property
    def byte_region(self) -> Triple:
        return self.width * self.pixel.size, self.height, self.depth

    def layout(self, row_pitch: int, slice_pitch: int) -> Layout:
        """Where the bytes lie with these pitches. The layers of a 1D array are its slices."""
        if self.kind is MemType.IMAGE1D_ARRAY:
            return Layout(row_pitch=slice_pitch or row_pitch)
        return Layout(row_pitch=row_pitch, slice_pitch=slice_pitch)

    def mapped_pieces(self, row_pitch: int, slice_pitch: int) -> list[tuple[slice, slice]]:
        """Each unbroken run of pixels: where it is in a map with these pitches, and when packed."""
        row = self.width * self.pixel.size
        if self.kind is MemType.IMAGE1D_ARRAY:
            row_pitch, slice_pitch = slice_pitch, 0
        rows_overlap = self.height > 1 and row_pitch < row
        if rows_overlap or (self.depth > 1 and slice_pitch < row_pitch * self.height):
            raise BadReturn(
                "clEnqueueMapImage",
                "small_pitches",
                f"clEnqueueMapImage gave pitches {row_pitch} and {slice_pitch},"
                f" too small for {self.region} pixels",
            )
        if (self.depth - 1) * slice_pitch + (self.height - 1) * row_pitch + row == self.size:
            return [(slice(0, self.size), slice(0, self.size))]
        starts = (
            z * slice_pitch + y * row_pitch for z in range(self.depth) for y in range(self.height)
        )
        return [(slice(at, at + row), slice(n * row, (n + 1) * row)) for n, at in enumerate(starts)]

    def format(self, **others: int) -> Struct:
        """`others` replace fields, by their names in C."""
        pixel = self.pixel
        fields = {
            "image_channel_order": pixel.order,
            "image_channel_data_type": pixel.type,
            **others,
        }
        return Struct("cl_image_format", struct.pack("II", *fields.values()), **fields)

    def descriptor(
        self, row_pitch: int = 0, slice_pitch: int = 0, buffer: Handle | None = None, **others: int
    ) -> Struct:
        fields: dict[str, int | Handle] = {
            "image_type": self.kind,
            "image_width": self.width,
            "image_height": self.height if self.dimensions > 1 else self.unused,
            "image_depth": self.depth if self.dimensions > 2 else self.unused,
            "image_array_size": self.region[self.dimensions] if self.is_array else self.unused,
            "image_row_pitch": row_pitch,
            "image_slice_pitch": slice_pitch,
            "num_mip_levels": self.levels,
            "num_samples": 0,
            "buffer": buffer or 0,
            **others,
        }
        packed = struct.pack("INNNNNNIIP", *map(int, fields.values()))
        given = {name: x for name, x in fields.items() if x or name == "image_type"}
        return Struct("cl_image_desc", packed, **given)

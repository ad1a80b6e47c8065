"""One side of a rectangular transfer, and its model on the host."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .data import Bytes

Triple: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class Layout:
    """Where a region of (bytes, rows, slices) lies in flat memory. A pitch of 0 means tight."""

    origin: Triple = (0, 0, 0)
    row_pitch: int = 0
    slice_pitch: int = 0

    def pitches(self, region: Triple) -> tuple[int, int]:
        row = self.row_pitch or region[0]
        return row, self.slice_pitch or row * region[1]

    def start(self, region: Triple) -> int:
        row, layer = self.pitches(region)
        return self.origin[0] + self.origin[1] * row + self.origin[2] * layer

    def end(self, region: Triple) -> int:
        """One past the region's last byte."""
        row, layer = self.pitches(region)
        return self.start(region) + (region[2] - 1) * layer + (region[1] - 1) * row + region[0]

    def view(self, data: Bytes, region: Triple) -> Bytes:
        """The region's bytes in `data`, indexed by slice, row and byte. Writes go through."""
        row, layer = self.pitches(region)
        return np.ndarray(region[::-1], np.uint8, data, self.start(region), (layer, row, 1))

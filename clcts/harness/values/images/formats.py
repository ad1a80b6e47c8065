"""Image formats, and how a texel's channels lie in its bytes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clcts.harness.cl.enums import ChannelOrder, ChannelType
from clcts.harness.values.data import Array, Bytes

_NAMED = {"intensity": "i", "luminance": "l", "depth": "d"}
# The word that holds a channel, and how many of its high bits do.
_PLAIN = {
    "UNORM_INT8": ("u1", 8),
    "UNORM_INT16": ("u2", 16),
    "SNORM_INT8": ("i1", 8),
    "SNORM_INT16": ("i2", 16),
    "HALF_FLOAT": ("f2", 16),
    "FLOAT": ("f4", 32),
    **{f"UNSIGNED_INT{bits}": (f"u{bits // 8}", bits) for bits in (8, 16, 32)},
    **{f"SIGNED_INT{bits}": (f"i{bits // 8}", bits) for bits in (8, 16, 32)},
}
_PADDED = {
    f"{kind}_INT{bits}X{16 - bits}_EXT": ("u2", bits)
    for kind in ("UNORM", "UNSIGNED")
    for bits in (10, 12, 14)
}
# These are modelled with a word for each texel, and are packed only for the driver.
_RAW = {f"UNSIGNED_INT_RAW{bits}_EXT": ("u2", 16) for bits in (10, 12)}
# The word that holds a whole texel, and each channel's bits, from the highest that is used.
_PACKED = {
    "UNORM_SHORT_565": ("u2", (5, 6, 5)),
    "UNORM_SHORT_555": ("u2", (5, 5, 5)),
    "UNORM_INT_101010": ("u4", (10, 10, 10)),
    "UNORM_INT_101010_2": ("u4", (10, 10, 10, 2)),
    "UNORM_INT_2_101010_EXT": ("u4", (2, 10, 10, 10)),
}
_TYPES: dict[str, tuple[str, Any]] = {**_PLAIN, **_PADDED, **_RAW, **_PACKED}


@dataclass(frozen=True)
class Format:
    """`stores_x` says whether an order's ignored channel takes room. The specification says that it
    does and upstream that it does not, so the driver is asked."""

    order: ChannelOrder
    type: ChannelType
    stores_x: bool = True

    @cached_property
    def label(self) -> str:
        return f"{self.order.label}_{self.type.label}"

    @cached_property
    def channels(self) -> str:
        """As they are stored. i is intensity, l luminance, d depth, and x is ignored."""
        letters = _NAMED.get(self.order.label, self.order.label.removeprefix("s"))
        return letters if self.stores_x and not self.is_packed else letters.removesuffix("x")

    @property
    def is_packed(self) -> bool:
        return self.type.name in _PACKED

    @property
    def is_srgb(self) -> bool:
        return self.order.name.startswith("s")

    @property
    def is_normalized(self) -> bool:
        return "NORM" in self.type.name

    @cached_property
    def suffix(self) -> str:
        """How the names of the functions that read and write it end: f, i or ui."""
        return "f" if "SIGNED" not in self.type.name else {"i": "i", "u": "ui"}[self.dtype.kind]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """Of a stored word."""
        return np.dtype(_TYPES[self.type.name][0])

    @cached_property
    def colour_dtype(self) -> np.dtype[Any]:
        return np.dtype(self.suffix[0] + "4")

    @cached_property
    def size(self) -> int:
        return self.dtype.itemsize * (1 if self.is_packed else len(self.channels))

    @cached_property
    def bits(self) -> Array:
        """Of each channel."""
        return np.resize(_TYPES[self.type.name][1], len(self.channels))

    @cached_property
    def shifts(self) -> Array:
        """Where each channel starts in its word."""
        if self.is_packed:
            return np.asarray(self.bits.sum() - self.bits.cumsum())
        return 8 * self.dtype.itemsize - self.bits

    @cached_property
    def has_fields(self) -> bool:
        """Whether a channel is less than a word."""
        return bool(self.shifts.any())

    @cached_property
    def highest(self) -> Array:
        """Each channel's largest code, if it is an integer."""
        return np.asarray(2.0 ** (self.bits - (self.dtype.kind == "i")) - 1)

    def unpacked(self, data: Bytes) -> Array:
        """The codes in some texels' bytes, with a row for each texel."""
        words = data.reshape(-1, self.size).view(self.dtype)
        if not self.has_fields:
            return words
        return np.asarray(words >> self.shifts.astype(self.dtype) & self.highest.astype(self.dtype))

    def packed(self, codes: Array) -> Bytes:
        words = codes.astype(self.dtype)
        if self.has_fields:
            words <<= self.shifts.astype(self.dtype)
        if self.is_packed:
            words = np.bitwise_or.reduce(words, axis=1)
        return words.reshape(-1).view(np.uint8)


def formats_of(orders: str, types: str) -> tuple[Format, ...]:
    """Every pair of these names, which have no `CL_`."""
    return tuple(
        Format(ChannelOrder[order], ChannelType[kind])
        for order in orders.split()
        for kind in types.split()
    )


_READ_AS_FLOAT = "UNORM_INT8 UNORM_INT16 SNORM_INT8 SNORM_INT16"
FORMATS = (
    *formats_of("R A RG RA RGBA", " ".join(_PLAIN)),
    *formats_of("BGRA ARGB ABGR", f"{_READ_AS_FLOAT} UNSIGNED_INT8 SIGNED_INT8"),
    *formats_of("INTENSITY LUMINANCE", f"{_READ_AS_FLOAT} HALF_FLOAT FLOAT"),
    *formats_of("DEPTH", "UNORM_INT16 FLOAT"),
    *formats_of("sRGBA sBGRA sRGB sRGBx", "UNORM_INT8"),
    *formats_of("Rx RGx", "UNORM_INT8 FLOAT"),
    *formats_of("RGB RGBx", "UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010"),
    *formats_of("RGBA", "UNORM_INT_101010_2"),
    *formats_of("ABGR", "UNORM_INT_2_101010_EXT"),
    *formats_of("R RG RGBA", " ".join(_PADDED)),
)
FLOAT_FORMATS = tuple(pixel for pixel in FORMATS if pixel.suffix == "f")
RAW_FORMATS = formats_of("R", " ".join(_RAW))
# Formats that every device with images has.
RGBA_FLOATS = formats_of("RGBA", "UNORM_INT8 HALF_FLOAT FLOAT")
RGBA_INTEGERS = formats_of("RGBA", "UNSIGNED_INT8 SIGNED_INT16 UNSIGNED_INT32")
RGBA_FORMATS = (*RGBA_FLOATS, *RGBA_INTEGERS)
UNORM_BYTES, UINT_BYTES, FOUR_UINTS = RGBA_FLOATS[0], RGBA_INTEGERS[0], RGBA_INTEGERS[-1]
PIXEL_SIZE = FOUR_UINTS.size
# For each size of texel, one that is read as floats and one that is not; and either of those.
FEW_FORMATS = (*formats_of("R", "UNORM_INT8 SIGNED_INT8 SNORM_INT16 UNSIGNED_INT16"), *RGBA_FORMATS)
SIZE_FORMATS = (
    *formats_of("R", "UNORM_INT8 UNSIGNED_INT16"),
    *formats_of("RGBA", "UNSIGNED_INT8 HALF_FLOAT UNSIGNED_INT32"),
)

"""The OpenCL C types that tests move and compute with."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from clcts.harness.cl.arguments import Numbers

_UNSIGNED = {1: "cl_uchar", 2: "cl_ushort", 4: "cl_uint", 8: "cl_ulong"}
_ALL_BITS = (1 << 64) - 1


@dataclass(frozen=True)
class Element:
    """A scalar, vector or structure type.

    Seeded data is made in 64-bit words, as `word & keep | force`. That keeps floating-point lanes
    normal, and their complements too: a device need not preserve NaNs or denormals.
    `code` is numpy's for one lane; a structure's lanes are its bytes.
    """

    label: str
    c_name: str
    size: int
    needs: tuple[str, ...] = ()
    keep: int = _ALL_BITS
    force: int = 0
    padding: tuple[int, ...] = ()
    code: str = "u1"

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.code)

    @property
    def lanes(self) -> int:
        """Padding counts."""
        return self.size // self.dtype.itemsize

    @property
    def packed_size(self) -> int:
        """The bytes that are not padding."""
        return self.size - len(self.padding)

    @property
    def width(self) -> int:
        """The lanes that are not padding."""
        return self.packed_size // self.dtype.itemsize

    def literal(self, *values: float) -> str:
        """A value of this type in OpenCL C, from a number for each lane."""
        return f"({self.c_name})({', '.join(map(self._number, values))})"

    def _number(self, value: Any) -> str:
        size = self.dtype.itemsize
        if self.dtype.kind != "f":
            suffix = ("u" if self.dtype.kind == "u" else "") + ("l" if size == 8 else "")
            is_least = value == -(1 << 8 * size - 1)
            return f"{value + 1}{suffix} - 1" if is_least else f"{value}{suffix}"
        if not math.isfinite(value):
            return "NAN" if math.isnan(value) else "-INFINITY" if value < 0 else "INFINITY"
        return repr(float(value)) + {2: "h", 4: "f", 8: ""}[size]

    def __call__(self, *values: float) -> Numbers:
        """A kernel argument of this type: a value for each lane, or one for all."""
        wanted = self.width
        if len(values) not in (1, wanted):
            raise ValueError(f"a {self.c_name} has {wanted} lanes, not {len(values)}")
        lanes = np.zeros(self.lanes, self.dtype)
        lanes[:wanted] = np.array(values, object)
        if self.dtype.kind != "f" and lanes[: len(values)].tolist() != list(values):
            raise OverflowError(f"{values} do not fit in a {self.c_name}")
        size = self.dtype.itemsize
        return Numbers(_UNSIGNED[size], *lanes.view(f"u{size}").tolist())

    def vector(self, width: int) -> Element:
        """The vector of this scalar. Width 3 is as large as width 4, and ends in padding."""
        return self if width == 1 else _vector(self, width)


@cache
def _vector(scalar: Element, width: int) -> Element:
    size = scalar.size * (4 if width == 3 else width)
    name = f"{scalar.c_name}{width}"
    padding = tuple(range(scalar.size * width, size))
    return replace(scalar, label=name, c_name=name, size=size, padding=padding)


def _floating(name: str, size: int, *needs: str) -> Element:
    lanes = sum(1 << bit for bit in range(8 * size - 1, 64, 8 * size))
    return Element(
        name, name, size, needs, keep=_ALL_BITS ^ (lanes >> 1), force=lanes >> 2, code=f"f{size}"
    )


def packed_bytes(size: int) -> Element:
    """`size` bytes with no meaning; in C, a structure `bytesN` that holds an array."""
    return Element(f"bytes{size}", f"bytes{size}", size)


CHAR = Element("char", "char", 1, code="i1")
UCHAR = Element("uchar", "uchar", 1)
SHORT = Element("short", "short", 2, code="i2")
USHORT = Element("ushort", "ushort", 2, code="u2")
INT = Element("int", "int", 4, code="i4")
UINT = Element("uint", "uint", 4, code="u4")
LONG = Element("long", "long", 8, ("int64",), code="i8")
ULONG = Element("ulong", "ulong", 8, ("int64",), code="u8")
HALF = _floating("half", 2, "fp16")
FLOAT = _floating("float", 4)
DOUBLE = _floating("double", 8, "fp64")

INTEGERS = (CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG)
FLOATS = (HALF, FLOAT, DOUBLE)
SCALARS = (*INTEGERS, FLOAT)
WIDTHS = (1, 2, 4, 8, 16)
ALL_SCALARS = (*SCALARS, HALF, DOUBLE)
ALL_WIDTHS = (1, 2, 3, 4, 8, 16)


def integer(size: int, signed: bool) -> Element:
    """The integer scalar of so many bytes."""
    return next(x for x in INTEGERS if x.code == f"{'ui'[signed]}{size}")

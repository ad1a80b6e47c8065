"""The types of generated kernels. The interpreter keeps each scalar of a value in one cell."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

PRIVATE, LOCAL, GLOBAL, READ_ONLY = "private", "local", "global", "global const"


@dataclass(frozen=True)
class Integer:
    """A scalar, or a vector of as many lanes as it has `cells`."""

    bits: int
    signed: bool
    cells: int = 1

    @cached_property
    def name(self) -> str:
        base = {8: "char", 16: "short", 32: "int", 64: "long"}[self.bits]
        return f"{'' if self.signed else 'u'}{base}{self.cells if self.cells > 1 else ''}"

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(f"{'i' if self.signed else 'u'}{self.bits // 8}")

    @cached_property
    def bounds(self) -> tuple[int, int]:
        low = -(1 << self.bits - 1) if self.signed else 0
        return low, low + (1 << self.bits) - 1

    @property
    def unsigned(self) -> Integer:
        return replace(self, signed=False)

    @property
    def promoted(self) -> Integer:
        return INT if self.bits < 32 and self.cells == 1 else self

    def vector(self, lanes: int) -> Integer:
        return replace(self, cells=lanes)

    def holds(self, bounds: tuple[int, int]) -> bool:
        return self.bounds[0] <= bounds[0] and bounds[1] <= self.bounds[1]


@dataclass(frozen=True)
class ArrayOf:
    item: Type
    length: int

    @property
    def cells(self) -> int:
        return self.item.cells * self.length


@dataclass(frozen=True)
class Structure:
    """Its members are named m0, m1 and so on."""

    name: str
    members: tuple[Type, ...]

    @property
    def cells(self) -> int:
        return sum(member.cells for member in self.members)

    def definition(self) -> str:
        members = (f"{declare(kind, f'm{number}')};" for number, kind in enumerate(self.members))
        return f"typedef struct {{ {' '.join(members)} }} {self.name};"


@dataclass(frozen=True)
class Pointer:
    target: Integer | Structure
    space: str = PRIVATE

    @property
    def cells(self) -> int:
        return 1


Type: TypeAlias = Integer | ArrayOf | Structure | Pointer

INTEGERS = tuple(Integer(bits, signed) for bits in (8, 16, 32, 64) for signed in (True, False))
CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG = INTEGERS


def is_scalar(kind: Type) -> bool:
    return isinstance(kind, Integer) and kind.cells == 1


def is_vector(kind: Type) -> bool:
    return isinstance(kind, Integer) and kind.cells > 1


def common(left: Integer, right: Integer) -> Integer:
    """What C's usual arithmetic conversions make of two types."""
    return max(left.promoted, right.promoted, key=lambda kind: (kind.bits, not kind.signed))


def declare(kind: Type, name: str) -> str:
    if isinstance(kind, ArrayOf):
        return declare(kind.item, f"{name}[{kind.length}]")
    if isinstance(kind, Pointer):
        space = "" if kind.space == PRIVATE else f"{kind.space} "
        return f"{space}{kind.target.name} *{name}"
    return f"{kind.name} {name}"


def type_id(kind: Type) -> str:
    """Its name in SPIR-V assembly."""
    if isinstance(kind, ArrayOf):
        return f"{type_id(kind.item)}[{kind.length}]"
    if isinstance(kind, Pointer):
        return pointer_id(kind.target, kind.space)
    return f"%{kind.name}"


def pointer_id(kind: Type, space: str) -> str:
    return f"%{space.removesuffix(' const')}_{type_id(kind)[1:]}"


def truth_id(kind: Type) -> str:
    return f"%bool{kind.cells if is_vector(kind) else ''}"

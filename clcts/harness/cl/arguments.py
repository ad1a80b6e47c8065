"""Arguments of OpenCL calls that need more than a number, in forms that ctypes and a trace read."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from .signatures import plain_type

POINTER_SIZE = ctypes.sizeof(ctypes.c_void_p)

SIZE_MAX = 2 ** (8 * POINTER_SIZE) - 1

_CTYPES: dict[str, Any] = {
    "char": ctypes.c_uint8,
    "cl_uchar": ctypes.c_uint8,
    "cl_ushort": ctypes.c_uint16,
    "int32_t": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "intptr_t": ctypes.c_ssize_t,
    "void *": ctypes.c_void_p,
    "void": None,
}


@cache
def ctype_of(c_type: str) -> Any:
    return _CTYPES[plain_type(c_type)]


@cache
def range_of(c_type: str) -> range:
    """The numbers that an integer type holds. ctypes cuts any other short in silence."""
    kind = ctype_of(c_type)
    count = 2 ** (8 * ctypes.sizeof(kind))
    return range(-count // 2, count // 2) if kind(-1).value < 0 else range(count)


@lru_cache(256)
def array_of(kind: Any, length: int) -> Any:
    """ctypes forgets an array type that is not in use, and takes long to make it again."""
    return kind * length


class Handle:
    """Something that the driver knows by a pointer."""

    c_type = "void *"

    def __init__(self, value: int = 0) -> None:
        self._as_parameter_ = value

    def __int__(self) -> int:
        return self._as_parameter_


class Symbol(Handle):
    """A pointer that a C program knows by a fixed name."""

    def __init__(self, name: str, value: int, c_type: str = Handle.c_type) -> None:
        super().__init__(value)
        self.name = name
        self.c_type = c_type


class Numbers:
    """An array of an integer type, such as `size_t` or `cl_uint`, which the driver may also write
    to. A list of properties may hold handles too."""

    def __init__(self, c_type: str, *values: int | Handle) -> None:
        self.c_type = c_type
        self.values = values
        # A pointer in the upper half of the address space is a negative intptr_t.
        numbers, fitting = [*map(int, values)], range_of(c_type)
        for number, value in zip(numbers, values, strict=True):
            if number not in fitting and not isinstance(value, Handle):
                raise OverflowError(f"{values} do not all fit in {c_type}")
        self._as_parameter_ = array_of(ctype_of(c_type), len(values))(*numbers)

    @property
    def size(self) -> int:
        return ctypes.sizeof(self._as_parameter_)

    def __getitem__(self, index: int) -> int:
        return int(self._as_parameter_[index])


def sizes(*values: int) -> Numbers:
    return Numbers("size_t", *values)


class Handles:
    """An array of handles, such as a wait list. None stands for NULL."""

    def __init__(self, items: Sequence[Handle | None], c_type: str = "") -> None:
        self.items = items
        self.c_type = c_type or next(item.c_type for item in items if item is not None)
        values = [0 if item is None else item._as_parameter_ for item in items]
        self._as_parameter_ = array_of(ctypes.c_void_p, max(len(values), 1))(*values)


class Out(Handles):
    """An array in which the driver puts new handles for `items`."""

    def deliver(self) -> None:
        for item, value in zip(self.items, self._as_parameter_, strict=False):
            assert item is not None
            item._as_parameter_ = value or 0


class Struct:
    """A C structure: its bytes for the driver, and its initialiser for a trace."""

    def __init__(self, c_type: str, packed: bytes, **fields: int | Handle) -> None:
        self.c_type = c_type
        self.fields = fields
        self._as_parameter_ = ctypes.create_string_buffer(packed)


class Records(Handle):
    """An array of a structure that cl.h may lack. `members` has the C type of each, and a row
    leaves out those that are NULL or 0."""

    c_type = "const void *"

    def __init__(self, members: Mapping[str, str], rows: Sequence[Mapping[str, Any]]) -> None:
        self.members, self.rows = members, rows
        fields = [(name, ctype_of(c_type)) for name, c_type in members.items()]
        structure: Any = type("Record", (ctypes.Structure,), {"_fields_": fields})
        self._array = (structure * len(rows))()
        for record, row in zip(self._array, rows, strict=True):
            for name, value in row.items():
                plain = getattr(value, "_as_parameter_", value)
                is_array = isinstance(plain, ctypes.Array)
                setattr(record, name, ctypes.addressof(plain) if is_array else plain)
        super().__init__(ctypes.addressof(self._array))


class Text:
    """Strings, as the `const char **` that clCreateProgramWithSource takes. None stands
    for NULL."""

    def __init__(self, *texts: str | None) -> None:
        self.texts = texts
        encoded = (None if text is None else text.encode() for text in texts)
        self._as_parameter_ = (ctypes.c_char_p * len(texts))(*encoded)


@dataclass(frozen=True)
class Local:
    """A kernel argument: this many bytes of local memory."""

    size: int


class Live(int):
    """A number that differs from run to run, such as a time. A C program reads it anew from the
    memory in `terms`, each with its sign. Sums and differences stay live."""

    terms: tuple[tuple[int, Handle | int], ...]

    @classmethod
    def of(cls, value: int, *terms: tuple[int, Handle | int]) -> Live:
        made = cls(value)
        made.terms = terms
        return made

    def _with(self, sign: int, other: int) -> Live:
        more = other.terms if isinstance(other, Live) else ((1, other),)
        signed = ((sign * own, term) for own, term in more)
        return Live.of(int(self) + sign * int(other), *self.terms, *signed)

    def __add__(self, other: int) -> Live:
        return self._with(1, other)

    def __sub__(self, other: int) -> Live:
        return self._with(-1, other)


class Code(Handle):
    """The bytes of a module or a binary. A C program shows the `text` that they were made of."""

    c_type = "const unsigned char *"

    def __init__(self, data: bytes, text: str = "") -> None:
        self.data = data
        self.text = text
        self._copy = ctypes.create_string_buffer(data, len(data))
        super().__init__(ctypes.addressof(self._copy))

    def __len__(self) -> int:
        return len(self.data)

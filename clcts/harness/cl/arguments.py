"""Arguments of OpenCL calls that need more than a number, in forms that ctypes and a trace read."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

POINTER_SIZE = ctypes.sizeof(ctypes.c_void_p)

_CTYPES: dict[str, Any] = {
    "size_t": ctypes.c_size_t,
    "cl_uint": ctypes.c_uint32,
    "cl_ulong": ctypes.c_uint64,
    "cl_device_partition_property": ctypes.c_ssize_t,
    "cl_pipe_properties": ctypes.c_ssize_t,
}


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
    """An array of `size_t`, `cl_uint` or `cl_ulong`, which the driver may also write to."""

    def __init__(self, c_type: str, *values: int) -> None:
        self.c_type = c_type
        self.values = values
        self._as_parameter_ = (_CTYPES[c_type] * len(values))(*values)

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
        self._as_parameter_ = (ctypes.c_void_p * max(len(values), 1))(*values)


class Out(Handles):
    """An array in which the driver puts new handles for `items`."""

    def deliver(self) -> None:
        for item, value in zip(self.items, self._as_parameter_, strict=False):
            assert item is not None
            item._as_parameter_ = value or 0


class Struct:
    """A C structure: its bytes for the driver, and its initialiser for a trace."""

    def __init__(self, c_type: str, packed: bytes, **fields: int) -> None:
        self.c_type = c_type
        self.fields = fields
        self._as_parameter_ = ctypes.create_string_buffer(packed)


class Text:
    """One source string, as the `const char **` that clCreateProgramWithSource takes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._as_parameter_ = (ctypes.c_char_p * 1)(text.encode())

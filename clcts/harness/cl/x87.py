"""The x87 unit of 32-bit x86 rounds a double to 64 bits, and again as it is stored. Importing this
has it round to 53 at once, as other hosts do, except while the driver is called."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

_PRECISION, _DOUBLE, _EXTENDED = 0x300, 0x200, 0x300


def _rounds_twice(one: float = 1.0) -> bool:
    return one + float.fromhex("0x1.0000002p-53") == one


IS_IN_USE = _rounds_twice()


def _set_precision(precision: int) -> int:
    """For this thread, and those that it starts. Returns what it was."""
    environment = (ctypes.c_uint16 * 32)()  # a fenv_t, which begins with the control word
    _LIBM.fegetenv(environment)
    before = int(environment[0])
    environment[0] = before & ~_PRECISION | precision
    _LIBM.fesetenv(environment)
    return before & _PRECISION


def with_usual_precision(function: Callable[..., Any]) -> Callable[..., Any]:
    """The driver must find the unit as any C program leaves it."""

    def call(*arguments: object) -> Any:
        before = _set_precision(_EXTENDED)
        try:
            return function(*arguments)
        finally:
            _set_precision(before)

    return call if IS_IN_USE else function


if IS_IN_USE:
    _LIBM = ctypes.CDLL(None)
    _set_precision(_DOUBLE)

"""Every call to the operating system that is not portable. `posix` and `windows` have the same
names, and what stands here is built on those."""

# ruff: noqa: F403, F405
from __future__ import annotations

import ctypes
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NoReturn, TextIO

if sys.platform == "win32":
    from .windows import *
else:
    from .posix import *


@cache
def free_memory() -> int:
    """The bytes that other programs were not using when this was first asked."""
    return available_memory()


def is_memory_short() -> bool:
    """Whether less than a quarter of that is left now."""
    return available_memory() < free_memory() // 4


@cache
def memcmp() -> Any:
    function = libc().memcmp
    function.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t]
    return fatal_faults(function)


class _Unfailing(io.FileIO):
    """Drops what cannot be written."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def unfailing(stream: TextIO) -> TextIO:
    """The same stream, for which a full disk or a reader that has left is no error."""
    if not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        return stream  # a Windows console takes text, not bytes
    raw = io.BufferedWriter(_Unfailing(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(raw, stream.encoding, stream.errors, line_buffering=True)


def open_standard_streams() -> None:
    """A closed one gets the null device, so that no pipe or file of ours is given its number."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout = sys.stdout or os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.stderr or os.fdopen(2, "w", closefd=False)


@contextmanager
def captured_stdout() -> Iterator[bytearray]:
    """Points descriptor 1 at a file for the block. The bytes are there once it has ended."""
    data = bytearray()
    sys.stdout.flush()
    libc().fflush(None)
    with tempfile.TemporaryFile() as file:
        kept = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            with text_on_stdout():
                yield data
                libc().fflush(None)
        finally:
            libc().fflush(None)
            os.dup2(kept, 1)
            os.close(kept)
        file.seek(0)
        data += file.read().replace(NEWLINE, b"\n")


def python_calling(module: str, function: str) -> list[str]:
    """The command for a new process, which finds its modules where this one does."""
    path = [os.path.abspath(entry) for entry in sys.path]
    code = f"import sys; sys.path[:] = {path!a}; from {module} import {function}; {function}()"
    return [sys.executable, "-u", "-c", code]


def leave(code: int) -> NoReturn:
    """Ends the process with this code, whatever has become of its streams or its exit()."""
    with suppress(OSError):
        sys.stderr.flush()
        sys.stdout.flush()
        if not exit_traps:
            sys.exit(code)
    libc().fflush(None)
    end_with(code)

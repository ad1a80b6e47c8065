"""Opens the library that has the `cl*` functions, and finds each of them."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clcts import system

from .arguments import ctype_of
from .signatures import Signature

SYSTEM = "system"
_Find: Any = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)


def _path(loader: str) -> str:
    """Importing pyopencl itself would add a tenth of a second to each worker."""
    if loader:
        return system.LOADER if loader == SYSTEM else loader
    package = importlib.util.find_spec("pyopencl")
    if not (
        path := package and package.origin and system.pyopencls_loader(Path(package.origin).parent)
    ):
        raise OSError(
            "pyopencl's loader is not installed; install its wheel, or use --loader system"
        )
    return str(path)


@contextmanager
def only_driver(library: str) -> Iterator[None]:
    """A loader that starts in this block loads this driver alone; with no name, none at all.

    Loaders read different variables, but all take a folder, some only with its final slash.
    """
    with tempfile.TemporaryDirectory(prefix="clcts-") as folder:
        if library:
            Path(folder, "driver.icd").write_bytes(os.fsencode(library) + b"\n")
        os.environ.pop("OCL_ICD_FILENAMES", None)
        os.environ["OCL_ICD_VENDORS"] = folder + os.sep
        yield


class Loader:
    """`loader` is `system`, a library, or empty for pyopencl's. Without a `driver` that library
    `is_driver` itself, so that every argument reaches it."""

    def __init__(self, loader: str, driver: str) -> None:
        self.path = _path(loader)
        self.is_driver = not driver
        self._library = system.open_library(self.path)
        self._own = system.drivers_own_functions(self._library, driver)

    def _core(self, name: str) -> Any:
        return self._own.get(name) or getattr(self._library, name, None)

    def bind(self, signature: Signature, platform: int) -> Any:
        """The function, with its types; None if there is none. An extension's is the platform's."""
        parameters = list(signature.parameters.values())
        if signature.has_error_code:
            parameters.append("cl_int*")
        prototype = ctypes.CFUNCTYPE(ctype_of(signature.result), *map(ctype_of, parameters))
        if signature.is_core:
            address = self._core(signature.name)
        else:
            find = ctypes.cast(self._core("clGetExtensionFunctionAddressForPlatform"), _Find)
            address = system.fatal_faults(find)(platform, signature.name.encode())
        return address and system.fatal_faults(ctypes.cast(address, prototype))

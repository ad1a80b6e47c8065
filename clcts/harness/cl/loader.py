"""Opens the library that has the `cl*` functions, and finds each of them."""

from __future__ import annotations

import ctypes
import importlib.machinery
import importlib.util
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .arguments import ctype_of
from .signatures import Signature

SYSTEM = "system"


def _path(loader: str) -> str:
    """pyopencl's extension module is linked to its loader, so its symbols are the loader's.
    Importing pyopencl itself would add a tenth of a second to each worker."""
    if loader:
        return "libOpenCL.so.1" if loader == SYSTEM else loader
    package = importlib.util.find_spec("pyopencl")
    folders = list(package.submodule_search_locations or []) if package else []
    module = importlib.machinery.PathFinder.find_spec("_cl", folders)
    if not (module and module.origin):
        raise OSError("pyopencl is not installed; install it, or use --loader system")
    return module.origin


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
    """`loader` is `system`, a library, or empty for pyopencl's. `is_driver` says that the library
    is a driver itself, so that every argument reaches it."""

    def __init__(self, loader: str = "", *, is_driver: bool = False) -> None:
        self.path = _path(loader)
        self.is_driver = is_driver
        self._library = ctypes.CDLL(self.path)

    def bind(self, signature: Signature, platform: int) -> Any:
        """The function, with its types; None if there is none. An extension's is the platform's."""
        parameters = list(signature.parameters.values())
        if signature.has_error_code:
            parameters.append("cl_int*")
        prototype = ctypes.CFUNCTYPE(ctype_of(signature.result), *map(ctype_of, parameters))
        if signature.is_core:
            function = getattr(self._library, signature.name, None)
            return function and ctypes.cast(function, prototype)
        find = self._library["clGetExtensionFunctionAddressForPlatform"]
        find.argtypes, find.restype = [ctypes.c_void_p, ctypes.c_char_p], ctypes.c_void_p
        address = find(platform, signature.name.encode())
        return address and prototype(address)

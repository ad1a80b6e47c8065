"""The folder of compiled kernels: FORMAT/COMPILER/DEVICE/KEY, with an ending for each file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from clcts import system
from clcts.harness.cases.settings import SPIR_V, Compilation
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import NotCompiled

from .compilers import digest

FORMAT = "clcts-cache-1"
# In the place of a compiler's identity.
DRIVER, DUMPED = "driver", "dumped"


def described(device: DeviceInfo, mode: str) -> str:
    """Upstream's file about the device, and after its lines those that OpenCL C 3.0 needs."""

    def names(*starts: str) -> str:
        return " ".join(name for name in device.features if name.startswith(starts))

    versions = " ".join(f"SPIR-V_{version}" for version in device.spirv_versions)
    facts = {
        "ADDRESS_BITS": device.address_bits,
        "EXTENSIONS": names("cl_", "cles_"),
        **({"IL_VERSION": versions} if mode == SPIR_V else {}),
        "VERSION": device.version,
        "IMAGE_SUPPORT": int(device.has("images")),
        "NAME": device.name,
        "PROFILE": "EMBEDDED_PROFILE" if device.has("embedded") else "FULL_PROFILE",
        "OPENCL_C_FEATURES": names("__opencl_c_"),
    }
    lines = [f"CL_DEVICE_{name}={_quoted(value)}" for name, value in facts.items()]
    # A binary is for one version of the driver, and a module for any.
    lines += [] if mode == SPIR_V else [f"CL_DRIVER_VERSION={_quoted(device.driver_version)}"]
    return "\n".join(["# The device, for an offline OpenCL compiler", *lines, ""])


def _quoted(value: object) -> str:
    """A script may read the file with a shell, so the driver's text must mean nothing to one."""
    if not isinstance(value, str):
        return str(value)
    return '"{}"'.format("".join("_" if x in '"$`\\' or not x.isprintable() else x for x in value))


def write_whole(path: Path, data: bytes) -> None:
    """Other workers may be writing or reading the same file."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        system.when_free(lambda: partial.replace(path))
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise NotCompiled(f"the cache cannot be written: {error.strerror}", is_final=True) from None


class Cache:
    """The part of the folder that is about one device."""

    def __init__(self, compilation: Compilation, device: DeviceInfo) -> None:
        self.description = described(device, compilation.mode)
        self.ending = f".spv{device.address_bits}" if compilation.mode == SPIR_V else ".bin"
        self._root = Path(compilation.cache, FORMAT)
        self._device = digest(self.description.encode())

    def stem(self, compiler: str, text: str, options: str) -> Path:
        """The path of a source's files, less their endings."""
        return self._root / compiler / self._device / digest(text.encode(), options.encode())

    def compilers(self) -> list[str]:
        """Those that have compiled for the device, the latest first."""
        filled = [x for x in self._root.glob(f"*/{self._device}") if any(self._outputs(x))]
        return [x.parent.name for x in sorted(filled, key=lambda x: -x.stat().st_mtime)]

    def _outputs(self, folder: Path) -> Iterator[Path]:
        return folder.glob(f"*{self.ending}")

    def keep(self, stem: Path, text: str, options: str, **more: bytes) -> None:
        """`more` has further files, by their endings."""
        if not (described := stem.with_name("device.txt")).exists():
            write_whole(described, self.description.encode())
        for ending, data in {"cl": text.encode(), "options": options.encode(), **more}.items():
            write_whole(stem.with_suffix(f".{ending}"), data)

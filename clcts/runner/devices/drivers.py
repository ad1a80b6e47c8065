"""Which driver libraries there are: registered with the loader, or installed with pip."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clcts import system
from clcts.errors import JobProblem, UsageProblem
from clcts.records import DEVICE_VARIABLES
from clcts.runner.worker.protocol import Load

# A case may need these to fail again, so rerun commands, C files and `resume` carry them.
_LOADER_PREFIXES = ("OCL_ICD_", "OPENCL_LAYER", "OPENCL_VENDOR_PATH", "CLCTS_")
# And these decide which devices a driver has, and how it compiles and runs. Windows gives
# every name in capitals.
_DRIVER_PREFIXES = (
    "LD_LIBRARY_PATH", "LD_PRELOAD",
    "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS",
    "RUSTICL_", "LP_", "GALLIUM_", "MESA_", "DRI_PRIME", "LIBGL_",
    "IRIS_", "NOUVEAU_", "AMD_DEBUG", "PAN_MESA_", "FD_MESA_", "ZINK_", "INTEL_DEBUG",
    "CLVK_", "VK_ICD_FILENAMES", "VK_DRIVER_FILES",
    "POCL_", "OCLGRIND_",
    "CL_CONFIG_", "IGC_", "NEOREADDEBUGKEYS", "OVERRIDEDEFAULTFP64SETTINGS", "ZE_AFFINITY_MASK",
    "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
    "AMD_OCL_", "HSA_", "GPU_DEVICE_ORDINAL", "GPU_MAX_", "ROCR_VISIBLE_DEVICES", "ROC_ENABLE_",
    "HIP_VISIBLE_DEVICES",
)  # fmt: skip


@dataclass(frozen=True)
class Driver:
    """`origin` says who named the library. `order` is its place in the loader's own list.

    `loader` is as for --loader. With one and no `library`, that is the driver.
    """

    library: str
    origin: str
    from_pip: bool = False
    order: int = 0
    problem: str = ""
    loader: str = ""

    @property
    def load(self) -> Load:
        return Load(self.library, self.loader)


def _is_ours(name: str) -> bool:
    return name.startswith(_LOADER_PREFIXES) or name in DEVICE_VARIABLES


def loader_variables() -> dict[str, str]:
    """Those of this process that choose or configure a driver."""
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if value and (_is_ours(name) or name.upper().startswith(_DRIVER_PREFIXES))
    }


def choosing(variables: Mapping[str, str]) -> dict[str, str]:
    """Those that choose a device, and so mean the same on any machine."""
    return {k: v for k, v in variables.items() if k in DEVICE_VARIABLES}


def driver_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Those that a driver reads itself, once it is loaded."""
    return {k: v for k, v in variables.items() if not (_is_ours(k) or k.startswith("LD_"))}


def with_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """This process's environment, with `variables` and no other for the loader."""
    return {**{k: v for k, v in os.environ.items() if not _is_ours(k)}, **variables}


def checked_library(option: str, icd: str | None) -> str | None:
    """A file by its absolute path. A bare library name is left for the dynamic linker."""
    if icd in (None, "system") or (icd and not os.path.exists(icd) and not os.path.dirname(icd)):
        return icd
    if not (icd and os.path.isfile(icd)):
        raise UsageProblem(f"{option}: '{icd}' is not a file; give a shared library")
    return os.path.abspath(icd)


def need_libraries(*libraries: str | None) -> None:
    """For --bisect: one that is not there was not built."""
    for path in libraries:
        if path and os.path.dirname(path) and not os.path.isfile(path):
            raise JobProblem(f"'{path}' is not a file, so this commit cannot be tested")


def find_drivers(icd: str | None, environment: Mapping[str, str]) -> list[Driver]:
    if icd:
        return [_registered(Path(icd)) if icd.endswith(".icd") else Driver(icd, "--icd")]
    chosen = environment.get("OCL_ICD_VENDORS")
    added = environment.get("OCL_ICD_FILENAMES")
    folder = Path(environment.get("OPENCL_VENDOR_PATH") or system.VENDORS_FOLDER)
    if not chosen:
        drivers = _in_folder(folder) + [Driver(*named) for named in system.registered_drivers()]
    elif os.path.isdir(chosen):
        drivers = _in_folder(Path(chosen))
    elif chosen.endswith(".icd"):
        drivers = [_registered(Path(chosen) if os.path.exists(chosen) else folder / chosen)]
    else:
        drivers = [Driver(chosen, "OCL_ICD_VENDORS")]
    names = filter(None, (added or "").split(os.pathsep))
    drivers += [Driver(name, "OCL_ICD_FILENAMES", order=-1) for name in names]
    if not chosen and not added:
        drivers += _from_pip()
    return drivers


def _in_folder(folder: Path, from_pip: bool = False) -> list[Driver]:
    try:
        names = [name for name in os.listdir(folder) if name.endswith(".icd")]
    except OSError:
        return []
    return [_registered(folder / name, from_pip, names.index(name)) for name in sorted(names)]


def _registered(path: Path, from_pip: bool = False, order: int = 0) -> Driver:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            library = file.read(4096).replace("\0", "").strip().partition("\n")[0].strip()
    except OSError as error:
        return Driver("", str(path), from_pip, problem=error.strerror or "unreadable")
    if not library:
        return Driver("", str(path), from_pip, problem="the file names no library")
    if from_pip and (path.parent / library).exists():
        library = str(path.parent / library)
    return Driver(library, "pip" if from_pip else str(path), from_pip, order)


def _from_pip() -> list[Driver]:
    """Intel's wheel registers a placeholder path, so its library is found in its file list."""
    try:
        files = importlib.metadata.files("intel-opencl-rt") or []
    except importlib.metadata.PackageNotFoundError:
        files = []
    paths = [os.path.abspath(str(x.locate())) for x in files if x.name == system.INTELS_RUNTIME]
    drivers = [Driver(path, "pip", from_pip=True) for path in paths]
    spec = importlib.util.find_spec("pyopencl")
    if spec and spec.origin:
        drivers += _in_folder(Path(spec.origin).parent / ".libs", from_pip=True)
    return drivers

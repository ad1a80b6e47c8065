"""Programs and kernels."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from clcts.harness.cl.arguments import (
    POINTER_SIZE,
    Handle,
    Handles,
    Local,
    Numbers,
    Out,
    Text,
    sizes,
)
from clcts.harness.cl.callbacks import ON_OBJECT, Callback
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Info
from clcts.harness.cl.outcomes import BadReturn, DriverError
from clcts.harness.values.data import Array, as_bytes

from .host import HostMemory
from .ownership import Owner, Resource
from .svm import Usm

Argument: TypeAlias = Handle | int | Numbers | Array | Local | None

NEWEST = "newest"

_ATOMICS_64 = "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"
# The extensions that may be behind a feature.
_EXTENSIONS = {
    "fp16": ("cl_khr_fp16",),
    "fp64": ("cl_khr_fp64",),
    "subgroups": ("cl_khr_subgroups",),
    "atomics_64": _ATOMICS_64,
    "address_atomics": _ATOMICS_64,
}


def extensions_of(needs: Iterable[str]) -> list[str]:
    names = {name for need in needs for name in _EXTENSIONS.get(need, [need])}
    return sorted(name for name in names if name.startswith("cl_"))


def pragmas(needs: Iterable[str]) -> str:
    """The lines that enable these features. Where one is core, it may have no extension."""
    text = ""
    for name in extensions_of(needs):
        line = f"#pragma OPENCL EXTENSION {name} : enable\n"
        text += line if name in ("cl_khr_fp16", "cl_khr_fp64") else f"#ifdef {name}\n{line}#endif\n"
    return text


def with_language(options: str, language: str | None, device: DeviceInfo) -> str:
    language = device.language if language == NEWEST else language
    return f"-cl-std={language} {options}".strip() if language else options


@dataclass(frozen=True)
class Source:
    """OpenCL C for a family of kernels, built once for each context.

    `language` goes to -cl-std, such as `CL1.2`. By default it is the device's newest; None leaves
    the option out. A case skips unless the device has the features in `needs`, and the pragmas
    that enable those go before the text.
    """

    text: str
    options: str = ""
    language: str | None = NEWEST
    needs: Sequence[str] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "needs", tuple(self.needs))  # it is the key of a cache


def size_and_value(argument: Argument) -> tuple[int, Handles | Numbers | None]:
    """As clSetKernelArg takes them."""
    if isinstance(argument, Handle):
        return POINTER_SIZE, Handles([argument])
    if argument is None or isinstance(argument, Local):
        return argument.size if argument else POINTER_SIZE, None
    if isinstance(argument, np.ndarray):
        argument = Numbers("cl_uchar", *as_bytes(argument).tolist())
    value = argument if isinstance(argument, Numbers) else Numbers("cl_uint", argument)
    return value.size, value


class Kernel(Resource):
    c_type = "cl_kernel"
    release_call = "clReleaseKernel"
    program: Program
    took_pointer = False

    def set_arguments(self, arguments: Sequence[Argument]) -> None:
        for index, argument in enumerate(arguments):
            self.set_argument(index, argument)

    def set_argument(self, index: int, argument: Argument) -> None:
        """An object goes by its handle, a plain number as a `uint`, and an array as its bytes.
        `FLOAT(0.5)` gives another type, None a null buffer, and host memory a pointer."""
        if isinstance(argument, HostMemory):
            self.took_pointer = True
            kind = "MemPointerINTEL" if isinstance(argument.root, Usm) else "SVMPointer"
            self.api.call(f"clSetKernelArg{kind}", self, index, argument)
        else:
            self.api.call("clSetKernelArg", self, index, *size_and_value(argument))

    def max_group_size(self, device: Handle) -> int:
        size = sizes(0)
        name = Info.KERNEL_WORK_GROUP_SIZE
        self.api.call("clGetKernelWorkGroupInfo", self, device, name, POINTER_SIZE, size, None)
        return size[0]


class Binary(Handle):
    """A program's binary for one device. Its size may differ in the next build of the driver."""

    c_type = "struct binary *"
    data = b""


class Program(Resource):
    """An empty list of devices is given as NULL, which means all of them. `text` is its source,
    where that is known."""

    c_type = "cl_program"
    text = ""
    release_call = "clReleaseProgram"

    def build(
        self, devices: Sequence[Handle], options: str | None, callback: Callback | None = None
    ) -> None:
        """Raises with the build log if the build fails."""
        with self.building(devices):
            self.api.call("clBuildProgram", self, *for_devices(devices, options), *notify(callback))

    def compile(
        self,
        devices: Sequence[Handle],
        options: str | None = "",
        headers: Mapping[str, Program] = {},
        callback: Callback | None = None,
    ) -> None:
        """`headers` are programs, by the names under which the source includes them."""
        lists = (Handles([*headers.values()]), Text(*headers)) if headers else (None, None)
        arguments = *for_devices(devices, options), len(headers), *lists, *notify(callback)
        with self.building(devices):
            self.api.call("clCompileProgram", self, *arguments)

    @contextmanager
    def building(self, devices: Sequence[Handle]) -> Iterator[None]:
        """Counts the block's time as building, and adds the log to its error."""
        before = self.api.seconds
        try:
            yield
        except DriverError as error:
            if int(self) and devices:
                error.log = self._log(devices[0])
                error.details = ["build log:", *error.log.splitlines()]
            raise
        finally:
            self.api.build_seconds += self.api.seconds - before

    def kernel(self, name: str, owner: Owner | None = None) -> Kernel:
        kernel = Kernel(owner or self.owner, self.state)
        kernel.program = self
        kernel.create("clCreateKernel", self, name.encode())
        return kernel

    def kernels(self, count: int, counted: HostMemory | None = None) -> list[Kernel]:
        """All of them, in the driver's order, from one clCreateKernelsInProgram call. `counted` is
        its `num_kernels_ret`."""
        kernels = [Kernel(self.owner, self.state) for _ in range(count)]
        out = Out(kernels, Kernel.c_type)
        self.api.call("clCreateKernelsInProgram", self, count, out, counted)
        out.deliver()
        self.owner.items.extend(kernels)
        if not all(map(int, kernels)):
            why = f"clCreateKernelsInProgram made fewer than {count} kernels"
            raise BadReturn("clCreateKernelsInProgram", "null", why)
        return kernels

    def binary(self) -> Binary:
        """For a program of one device."""
        binary, size = Binary(), sizes(0)
        self.api.trace.step("save_binary", self, result=binary)
        with self.api.untraced():
            call = "clGetProgramInfo"
            self.api.call(call, self, Info.PROGRAM_BINARY_SIZES, POINTER_SIZE, size, None)
            if not size[0]:
                why = "CL_PROGRAM_BINARY_SIZES is 0 for a program that has a binary"
                raise BadReturn(call, "no_binary", why)
            room = ctypes.create_string_buffer(b"\xc3" * (size[0] + 64), size[0] + 64)
            pointers = Handles([Handle(ctypes.addressof(room))])
            self.api.call(call, self, Info.PROGRAM_BINARIES, POINTER_SIZE, pointers, None)
        binary.data = room.raw[:-64]
        if room.raw[-64:] != b"\xc3" * 64:
            why = "CL_PROGRAM_BINARIES wrote more than CL_PROGRAM_BINARY_SIZES said"
            raise BadReturn(call, "too_much", why)
        return binary

    def _log(self, device: Handle) -> str:
        query = self.api.function("clGetProgramBuildInfo")
        size = ctypes.c_size_t()
        code = query(self, device, Info.PROGRAM_BUILD_LOG, 0, None, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        code = code or query(self, device, Info.PROGRAM_BUILD_LOG, size.value, log, None)
        if code:
            return DriverError("clGetProgramBuildInfo", code).message
        return log.value.decode(errors="backslashreplace")


def for_devices(devices: Sequence[Handle], options: str | None) -> tuple[object, ...]:
    listed = Handles(devices) if devices else None
    return len(devices), listed, None if options is None else options.encode()


def notify(callback: Callback | None) -> tuple[object, object]:
    return (None, None) if callback is None else (ON_OBJECT, callback)

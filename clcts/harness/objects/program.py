"""Programs and kernels."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass

from clcts.harness.cl.arguments import POINTER_SIZE, Handle, Handles, Numbers, sizes
from clcts.harness.cl.constants import Info
from clcts.harness.cl.outcomes import DriverError

from .ownership import Resource


@dataclass(frozen=True, eq=False)
class Source:
    """OpenCL C for a family of kernels, built once for each context, as the newest OpenCL C."""

    text: str
    options: str = ""


class Kernel(Resource):
    c_type = "cl_kernel"
    release_call = "clReleaseKernel"

    def set_arguments(self, arguments: Sequence[Handle | int]) -> None:
        """Memory objects go by handle, and numbers as `uint`."""
        for index, argument in enumerate(arguments):
            if isinstance(argument, Handle):
                self.api.call("clSetKernelArg", self, index, POINTER_SIZE, Handles([argument]))
            else:
                self.api.call("clSetKernelArg", self, index, 4, Numbers("cl_uint", argument))

    def max_group_size(self, device: Handle) -> int:
        size = sizes(0)
        name = Info.KERNEL_WORK_GROUP_SIZE
        self.api.call("clGetKernelWorkGroupInfo", self, device, name, POINTER_SIZE, size, None)
        return size[0]


class Program(Resource):
    c_type = "cl_program"
    release_call = "clReleaseProgram"

    def build(self, devices: Sequence[Handle], options: str) -> None:
        """Raises with the build log if the build fails."""
        before = self.api.seconds
        try:
            self.api.call(
                "clBuildProgram", self, len(devices), Handles(devices), options.encode(), None, None
            )
        except DriverError as error:
            error.details = ["build log:", *self._log(devices[0]).splitlines()]
            raise
        finally:
            self.api.build_seconds += self.api.seconds - before

    def kernel(self, name: str) -> Kernel:
        kernel = Kernel(self.owner, self.fate)
        kernel.create("clCreateKernel", self, name.encode())
        return kernel

    def _log(self, device: Handle) -> str:
        query = self.api.function("clGetProgramBuildInfo")
        size = ctypes.c_size_t()
        code = query(self, device, Info.PROGRAM_BUILD_LOG, 0, None, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        code = code or query(self, device, Info.PROGRAM_BUILD_LOG, size.value, log, None)
        if code:
            return DriverError("clGetProgramBuildInfo", code).message
        return log.value.decode(errors="backslashreplace")

"""Every OpenCL call of a test goes through here, to pyopencl's own loader.

pyopencl's wrappers retry after some errors, raise errors of their own, edit builds and wait when
an event is dropped. A conformance test must see exactly what the driver answers, so the calls are
made with ctypes on the loader that pyopencl is linked to.
"""

from __future__ import annotations

import ctypes
from time import perf_counter
from typing import Any

from .arguments import Handle
from .outcomes import DriverError, Failure
from .trace import Trace
from .watchdog import Watchdog

# One letter for each parameter: pointer, size_t, cl_uint, cl_int, or a 64-bit bit field.
_LETTERS = {
    "p": ctypes.c_void_p,
    "z": ctypes.c_size_t,
    "u": ctypes.c_uint32,
    "i": ctypes.c_int32,
    "b": ctypes.c_uint64,
}
_SYNC = "upp"
_ANSWER = "uzpp"

# Calls that return a pointer, and end in an error-code parameter that is left out here.
_CREATING = {
    "clCreateContext": "puppp",
    "clCreateCommandQueue": "ppb",
    "clCreateCommandQueueWithProperties": "ppp",
    "clCreateBuffer": "pbzp",
    "clCreateBufferWithProperties": "ppbzp",
    "clCreateSubBuffer": "pbup",
    "clCreateImage": "pbppp",
    "clCreatePipe": "pbuup",
    "clCreateProgramWithSource": "pupp",
    "clCreateProgramWithIL": "ppz",
    "clCreateKernel": "pp",
    "clCreateUserEvent": "p",
    "clEnqueueMapBuffer": "ppubzz" + _SYNC,
    "clEnqueueMapImage": "ppubpppp" + _SYNC,
}
_PLAIN = {
    "clGetPlatformIDs": "upp",
    "clGetDeviceIDs": "pbupp",
    "clCreateSubDevices": "ppupp",
    "clBuildProgram": "pupppp",
    "clSetKernelArg": "puzp",
    "clSetUserEventStatus": "pi",
    "clSetEventCallback": "pipp",
    "clSetMemObjectDestructorCallback": "ppp",
    "clWaitForEvents": "up",
    "clFlush": "p",
    "clFinish": "p",
    "clEnqueueReadBuffer": "ppuzzp" + _SYNC,
    "clEnqueueWriteBuffer": "ppuzzp" + _SYNC,
    "clEnqueueCopyBuffer": "pppzzz" + _SYNC,
    "clEnqueueFillBuffer": "pppzzz" + _SYNC,
    "clEnqueueReadBufferRect": "ppupppzzzzp" + _SYNC,
    "clEnqueueWriteBufferRect": "ppupppzzzzp" + _SYNC,
    "clEnqueueCopyBufferRect": "ppppppzzzz" + _SYNC,
    "clEnqueueReadImage": "ppuppzzp" + _SYNC,
    "clEnqueueWriteImage": "ppuppzzp" + _SYNC,
    "clEnqueueFillImage": "ppppp" + _SYNC,
    "clEnqueueCopyImage": "pppppp" + _SYNC,
    "clEnqueueCopyImageToBuffer": "pppppz" + _SYNC,
    "clEnqueueCopyBufferToImage": "pppzpp" + _SYNC,
    "clEnqueueUnmapMemObject": "ppp" + _SYNC,
    "clEnqueueMigrateMemObjects": "pupb" + _SYNC,
    "clEnqueueNDRangeKernel": "ppuppp" + _SYNC,
    "clEnqueueMarkerWithWaitList": "p" + _SYNC,
    "clEnqueueBarrierWithWaitList": "p" + _SYNC,
    **{
        f"clGet{kind}Info": "p" + _ANSWER
        for kind in ("Device", "MemObject", "Pipe", "Event", "EventProfiling")
    },
    "clGetProgramBuildInfo": "pp" + _ANSWER,
    "clGetKernelWorkGroupInfo": "pp" + _ANSWER,
    "clGetKernelArgInfo": "pu" + _ANSWER,
    **{
        f"cl{verb}{kind}": "p"
        for verb in ("Retain", "Release")
        for kind in ("Device", "Context", "CommandQueue", "MemObject", "Program", "Kernel", "Event")
    },
}
_UNSET = 1  # not an OpenCL status, so a driver that never writes one is found out


class Api:
    """Makes calls, raises on any error, and keeps count of the time spent in the driver."""

    def __init__(self) -> None:
        from pyopencl import _cl

        self.trace = Trace()
        self.watchdog = Watchdog()
        self.seconds = 0.0
        self.build_seconds = 0.0
        self._loader = ctypes.CDLL(_cl.__file__)
        self._functions: dict[str, Any] = {}

    def function(self, name: str) -> Any:
        """The bare function, for the harness's own bookkeeping. Nothing is traced or checked."""
        if name not in self._functions:
            function = getattr(self._loader, name)
            letters = _CREATING[name] + "p" if name in _CREATING else _PLAIN[name]
            function.argtypes = [_LETTERS[letter] for letter in letters]
            function.restype = ctypes.c_void_p if name in _CREATING else ctypes.c_int32
            self._functions[name] = function
        return self._functions[name]

    def call(self, name: str, *arguments: object) -> None:
        """Makes a call that returns a status."""
        function = self.function(name)
        self.trace.call(name, arguments, None)
        start = perf_counter()
        code = function(*arguments)
        self.seconds += perf_counter() - start
        self.trace.returned(code)
        if code:
            raise DriverError(name, code)

    def create(self, result: Handle, name: str, *arguments: object) -> None:
        """Makes a call that returns a pointer, and stores that in `result`."""
        function = self.function(name)
        code = ctypes.c_int32(_UNSET)
        self.trace.call(name, arguments, result)
        start = perf_counter()
        pointer = function(*arguments, ctypes.byref(code))
        self.seconds += perf_counter() - start
        self.trace.returned(code.value)
        if code.value == _UNSET:
            raise Failure(f"{name} did not set errcode_ret")
        if code.value and pointer:
            raise Failure(f"{DriverError(name, code.value).message}, but not NULL")
        if code.value:
            raise DriverError(name, code.value)
        if not pointer:
            raise Failure(f"{name} returned NULL with CL_SUCCESS")
        result._as_parameter_ = pointer

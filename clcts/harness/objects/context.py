"""Contexts, and the objects made in them."""

from __future__ import annotations

from collections.abc import Sequence

from clcts.harness.cl.arguments import Handle, Handles, Numbers, Text
from clcts.harness.cl.constants import MemFlags, Value
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import Failure

from .event import UserEvent
from .host import HostMemory
from .memory import Buffer, Image, Pipe, Shape
from .ownership import Fate, Owner, Resource
from .program import Kernel, Program, Source
from .queue import Queue


class Context(Resource):
    """A context with an in-order queue for each device.

    `owner` holds the context, those queues and the built `Source`s, which may serve many cases.
    All else belongs to `case`. `info` has limits that suit every device in it.
    """

    c_type = "cl_context"
    release_call = "clReleaseContext"

    def __init__(
        self, owner: Owner, case: Owner, devices: Sequence[Handle], info: DeviceInfo
    ) -> None:
        super().__init__(owner, Fate())
        self.case = case
        self.devices = devices
        self.info = info
        self._programs: dict[Source, Program | Failure] = {}
        self._kernels: dict[tuple[Source, str], Kernel] = {}
        self.create("clCreateContext", None, len(devices), Handles(devices), None, None)
        self.queues = [self._queue(owner, device, False) for device in devices]
        self.queue = self.queues[0]

    def new_queue(self, device: int = 0, *, out_of_order: bool = False) -> Queue:
        if out_of_order:
            self.info.need(["out_of_order"])
        return self._queue(self.case, self.devices[device], out_of_order)

    def _queue(self, owner: Owner, device: Handle, out_of_order: bool) -> Queue:
        queue = Queue(owner, self.fate, device, self.case)
        mode = Value.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE if out_of_order else 0
        if self.info.has("opencl_2_0"):
            properties = Numbers("cl_ulong", Value.QUEUE_PROPERTIES, mode, 0) if mode else None
            queue.create("clCreateCommandQueueWithProperties", self, device, properties)
        else:
            queue.create("clCreateCommandQueue", self, device, mode)
        return queue

    def buffer(self, flags: MemFlags, size: int, host: HostMemory | None = None) -> Buffer:
        """Exactly one clCreateBuffer call."""
        buffer = Buffer(self.case, self.fate, size)
        buffer.create("clCreateBuffer", self, flags, size, host)
        buffer.adopt(flags, host)
        return buffer

    def image(self, flags: MemFlags, shape: Shape, host: HostMemory | None = None) -> Image:
        image = Image(self.case, self.fate, shape)
        image.create("clCreateImage", self, flags, shape.format(), shape.descriptor(), host)
        image.adopt(flags, host)
        return image

    def pipe(self, flags: MemFlags, packet_size: int, capacity: int) -> Pipe:
        pipe = Pipe(self.case, self.fate, packet_size * capacity)
        pipe.create("clCreatePipe", self, flags, packet_size, capacity, None)
        pipe.adopt(flags, None)
        return pipe

    def user_event(self) -> UserEvent:
        return UserEvent(self.case, self.fate, self)

    def program(self, text: str) -> Program:
        """A program that is not built yet, for this case alone."""
        return self._program(self.case, text)

    def _program(self, owner: Owner, text: str) -> Program:
        self.info.need(["compiler"])
        program = Program(owner, self.fate)
        program.create("clCreateProgramWithSource", self, 1, Text(text), None)
        return program

    def program_from_il(self, module: HostMemory) -> Program:
        """A built program from SPIR-V, for this case alone."""
        program = Program(self.case, self.fate)
        program.create("clCreateProgramWithIL", self, module, len(module))
        program.build(self.devices, "")
        return program

    def build(self, program: Program, options: str = "") -> None:
        """Builds source as the newest OpenCL C that the devices offer."""
        program.build(self.devices, f"-cl-std={self.info.language} {options}".strip())

    def kernel(self, source: Source, name: str) -> Kernel:
        """A kernel of `source`, which is built the first time, whether or not that succeeds."""
        if source not in self._programs:
            built = self._program(self.owner, source.text)
            try:
                self.build(built, source.options)
                self._programs[source] = built
            except Failure as failure:
                self._programs[source] = failure
        program = self._programs[source]
        if isinstance(program, Failure):
            raise program.with_traceback(None)
        if (source, name) not in self._kernels:
            self._kernels[source, name] = program.kernel(name)
        return self._kernels[source, name]

"""Contexts, and the objects made in them."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from clcts.harness.cl.arguments import Code, Handle, Handles, Numbers, Text, sizes
from clcts.harness.cl.callbacks import Callback
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Addressing, Filter, MemFlags, QueueFlags, Value
from clcts.harness.cl.outcomes import BadReturn, DriverError, Skip, error_name
from clcts.harness.values.images.formats import Format
from clcts.harness.values.images.sampling import Sampling
from clcts.harness.values.images.shape import Shape

from .builds import Builds
from .command_buffer import Submitting
from .event import UserEvent
from .host import HostMemory, memory_at
from .image import Image, Sampler
from .kernel_set import SetSource
from .memory import Buffer, Pipe
from .ownership import ContextState, Owner, Resource
from .program import NEWEST, Binary, Kernel, Program, Source, for_devices, notify, with_language
from .queue import Queue
from .svm import Svm, Usm

if TYPE_CHECKING:
    from .session import Session

MadeBy: TypeAlias = tuple[str, Sequence[object]]


class Context(Resource):
    """A context with an in-order queue for each device.

    `owner` holds the context, those queues and the built `Source`s, which may serve many cases.
    All else belongs to the case. `info` has limits that suit every device in it. `made_by` is a
    call and its arguments, for a context that is not to come from a plain clCreateContext.
    """

    c_type = "cl_context"
    release_call = "clReleaseContext"
    failed_link: Program

    def __init__(
        self,
        owner: Owner,
        session: Session,
        devices: Sequence[Handle],
        info: DeviceInfo,
        made_by: MadeBy | None = None,
    ) -> None:
        super().__init__(owner, ContextState())
        self.session = session
        self.case = session.case
        self.devices = devices
        self.info = info
        self._formats: dict[tuple[MemFlags, int], set[tuple[int, int]]] = {}
        plain = "clCreateContext", (None, len(devices), Handles(devices), None, None)
        call, arguments = made_by or plain
        self.create(call, *arguments)
        self.api.contexts += 1
        self.builds = Builds(self.api, partial(session.compiling.built, self))
        owner.items.append(self.builds)
        self.queues = [self._queue(owner, device, QueueFlags.NONE) for device in devices]
        self._current = self.queues[0]

    @property
    def queue(self) -> Queue:
        """It cannot be assigned, since a case's own queue must not be left for the next case."""
        return self._current

    @contextmanager
    def through(self, queue: Queue) -> Iterator[None]:
        """Within the block, this is the context's `queue`."""
        before, self._current = self._current, queue
        try:
            yield
        finally:
            self._current = before

    def new_queue(
        self,
        device: int = 0,
        *,
        out_of_order: bool = False,
        profiling: bool = False,
        properties: Sequence[int] = (),
    ) -> Queue:
        """`properties` are further names and values, for OpenCL 2.0 and later."""
        flags = QueueFlags.PROFILING_ENABLE if profiling else QueueFlags.NONE
        if out_of_order:
            self.info.need(["out_of_order"])
            flags |= QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE
        return self._queue(self.case, self.devices[device], flags, properties)

    def recording_queue(self, *, out_of_order: bool = False, profiling: bool = False) -> Queue:
        """A new queue with the properties that command buffers need too."""
        required = QueueFlags(self.info.recording_flags)
        if out_of_order:
            self.info.need(["recorded_out_of_order"])
        elif QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE in required:
            raise Skip("the device's command buffers take only out-of-order queues")
        profiling |= QueueFlags.PROFILING_ENABLE in required
        return self.new_queue(out_of_order=out_of_order, profiling=profiling)

    def _queue(
        self, owner: Owner, device: Handle, flags: QueueFlags, more: Sequence[int] = ()
    ) -> Queue:
        is_in_order = not flags & QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE
        queue = Queue(owner, self.state, device, self.case)
        if self.session.settings.records and (
            is_in_order or self.info.has("recorded_out_of_order")
        ):
            queue = Submitting(owner, self.state, device, self.case, self.info.features)
        if more or self.info.has("opencl_2_0"):
            self.info.need(["opencl_2_0"])
            listed = [*((Value.QUEUE_PROPERTIES, flags) if flags else ()), *more]
            properties = Numbers("cl_ulong", *listed, 0) if listed else None
            queue.create("clCreateCommandQueueWithProperties", self, device, properties)
        else:
            queue.create("clCreateCommandQueue", self, device, flags)
        return queue

    def buffer(self, flags: MemFlags, size: int, host: HostMemory | None = None) -> Buffer:
        """Exactly one clCreateBuffer call."""
        buffer = Buffer(self.case, self.state, size)
        buffer.create("clCreateBuffer", self, flags, size, host)
        buffer.adopt(flags, host)
        return buffer

    def image(
        self,
        flags: MemFlags,
        shape: Shape,
        host: HostMemory | None = None,
        *,
        pitches: tuple[int, int] = (0, 0),
        buffer: Buffer | Image | None = None,
    ) -> Image:
        """`pitches` are those of `host`, or of the `buffer` that is to hold its pixels."""
        descriptor = shape.descriptor(*pitches, buffer)
        image = self.image_by("clCreateImage", shape, flags, shape.format(), descriptor, host)
        image.adopt(flags, host)
        image.pitches, image.parent = pitches, buffer
        return image

    def image_by(self, call: str, shape: Shape, *arguments: object) -> Image:
        """From any call that makes one. `arguments` are those after the context."""
        image = Image(self.case, self.state, shape)
        image.create(call, self, *arguments)
        return image

    def formats(self, flags: MemFlags, kind: int) -> set[tuple[int, int]]:
        """The channel orders and types that the driver lists for a kind of image."""
        call, count = "clGetSupportedImageFormats", ctypes.c_uint32()
        code = self.api.function(call)(self, flags, kind, 0, None, ctypes.byref(count))
        pairs = (ctypes.c_uint32 * (2 * count.value))()
        if not code and count.value:
            code = self.api.function(call)(self, flags, kind, count.value, pairs, None)
        if code:
            raise DriverError(call, code)
        return set(zip(pairs[::2], pairs[1::2], strict=True))

    def has_format(self, flags: MemFlags, kind: int, pixel: Format) -> bool:
        if (flags, kind) not in self._formats:
            self._formats[flags, kind] = self.formats(flags, kind)
        return (pixel.order, pixel.type) in self._formats[flags, kind]

    def sampler(self, addressing: Addressing, filter: Filter, *, normalized: bool) -> Sampler:
        self.info.need(["images"])
        sampler = Sampler(self.case, self.state)
        sampler.create("clCreateSampler", self, normalized, addressing, filter)
        sampler.settings = Sampling(addressing, filter, normalized)
        return sampler

    def pipe(self, flags: MemFlags, packet_size: int, capacity: int) -> Pipe:
        pipe = Pipe(self.case, self.state, packet_size * capacity)
        pipe.create("clCreatePipe", self, flags, packet_size, capacity, None)
        pipe.adopt(flags, None)
        return pipe

    def svm(self, flags: MemFlags, size: int, alignment: int = 0) -> Svm:
        """Exactly one clSVMAlloc call."""
        self.info.need(["svm"])
        shared = Svm(self.case, self.state, self)
        shared.create("clSVMAlloc", self, flags, size, alignment)
        shared.memory = memory_at(self.api.trace, shared, size)
        return shared

    def usm(self, call: str, *arguments: object, size: int, alignment: int = 0) -> Usm:
        """One call such as clHostMemAllocINTEL. `arguments` follow the context."""
        made = Usm(self.case, self.state, self)
        made.create(call, self, *arguments, size, alignment)
        made.memory = memory_at(self.api.trace, made, size)
        return made

    def user_event(self) -> UserEvent:
        return UserEvent(self.case, self.state, self)

    def program(self, text: str | Sequence[str], lengths: Sequence[int] | None = None) -> Program:
        """A program that is not built yet, from one string or several, for this case alone. Skips
        in a run that compiles offline."""
        self.info.need(["source"])
        return self.program_from_source(
            self.case, [text] if isinstance(text, str) else text, lengths
        )

    def program_from_source(
        self, owner: Owner, texts: Sequence[str], lengths: Sequence[int] | None = None
    ) -> Program:
        self.info.need(["compiler"])
        program, listed = Program(owner, self.state), sizes(*lengths) if lengths else None
        program.create("clCreateProgramWithSource", self, len(texts), Text(*texts), listed)
        program.text = "".join(texts)
        return program

    def program_from_il(
        self, module: HostMemory | Code, *, built: bool = True, owner: Owner | None = None
    ) -> Program:
        """A program from SPIR-V, by default for this case alone."""
        program = Program(owner or self.case, self.state)
        call = (
            "clCreateProgramWithIL" if self.info.has("opencl_2_1") else "clCreateProgramWithILKHR"
        )
        program.create(call, self, module, len(module))
        if built:
            program.build(self.devices, "")
        return program

    def program_from_binary(
        self, binary: Binary, *, with_status: bool = True, owner: Owner | None = None
    ) -> Program:
        """For the first device, and not built yet. The binary's memory is then overwritten."""
        program, device = Program(owner or self.case, self.state), self.devices[0]
        self.api.trace.step("load_binary", self, device, binary, with_status, result=program)
        copy = ctypes.create_string_buffer(binary.data, len(binary.data))
        status = Numbers("cl_int", 1) if with_status else None
        lists = Handles([device]), sizes(len(copy)), Handles([Handle(ctypes.addressof(copy))])
        with self.api.untraced():
            program.create("clCreateProgramWithBinary", self, 1, *lists, status)
        ctypes.memset(copy, 0xC3, len(copy))
        if status and status[0]:
            why = f"clCreateProgramWithBinary gave the binary's status as {error_name(status[0])}"
            raise BadReturn("clCreateProgramWithBinary", "wrong_binary_status", why)
        return program

    def link(
        self,
        programs: Sequence[Program],
        options: str | None = "",
        callback: Callback | None = None,
        *,
        devices: Sequence[Handle] | None = None,
    ) -> Program:
        """By default for each device, by name. If that fails, `failed_link` has any program."""
        self.info.need(["linker"])
        devices = self.devices if devices is None else devices
        linked, inputs = Program(self.case, self.state), (len(programs), Handles(programs))
        arguments = *for_devices(devices, options), *inputs, *notify(callback)
        self.failed_link = linked
        with linked.building(self.devices):
            linked.create("clLinkProgram", self, *arguments)
        return linked

    def build(self, program: Program, options: str = "", language: str | None = NEWEST) -> None:
        """By default as the newest OpenCL C that the devices offer."""
        program.build(self.devices, with_language(options, language, self.info))

    def kernel(self, source: Source, name: str, *, fresh: bool = False) -> Kernel:
        """A kernel of `source`, which is built the first time, whether or not that succeeds. A
        `fresh` one is an object of the case's own."""
        if isinstance(source, SetSource):
            source = source.groups.built(self, source.place)
        if fresh:
            return self.builds.program(source).kernel(name, self.case)
        return self.builds.kernel(source, name)

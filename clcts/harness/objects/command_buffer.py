"""Command buffers, by the rules of the revision that the device reports."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from clcts.harness.cl.arguments import Handle, Handles, Live, Numbers, Out
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import BufferFlags
from clcts.harness.cl.outcomes import Skip

from .event import Event
from .host import HostBlock, HostMemory
from .ownership import ContextState, Owner, Resource
from .queue import Queue, Waits
from .svm import Svm

# The call that records each command.
RECORDED_BY = {"clEnqueueBarrierWithWaitList": "clCommandBarrierWithWaitListKHR"} | {
    f"clEnqueue{name}": f"clCommand{name}KHR"
    for name in (
        *("NDRangeKernel", "CopyBuffer", "CopyBufferRect", "FillBuffer", "SVMMemcpy", "SVMMemFill"),
        *("CopyImage", "CopyBufferToImage", "CopyImageToBuffer", "FillImage"),
    )
}
# What a kernel's text has if it needs each feature.
_SIGNS = {"recorded_printf": "printf", "recorded_enqueue": "enqueue_kernel|OpEnqueueKernel"}
_MOST_KEPT = 256


def reusable(device: DeviceInfo) -> BufferFlags:
    """The flags with which a buffer may be enqueued again, after a run that is not complete."""
    if device.has("cl_khr_command_buffer@0.9.8"):
        return BufferFlags.NONE
    device.need(["simultaneous_use"])
    return BufferFlags.SIMULTANEOUS_USE_KHR


class SyncPoint(Event):
    """A recorded command's `number`, and its `handle` for updates. Each is there if asked for."""

    number: int
    handle: MutableCommand


class MutableCommand(Handle):
    c_type = "cl_mutable_command_khr"


class CommandBuffer(Resource):
    """`properties` are names and values. `commands` records."""

    c_type = "cl_command_buffer_khr"
    release_call = "clReleaseCommandBufferKHR"

    def __init__(self, queue: Queue, properties: Sequence[int] = ()) -> None:
        super().__init__(queue.commands_owner, queue.state)
        self.queue = queue
        listed = Numbers("cl_ulong", *properties, 0) if properties else None
        self.create("clCreateCommandBufferKHR", 1, Handles([queue]), listed)
        self.commands = Recording(self)

    def finalize(self) -> None:
        self.api.call("clFinalizeCommandBufferKHR", self)

    def run(self, queue: Queue | None = None, after: Waits = (), event: bool = True) -> Event:
        """Without a `queue` the driver is given none, and takes the one that it was made with."""
        queues = (1, Handles([queue])) if queue else (0, None)
        return (queue or self.queue).submit(
            "clEnqueueCommandBufferKHR", (*queues, self), after, event
        )


@dataclass(eq=False)
class Recording(Queue):
    """Its methods record their commands, with these `properties`, and their events are sync points.
    If it `is_mutable`, it asks for their handles."""

    buffer: CommandBuffer
    properties: Sequence[int] = ()
    is_mutable: bool = False

    def __post_init__(self) -> None:
        owner = self.buffer.owner
        super().__init__(owner, self.buffer.state, self.buffer.queue.device, owner)

    def named(self, name: str, arguments: Sequence[object]) -> dict[str, Any]:
        """The arguments of the call that records a command, by their names, with no sync point."""
        names = list(self.api.signature(RECORDED_BY[name]).parameters)
        listed = Numbers("cl_ulong", *self.properties, 0) if self.properties else None
        head = [self.buffer, None, *([listed] if "properties" in names else [])]
        own = arguments[1:] if name == "clEnqueueSVMMemcpy" else arguments  # it cannot block
        return dict(zip(names, [*head, *own, 0, None, None, None], strict=True))

    def enqueue(
        self,
        name: str,
        arguments: Sequence[object],
        after: Waits = (),
        event: bool = False,
        result: Resource | None = None,
    ) -> SyncPoint:
        given, made = self.named(name, arguments), SyncPoint(self.owner, self.state)
        if numbers := [point.number for point in after if isinstance(point, SyncPoint)]:
            given["num_sync_points_in_wait_list"] = len(numbers)
            given["sync_point_wait_list"] = Numbers("cl_uint", *numbers)
        if event:
            self.owner.items.append(block := HostBlock(self.api.trace, 4, 4))
            given["sync_point"] = block.memory()
        if self.is_mutable:
            made.handle = MutableCommand()
            given["mutable_handle"] = Out([made.handle])
        self.api.call(RECORDED_BY[name], *given.values())
        if self.is_mutable:
            given["mutable_handle"].deliver()
        if (memory := given["sync_point"]) is not None:
            made.number = Live.of(int.from_bytes(memory.data, sys.byteorder), (1, memory))
        return made


class Submitting(Queue):
    """Each command that can be recorded goes through a command buffer of its own, with the same
    wait list and event. `features` are the device's."""

    def __init__(
        self,
        owner: Owner,
        state: ContextState,
        device: Handle,
        case: Owner,
        features: Sequence[str],
    ) -> None:
        super().__init__(owner, state, device, case)
        self._features = features

    def _can_record(self, name: str, arguments: Sequence[Any]) -> bool:
        """A barrier in a buffer orders only that buffer."""
        if name not in RECORDED_BY or "Barrier" in name:
            return False
        if name == "clEnqueueNDRangeKernel":
            text = getattr(getattr(arguments[0], "program", None), "text", "")
            return all(x in self._features or not re.search(_SIGNS[x], text) for x in _SIGNS)
        if "SVM" not in name:
            return True
        is_blocking, *ranges = arguments[:3] if name.endswith("cpy") else (False, arguments[0])
        is_shared = all(isinstance(x, HostMemory) and type(x.root) is Svm for x in ranges)
        return is_shared and not is_blocking and "recorded_svm" in self._features

    def enqueue(
        self,
        name: str,
        arguments: Sequence[object],
        after: Waits = (),
        event: bool = False,
        result: Resource | None = None,
    ) -> Event:
        if not self._can_record(name, arguments):
            return super().enqueue(name, arguments, after, event, result)
        if self.api.watch and self.api.watch.call == name:
            raise Skip("it is about an error of the plain command, and this run records those")
        case = self.commands_owner
        if len(case.users) >= _MOST_KEPT and not any(gate.is_closed for gate in case.gates):
            case.release_users()
        case.users.append(buffer := CommandBuffer(self))
        buffer.commands.enqueue(name, arguments)
        buffer.finalize()
        made = buffer.run(after=after, event=event)
        made.stands_in = True
        return made

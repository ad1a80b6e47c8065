"""The kinds of allocation, each with its model."""

from dataclasses import dataclass

from clcts.harness import Event, Fixture, HostMemory, Info, Numbers, Queue, Value, Waits
from clcts.harness.support import AllocFlags, Usm

ACCESS, ATOMICS = 1, 2


@dataclass(frozen=True)
class Kind:
    """Without a `call` it is the host's own memory, which a copy may use even with no `query`."""

    label: str
    call: str = ""
    query: str = ""
    has_device: bool = False

    @property
    def word(self) -> str:
        """HOST, DEVICE or SHARED."""
        return self.call.removeprefix("cl").removesuffix("MemAllocINTEL").upper()

    def need(self, t: Fixture, bit: int = ACCESS) -> None:
        if (
            self.query
            and not t.query(t.device_id, Info[f"DEVICE_{self.query}_MEM_CAPABILITIES_INTEL"]) & bit
        ):
            t.skip(
                f"the device has no {'atomics on' if bit == ATOMICS else 'access to'} such memory"
            )

    def devices(self, t: Fixture) -> list[object]:
        """The argument for the device, if its call has one."""
        return [] if self.word == "HOST" else [t.device_id if self.has_device else None]

    def allocate(
        self, t: Fixture, size: int, alignment: int = 0, flags: AllocFlags | None = None
    ) -> Usm:
        self.need(t)
        t.fit(size)
        listed = (
            None if flags is None else Numbers("cl_ulong", Value.MEM_ALLOC_FLAGS_INTEL, flags, 0)
        )
        return t.context.usm(self.call, *self.devices(t), listed, size=size, alignment=alignment)


HOST = Kind("host", "clHostMemAllocINTEL", "HOST")
DEVICE = Kind("device", "clDeviceMemAllocINTEL", "DEVICE", has_device=True)
SHARED = Kind("shared", "clSharedMemAllocINTEL", "SINGLE_DEVICE_SHARED", has_device=True)
UNBOUND = Kind("shared_by_all", "clSharedMemAllocINTEL", "CROSS_DEVICE_SHARED")
SYSTEM, PLAIN = Kind("system", query="SHARED_SYSTEM"), Kind("plain")
ALLOCATED = HOST, DEVICE, SHARED, UNBOUND


def copy(
    queue: Queue, source: HostMemory, to: HostMemory, *, blocking: bool = True, after: Waits = ()
) -> Event:
    return queue.enqueue("clEnqueueMemcpyINTEL", (blocking, to, source, len(source)), after, True)


def fill(queue: Queue, memory: HostMemory, pattern: HostMemory, *, after: Waits = ()) -> Event:
    arguments = memory, pattern, len(pattern), len(memory)
    return queue.enqueue("clEnqueueMemFillINTEL", arguments, after, True)


class Unified:
    """Memory of some kind, with random contents. The host touches it directly where it may."""

    def __init__(self, t: Fixture, kind: Kind, size: int, allocation: Usm | None = None) -> None:
        kind.need(t)
        self._t, self.kind, self.model = t, kind, t.random(size).copy()
        self.allocation = allocation or (kind.allocate(t, size) if kind.call else None)
        self.memory = self.allocation.memory if self.allocation else t.host(self.model)
        if kind is DEVICE:
            copy(t.queue, t.host(self.model), self.memory)
        else:
            self.memory.store(self.model)

    def verify(self, what: str = "the memory") -> None:
        t, seen = self._t, self.memory
        t.queue.finish()
        if self.kind is DEVICE:
            copy(t.queue, self.memory, seen := t.poisoned(self.model))
        t.expect_equal(seen, self.model, what)

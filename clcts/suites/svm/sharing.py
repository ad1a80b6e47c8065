"""The kinds of shared memory, and how the host may touch each."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from clcts.harness import (
    Array,
    Buffer,
    Event,
    Fixture,
    HostMemory,
    MapFlags,
    MemFlags,
    Queue,
    Source,
    Svm,
    Waits,
)

FINE_GRAIN = MemFlags.SVM_FINE_GRAIN_BUFFER
WITH_ATOMICS = FINE_GRAIN | MemFlags.SVM_ATOMICS

BYTES = Source(
    """
kernel void move(global const uchar *from, global uchar *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void move_constant(constant uchar *from, global uchar *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void step_on(global uchar *data, uint key)
{
    data[get_global_id(0)] = data[get_global_id(0)] * 3 + key;
}

typedef struct { global uchar *pointer; } indirect;

kernel void step_through(global indirect *table, uint count, uint key)
{
    for (uint i = 0; i < count; i++)
        table[i].pointer[get_global_id(0)] = table[i].pointer[get_global_id(0)] * 3 + key + i;
}
"""
)


@dataclass(frozen=True)
class Grain:
    """With no `flags` it is the host's own memory. `by_buffer` is mapped as a buffer object."""

    label: str
    flags: MemFlags | None
    needs: tuple[str, ...] = ()
    by_buffer: bool = False

    @property
    def is_coarse(self) -> bool:
        return self.flags is not None and not self.flags & FINE_GRAIN


COARSE = Grain("coarse", MemFlags.READ_WRITE)
AS_BUFFER = Grain("as_buffer", MemFlags.READ_WRITE, by_buffer=True)
FINE = Grain("fine", FINE_GRAIN, ("svm_fine_buffers",))
ATOMIC = Grain("atomic", WITH_ATOMICS, ("svm_fine_buffers", "svm_atomics"))
SYSTEM = Grain("system", None, ("svm_fine_system",))
ALLOCATED = (COARSE, FINE)
GRAINS = (COARSE, FINE, SYSTEM)


def svm_map(
    queue: Queue, memory: HostMemory, flags: MapFlags, *, blocking: bool = True, after: Waits = ()
) -> Event:
    return queue.enqueue("clEnqueueSVMMap", (blocking, flags, memory, len(memory)), after, True)


def svm_unmap(queue: Queue, memory: HostMemory, *, after: Waits = ()) -> Event:
    return queue.enqueue("clEnqueueSVMUnmap", (memory,), after, True)


def svm_copy(
    queue: Queue, source: HostMemory, to: HostMemory, *, blocking: bool = True, after: Waits = ()
) -> Event:
    return queue.enqueue("clEnqueueSVMMemcpy", (blocking, to, source, len(source)), after, True)


def svm_fill(queue: Queue, memory: HostMemory, pattern: HostMemory, *, after: Waits = ()) -> Event:
    arguments = memory, pattern, len(pattern), len(memory)
    return queue.enqueue("clEnqueueSVMMemFill", arguments, after, True)


class Shared:
    """Shared memory that holds some data. `argument` is what a kernel is given for it."""

    def __init__(
        self, t: Fixture, grain: Grain, holding: Array, flags: MemFlags | None = None
    ) -> None:
        self._t, self.grain = t, grain
        self.allocation: Svm | None = None
        self.buffer: Buffer | None = None
        if grain.flags is None:
            self.memory = t.host(holding)
            return
        t.fit(holding.nbytes)
        self.allocation = t.context.svm(grain.flags if flags is None else flags, holding.nbytes)
        self.memory = self.allocation.memory
        if grain.by_buffer:
            self.buffer = t.context.buffer(MemFlags.USE_HOST_PTR, holding.nbytes, self.memory)
        with self.on_host(MapFlags.WRITE) as memory:
            memory.store(holding)

    @property
    def argument(self) -> Buffer | HostMemory:
        return self.buffer or self.memory

    @contextmanager
    def on_host(self, flags: MapFlags, queue: Queue | None = None) -> Iterator[HostMemory]:
        """Lets the host touch it, once the queue's work is done."""
        queue = queue or self._t.queue
        if self.buffer:
            with queue.map(self.buffer, flags) as mapping:
                self._t.expect_address(mapping.memory, self.memory, "the mapped pointer")
                yield self.memory
        elif self.grain.is_coarse:
            svm_map(queue, self.memory, flags)
            yield self.memory
            svm_unmap(queue, self.memory).wait()
        else:
            queue.finish()
            yield self.memory

    def expect(self, model: Array, what: str = "the shared memory") -> None:
        with self.on_host(MapFlags.READ) as memory:
            self._t.expect_equal(memory, model, what)

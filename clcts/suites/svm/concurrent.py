"""The host and a running kernel share fine-grained memory. Neither relies on the other's pace."""

import numpy as np

from clcts.harness import UINT, Fixture, MemFlags, Source, Tag, axes

from . import suite
from .sharing import ATOMIC, BYTES, FINE, SYSTEM, Grain, Shared

ROUNDS = 2000
OWN_BYTES = Source(
    """
kernel void count_up(global volatile uchar *bytes, uint parties, uint party, uint rounds)
{
    for (uint i = 0; i < rounds; i++)
        bytes[get_global_id(0) * parties + party]++;
}
"""
)
ATOMICS = Source(
    """
kernel void take(global atomic_uint *counters, uint bins, global uint *tickets)
{
    size_t i = get_global_id(0);
    tickets[i] = atomic_fetch_add_explicit(counters + i % bins, 1, memory_order_seq_cst,
                                           memory_scope_all_svm_devices);
}

kernel void send(global const uint *from, global uint *numbers, global atomic_uint *flags)
{
    size_t i = get_global_id(0);
    numbers[i] = from[i];
    atomic_store_explicit(flags + i, 1, memory_order_seq_cst, memory_scope_all_svm_devices);
}
"""
)
RELAXED = Source(
    """
kernel void send(global const uint *from, global atomic_uint *flags)
{
    size_t i = get_global_id(0);
    atomic_store_explicit(flags + i, from[i], memory_order_relaxed, memory_scope_all_svm_devices);
}
"""
)
SYSTEM_ATOMIC = Grain("system", None, (*SYSTEM.needs, "svm_atomics"))


def _need_atomics(t: Fixture, grain: Grain) -> None:
    t.need(*grain.needs, "order_seq_cst", "scope_all_devices")


@suite.test(Tag.KHRONOS, cases=axes(devices=("one", "two")), effort=20)
def test_svm_byte_granularity(t: Fixture, devices: str) -> None:
    """The host and each device change neighbouring bytes at once, and none is lost."""
    t.context = t.two_devices() if devices == "two" else t.context
    t.need(*FINE.needs)
    queues = t.context.queues
    parties, written = len(queues) + 1, t.random(256)
    model = t.random(256 * parties)
    shared = Shared(t, FINE, model)
    for party, queue in enumerate(queues):
        queue.launch(t.kernel(OWN_BYTES, "count_up"), [shared.memory, parties, party, ROUNDS], 256)
        queue.flush()
    for n in range(256):
        shared.memory[(n + 1) * parties - 1 :][:1].store(written[n : n + 1])
    for queue in queues:
        queue.finish()
    model += ROUNDS % 256
    model[parties - 1 :: parties] = written
    shared.expect(model)
    for queue in queues:
        seen = t.buffer(MemFlags.COPY_HOST_PTR, unlike=model)
        queue.launch(t.kernel(BYTES, "move"), [shared.memory, seen], len(model))
        t.expect_contents(seen, model, "the bytes as a device sees them", queue=queue)


def _take_tickets(t: Fixture, grain: Grain, bins: int) -> None:
    _need_atomics(t, grain)
    rounds = -(-t.elements // bins)
    firsts = np.arange(bins, dtype=np.uint32) << 26
    model = firsts + np.arange(2 * rounds, dtype=np.uint32)[:, None]
    counters, tickets = Shared(t, grain, firsts), Shared(t, grain, ~model)
    half = model.nbytes // 2
    kernel, arguments = t.kernel(ATOMICS, "take"), (counters.memory, bins, tickets.memory)
    t.queue.launch(kernel, arguments, rounds * bins)
    t.queue.flush()
    t.take_tickets(counters.memory, tickets.memory[half:])
    counters.expect(firsts + 2 * rounds, "the counters")
    t.expect_packets(tickets.memory, model, UINT, "the tickets")


def _send(t: Fixture, grain: Grain) -> None:
    _need_atomics(t, grain)
    data = t.random(t.elements, UINT)
    numbers, flags = Shared(t, grain, ~data), Shared(t, grain, np.zeros_like(data))
    source, seen = t.buffer(holding=data), t.poisoned(data)
    t.queue.launch(t.kernel(ATOMICS, "send"), [source, numbers.memory, flags.memory], t.elements)
    t.queue.flush()
    t.receive(flags.memory, numbers.memory, seen)
    t.expect_equal(seen, data, "the numbers, as each one's flag was seen")


@suite.test(Tag.KHRONOS, cases=axes(bins=(1, 2, 29)), effort=20)
def test_svm_fine_grain_memory_consistency(t: Fixture, bins: int) -> None:
    """The host and a kernel take tickets from the same counters, and each is taken once."""
    _take_tickets(t, ATOMIC, bins)


@suite.test(Tag.KHRONOS, effort=20)
def test_svm_fine_grain_sync_buffers(t: Fixture) -> None:
    """What a work-item wrote before it set a flag is there when the host sees the flag."""
    t.need(*ATOMIC.needs, "scope_all_devices")
    # With the relaxed order alone, the flag itself must carry the number.
    data = t.array(UINT, t.elements) | 1
    flags, seen = Shared(t, ATOMIC, np.zeros_like(data)), t.poisoned(data)
    t.queue.launch(t.kernel(RELAXED, "send"), [t.buffer(holding=data), flags.memory], t.elements)
    t.queue.flush()
    t.receive(flags.memory, flags.memory, seen)
    t.expect_equal(seen, data, "the flags, as each was first seen")
    if t.device.has("order_seq_cst"):
        _send(t, ATOMIC)


@suite.test(cases=axes(use=("tickets", "flags")), effort=20)
def test_system_atomics(t: Fixture, use: str) -> None:
    """Atomics, and the writes that they publish, work in the host's own memory."""
    _take_tickets(t, SYSTEM_ATOMIC, 3) if use == "tickets" else _send(t, SYSTEM_ATOMIC)

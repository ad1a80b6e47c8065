"""Allocations: their flags, sizes and alignments, buffers on top of them, and their end."""

import numpy as np

from clcts.harness import (
    ON_SVM_FREE,
    POINTER_SIZE,
    Command,
    Error,
    Execution,
    Fixture,
    Handles,
    Info,
    MapFlags,
    MemFlags,
    Tag,
    axes,
    keep_busy,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .sharing import ALLOCATED, ATOMIC, BYTES, COARSE, FINE, GRAINS, Grain, Shared, svm_copy

ACCESS = (MemFlags.NONE, MemFlags.READ_WRITE, MemFlags.WRITE_ONLY, MemFlags.READ_ONLY)
FLAG_SETS = axes(grain=(COARSE, FINE, ATOMIC), access=ACCESS)


def _flags(grain: Grain, access: MemFlags) -> MemFlags:
    return (grain.flags or MemFlags.NONE) & ~MemFlags.READ_WRITE | access


@suite.test(Tag.KHRONOS, cases=FLAG_SETS)
def test_svm_allocate_shared_buffer(t: Fixture, grain: Grain, access: MemFlags) -> None:
    """A buffer made on an allocation is that very memory, and kernels use it as its flags allow."""
    data, is_written = t.random(1024), access is MemFlags.WRITE_ONLY
    shared = Shared(t, grain, ~data if is_written else data, _flags(grain, access))
    buffer = t.context.buffer(MemFlags.USE_HOST_PTR | access, len(data), shared.memory)
    other = t.buffer(holding=data if is_written else ~data)
    t.queue.launch(t.kernel(BYTES, "move"), [buffer, other][:: -1 if is_written else 1], len(data))

    t.expect_contents(other, data)
    with t.queue.map(buffer, MapFlags.READ) as mapping:
        t.expect_address(mapping.memory, shared.memory, "the mapped pointer")
        t.expect_equal(shared.memory, data)


@suite.test(Tag.KHRONOS, cases=FLAG_SETS)
def test_svm_allocate_shared_buffer_negative(t: Fixture, grain: Grain, access: MemFlags) -> None:
    """A buffer that is larger than its allocation is refused."""
    memory = t.context.svm(_flags(grain, access), 1024).memory
    t.context.buffer(MemFlags.USE_HOST_PTR, 1024, memory)
    # The texts before 3.0.15 name no code.
    code = Error.INVALID_BUFFER_SIZE if t.device.has("opencl_3_1") else None
    with t.expect_error(code, "clCreateBuffer", sections.CREATING_BUFFERS):
        t.context.buffer(MemFlags.USE_HOST_PTR, 2048, memory)


@suite.test(cases=axes(grain=ALLOCATED, alignment=(0, 1, 2, 8, 64, 128), size=(1, 129, 70001)))
def test_svm_alignment(t: Fixture, grain: Grain, alignment: int, size: int) -> None:
    """Allocations are aligned as asked, by default for the largest type, and do not overlap."""
    largest = 128 if t.device.has("int64") else 64
    if alignment > largest:
        t.skip("the device has no type as large as this alignment")
    made = [t.context.svm(_flags(grain, MemFlags.NONE), size, alignment) for _ in range(8)]
    models = [t.random(size) for _ in made]
    for allocation, model in zip(made, models, strict=True):
        t.expect_aligned(allocation, alignment or largest, "an allocation")
        svm_copy(t.queue, t.host(model), allocation.memory)
    for allocation, model in zip(made, models, strict=True):
        svm_copy(t.queue, allocation.memory, got := t.poisoned(model))
        t.expect_equal(got, model)


@suite.test(
    cases=axes(on=("start", "inside", "sub_buffer", "host_memory", "copy"), grain=ALLOCATED)
)
def test_buffer_uses_svm_pointer(t: Fixture, on: str, grain: Grain) -> None:
    """A buffer says whether its storage is an allocation, and shares what a kernel does to it."""
    skip = max(t.device.alignment, 128)
    model = t.random(3 * skip)
    shared, span = Shared(t, grain, model), slice(0 if on == "start" else skip, 2 * skip)
    flags = MemFlags.COPY_HOST_PTR if on == "copy" else MemFlags.USE_HOST_PTR
    memory = t.host(model) if on == "host_memory" else shared.memory
    if on == "copy":
        with shared.on_host(MapFlags.READ):
            buffer = t.context.buffer(flags, skip, memory[span])
    elif on == "sub_buffer":
        buffer = t.context.buffer(flags, len(model), memory).sub_buffer(span)
    else:
        buffer = t.context.buffer(flags, len(memory[span]), memory[span])
    is_shared = on not in ("host_memory", "copy")
    # Only the pointer that clSVMAlloc returned is sure to share its storage.
    is_open = on == "inside" or (on == "host_memory" and t.device.has("svm_fine_system"))
    t.expect_info(buffer, Info.MEM_USES_SVM_POINTER, *{is_shared, is_shared != is_open})
    t.queue.launch(t.kernel(BYTES, "step_on"), [buffer, 5], buffer.size)
    t.expect_contents(buffer, model[span] * 3 + 5)
    if is_shared:
        model[span] = model[span] * 3 + 5
    if on != "inside":
        shared.expect(model)


@suite.test(
    cases=axes(by=("driver", "callback"), on=("queue", "other_queue"), start=("at_once", "gated"))
)
def test_enqueued_free_follows_kernel(t: Fixture, by: str, on: str, start: str) -> None:
    """The command and its callback wait for a kernel that the device has already been given."""
    allocation = t.context.svm(MemFlags.READ_WRITE, 500)
    queue = t.queue if on == "queue" else t.context.new_queue()
    gates = [t.context.user_event()] if start == "gated" else []
    busy, status = keep_busy(t, t.queue, gates), t.host(uints([Execution.QUEUED]))
    with t.deferred() as inside:
        t.call("clGetEventInfo", busy, Info.EVENT_COMMAND_EXECUTION_STATUS, 4, status, None)
    callback = t.callback(inside) if by == "callback" else None

    arguments = 1, Handles([allocation.memory], "void *"), callback and ON_SVM_FREE, callback
    freed = queue.enqueue("clEnqueueSVMFree", arguments, [] if on == "queue" else [busy], True)
    allocation.released = not callback
    queue.flush()
    for gate in gates:
        gate.set()
    freed.wait()

    t.expect_complete(busy)
    if callback:
        t.expect_freed(callback, queue, [allocation.memory])
        t.expect_numbers(status, [Execution.COMPLETE], "the kernel's status in the callback")


def _expect_freeing(t: Fixture, grain: Grain, count: int, by_callback: bool, reused: bool) -> None:
    """The command waits for its event, and the memory is whole until then."""
    data = t.random(500)
    parts = [Shared(t, grain, data) for _ in range(count)]
    pointers, gate = [part.memory for part in parts], t.context.user_event()
    callback = t.callback() if by_callback else None
    copied = svm_copy(t.queue, pointers[-1], got := t.poisoned(data), blocking=False, after=[gate])
    listed = t.host(np.zeros(count, np.uintp))
    for n, pointer in enumerate(pointers):
        listed[n * POINTER_SIZE :][:POINTER_SIZE].add_address(pointer)
    arguments = count, listed, callback and ON_SVM_FREE, callback
    freed = t.queue.enqueue("clEnqueueSVMFree", arguments, [copied], True)
    if reused:
        listed.store(np.zeros(count, np.uintp))
    for part in parts:
        if part.allocation:
            part.allocation.released = not by_callback
    t.expect_held(freed)
    if callback:
        t.expect_not_called(callback, "the callback that frees the memory")
    gate.set()
    freed.wait()
    t.expect_equal(got, data)
    t.expect_info(freed, Info.EVENT_COMMAND_TYPE, Command.SVM_FREE)
    if callback:
        t.expect_freed(callback, t.queue, pointers)


@suite.test(
    cases=axes(grain=GRAINS, count=(1, 2, 40), by=("driver", "callback"), list=("kept", "reused"))
)
def test_enqueued_free(t: Fixture, grain: Grain, count: int, by: str, list: str) -> None:
    """Freeing waits its turn, reads its list at once, and leaves the job to any callback."""
    _expect_freeing(t, grain, count, by == "callback" or grain.flags is None, list == "reused")


@suite.test(cases=axes(by=("call", "command")))
def test_freeing_nothing(t: Fixture, by: str) -> None:
    """A null pointer, or an empty list, may be freed."""
    data = t.random(64)
    shared = Shared(t, COARSE, data)
    if by == "call":
        t.call("clSVMFree", t.context, None)
    else:
        t.need("opencl_3_0")
        t.queue.enqueue("clEnqueueSVMFree", (0, None, None, None), event=True).wait()
    shared.expect(data)

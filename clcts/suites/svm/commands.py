"""Copies, fills, maps and migrations of shared memory."""

from functools import partial

from clcts.harness import (
    ON_SVM_FREE,
    Bytes,
    Command,
    Error,
    Event,
    Fixture,
    Handles,
    HostMemory,
    Info,
    MapFlags,
    MemFlags,
    MigrationFlags,
    Queue,
    Step,
    Tag,
    Waits,
    axes,
    keep_busy,
    repeated,
    sizes,
)
from clcts.harness.support import sections

from . import suite
from .sharing import (
    ALLOCATED,
    BYTES,
    COARSE,
    FINE,
    GRAINS,
    Grain,
    Shared,
    svm_copy,
    svm_fill,
    svm_map,
    svm_unmap,
)

# Ordinary memory, which a copy may read or write on any device.
HOST = Grain("host", None)
PATTERNS = (1, 2, 4, 8, 16, 32, 64, 128)


def _migrate(
    queue: Queue, ranges: list[HostMemory], flags: MigrationFlags, sized: str, after: Waits = ()
) -> Event:
    """A size of 0 stands for the whole allocation. If they are `mixed`, every other is 0."""
    is_whole = {"zero": (True, True), "mixed": (False, True)}.get(sized, (False, False))
    listed = sizes(*(0 if is_whole[n % 2] else len(part) for n, part in enumerate(ranges)))
    lengths = None if sized == "null" else listed
    arguments = len(ranges), Handles(ranges, "const void *"), lengths, flags
    return queue.enqueue("clEnqueueSVMMigrateMem", arguments, after, True)


def _copy(t: Fixture, source: Grain, target: Grain, size: int, blocking: bool = True) -> None:
    data, model = t.random(size + 300), t.random(size + 300)
    start, to = t.rng.randint(0, 300), t.rng.randint(0, 300)
    first, second = Shared(t, source, data), Shared(t, target, model)
    ranges = first.memory[start:][:size], second.memory[to:][:size]
    event = svm_copy(t.queue, *ranges, blocking=blocking)
    model[to:][:size] = data[start:][:size]
    if blocking and not target.is_coarse:
        t.expect_equal(second.memory, model, "the target, as the call returned")
    second.expect(model, "the target")
    first.expect(data, "the source")
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, Command.SVM_MEMCPY)


def _fill(t: Fixture, grain: Grain, unit: int, span: slice | None = None) -> None:
    if unit == 128:
        t.need("int64")
    model, pattern = t.random(unit * 67), t.random(unit)
    shared, given, gate = Shared(t, grain, model), t.host(pattern), t.context.user_event()
    span = span or t.random_span(67, unit)
    event = svm_fill(t.queue, shared.memory[span], given, after=[gate])
    given.poison(pattern)
    gate.set()
    model[span] = repeated(pattern, len(model[span]))
    shared.expect(model)
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, Command.SVM_MEMFILL)


def _map_after_copy(t: Fixture) -> None:
    data, other = t.random(777), t.context.new_queue()
    shared, gate = Shared(t, COARSE, ~data), t.context.user_event()
    copied = svm_copy(other, t.host(data), shared.memory, blocking=False, after=[gate])
    mapped = svm_map(t.queue, shared.memory, MapFlags.READ, blocking=False, after=[copied])
    gate.set()
    other.flush()
    mapped.wait()
    t.expect_equal(shared.memory, data, "the mapped memory")
    t.expect_info(mapped, Info.EVENT_COMMAND_TYPE, Command.SVM_MAP)
    t.expect_info(svm_unmap(t.queue, shared.memory), Info.EVENT_COMMAND_TYPE, Command.SVM_UNMAP)


def _free_in_callback(t: Fixture) -> None:
    parts, device = [t.context.svm(MemFlags.READ_WRITE, 64) for _ in range(2)], t.output(8)
    with t.deferred() as inside:
        t.call("clGetCommandQueueInfo", t.queue, Info.QUEUE_DEVICE, 8, device, None)
        for part in parts:
            part.release()
    pointers, callback = [part.memory for part in parts], t.callback(inside)
    arguments = len(pointers), Handles(pointers, "void *"), ON_SVM_FREE, callback
    t.queue.enqueue("clEnqueueSVMFree", arguments, event=True).wait()
    t.expect_freed(callback, t.queue, pointers)


@suite.test(Tag.KHRONOS, cases=axes(source=(HOST, COARSE), target=(HOST, COARSE), pattern=PATTERNS))
def test_svm_enqueue_api(t: Fixture, source: Grain, target: Grain, pattern: int) -> None:
    """Parts are copied between host and shared memory, filled and mapped; then memory is freed."""
    _copy(t, source, target, 1021 * pattern, blocking=t.rng.random() < 0.5)
    _fill(t, COARSE, pattern)
    _map_after_copy(t)
    _free_in_callback(t)
    spare = t.context.svm(MemFlags.READ_WRITE, 64)
    by_driver = 1, Handles([spare.memory], "void *"), None, None
    freed, spare.released = t.queue.enqueue("clEnqueueSVMFree", by_driver, event=True), True
    freed.wait()
    t.expect_info(freed, Info.EVENT_COMMAND_TYPE, Command.SVM_FREE)


@suite.test(
    cases=axes(
        source=(HOST, *ALLOCATED),
        target=(HOST, *ALLOCATED),
        size=(1, 63, 4097, 1_000_003),
        blocking={"yes": True, "no": False},
    )
)
def test_svm_copy(t: Fixture, source: Grain, target: Grain, size: int, blocking: bool) -> None:
    """A copy of any size, between any offsets, changes its range alone."""
    _copy(t, source, target, size, blocking)


@suite.test(cases=axes(grain=ALLOCATED, to=("just_before", "just_after")))
def test_svm_copy_within(t: Fixture, grain: Grain, to: str) -> None:
    """Ranges of one allocation that touch do not overlap."""
    model = t.random(300)
    shared, start = Shared(t, grain, model), 1 if to == "just_before" else 199
    svm_copy(t.queue, shared.memory[100:199], shared.memory[start:][:99])
    model[start:][:99] = model[100:199]
    shared.expect(model)


@suite.test(cases=axes(grain=GRAINS, pattern=PATTERNS, range=("first", "last", "all", "any")))
def test_svm_fill(t: Fixture, grain: Grain, pattern: int, range: str) -> None:
    """A fill changes its range alone, and reads its pattern at once."""
    spans = {"first": slice(0, pattern), "last": slice(-pattern, None), "all": slice(None)}
    _fill(t, grain, pattern, spans.get(range))


OVERLAPS = axes(shift={"forward": 16, "backward": -16, "none": 0})


def _overlap(t: Fixture, shift: int, *, event: bool) -> None:
    data = t.random(96)
    shared = Shared(t, COARSE, data)
    arguments = True, shared.memory[32 + shift :], shared.memory[32:], 32
    with t.expect_error(Error.MEM_COPY_OVERLAP, "clEnqueueSVMMemcpy", sections.SVM):
        t.queue.enqueue("clEnqueueSVMMemcpy", arguments, (), event)
    shared.expect(data)


@suite.test(Tag.KHRONOS, cases=OVERLAPS)
def test_svm_negative_memcpy_overlap(t: Fixture, shift: int) -> None:
    """A copy between ranges that overlap is refused."""
    _overlap(t, shift, event=False)


@suite.test(Tag.VALIDATION, cases=OVERLAPS)
def test_svm_copy_overlap_errors(t: Fixture, shift: int) -> None:
    """A copy between ranges that overlap is refused where it asks for an event too."""
    _overlap(t, shift, event=True)


@suite.test(
    cases=axes(
        grain=ALLOCATED,
        flags=(MapFlags.WRITE, MapFlags.READ | MapFlags.WRITE, MapFlags.WRITE_INVALIDATE_REGION),
        parts=(1, 2, 20),
        blocking={"yes": True, "no": False},
    )
)
def test_svm_map(t: Fixture, grain: Grain, flags: MapFlags, parts: int, blocking: bool) -> None:
    """Mapped parts show what a kernel wrote, and the next kernel sees what the host wrote."""
    model, kernel = t.random(101 * parts + 7), t.kernel(BYTES, "step_on")
    shared = Shared(t, grain, model)
    t.queue.launch(kernel, [shared.memory, 1], len(model))
    model = model * 3 + 1
    spans = [slice(101 * n + 3, 101 * n + 100) for n in range(parts)]
    for span in spans:
        mapped = svm_map(t.queue, shared.memory[span], flags, blocking=blocking)
        if not blocking:
            mapped.wait()
        if flags is not MapFlags.WRITE_INVALIDATE_REGION:
            t.expect_equal(shared.memory[span], model[span], "the mapped part")
        model[span] = t.random(97)
        shared.memory[span].store(model[span])
    for span in t.rng.sample(spans, parts):
        svm_unmap(t.queue, shared.memory[span])
    t.queue.launch(kernel, [shared.memory, 2], len(model))
    shared.expect(model * 3 + 2)


MIGRATIONS = axes(
    sized=("null", "zero", "part", "mixed"),
    flags=(MigrationFlags.NONE, MigrationFlags.HOST, MigrationFlags.CONTENT_UNDEFINED),
    devices=("one", "two"),
)


@suite.test(Tag.KHRONOS, cases=MIGRATIONS, needs=["opencl_2_1"])
def test_svm_migrate(t: Fixture, sized: str, flags: MigrationFlags, devices: str) -> None:
    """Memory that is migrated between kernels keeps all that was not declared undefined."""
    t.context = t.two_devices() if devices == "two" else t.context
    t.need("svm", "opencl_2_1")
    models = [t.random(size) for size in (4096, 70001, 513)]
    parts, span = [Shared(t, COARSE, model) for model in models], slice(129, 400)
    ranges = [part.memory[span] for part in parts]
    # With mixed sizes, the first two allocations come again, and only the last keeps its size.
    ranges += ranges[:2] if sized == "mixed" else []
    in_part = {"part": (0, 1, 2), "mixed": (2,)}.get(sized, ())
    queues, after = (t.context.queue, t.context.new_queue(-1)), list[Event]()
    for key, queue in enumerate(queues * 2):
        moved = _migrate(queue, ranges, flags, sized, after)
        if t.device.has("opencl_3_0"):
            t.expect_info(moved, Info.EVENT_COMMAND_TYPE, Command.SVM_MIGRATE_MEM)
        for n, part in enumerate(parts):
            if flags is MigrationFlags.CONTENT_UNDEFINED:
                lost = span if n in in_part else slice(None)
                models[n][lost] = t.random(len(models[n][lost]))
                svm_copy(queue, t.host(models[n][lost]), part.memory[lost])
            kernel = t.kernel(BYTES, "step_on")
            after = [queue.launch(kernel, [part.memory, key], len(part.memory), event=True)]
            models[n] = models[n] * 3 + key
        queue.flush()
    queues[-1].finish()
    for part, model in zip(parts, models, strict=True):
        part.expect(model)


COMMANDS = {
    "copy": Command.SVM_MEMCPY,
    "fill": Command.SVM_MEMFILL,
    "map": Command.SVM_MAP,
    "unmap": Command.SVM_UNMAP,
    "migrate": Command.SVM_MIGRATE_MEM,
}
HOLDERS = ("user_event", "other_queue", "queue", "running_kernel")


@suite.test(cases=axes(command=[*COMMANDS], grain=(COARSE, FINE), by=HOLDERS))
def test_svm_command_waits(t: Fixture, command: str, grain: Grain, by: str) -> None:
    """Each command waits for its list and its queue, and its event tells what it is."""
    if command == "migrate":
        t.need("opencl_2_1")
    data = repeated(t.random(16), 1024)
    shared = Shared(t, grain, ~data if command in ("copy", "fill") else data)
    if command == "unmap":
        svm_map(t.queue, shared.memory, MapFlags.READ)
    gate = t.context.user_event()
    earlier: Event = gate
    other = t.context.new_queue() if by in ("other_queue", "running_kernel") else t.queue
    if by == "running_kernel":
        earlier = keep_busy(t, other, [gate])
    elif by != "user_event":
        earlier = other.marker(after=[gate])
    enqueue = {
        "copy": partial(svm_copy, t.queue, t.host(data), shared.memory, blocking=False),
        "fill": partial(svm_fill, t.queue, shared.memory, t.host(data[:16])),
        "map": partial(svm_map, t.queue, shared.memory, MapFlags.READ, blocking=False),
        "unmap": partial(svm_unmap, t.queue, shared.memory),
        "migrate": partial(_migrate, t.queue, [shared.memory], MigrationFlags.NONE, "null"),
    }[command]
    event = enqueue(after=[] if by == "queue" else [earlier])
    t.queue.flush()
    t.expect_held(event)
    gate.set()
    other.flush()
    event.wait()
    if by == "running_kernel":
        t.expect_complete(earlier)
    if command != "migrate" or t.device.has("opencl_3_0"):
        t.expect_info(event, Info.EVENT_COMMAND_TYPE, COMMANDS[command])
    if command == "map":
        svm_unmap(t.queue, shared.memory)
    shared.expect(data)


@suite.test(cases=axes(command=("copy", "map")))
def test_svm_blocking_call_waits(t: Fixture, command: str) -> None:
    """A blocking call returns only once its list is done, and the data is there."""
    data, gate = t.random(4096), t.context.user_event()
    shared, source = Shared(t, COARSE, ~data), t.host(data)
    other = t.context.new_queue()
    fed = svm_copy(other, source, shared.memory, blocking=False, after=[gate])
    other.flush()
    got = t.poisoned(data)
    gate.set_later()
    if command == "copy":
        svm_copy(t.queue, shared.memory, got, after=[fed])
        t.expect_equal(got, data)
    else:
        svm_map(t.queue, shared.memory, MapFlags.READ, after=[fed])
        t.expect_equal(shared.memory, data)
        svm_unmap(t.queue, shared.memory)


@suite.test(cases=axes(grain=ALLOCATED, sequence=range(6)), effort=20)
def test_svm_sequence(t: Fixture, grain: Grain, sequence: int) -> None:
    """Random copies, fills, kernels and maps leave what the model says."""
    models = [t.random(2048) for _ in range(2)]
    parts = [Shared(t, grain, model) for model in models]

    def change(kind: str, n: int, span: slice, data: Bytes) -> None:
        memory, model = parts[n].memory[span], models[n][span]
        if kind == "write":
            svm_copy(t.queue, t.host(data), memory, blocking=False)
            model[:] = data
        elif kind == "copy":
            svm_copy(t.queue, parts[1 - n].memory[: len(data)], memory, blocking=False)
            model[:] = models[1 - n][: len(data)]
        elif kind == "fill":
            svm_fill(t.queue, memory, t.host(data[:4]))
            model[:] = repeated(data[:4], len(data))
        elif kind == "kernel":
            t.queue.launch(t.kernel(BYTES, "step_on"), [parts[n].memory, 3], 2048)
            models[n][:] = models[n] * 3 + 3
        else:
            svm_map(t.queue, memory, MapFlags.READ | MapFlags.WRITE)
            t.expect_equal(memory, model, "the mapped part")
            memory.store(data)
            model[:] = data
            svm_unmap(t.queue, memory)

    def step() -> Step:
        kind, n = t.rng.choice(["write", "copy", "fill", "kernel", "map"]), t.rng.randrange(2)
        span = t.random_span(512, 4)
        text = f"{kind} at bytes {span.start} to {span.stop} of allocation {n}"
        return Step(text, partial(change, kind, n, span, t.random(span.stop - span.start)))

    t.steps([step() for _ in range(40)])
    for part, model in zip(parts, models, strict=True):
        part.expect(model)

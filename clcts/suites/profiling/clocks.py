"""Times of every kind of command follow the host's clock, the device's timer and each other."""

from collections.abc import Callable

from clcts.harness import (
    ALL_SAMPLES,
    BUFFER_SAMPLES,
    Event,
    Execution,
    Fixture,
    Handles,
    Info,
    MapFlags,
    MemFlags,
    Queue,
    Sample,
    Source,
    Tag,
    Waits,
    axes,
)

from . import suite
from .times import STAGES, expect_times, profile, slack, times_of

PAUSE_MILLISECONDS = 6
ORDERS = {"in_order": False, "out_of_order": True}
ROUNDS = 1 << 19

SLOW = Source(
    """
kernel void slow(global volatile uint *number, uint rounds)
{
    for (uint i = 0; i < rounds; i++)
        *number = *number * 5 + 1;
}
"""
)


@suite.test(cases=axes(command=ALL_SAMPLES, queue=ORDERS))
def test_command_times(t: Fixture, command: Sample, queue: bool) -> None:
    """A command's times are in order, and fit in the time that the host waited."""
    trial, profiled = command.prepare(t), t.context.new_queue(out_of_order=queue, profiling=True)
    fed = trial.feed(profiled)
    since = t.clock()
    expect_times(t, trial.run(profiled, [fed]), since)
    trial.verify()


@suite.test(cases=axes(command=[s for s in ALL_SAMPLES.values() if s.can_block]))
def test_blocking_command_times(t: Fixture, command: Sample) -> None:
    """A blocking call's times are in order, and fit in the time that the host waited."""
    trial = command.prepare(t)
    trial.feed(t.queue)
    profile(t, lambda queue: trial.run(queue, blocking=True))
    trial.verify()


@suite.test(cases=axes(command=ALL_SAMPLES))
def test_held_command_times(t: Fixture, command: Sample) -> None:
    """A command that a user event holds starts that much later than it was queued."""
    trial, queue = command.prepare(t), t.context.new_queue(profiling=True)
    gate = t.context.user_event()
    event = trial.run(queue, [gate])
    since = t.clock()
    t.pause(PAUSE_MILLISECONDS)
    held = t.clock() - since
    gate.set()
    event.wait()
    queued, _, started, _ = times_of(t, event)
    what = "the time that it was held, and that from queued to started (ns)"
    t.expect_in_order(what, held, started - queued + slack(t, held))


@suite.test(cases=axes(command=ALL_SAMPLES, by=("queue", "event", "other_queue")))
def test_dependent_command_times(t: Fixture, command: Sample, by: str) -> None:
    """A command starts no earlier than the one that it waits for ends."""
    trial = command.prepare(t)
    queue = t.context.new_queue(out_of_order=by == "event", profiling=True)
    other = t.context.new_queue(profiling=True) if by == "other_queue" else queue
    gate = t.context.user_event()
    data = t.random(1 << 18)
    first = other.write(t.buffer(unlike=data), t.host(data), blocking=False, after=[gate])
    second = trial.run(queue, [] if by == "queue" else [first])
    gate.set()
    other.finish()
    second.wait()
    resolution = t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION)
    what = "the end of one command and the start of the next"
    t.expect_in_order(what, times_of(t, first)[3], times_of(t, second)[2] + resolution)


def _device_time(t: Fixture) -> int:
    t.call("clGetDeviceAndHostTimer", t.device_id, now := t.output(8), t.output(8))
    return t.number(now)


def _expect_timebase(
    t: Fixture, enqueue: Callable[[Queue, Waits], Event], *, does_work: bool = True
) -> None:
    queue, gate = t.context.new_queue(profiling=True), t.context.user_event()
    before, event, after = _device_time(t), enqueue(queue, [gate]), _device_time(t)
    gate.set()
    event.wait()
    end, (queued, submitted, started, ended), more = _device_time(t), times_of(t, event), slack(t)
    what = "the device's timer, the time when it was queued, and the timer again"
    t.expect_in_order(what, before, queued + more, after + 2 * more)
    for stage, time in ("was submitted", submitted), ("started", started), ("ended", ended):
        t.expect_in_order(f"the time when it {stage}, and the device's timer", time, end + more)
    if does_work:
        what = "the device's timer, and the times when it started and ended"
        t.expect_in_order(what, after, started + more, ended + more)


@suite.test(Tag.KHRONOS, needs=["opencl_2_1", "host_timer"])
def test_profiling_timebase(t: Fixture) -> None:
    """A kernel's times lie between readings of the device's timer, even if it has no range."""
    trial = ALL_SAMPLES["kernel"].prepare(t)

    def launch_nothing(queue: Queue, after: Waits) -> Event:
        arguments = trial.kernel, 1, None, None, None
        return queue.enqueue("clEnqueueNDRangeKernel", arguments, after, event=True)

    _expect_timebase(t, trial.run)
    _expect_timebase(t, launch_nothing, does_work=False)


@suite.test(cases=axes(command=ALL_SAMPLES), needs=["opencl_2_1", "host_timer"])
def test_command_timebase(t: Fixture, command: Sample) -> None:
    """Any command's times lie between readings of the device's timer."""
    _expect_timebase(t, command.prepare(t).run)


@suite.test(effort=20)
def test_long_kernel_takes_time(t: Fixture) -> None:
    """Half a million steps, each of which needs the last, take more than 20 microseconds."""
    queue, number = t.context.new_queue(profiling=True), t.buffer(holding=t.random(4))
    since = t.clock()
    event = queue.task(t.kernel(SLOW, "slow"), [number, ROUNDS], event=True)
    expect_times(t, event, since)
    resolution = t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION)
    _, _, started, ended = times_of(t, event)
    t.expect_in_order("the least and the reported time (ns)", 20_000, ended - started + resolution)


@suite.test(cases=axes(command=BUFFER_SAMPLES), needs=["opencl_2_0"])
def test_completion_time(t: Fixture, command: Sample) -> None:
    """A command is complete no earlier than it ends, and at once if it can have no children."""
    trial, since = command.prepare(t), t.clock()
    event = trial.run(t.context.new_queue(profiling=True))
    event.wait()
    passed = t.clock() - since
    ended, complete = times_of(t, event)[3], t.query(event, Info.PROFILING_COMMAND_COMPLETE)
    latest = ended + passed + slack(t, passed) if t.device.has("device_queues") else ended
    t.expect_in_order("its end, its completion and the latest for that", ended, complete, latest)


@suite.test(cases=axes(later=("any_form", "more_commands", "queue_released", "in_callback")))
def test_times_are_kept(t: Fixture, later: str) -> None:
    """The times are the same however and whenever they are asked for."""
    trial, queue = BUFFER_SAMPLES["copy"].prepare(t), t.context.new_queue(profiling=True)
    gate = t.context.user_event()
    event, early = trial.run(queue, [gate]), [t.output(8) for _ in STAGES]
    with t.deferred() as calls:
        for stage, room in zip(STAGES, early, strict=True):
            t.call("clGetEventProfilingInfo", event, stage, 8, room, None)
    callback = event.on(Execution.COMPLETE, calls) if later == "in_callback" else None
    gate.set()
    event.wait()
    times = times_of(t, event)
    if callback:
        t.expect_called(callback, event)
        times = [t.number(room) for room in early]
    for _ in range(300 if later == "more_commands" else 0):
        trial.run(queue).wait()
    if later == "queue_released":
        queue.release()
    for stage, time in zip(STAGES, times, strict=True):
        t.expect_number(f"CL_{stage.name}", t.query(event, stage), time)
        if later == "any_form":
            t.expect_any_form(event, stage)


@suite.test(cases=axes(command=("copy", "fill", "map", "unmap", "migrate")), needs=["svm"])
def test_svm_command_times(t: Fixture, command: str) -> None:
    """Commands on shared virtual memory have times too."""
    if command == "migrate":
        t.need("opencl_2_1")
    memory = t.context.svm(MemFlags.READ_WRITE, 4096).memory
    mapping, unmapping = (True, MapFlags.READ, memory, 4096), (memory,)
    call, arguments = {
        "copy": ("Memcpy", (False, memory, t.host(t.random(4096)), 4096)),
        "fill": ("MemFill", (memory, t.host(t.random(4)), 4, 4096)),
        "map": ("Map", mapping),
        "unmap": ("Unmap", unmapping),
        "migrate": ("MigrateMem", (1, Handles([memory], "const void *"), None, 0)),
    }[command]

    def enqueue(queue: Queue) -> Event:
        return queue.enqueue(f"clEnqueueSVM{call}", arguments, event=True)

    if command == "unmap":
        t.queue.enqueue("clEnqueueSVMMap", mapping)
    profile(t, enqueue)
    if command == "map":
        t.queue.enqueue("clEnqueueSVMUnmap", unmapping)

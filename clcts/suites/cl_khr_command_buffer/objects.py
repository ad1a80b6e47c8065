"""A buffer's life, its queues, and the queries of it and of its event."""

from clcts.harness import (
    Command,
    Error,
    Execution,
    Fixture,
    Info,
    Queue,
    QueueFlags,
    Resource,
    Tag,
    Value,
    axes,
    keep_busy,
)
from clcts.harness.support import BufferFlags, BufferState, CommandBuffer, sections

from . import EXTENSION, suite
from .world import KINDS, ORDERS, Kind, Script, World, new_script, one_turn, turn

NEWEST = [0, 9, 8]
# Until 0.9.8, the state of a buffer that is enqueued and not complete.
_PENDING = 2
# Until then a substitute had to have the properties of the queue that it replaces.
ANY_SUBSTITUTE = f"{EXTENSION}@0.9.7"
FLAGS = Value.COMMAND_BUFFER_FLAGS_KHR


@suite.test()
def test_device_queries(t: Fixture) -> None:
    """The queues that command buffers take are among the device's, and may be profiled."""
    if (revision := t.device.revisions.get(EXTENSION, NEWEST)) > NEWEST:
        t.note(
            "revision {}.{}.{} is judged as {}.{}.{}, the newest known".format(*revision, *NEWEST)
        )
    t.expect_any_form(t.device_id, Info.DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR)
    offered = t.query(t.device_id, Info.DEVICE_QUEUE_PROPERTIES)
    required = t.query(t.device_id, Info.DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)
    t.expect_answers(not required & ~offered, "command buffers require what no queue can have")
    if t.device.has(f"{EXTENSION}@0.9.6"):
        supported = t.query(t.device_id, Info.DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR)
        is_enough = not (required | QueueFlags.PROFILING_ENABLE.value) & ~supported
        t.expect_answers(is_enough, "the supported properties lack profiling, or a required one")


@suite.test(Tag.KHRONOS)
def test_info_queues(t: Fixture) -> None:
    """A buffer names the one queue that it was made with, even after a run on another."""
    script = one_turn(t)
    script.check(t.context.recording_queue(), runs=1)
    t.expect_info(script.buffer, Info.COMMAND_BUFFER_NUM_QUEUES_KHR, 1)
    t.expect_info(script.buffer, Info.COMMAND_BUFFER_QUEUES_KHR, [script.queue])
    t.expect_any_form(script.buffer, Info.COMMAND_BUFFER_QUEUES_KHR)


@suite.test(Tag.KHRONOS, needs=[f"{EXTENSION}@0.9.2"])
def test_info_context(t: Fixture) -> None:
    """A buffer has the context of its queue."""
    t.expect_info(buffer := new_script(t).buffer, Info.COMMAND_BUFFER_CONTEXT_KHR, t.context)
    t.expect_any_form(buffer, Info.COMMAND_BUFFER_CONTEXT_KHR)


@suite.test(Tag.KHRONOS)
def test_info_ref_count(t: Fixture) -> None:
    """The count follows each retain and release, and the buffer works while one is left."""
    script, query = one_turn(t), Info.COMMAND_BUFFER_REFERENCE_COUNT_KHR
    first = t.query(script.buffer, query)
    references = [script.buffer.retained() for _ in range(3)]
    for left in 3, 2, 1:
        t.expect_number("the reference count", t.query(script.buffer, query), first + left)
        references.pop().release()
    t.expect_in_order("1 and the first count", 1, first)
    script.check(runs=1)


@suite.test(Tag.KHRONOS)
def test_info_state(t: Fixture) -> None:
    """A buffer records until it is finalized, and is executable before and after a run."""
    script, query = new_script(t), Info.COMMAND_BUFFER_STATE_KHR
    t.expect_info(script.buffer, query, BufferState.RECORDING_KHR)
    script.add(turn(script.world))
    t.expect_info(script.buffer, query, BufferState.RECORDING_KHR)
    script.buffer.finalize()
    t.expect_info(script.buffer, query, BufferState.EXECUTABLE_KHR)
    script.run(after=[gate := t.context.user_event()])
    is_new = t.device.has(f"{EXTENSION}@0.9.8")
    t.expect_info(script.buffer, query, BufferState.EXECUTABLE_KHR if is_new else _PENDING)
    gate.set()
    script.queue.finish()
    t.expect_info(script.buffer, query, BufferState.EXECUTABLE_KHR)


def _offered_flags(t: Fixture) -> BufferFlags:
    needs = {
        BufferFlags.SIMULTANEOUS_USE_KHR: "simultaneous_use",
        BufferFlags.MUTABLE_KHR: f"{EXTENSION}_mutable_dispatch",
        BufferFlags.DEVICE_SIDE_SYNC_KHR: f"{EXTENSION}_multi_device",
    }
    return BufferFlags(sum(flag for flag, need in needs.items() if t.device.has(need)))


@suite.test(Tag.KHRONOS, cases=axes(given=("none", "zero", "flag")))
def test_info_prop_array(t: Fixture, given: str) -> None:
    """A buffer gives back its properties. With none, it gives nothing or only the 0."""
    flag = BufferFlags(int(offered := _offered_flags(t)) & -int(offered))
    properties: list[int] = [] if given == "none" else [FLAGS, flag if given == "flag" else 0]
    buffer = CommandBuffer(t.context.recording_queue(), properties)
    allowed = [[*properties, 0]] if properties else [[], [0]]
    t.expect_info(buffer, Info.COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, *allowed)


@suite.test(Tag.KHRONOS)
def test_multi_flag_creation(t: Fixture) -> None:
    """A buffer may have every flag that the device offers, at once."""
    if not (flags := _offered_flags(t)):
        t.skip("the device offers no flag for a command buffer")
    one_turn(t, flags).check()


@suite.test(Tag.KHRONOS, cases=axes(queue=ORDERS))
def test_finalize_empty(t: Fixture, queue: bool) -> None:
    """A buffer with no command runs."""
    (event := new_script(t, out_of_order=queue).holding().run()).wait()
    t.expect_complete(event)


@suite.test(cases=axes(queue=ORDERS))
def test_empty_buffer_waits(t: Fixture, queue: bool) -> None:
    """The run of a buffer with no command still waits for its events."""
    script, gate = new_script(t, out_of_order=queue).holding(), t.context.user_event()
    event = script.run(after=[gate])
    script.queue.flush()
    t.expect_held(event)
    gate.set()
    event.wait()
    t.expect_complete(event)


@suite.test(Tag.KHRONOS, needs=[f"{EXTENSION}@0.9.1"])
def test_finalize_invalid(t: Fixture) -> None:
    """A second finalize is refused, and does no harm."""
    script, section = one_turn(t), sections.ENQUEUING_COMMAND_BUFFERS
    with t.expect_error(Error.INVALID_OPERATION, "clFinalizeCommandBufferKHR", section):
        script.buffer.finalize()
    script.check(runs=1)


@suite.test(Tag.KHRONOS, cases=axes(queue=ORDERS))
def test_enqueue_and_release(t: Fixture, queue: bool) -> None:
    """A buffer that is released while a run waits is kept until that is done."""
    script = one_turn(t, out_of_order=queue)
    event = script.run(after=[keep_busy(t, script.queue)])
    script.buffer.release()
    event.wait()
    script.world.verify()


_READING = [KINDS[x] for x in ("kernel", "copy", "copy_rect", "copy_image", "buffer_to_image")]


@suite.test(cases=axes(command=[*_READING, KINDS["image_to_buffer"]]))
def test_keeps_its_objects(t: Fixture, command: Kind) -> None:
    """A buffer retains its queue, its kernels and the sources of its copies."""
    script = new_script(t)
    script.holding(planned := command.plan(script.world))
    first = planned.arguments[0]
    assert isinstance(first, Resource)
    first.release()
    script.queue.release()
    t.buffer(holding=t.random(4096))  # it may take the place of one that was freed
    script.run(other := t.context.recording_queue())
    other.finish()
    target = script.world[planned.target]
    assert isinstance(target, Resource)
    t.expect_contents(target, script.world.models[planned.target])


_EVENT_QUERIES = ("command_type", "command_queue", "context", "execution_status", "reference_count")


@suite.test(Tag.KHRONOS, each=_EVENT_QUERIES, cases=axes(queue=("own", "substitute")))
def test_event_info(t: Fixture, query: str, queue: str) -> None:
    """The event of a run tells of that run."""
    script, gate = one_turn(t), t.context.user_event()
    other = t.context.recording_queue() if queue == "substitute" else None
    event = script.run(other, [gate])
    if query == "reference_count":
        t.expect_at_least(event, Info.EVENT_REFERENCE_COUNT, 1)
    elif query == "execution_status":
        t.expect_held(event)
        gate.set()
        event.wait()
        t.expect_info(event, Info.EVENT_COMMAND_EXECUTION_STATUS, Execution.COMPLETE)
    else:
        answers = {"command_queue": other or script.queue, "context": t.context}
        t.expect_info(
            event, Info[f"EVENT_{query.upper()}"], answers.get(query, Command.COMMAND_BUFFER_KHR)
        )


_TIMES = [Info[f"PROFILING_COMMAND_{name}"] for name in ("QUEUED", "SUBMIT", "START", "END")]


def _expect_times(t: Fixture, script: Script, queue: Queue | None = None) -> None:
    latest = 1
    for _ in range(2):
        event = script.run(queue)
        (queue or script.queue).finish()
        times = [t.query(event, name) for name in _TIMES]
        t.expect_in_order("the times of a run", *times)
        t.expect_in_order("1 or the end of the run before, and the start", latest, times[2])
        latest = times[-1]
    script.world.verify()


@suite.test(Tag.KHRONOS)
def test_profiling(t: Fixture) -> None:
    """Each run has times of its own, in order."""
    _expect_times(t, one_turn(t, profiling=True))


@suite.test()
def test_profiling_out_of_order(t: Fixture) -> None:
    """A run on an out-of-order queue has its times too."""
    _expect_times(t, one_turn(t, profiling=True, out_of_order=True))


@suite.test(Tag.KHRONOS, needs=[ANY_SUBSTITUTE])
def test_profiling_substitute_queue(t: Fixture) -> None:
    """A run is profiled if the queue that it runs on is."""
    _expect_times(t, one_turn(t), t.context.recording_queue(profiling=True))


def _substitute(t: Fixture, script: Script, other: Queue) -> None:
    """The run has its place in the substitute."""
    script.holding(turn(script.world, slow=True), turn(script.world)).check(other)
    before = turn(script.world, slow=True).enqueue(other)
    script.run(other, [before])
    other.finish()
    script.world.verify()


_SUBSTITUTES = {
    "queue_substitution": ({}, {}),
    "queue_substitution_properties": ({"profiling": True}, {"profiling": True}),
    "queue_substitution_in_order": ({}, {"out_of_order": True}),
    "queue_substitution_out_of_order": ({"out_of_order": True}, {}),
}


@suite.test(Tag.KHRONOS, name="test_{}", each=_SUBSTITUTES)
def test_substitution(t: Fixture, queues: tuple[dict[str, bool], dict[str, bool]]) -> None:
    """On another queue, a buffer's commands keep the order in which they were recorded."""
    own, other = queues
    t.need(*[ANY_SUBSTITUTE] * (own != other))
    script = new_script(t, BufferFlags.NONE, **own)
    if other.get("out_of_order"):  # an in-order recording needs no sync point
        script.add(turn(script.world, slow=True))
    _substitute(t, script, t.context.recording_queue(**other))


@suite.test(Tag.KHRONOS, needs=[ANY_SUBSTITUTE, "out_of_order"])
def test_queue_substitution_record_unsupported_prop(t: Fixture) -> None:
    """A buffer may be recorded on a kind of queue on which it cannot run."""
    if t.device.has("recorded_out_of_order"):
        t.skip("the device's command buffers take every kind of queue")
    _substitute(
        t, Script(World(t), t.context.new_queue(out_of_order=True)), t.context.recording_queue()
    )


@suite.test(Tag.KHRONOS, needs=[ANY_SUBSTITUTE])
def test_queue_substitution_record_without_reqd_props(t: Fixture) -> None:
    """A buffer may be recorded on a queue that lacks what a run needs."""
    if not t.device.recording_flags:
        t.skip("the device's command buffers require nothing of a queue")
    any_order = bool(t.device.recording_flags & QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    other = t.context.recording_queue(out_of_order=any_order)
    _substitute(t, Script(World(t), t.context.new_queue()), other)

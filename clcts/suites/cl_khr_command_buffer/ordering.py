"""Sync points and barriers inside a buffer, and the events around a run."""

from dataclasses import dataclass

from clcts.harness import Event, Execution, Fixture, Queue, Tag, Waits, axes, keep_busy, wait_for
from clcts.harness.support import BufferFlags, reusable

from . import suite
from .world import (
    ORDERS,
    Script,
    World,
    barrier,
    kinds_of,
    launch,
    new_script,
    one_turn,
    turn,
)

QUEUES = axes(queue=ORDERS)
_APART = [(f"buffer{n + 1}", f"buffer{n}") for n in (0, 2, 4)]


@suite.test(Tag.KHRONOS, cases=axes(waits_for=(1, 3), slow=("first", "last")), effort=10)
def test_out_of_order(t: Fixture, waits_for: int, slow: str) -> None:
    """A command waits for each of its sync points, however slow the work behind one is."""
    script, places = new_script(t, out_of_order=True), _APART[:waits_for]
    slowest = places[0 if slow == "first" else -1]
    points = [script.add(launch(script.world, x, slow=x is slowest), point=True) for x in places]
    for names in places:
        script.add(launch(script.world, names), points)
    script.buffer.finalize()
    script.check()


@suite.test(Tag.KHRONOS, cases=axes(queue=ORDERS, list=("empty", "all")), effort=10)
def test_barrier_wait_list(t: Fixture, queue: bool, list: str) -> None:
    """A barrier waits for its list, or else for all before it, and holds back all that follows."""
    script = new_script(t, out_of_order=queue)
    points = [script.add(launch(script.world, x, slow=True), point=True) for x in _APART]
    script.add(barrier(script.world), points if list == "all" else ())
    for names in _APART:
        script.add(launch(script.world, names))
    script.buffer.finalize()
    script.check()


@suite.test(cases=axes(graph=range(8)), effort=20)
def test_sync_point_graph(t: Fixture, graph: int) -> None:
    """Random commands wait only for those with which they share an object that either changes."""
    script, kinds, points = new_script(t, out_of_order=True), kinds_of(t), list[Event]()
    for number in range(24):
        is_slow = number % 6 == 0
        new = launch(script.world, slow=True) if is_slow else t.rng.choice(kinds).plan(script.world)
        after = [
            point
            for old, point in zip(script.commands, points, strict=True)
            if old.target in (new.source, new.target) or old.source == new.target
        ]
        points.append(script.add(new, t.rng.sample(after, len(after)), point=True))
    script.buffer.finalize()
    script.check()


@dataclass(frozen=True)
class Pair:
    """Each of two turns is `plain`, a `run` of a buffer, or one more run of the `same`."""

    first: str
    second: str
    across: bool = False


_PAIRS = {
    "command_buffer_wait_for_command_buffer": Pair("run", "same"),
    "command_buffer_wait_for_sec_command_buffer": Pair("run", "run"),
    "command_buffer_wait_for_regular": Pair("plain", "run"),
    "regular_wait_for_command_buffer": Pair("run", "plain"),
    "wait_for_sec_queue_event": Pair("run", "run", across=True),
}


def _turn_as(way: str, world: World, queue: Queue, after: Waits) -> Event:
    if way == "plain":
        return turn(world).enqueue(queue, after)
    return Script(world, queue).holding(turn(world)).run(after=after)


@suite.test(
    Tag.KHRONOS,
    name="test_{}",
    each=_PAIRS,
    cases=axes(queue=ORDERS, held_by=("user_event", "kernel")),
)
def test_pair(t: Fixture, pair: Pair, queue: bool, held_by: str) -> None:
    """The second waits for the event of the first, which is held back."""
    script = one_turn(
        t, reusable(t.device) if pair.second == "same" else BufferFlags.NONE, out_of_order=queue
    )
    world, other = (
        script.world,
        t.context.recording_queue(out_of_order=queue) if pair.across else script.queue,
    )
    gate = t.context.user_event()
    before = [gate if held_by == "user_event" else keep_busy(t, t.context.new_queue(), [gate])]
    first = (
        script.run(after=before)
        if pair.first == "run"
        else turn(world).enqueue(script.queue, before)
    )
    second = (
        script.run(after=[first])
        if pair.second == "same"
        else _turn_as(pair.second, world, other, [first])
    )
    script.queue.flush()
    other.flush()
    t.expect_held(first, second)
    gate.set()
    second.wait()
    t.expect_complete(*before, first)
    world.verify()


@suite.test(
    Tag.KHRONOS, name="test_{}", each={"user_event_wait": 1, "user_events_wait": 3}, cases=QUEUES
)
def test_user_events(t: Fixture, count: int, queue: bool) -> None:
    """A run starts only once the last of its user events is set, wherever that is in the list."""
    script = one_turn(t, out_of_order=queue)
    for last in range(count):
        gates = [t.context.user_event() for _ in range(count)]
        event = script.run(after=gates)
        for gate in gates[:last] + gates[last + 1 :]:
            gate.set()
        script.queue.flush()
        t.expect_held(event)
        gates[last].set()
        script.queue.finish()
        script.world.verify()


@suite.test(
    Tag.KHRONOS,
    name="test_{}",
    each={"clwaitforevents": 2, "clwaitforevents_single": 1},
    cases=QUEUES,
)
def test_wait(t: Fixture, count: int, queue: bool) -> None:
    """When clWaitForEvents returns, the slow work of each run is done."""
    world, own = World(t), t.context.recording_queue(out_of_order=queue)
    scripts = [Script(world, own).holding(launch(world, x, slow=True)) for x in _APART[:count]]
    wait_for(events := [script.run() for script in scripts])
    t.expect_complete(*events)
    world.verify()


@suite.test(Tag.KHRONOS, name="test_{}_callback", each=("return_event", "user_event"), cases=QUEUES)
def test_callback(t: Fixture, on: str, queue: bool) -> None:
    """The callback of a run, or of what it waits for, comes once and no sooner than its event."""
    script, gate = one_turn(t, out_of_order=queue), t.context.user_event()
    event = script.run(after=[gate])
    subject = gate if on == "user_event" else event
    callback = subject.on(Execution.COMPLETE)
    script.queue.flush()
    t.expect_held(event)
    t.expect_not_called(callback, "the callback")
    gate.set()
    t.expect_called(callback, subject, Execution.COMPLETE)
    event.wait()
    script.world.verify()


@suite.test(Tag.KHRONOS, cases=QUEUES)
def test_explicit_flush(t: Fixture, queue: bool) -> None:
    """After clFlush a run completes, while the host only polls."""
    script = one_turn(t, out_of_order=queue)
    for _ in range(2):
        event = script.run()
        script.queue.flush()
        t.expect_reaches(event, Execution.COMPLETE)
        script.queue.finish()
        script.world.verify()


@suite.test(Tag.KHRONOS)
def test_interleaved_enqueue(t: Fixture) -> None:
    """Plain commands keep their places between runs, and may come between recorded commands."""
    script = new_script(t, reusable(t.device))
    for _ in range(2):
        script.add(turn(script.world, slow=True))
        turn(script.world).enqueue(script.queue)
    script.buffer.finalize()
    for _ in range(3):
        script.run(event=False)
        turn(script.world).enqueue(script.queue)
    script.queue.finish()
    script.world.verify()


@suite.test(
    Tag.KHRONOS,
    name="test_pipeline_{}_deps",
    each=("in_order", "event", "barrier"),
    cases=axes(runs=(2, 7)),
)
def test_pipeline(t: Fixture, by: str, runs: int) -> None:
    """A buffer may be enqueued again before it has run, if something orders the runs."""
    script = new_script(t, reusable(t.device), out_of_order=by != "in_order")
    script.holding(turn(script.world, slow=True), turn(script.world))
    latest: list[Event] = [gate := t.context.user_event()]
    for _ in range(runs):
        event = script.run(after=latest)
        latest = [event] if by == "event" else []
        if by == "barrier":
            script.queue.barrier(event=False)
    gate.set()
    script.queue.finish()
    script.world.verify()

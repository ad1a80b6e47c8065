"""A wait waits for its signals, and for nothing else."""

from collections.abc import Sequence

from clcts.harness import (
    Command,
    Event,
    Fixture,
    Handle,
    Handles,
    Info,
    Numbers,
    Queue,
    Relay,
    Resource,
    Tag,
    Waits,
    axes,
    keep_busy,
)

from . import EXTENSION, suite

BINARY = 1
OF_TYPE = Info.SEMAPHORE_TYPE_KHR, BINARY
CREATE = "clCreateSemaphoreWithPropertiesKHR"
SIGNAL, WAIT = "clEnqueueSignalSemaphoresKHR", "clEnqueueWaitSemaphoresKHR"
ORDERS = {"in_order": False, "out_of_order": True}
HOLDERS = ("user_event", "kernel")


def for_devices(*devices: Handle) -> list[int | Handle]:
    return [Info.SEMAPHORE_DEVICE_HANDLE_LIST_KHR, *devices, 0]


def properties(*listed: int | Handle) -> Numbers:
    return Numbers("cl_ulong", *listed, 0)


def semaphore(t: Fixture, *more: int | Handle) -> Resource:
    made: Resource = t.call(CREATE, t.context, properties(*OF_TYPE, *more))
    return made


def enqueue(
    call: str,
    queue: Queue,
    semaphores: Sequence[Resource],
    after: Waits = (),
    payload: int | None = None,
) -> Event:
    payloads = None if payload is None else Numbers("cl_ulong", *[payload] * len(semaphores))
    event = queue.enqueue(call, (len(semaphores), Handles(semaphores), payloads), after, True)
    queue.flush()
    return event


def _hand_over(
    t: Fixture,
    relay: Relay,
    queues: Sequence[Queue],
    held: Sequence[Resource],
    waits: Sequence[Sequence[Resource]],
    by: str = "user_event",
    payload: int | None = None,
) -> None:
    """A turn, which is held back, signals the `held`. The second turn follows the `waits`.
    Either call may block, so another thread sets the user event."""
    first, second, gate = queues[0], queues[-1], t.context.user_event()
    before = [gate if by == "user_event" else keep_busy(t, first, [gate])]
    turn = relay.turn(first, before)
    gate.set_later()
    signalled = enqueue(SIGNAL, first, held, [turn], payload)
    waited = [enqueue(WAIT, second, some, payload=payload) for some in waits]
    last = relay.turn(second, waited)
    last.wait()
    t.expect_complete(turn, *waited)
    signalled.wait()
    relay.verify(second)


def _queues(t: Fixture, count: int, out_of_order: bool = False) -> list[Queue]:
    return [t.context.new_queue(out_of_order=out_of_order) for _ in range(count)]


# The count of queues, and their kinds.
_WAYS = {
    "simple_1": (1, ORDERS),
    "cross_queues_io": (2, {"in_order": False}),
    "cross_queues_ooo": (2, {"out_of_order": True}),
}
for _name, (_count, _orders) in _WAYS.items():

    @suite.test(
        Tag.KHRONOS,
        name=f"test_semaphores_{_name}",
        cases=axes(queue=_orders, held_by=HOLDERS),
        effort=10,
    )
    def test(t: Fixture, queue: bool, held_by: str, count: int = _count) -> None:
        """What follows a wait comes after what the signal followed."""
        one = semaphore(t)
        _hand_over(t, Relay(t), _queues(t, count, queue), [one], [[one]], held_by)


@suite.test(Tag.KHRONOS, cases=axes(queue=ORDERS), effort=20)
def test_semaphores_reuse(t: Fixture, queue: bool) -> None:
    """A wait resets its semaphore, so each later wait needs a signal of its own."""
    one, relay, queues = semaphore(t), Relay(t), _queues(t, 2, queue)
    for _ in range(10):
        _hand_over(t, relay, queues := queues[::-1], [one], [[one]])


@suite.test(
    Tag.KHRONOS,
    name="test_semaphores_ooo_ops_{}",
    each={"single_queue": 1, "cross_queue": 2},
    effort=10,
)
def test_any_order(t: Fixture, count: int) -> None:
    """On out-of-order queues, each of two waits follows its own signal."""
    (slow, quick), queues = (semaphore(t), semaphore(t)), _queues(t, count, True)
    relays, gate = (Relay(t), Relay(t)), t.context.user_event()
    turns = relays[0].turn(queues[0], [gate]), relays[1].turn(queues[0])
    gate.set_later()
    for one, turn in zip((slow, quick), turns, strict=True):
        enqueue(SIGNAL, queues[0], [one], [turn])
    for one, relay in (quick, relays[1]), (slow, relays[0]):
        relay.turn(queues[-1], [enqueue(WAIT, queues[-1], [one])])
    for queue in queues[::-1]:
        queue.finish()
    for relay in relays:
        relay.verify(queues[-1])


LISTS = axes(count=(2, 9), member=("first", "last"))


@suite.test(Tag.KHRONOS, cases=LISTS, effort=10)
def test_semaphores_multi_signal(t: Fixture, count: int, member: str) -> None:
    """One command signals each of its list."""
    every, queues, relay = [semaphore(t) for _ in range(count)], _queues(t, 2), Relay(t)
    ordered = every if member == "first" else every[::-1]
    _hand_over(t, relay, queues, every, [ordered[:1]])
    for one in ordered[1:]:
        enqueue(WAIT, queues[-1], [one]).wait()


@suite.test(Tag.KHRONOS, cases=LISTS, effort=10)
def test_semaphores_multi_wait(t: Fixture, count: int, member: str) -> None:
    """One command waits for each of its list, and resets each."""
    every, queues, relay = [semaphore(t) for _ in range(count)], _queues(t, 2), Relay(t)
    for place in (0, -1) if member == "first" else (-1, 0):
        enqueue(SIGNAL, queues[0], [one for one in every if one is not every[place]]).wait()
        _hand_over(t, relay, queues, [every[place]], [every])


@suite.test(Tag.KHRONOS, cases=axes(payload=(0, 1, 77)), effort=10)
def test_semaphores_payload(t: Fixture, payload: int) -> None:
    """A binary semaphore ignores a list of payloads."""
    one = semaphore(t)
    _hand_over(t, Relay(t), _queues(t, 2), [one], [[one]], payload=payload)
    t.expect_info(one, Info.SEMAPHORE_PAYLOAD_KHR, 0)


@suite.test()
def test_payload_follows_state(t: Fixture) -> None:
    """The payload is 1 just while the semaphore is signalled."""
    one, query = semaphore(t), Info.SEMAPHORE_PAYLOAD_KHR
    for call, state in (SIGNAL, 1), (WAIT, 0):
        t.expect_info(one, query, 1 - state)
        enqueue(call, t.queue, [one]).wait()
        t.expect_info(one, query, state)


@suite.test(cases=axes(call={"signal": SIGNAL, "wait": WAIT}))
def test_event(t: Fixture, call: str) -> None:
    """Each command waits for its list, and its event tells what it is."""
    one, gate, other = semaphore(t), t.context.user_event(), t.context.new_queue()
    if call == WAIT:
        enqueue(SIGNAL, t.queue, [one]).wait()
    before = keep_busy(t, other, [gate])
    gate.set_later()
    (event := enqueue(call, t.queue, [one], [before])).wait()
    t.expect_complete(before)
    kind = Command.SEMAPHORE_WAIT_KHR if call == WAIT else Command.SEMAPHORE_SIGNAL_KHR
    t.expect_info(event, Info.EVENT_COMMAND_TYPE, kind)
    t.expect_info(event, Info.EVENT_COMMAND_QUEUE, t.queue)


@suite.test()
def test_release_while_pending(t: Fixture) -> None:
    """A semaphore that is released is kept until its commands are done."""
    one, relay, (first, second) = semaphore(t), Relay(t), _queues(t, 2)
    enqueue(SIGNAL, first, [one], [relay.turn(first, [keep_busy(t, first)])])
    last = relay.turn(second, [enqueue(WAIT, second, [one])])
    one.release()
    relay.verify(second, [last])


@suite.test(
    Tag.KHRONOS,
    name="test_semaphores_{}_queries",
    each=("no_device_list", "device_list", "multi_device_context"),
)
def test_queries(t: Fixture, how: str) -> None:
    """A semaphore tells how it was made, and its count follows a retain."""
    if how == "multi_device_context":
        t.context = t.two_devices()
        t.need(EXTENSION)
    device = t.context.devices[-1]
    one = semaphore(t, *(more := [] if how == "no_device_list" else for_devices(device)))
    t.expect_info(one, Info.SEMAPHORE_CONTEXT_KHR, t.context)
    t.expect_info(one, Info.SEMAPHORE_TYPE_KHR, BINARY)
    t.expect_info(one, Info.SEMAPHORE_PAYLOAD_KHR, 0)
    t.expect_info(one, Info.SEMAPHORE_PROPERTIES_KHR, [*OF_TYPE, *more, 0])
    t.expect_info(one, Info.SEMAPHORE_DEVICE_HANDLE_LIST_KHR, [device])
    t.expect_any_form(one, Info.SEMAPHORE_PROPERTIES_KHR)
    with one.retained():
        t.expect_info(one, Info.SEMAPHORE_REFERENCE_COUNT_KHR, 2)
    t.expect_info(one, Info.SEMAPHORE_REFERENCE_COUNT_KHR, 1)

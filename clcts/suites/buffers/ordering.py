"""Queues, wait lists, barriers and blocking calls really put commands in order."""

from clcts.harness import BUFFER_SAMPLES, Fixture, Info, MapFlags, MemFlags, Sample, axes, repeated

from . import suite
from .operations import hand_over

MEANS = ("in_order_queue", "other_queue", "out_of_order_wait_list", "out_of_order_barrier")
HANDOVERS = 300
CAN_BLOCK = [sample for sample in BUFFER_SAMPLES.values() if sample.can_block]


@suite.test(cases=axes(command=BUFFER_SAMPLES, by=MEANS))
def test_buffer_command_order(t: Fixture, command: Sample, by: str) -> None:
    """A command does not start while the one that it depends on is held by a user event."""
    queue = t.context.new_queue(out_of_order=by.startswith("out_of_order"))
    feeder = t.queue if by == "other_queue" else queue
    trial = command.prepare(t)
    done = queue.marker()
    done.wait()
    gate = t.context.user_event()

    fed = trial.feed(feeder, [gate])
    feeder.flush()
    if by == "out_of_order_barrier":
        queue.barrier(event=False)
    event = trial.run(queue, [done, fed, done] if by in MEANS[1:3] else [])
    queue.flush()
    t.expect_held(fed, event)
    gate.set()
    event.wait()

    trial.verify()


@suite.test(cases=axes(command=CAN_BLOCK, queue=("in_order", "out_of_order")))
def test_buffer_blocking_call(t: Fixture, command: Sample, queue: str) -> None:
    """When a blocking call returns, its host memory is ready, though a user event delayed it."""
    chosen = t.context.new_queue(out_of_order=queue == "out_of_order")
    trial = command.prepare(t)
    gate = t.context.user_event()
    fed = trial.feed(chosen, [gate])

    gate.set_later()
    event = trial.run(chosen, [fed], blocking=True)

    if command.writes:
        trial.host.poison(trial.data)  # the write itself may still be pending
        event.wait()
    trial.verify()


@suite.test(cases=axes(command=BUFFER_SAMPLES))
def test_buffer_command_type(t: Fixture, command: Sample) -> None:
    """Each command's event reports its own command type."""
    t.expect_info(command.prepare(t).run(t.queue), Info.EVENT_COMMAND_TYPE, command.command)


@suite.test(cases=axes(by=("read", "map")))
def test_buffer_handover_between_devices(t: Fixture, by: str) -> None:
    """Hundreds of times, one device sees what another filled, with only events between them."""
    t.context = t.two_devices()
    first, second = t.context.queues
    buffer = t.buffer(MemFlags.COPY_HOST_PTR, holding=t.random(16_384))
    for _ in range(HANDOVERS):
        pattern = t.random(16)
        expected = repeated(pattern, buffer.size)
        first.fill(buffer, t.host(pattern))
        hand_over(first, second)
        if by == "read":
            t.expect_contents(buffer, expected, "the read", queue=second)
        else:
            mapped = second.map(buffer, MapFlags.READ)
            t.expect_equal(mapped.memory, expected, "the map")
            mapped.unmap()
        hand_over(second, first)

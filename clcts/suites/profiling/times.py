"""Reads a command's times, and holds them against the host's clock."""

from collections.abc import Callable

from clcts.harness import Event, Fixture, Info, Queue

STAGES = (
    Info.PROFILING_COMMAND_QUEUED,
    Info.PROFILING_COMMAND_SUBMIT,
    Info.PROFILING_COMMAND_START,
    Info.PROFILING_COMMAND_END,
)
# Ours. A driver may work some times out from the host's clock, which is not exact.
LEEWAY_NANOSECONDS = 1_000_000
DRIFT = 0.005


def times_of(t: Fixture, event: Event) -> list[int]:
    return [t.query(event, stage) for stage in STAGES]


def slack(t: Fixture, span: int = 0) -> int:
    """How far the device's idea of a span of time may be from the host's."""
    resolution = int(t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION))
    return 2 * resolution + LEEWAY_NANOSECONDS + int(DRIFT * span)


def expect_times(t: Fixture, event: Event, since: int) -> None:
    """The times are in order, and span no more than the host's clock has since that reading."""
    event.wait()
    passed = t.clock() - since
    times = times_of(t, event)
    t.expect_in_order("the times when it was queued, submitted, started and ended", *times)
    t.expect_in_order("1 and the time when it ended", 1, times[-1])
    t.expect_in_order(
        "the time from queued to ended, and that on the host's clock (ns)",
        times[-1] - times[0],
        passed + slack(t, passed),
    )


def profile(t: Fixture, enqueue: Callable[[Queue], Event]) -> None:
    """Runs one command on a new queue with profiling, and checks its times."""
    t.queue.finish()
    queue = t.context.new_queue(profiling=True)
    since = t.clock()
    expect_times(t, enqueue(queue), since)

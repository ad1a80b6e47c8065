"""Both timers count nanoseconds, as the host's own clock does."""

from collections.abc import Callable
from functools import partial

from clcts.harness import Fixture, Info, Tag, axes

from . import suite

MILLISECONDS = 200
# Ours. The specification does not say how far two clocks may drift apart.
DRIFT = 0.005
TIMERS = ("device", "paired_host", "host")
# A timer's time, between two of another clock.
Reading = tuple[int, int, int]


def read_timer(t: Fixture, timer: str) -> int:
    device, host = t.output(8), t.output(8)
    if timer == "host":
        t.call("clGetHostTimer", t.device_id, host)
    else:
        t.call("clGetDeviceAndHostTimer", t.device_id, device, host)
    return t.number(device if timer == "device" else host)


def resolution(t: Fixture, timer: str) -> int:
    if timer == "device":
        return int(t.query(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION))
    return int(t.query(t.platform, Info.PLATFORM_HOST_TIMER_RESOLUTION))


def _expect_in_step(t: Fixture, take: Callable[[], Reading], resolutions: int) -> None:
    """Across a pause a timer advances by as much as the clock that is read on each side of it."""
    earliest, first, latest = take()
    t.pause(MILLISECONDS)
    before, second, after = take()
    slack = 2 * resolutions + int(DRIFT * MILLISECONDS * 1e6)
    t.expect_in_order(
        "the least that has passed, what the timer says, and the most (ns)",
        before - latest,
        second - first + slack,
        after - earliest + 2 * slack,
    )


def _device_between_host_times(t: Fixture) -> Reading:
    """The two calls give the host's time from one base."""
    before, device, paired = read_timer(t, "host"), t.output(8), t.output(8)
    t.call("clGetDeviceAndHostTimer", t.device_id, device, paired)
    after = read_timer(t, "host")
    t.expect_in_order(
        "the host's time before, in and after the pair", before, t.number(paired), after
    )
    return before, t.number(device), after


@suite.test(Tag.KHRONOS, cases=axes(timer=(*TIMERS, "both")), effort=100)
def test_device_and_host_timers(t: Fixture, timer: str) -> None:
    """Each timer keeps step with our clock, and the device's with the host's."""
    if timer == "both":
        both = resolution(t, "device") + resolution(t, "host")
        _expect_in_step(t, partial(_device_between_host_times, t), both)
    else:
        _expect_in_step(
            t, lambda: (t.clock(), read_timer(t, timer), t.clock()), resolution(t, timer)
        )


@suite.test(Tag.KHRONOS)
def test_timer_resolution_queries(t: Fixture) -> None:
    """Both timers have a resolution, and the host's is not 0."""
    t.expect_info(t.device_id, Info.DEVICE_PROFILING_TIMER_RESOLUTION)
    t.expect_at_least(t.platform, Info.PLATFORM_HOST_TIMER_RESOLUTION, 1)


@suite.test(cases=axes(timers={"device": ["device"], "host": ["paired_host", "host"]}))
def test_timers_never_go_back(t: Fixture, timers: list[str]) -> None:
    """Readings are in order, and both calls give the host's time from one base."""
    readings = [read_timer(t, timer) for _ in range(20) for timer in timers]
    t.expect_in_order("readings, one after another,", *readings)

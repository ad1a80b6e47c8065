"""Both timers count nanoseconds, as the host's own clock does."""

from clcts.harness import Fixture, Info, Tag, axes

from . import suite

MILLISECONDS = 200
# Ours. The specification does not say how far two clocks may drift apart.
DRIFT = 0.005
TIMERS = ("device", "paired_host", "host")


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


def _compare_bases(t: Fixture) -> None:
    """The two calls give the host's time from one base, and the device's keeps step with it."""
    slack = 2 * (resolution(t, "device") + resolution(t, "host")) + int(DRIFT * MILLISECONDS * 1e6)
    # The pair is sampled within one call, so a reading of the host's time on each side bounds it.
    takes = []
    for pause in MILLISECONDS, 0:
        before, device, paired = read_timer(t, "host"), t.output(8), t.output(8)
        t.call("clGetDeviceAndHostTimer", t.device_id, device, paired)
        after = read_timer(t, "host")
        t.expect_in_order(
            "the host's time before, in and after the pair", before, t.number(paired), after
        )
        takes.append((before, t.number(device), after))
        t.pause(pause)
    (earliest, first, latest), (before, second, after) = takes
    t.expect_in_order(
        "the least that has passed on the host's timer, on the device's, and the most (ns)",
        before - latest,
        second - first + slack,
        after - earliest + 2 * slack,
    )


@suite.test(Tag.KHRONOS, cases=axes(timer=(*TIMERS, "both")), effort=100)
def test_device_and_host_timers(t: Fixture, timer: str) -> None:
    """Across a pause a timer advances by as much as our clock, read before and after each call."""
    if timer == "both":
        return _compare_bases(t)
    slack = 2 * resolution(t, timer) + int(DRIFT * MILLISECONDS * 1e6)
    earliest, first, latest = t.clock(), read_timer(t, timer), t.clock()
    t.pause(MILLISECONDS)
    before, second, after = t.clock(), read_timer(t, timer), t.clock()
    t.expect_in_order(
        "the least that has passed, what the timer says, and the most (ns)",
        before - latest,
        second - first + slack,
        after - earliest + 2 * slack,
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

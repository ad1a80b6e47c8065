"""The least that each limit may be."""

from clcts.harness import Fixture, Info, axes

from . import suite

# The minimum for the full and for the embedded profile.
LEAST = {
    "parameter_size": (Info.DEVICE_MAX_PARAMETER_SIZE, 1024, 256),
    "constant_args": (Info.DEVICE_MAX_CONSTANT_ARGS, 8, 4),
}


@suite.test(cases=axes(limit=LEAST))
def test_device_minimums(t: Fixture, limit: tuple[Info, int, int]) -> None:
    """A limit has its specified size, and is no less than the profile's minimum."""
    query, full, embedded = limit
    t.expect_at_least(t.queue.device, query, embedded if t.device.has("embedded") else full)

"""Several contexts, devices and queues at once."""

from clcts.harness import Suite

suite = Suite(
    "multiple_device_context",
    binary="multiple_device_context/test_multiples",
    title="Multiple Device/Context",
    passes_unrun_upstream=["test_two_devices"],
)

"""The device's and the host's timers."""

from clcts.harness import Suite

suite = Suite("device_timer", needs=["opencl_2_1", "host_timer"], title="Device timer")

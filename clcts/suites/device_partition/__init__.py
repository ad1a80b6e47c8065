"""Sub-devices."""

from clcts.harness import Suite

suite = Suite("device_partition", title="Device Partitioning", passes_unrun_upstream=["*"])

"""The atomic functions of OpenCL C 1.x."""

from clcts.harness import Suite

suite = Suite("atomics", title="Atomics")

"""Blocks, and kernels that enqueue others."""

from clcts.harness import Suite

suite = Suite(
    "device_execution", needs=("enqueue",), title="Execution Model", words={"-kernelName *": ()}
)

"""Blocks, and kernels that enqueue others."""

from clcts.harness import Effect, Suite

suite = Suite(
    "device_execution",
    needs=("enqueue",),
    title="Execution Model",
    words={
        "-kernelName *": Effect(
            ignored="it picks one of upstream's kernels, and clcts runs every case of the tests"
        )
    },
)

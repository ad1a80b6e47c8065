"""Commands that are recorded once and enqueued many times."""

from clcts.harness import Suite

EXTENSION = "cl_khr_command_buffer"

suite = Suite(
    EXTENSION,
    needs=["opencl_1_2", f"{EXTENSION}@0.9.0"],
    binary=f"extensions/{EXTENSION}/test_{EXTENSION}",
    title=EXTENSION,
    quick=12,
)

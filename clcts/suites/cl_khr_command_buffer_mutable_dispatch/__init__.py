"""Recorded launches whose arguments and ranges are changed between runs."""

from clcts.harness import Suite

EXTENSION = "cl_khr_command_buffer_mutable_dispatch"

suite = Suite(
    EXTENSION,
    needs=["opencl_1_2", "cl_khr_command_buffer", f"{EXTENSION}@0.9.0"],
    binary=f"extensions/cl_khr_command_buffer/{EXTENSION}/test_cl_khr_mutable_dispatch",
    title=EXTENSION,
    quick=12,
)

"""Binary semaphores between queues."""

from clcts.harness import Suite

EXTENSION = "cl_khr_semaphore"

suite = Suite(
    EXTENSION,
    needs=["opencl_1_2", EXTENSION],
    binary=f"extensions/{EXTENSION}/test_{EXTENSION}",
    title=EXTENSION,
)

"""Intel's unified shared memory, on which SYCL stands."""

from clcts.harness import Suite

EXTENSION = "cl_intel_unified_shared_memory"

suite = Suite(EXTENSION, needs=["opencl_1_2", EXTENSION], quick=20)

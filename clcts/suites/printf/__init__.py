"""printf in kernels."""

from clcts.harness import Suite

suite = Suite("printf", needs=["opencl_1_2", "compiler"], title="Printf", quick=44)

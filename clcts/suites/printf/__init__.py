"""printf in kernels."""

from clcts.harness import Suite

suite = Suite("printf", title="Printf", quick=44)

"""printf in kernels."""

from clcts.harness import Suite

suite = Suite("printf", unfinished=True)

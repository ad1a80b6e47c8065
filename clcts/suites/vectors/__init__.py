"""vec_step, and where vectors lie in arrays and structures."""

from clcts.harness import Suite

suite = Suite("vectors", title="Vectors", quick=66)

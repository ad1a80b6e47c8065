"""The geometric functions."""

from clcts.harness import Suite

suite = Suite("geometrics", title="Geometric Functions", only_computes=True)

"""The function select, and the operator that does the same."""

from clcts.harness import Suite

suite = Suite("select", title="Select", only_computes=True)

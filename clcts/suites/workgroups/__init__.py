"""The collective functions of a work-group."""

from clcts.harness import Suite

suite = Suite("workgroups", needs=("collectives",), title="Workgroups")

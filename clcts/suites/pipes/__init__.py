"""Pipes."""

from clcts.harness import Suite

suite = Suite(
    "pipes",
    needs=(),
    passes_unrun_upstream=("*_half", "*_double", "*long", "test_pipe_subgroup*"),
)

PIPES = ("pipes",)

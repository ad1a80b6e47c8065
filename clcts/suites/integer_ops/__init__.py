"""The operators and built-in functions of the integer types."""

from clcts.harness import Suite

suite = Suite(
    "integer_ops",
    title="Integer Ops",
    passes_unrun_upstream=["*long*", "*_ctz"],
    only_computes=True,
)

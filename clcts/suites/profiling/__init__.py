"""The times of commands."""

from clcts.harness import Suite

suite = Suite("profiling", title="Profiling", passes_unrun_upstream=["*image*", "*long"])

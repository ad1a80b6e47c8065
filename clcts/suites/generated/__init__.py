"""Kernels that are generated from the seed, and judged by an interpreter on the host."""

from clcts.harness import Suite

suite = Suite("generated")

# A generated kernel is full of things to warn of, such as a comparison that is always true.
BUILDS = {"optimised": "-w", "opt_disable": "-w -cl-opt-disable"}

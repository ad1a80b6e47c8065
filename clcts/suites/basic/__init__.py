"""The basics of the kernel language."""

from clcts.harness import Suite

suite = Suite("basic", title="Basic")

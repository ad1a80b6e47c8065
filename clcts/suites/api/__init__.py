"""The host API: queries, limits, objects and their errors."""

from clcts.harness import Suite

suite = Suite("api", unfinished=True)

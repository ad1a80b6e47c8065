"""Pointers that may point to global, local or private memory."""

from clcts.harness import Suite

suite = Suite("generic_address_space", needs=("generic",), title="Generic Address Space", quick=45)

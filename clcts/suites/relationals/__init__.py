"""Comparisons, the functions that test and choose by bits, and the ways to rearrange lanes."""

from clcts.harness import Suite

suite = Suite("relationals", title="Relationals", only_computes=True)

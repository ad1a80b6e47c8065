"""half as a storage format, which needs no extension: the vload_half and vstore_half functions."""

from clcts.harness import Suite

suite = Suite("half", title="Half Ops", only_computes=True)

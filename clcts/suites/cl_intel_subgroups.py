"""Intel's shuffles, and its reads and writes of blocks."""

from clcts.harness import ALL_WIDTHS, DOUBLE, FLOAT, HALF, INT, LONG, UINT, ULONG
from clcts.models.subgroups import intel

suite = intel.new_suite()
_VECTORS = [scalar.vector(width) for scalar in (INT, UINT, FLOAT) for width in ALL_WIDTHS]
intel.add_shuffles(suite, [*_VECTORS, LONG, ULONG, HALF, DOUBLE])
intel.add_blocks(suite, UINT, "")

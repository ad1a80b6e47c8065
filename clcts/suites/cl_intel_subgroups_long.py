"""Intel's reads and writes of blocks, for 64-bit integers."""

from clcts.harness import ULONG
from clcts.models.subgroups import intel

suite = intel.new_suite("_long")
intel.add_blocks(suite, ULONG, "_ul")

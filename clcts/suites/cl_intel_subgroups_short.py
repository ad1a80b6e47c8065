"""Intel's functions of sub-groups, for 16-bit integers."""

from clcts.harness import ALL_WIDTHS, SHORT, USHORT
from clcts.models.subgroups import intel

suite = intel.new_suite("_short")
intel.add_collectives(suite, (SHORT, USHORT))
intel.add_shuffles(suite, [x.vector(width) for x in (SHORT, USHORT) for width in ALL_WIDTHS])
intel.add_blocks(suite, USHORT, "_us")

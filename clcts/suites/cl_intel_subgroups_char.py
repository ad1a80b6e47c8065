"""Intel's functions of sub-groups, for 8-bit integers."""

from clcts.harness import CHAR, UCHAR, WIDTHS
from clcts.models.subgroups import intel

suite = intel.new_suite("_char")
intel.add_collectives(suite, (CHAR, UCHAR))
intel.add_shuffles(suite, [x.vector(width) for x in (CHAR, UCHAR) for width in WIDTHS])
intel.add_blocks(suite, UCHAR, "_uc", WIDTHS)

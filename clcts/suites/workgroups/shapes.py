"""The types and the shapes of range that every collective function meets."""

from clcts.harness import DOUBLE, FLOAT, HALF, INT, LONG, UINT, ULONG

TYPES = (INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE)

# The arguments of `t.grid`: a local size, a count of groups, and the items left over.
Shape = tuple[tuple[int, ...], ...]
SHAPES: dict[str, Shape] = {
    "1": ((1,), (11,)),
    "37": ((37,), (11,)),
    "1024": ((1024,), (5,)),
    "partial": ((48,), (10,), (19,)),
    "16x5": ((16, 5), (3, 4)),
    "3x2x7": ((3, 2, 7), (2, 3, 2)),
}

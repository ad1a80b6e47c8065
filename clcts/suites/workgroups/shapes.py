"""The types and the shapes of range that every collective function meets."""

from clcts.harness import DOUBLE, FLOAT, HALF, INT, LONG, UINT, ULONG
from clcts.harness.support import GridSizes

TYPES = (INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE)

SHAPES: dict[str, GridSizes] = {
    "1": ((1,), (11,)),
    "37": ((37,), (11,), (), (1005,)),
    "1024": ((1024,), (5,)),
    "partial": ((48,), (10,), (19,)),
    "16x5": ((16, 5), (3, 4)),
    "3x2x7": ((3, 2, 7), (2, 3, 2)),
    "lone_1x37": ((1, 37), (1, 1), (), (3, 50)),
    "partial_6x5": ((6, 5), (2, 2), (5, 2)),
    "partial_4x3x5": ((4, 3, 5), (2, 1, 1), (1, 2, 3), (7, 2, 11)),
}

"""Reductions and scans."""

import numpy as np

from clcts.harness import GRID_MACROS, Element, Fixture, KernelSet, Tag, axes, exactly

from . import suite
from .shapes import SHAPES, TYPES, Shape

KINDS = ("reduce", "scan_inclusive", "scan_exclusive")
OPERATIONS = ("add", "min", "max")

SCANS = KernelSet(
    """
kernel void $name(global const $scalar *x, uint kind, global $scalar *out)
{
    $scalar own = x[ITEM], results[] = {
        work_group_reduce_$operation(own),
        work_group_scan_inclusive_$operation(own),
        work_group_scan_exclusive_$operation(own),
    };
    out[ITEM] = results[kind];
}""",
    prelude=GRID_MACROS,
    per_build=len(TYPES),
    operation=OPERATIONS,
    scalar=TYPES,
)


@suite.test(
    Tag.KHRONOS,
    each={f"{kind}_{operation}": (kind, operation) for kind in KINDS for operation in OPERATIONS},
    cases=axes(scalar=TYPES, group=SHAPES),
    effort=10,
)
def test_work_group(t: Fixture, function: tuple[str, str], scalar: Element, group: Shape) -> None:
    """Each work-item gets its group's values combined, in the order of their local linear ids."""
    kind, operation = function
    kernel = t.kernel(*SCANS[operation, scalar])
    grid = t.grid(kernel, *group)
    x = t.team_operands(scalar, grid.groups, operation)
    model = grid.groups.combined(operation, kind, x)
    t.compute(kernel, [x, KINDS.index(kind)], exactly(model), grid)


@suite.test(cases=axes(operation=OPERATIONS[1:], scalar=TYPES[4:]))
def test_work_group_infinities(t: Fixture, operation: str, scalar: Element) -> None:
    """An infinity beats every number, and the least of infinities is one."""
    t.need(*{2: ["fp16_infinities"], 4: ["fp32_infinities"]}.get(scalar.size, []))
    kernel = t.kernel(*SCANS[operation, scalar])
    grid = t.grid(kernel, *SHAPES["37"])
    x, team = t.array(scalar, len(grid)), grid.groups.team
    x[(team < 2) | (grid.groups.lane == team)] = np.inf
    x[team % 2 == 1] *= -1
    for kind in KINDS:
        model = grid.groups.combined(operation, kind, x)
        t.compute(kernel, [x, KINDS.index(kind)], exactly(model), grid, f"the {kind}")

"""Reductions and scans."""

import itertools
from collections.abc import Sequence

import numpy as np

from clcts.harness import GRID_MACROS, Element, Fixture, KernelSet, Tag, axes, exactly
from clcts.harness.support import GridSizes

from . import suite
from .shapes import SHAPES, TYPES

KINDS = ("reduce", "scan_inclusive", "scan_exclusive")
OPERATIONS = ("add", "min", "max")

_TEMPLATE = """
kernel void $name(global const $scalar *x, uint kind, global $scalar *out)
{
    $scalar own = x[ITEM], results[] = {
        work_group_reduce_$operation(own),
        work_group_scan_inclusive_$operation(own),
        work_group_scan_exclusive_$operation(own),
    };
    out[ITEM] = results[kind];
}"""


def _scans(operations: Sequence[str], types: Sequence[Element], text: str = _TEMPLATE) -> KernelSet:
    return KernelSet(
        text, prelude=GRID_MACROS, per_build=len(types), operation=operations, scalar=types
    )


SCANS = _scans(OPERATIONS, TYPES)


@suite.test(
    Tag.KHRONOS,
    each={f"{kind}_{operation}": (kind, operation) for kind in KINDS for operation in OPERATIONS},
    cases=axes(scalar=TYPES, group=SHAPES),
    effort=10,
)
def test_work_group(
    t: Fixture, function: tuple[str, str], scalar: Element, group: GridSizes
) -> None:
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


_TRUTHS = _TEMPLATE.replace("results[kind]", "results[kind] != 0")
MORE = {
    f"{operation}_{scalar.label}": (kernels, operation, scalar)
    for kernels in (
        _scans(["mul"], TYPES),
        _scans(["and", "or", "xor"], TYPES[:4]),
        _scans(["logical_and", "logical_or", "logical_xor"], TYPES[:1], _TRUTHS),
    )
    for operation in kernels.axes.axes["operation"]
    for scalar in TYPES
    if scalar.label in kernels.axes.axes["scalar"]
}


@suite.test(cases=axes(function=MORE), needs=["cl_khr_work_group_uniform_arithmetic"], effort=20)
def test_work_group_uniform_arithmetic(
    t: Fixture, function: tuple[KernelSet, str, Element]
) -> None:
    """The extension's products and its bitwise and logical operations reduce and scan alike."""
    kernels, operation, scalar = function
    kernel = t.kernel(*kernels[operation, scalar])
    for shape, kind in itertools.product(("37", "16x5"), KINDS):
        grid = t.grid(kernel, *SHAPES[shape])
        x = t.team_operands(scalar, grid.groups, operation)
        model = grid.groups.combined(operation, kind, x)
        t.compute(kernel, [x, KINDS.index(kind)], exactly(model), grid, f"the {kind}")

"""Kernels that name the size of their sub-groups."""

import numpy as np

from clcts.harness import POINTER_SIZE, UINT, Fixture, Info, Kernel, Suite, axes, exactly, sizes
from clcts.harness.support import GridSizes
from clcts.models.subgroups.layout import SHAPES, statements, survey

EXTENSION = "cl_intel_required_subgroup_size"
SIZES = (1, 2, 4, 8, 16, 32, 64, 128)
GROUPS: dict[str, GridSizes] = {"128": ((128,), (5,)), "32x4": ((32, 4), (2, 3))} | {
    label: SHAPES[label] for label in ("101", "12x5")
}

suite = Suite(EXTENSION, needs=[EXTENSION, "subgroups", "source"])

_SUM = "x = sub_group_scan_inclusive_add(x) + get_max_sub_group_size();"
_REQUIRING = statements(
    lambda size: [_SUM],
    apart=["size"],
    most=1,
    attribute="__attribute__((intel_reqd_sub_group_size($size)))\n",
    size=SIZES,
)
_FREE = statements(lambda size: [_SUM], size=[0])


def _need_size(t: Fixture, size: int) -> None:
    if size not in t.query(t.device_id, Info.DEVICE_SUB_GROUP_SIZES_INTEL):
        t.skip("the device does not list this size of sub-group")


@suite.test(cases=axes(size=SIZES, group=GROUPS), effort=20)
def test_required_size(t: Fixture, size: int, group: GridSizes) -> None:
    """The sub-groups have the size that the kernel requires, even if it divides no group."""
    _need_size(t, size)
    layout = survey(t, group, _REQUIRING, size)
    x = t.array(UINT, len(layout.grid))
    result = layout.teams.combined("add", "scan_inclusive", x) + np.uint32(size)
    layout.expect(t, x, x, exactly(result), _SUM)


def _compiled_size(t: Fixture, kernel: Kernel) -> int:
    call = "clGetKernelSubGroupInfo" + ("" if t.device.has("opencl_2_1") else "KHR")
    query, answer = Info.KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, t.output()
    t.call(call, kernel, t.device_id, query, POINTER_SIZE, sizes(1), POINTER_SIZE, answer, None)
    return t.number(answer)


@suite.test(cases=axes(size=(0, *SIZES)), effort=20)
def test_kernel_queries(t: Fixture, size: int) -> None:
    """A kernel tells the size that it requires, or 0, and how much it spills."""
    if size:
        _need_size(t, size)
    kernels = _REQUIRING if size else _FREE
    kernel = kernels.kernel(t.context, kernels.place(size))
    t.expect_number("CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL", _compiled_size(t, kernel), size)
    t.expect_any_form(kernel, Info.KERNEL_SPILL_MEM_SIZE_INTEL, argument=t.device_id)

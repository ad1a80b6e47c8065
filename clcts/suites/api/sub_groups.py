"""What a kernel says of its sub-groups."""

import math
import operator
from collections.abc import Sequence

from clcts.harness import POINTER_SIZE, Fixture, Info, Kernel, Source, Tag, axes, sizes, uints

from . import suite

CALL = "clGetKernelSubGroupInfo"
LARGEST = Info.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE
COUNT = Info.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE

_SHAPE = """
kernel void shape(global uint *out)
{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) {
        out[0] = get_max_sub_group_size();
        out[1] = get_num_sub_groups();
    }
}
"""
SHAPE = Source(_SHAPE, needs=("subgroups",))


def ask(t: Fixture, kernel: Kernel, name: Info, given: Sequence[int], count: int = 1) -> list[int]:
    answer, size = t.output(count * POINTER_SIZE), t.output()
    asked = len(given) * POINTER_SIZE, sizes(*given) if given else None
    t.call(CALL, kernel, t.device_id, name, *asked, len(answer), answer, size)
    t.expect_number(f"the size of CL_{name.name}", t.number(size), len(answer))
    return t.numbers(answer)


def _widest(t: Fixture, kernel: Kernel) -> int:
    return min(kernel.max_group_size(t.device_id), t.device.max_group_size)


def _expect_as_told(t: Fixture, kernel: Kernel, group: tuple[int, ...]) -> int:
    """Launches one work-group, and returns its count of sub-groups."""
    told = [*ask(t, kernel, LARGEST, group), *ask(t, kernel, COUNT, group)]
    t.queue.launch(kernel, [out := t.buffer(unlike=uints(told))], group, local=group)
    size, count = t.numbers(t.read(out, uints(told)), 4)
    t.expect_number("the largest sub-group, as the kernel sees it,", size, told[0])
    t.expect_number("the count of sub-groups, as the kernel sees it,", count, told[1])
    return count


def _has_whole(t: Fixture, kernel: Kernel, count: int, each: int) -> bool:
    """Whether the driver says that some work-group has just so many sub-groups of this size."""
    group = [count * each]
    if count * each > _widest(t, kernel):
        return False
    return [*ask(t, kernel, COUNT, group), *ask(t, kernel, LARGEST, group)] == [count, each]


@suite.test(Tag.KHRONOS, cases=axes(dimensions=(1, 2, 3)), needs=["sub_group_queries"])
def test_sub_group_dispatch(t: Fixture, dimensions: int) -> None:
    """The local size for a count of sub-groups gives that count, or is 0 if there is none."""
    kernel, name = t.kernel(SHAPE, "shape"), Info.KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT
    (most,) = ask(t, kernel, COUNT, [_widest(t, kernel)])
    (each,) = ask(t, kernel, LARGEST, [_widest(t, kernel)])
    for wanted in sorted({1, min(2, most), max(most // 2, 1), int(most)}):
        local = list(map(int, ask(t, kernel, name, [wanted], dimensions)))
        if _has_whole(t, kernel, wanted, int(each)):
            t.expect_answers(any(local), f"no local size is given for {wanted} whole sub-groups")
        if any(local):
            t.expect_answers(local[0] == math.prod(local), f"{local} has more than one dimension")
            t.expect_number(
                f"the count of sub-groups in {local}", *ask(t, kernel, COUNT, local), wanted
            )
            if local[0] <= t.device.max_group_size:
                _expect_as_told(t, kernel, tuple(local))
    too_many = t.query(t.device_id, Info.DEVICE_MAX_WORK_GROUP_SIZE) + 1
    for side in ask(t, kernel, name, [int(too_many)], dimensions):
        t.expect_number("the local size for too many sub-groups", side, 0)


GROUPS = {"one": (1,), "seven": (7,), "widest": (0,), "flat": (5, 3), "deep": (4, 3, 2)}


@suite.test(cases=axes(group=GROUPS), needs=["sub_group_queries"])
def test_sub_groups_are_as_told(t: Fixture, group: tuple[int, ...]) -> None:
    """A launch has the size and count of sub-groups that the host was told."""
    kernel = t.kernel(SHAPE, "shape")
    group = group if all(group) else (_widest(t, kernel),)
    sides = t.query(t.device_id, Info.DEVICE_MAX_WORK_ITEM_SIZES)
    if math.prod(group) > _widest(t, kernel) or any(map(operator.gt, group, sides)):
        t.skip("the kernel has no work-groups this large")
    count = _expect_as_told(t, kernel, group)
    most = ask(t, kernel, Info.KERNEL_MAX_NUM_SUB_GROUPS, [])[0]
    t.expect_in_order("1, the count of sub-groups and the kernel's most", 1, count, most)


@suite.test(needs=["sub_group_queries"])
def test_no_required_sub_groups(t: Fixture) -> None:
    """A kernel from source requires no count of sub-groups."""
    (count,) = ask(t, t.kernel(SHAPE, "shape"), Info.KERNEL_COMPILE_NUM_SUB_GROUPS, [])
    t.expect_number("CL_KERNEL_COMPILE_NUM_SUB_GROUPS", count, 0)

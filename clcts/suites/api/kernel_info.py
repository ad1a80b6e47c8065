"""What a kernel says of itself, and whether it then runs that way."""

import math
import re

from clcts.harness import (
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    POINTER_SIZE,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Element,
    Error,
    Fixture,
    Info,
    Kernel,
    KernelSet,
    Local,
    Source,
    Tag,
    axes,
    sizes,
    uints,
)
from clcts.harness.support import queries_of, sections

from . import suite

KERNELS = Source(
    """
kernel void nothing(void) {}

kernel void declared(global uint *data)
{
    local uint own[64];
    own[get_local_id(0)] = data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[get_local_id(0)] = own[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void given(global uint *data, local uint *first, local uint *second)
{
    first[get_local_id(0)] = data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    second[get_local_id(0)] = first[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[get_local_id(0)] = second[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void both(global uint *data, local uint *first)
{
    local uint own[64];
    first[get_local_id(0)] = data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    own[get_local_id(0)] = first[get_local_size(0) - 1 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[get_local_size(0) - 1 - get_local_id(0)] = own[get_local_size(0) - 1 - get_local_id(0)];
}
""",
    language=None,
)
LOCALS = {"declared": (256, []), "given": (0, [256, 300]), "both": (256, [260])}

_TYPES = (
    *(CHAR, UCHAR.vector(2), SHORT.vector(4), UINT.vector(8), FLOAT, FLOAT.vector(16)),
    *(INT.vector(3), USHORT.vector(3), ULONG.vector(2), HALF.vector(8), DOUBLE.vector(4)),
)
_REQUIRED = "__attribute__((reqd_work_group_size(1,1,1)))"


def _attributes(hint: Element | None, size: str) -> str:
    return size.format(f"__attribute__((vec_type_hint({hint.c_name})))" if hint else "")


ATTRIBUTES = KernelSet(
    lambda hint, size: f"kernel {_attributes(hint, size)} void $name(global uint *p) {{ *p = 1; }}",
    hint={"none": None, **{one.c_name: one for one in _TYPES}},
    # The hint of a type goes in the braces.
    size={
        "hinted": "{} __attribute__((work_group_size_hint(2,1,1)))",
        "required": "{} " + _REQUIRED,
        "both": "{} __attribute__((reqd_work_group_size(1,1,1), work_group_size_hint(1,1,1)))",
        "none": "{}",
        "around": "__attribute__((work_group_size_hint(1,1,1))) {} " + _REQUIRED,
    },
)

# A work-group that need not be uniform may be cut short by the range.
_CHOSEN = """
#if __OPENCL_C_VERSION__ >= 200
#define chosen_size get_enqueued_local_size
#else
#define chosen_size get_local_size
#endif
"""
_SHAPE = """
{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == first)
        for (uint d = 0; d < 3; d++)
            out[d] = chosen_size(d);
}"""
GROUPS = {"2x1x1": (2, 1, 1), "2x3x1": (2, 3, 1), "2x3x4": (2, 3, 4), "1x1x1": (1, 1, 1)}
REQUIRING = KernelSet(
    "kernel __attribute__((reqd_work_group_size$group)) void $name(global uint *out, uint first)"
    + _SHAPE,
    prelude=_CHOSEN,
    group=GROUPS,
)
_STORE = "\n    spare[0] = first;\n    barrier(CLK_LOCAL_MEM_FENCE);"
FREE = Source(
    f"{_CHOSEN}kernel void plain(global uint *out, uint first){_SHAPE}\n"
    "kernel void with_local(global uint *out, uint first, local uint *spare)"
    + _SHAPE.replace("{", "{" + _STORE, 1)
)
ARRAY_BYTES = 16384
WITH_ARRAY = Source(
    f"{_CHOSEN}kernel void with_array(global uint *out, uint first)"
    + _SHAPE.replace("{", f"{{\n    volatile local uint spare[{ARRAY_BYTES // 4}];{_STORE}", 1)
)


@suite.test(Tag.KHRONOS, cases=axes(kernel={"nothing": ("nothing", 0), "given": ("given", 3)}))
def test_get_kernel_info(t: Fixture, kernel: tuple[str, int]) -> None:
    """A kernel knows its name, program and context, and how many arguments it has."""
    made = t.fresh_kernel(KERNELS, kernel[0])
    t.expect_info(made, Info.KERNEL_FUNCTION_NAME, kernel[0])
    t.expect_info(made, Info.KERNEL_NUM_ARGS, kernel[1])
    t.expect_info(made, Info.KERNEL_REFERENCE_COUNT, 1)
    t.expect_info(made, Info.KERNEL_PROGRAM, made.program)
    t.expect_info(made, Info.KERNEL_CONTEXT, t.context)
    for query in queries_of("clGetKernelInfo", core=True):
        t.expect_any_form(made, query.name)


@suite.test(Tag.KHRONOS, cases=ATTRIBUTES.axes, needs=["source"])
def test_kernel_attributes(t: Fixture, hint: Element | None, size: str) -> None:
    """A kernel gives back each attribute that it was declared with."""
    found = t.query(kernel := t.kernel(*ATTRIBUTES[hint, size]), Info.KERNEL_ATTRIBUTES)
    wanted = re.findall(r"\w+\([\w,]+\)", _attributes(hint, size))
    told = re.findall(
        r"(?:vec_type|\w*work_group_size)\w*\([\w,]+\)", found.replace(" ", "").replace(")", ") ")
    )
    t.expect_answers(sorted(told) == sorted(wanted), f"CL_KERNEL_ATTRIBUTES is {found!r:.200}")
    t.expect_any_form(kernel, Info.KERNEL_ATTRIBUTES)


@suite.test(Tag.KHRONOS, cases=axes(memory=[*LOCALS]))
def test_kernel_local_memory_size(t: Fixture, memory: str) -> None:
    """A kernel's local memory is at least what it declares and what it has been given."""
    kernel, (own, given) = t.fresh_kernel(KERNELS, memory), LOCALS[memory]
    t.expect_at_least(kernel, Info.KERNEL_LOCAL_MEM_SIZE, own, argument=t.device_id)
    data = t.array(UINT, group := t.group_size(kernel, dividing=64))
    buffer = t.buffer(holding=data)
    t.queue.launch(kernel, [buffer, *map(Local, given)], group, local=group)
    t.expect_contents(buffer, data[::-1])
    t.expect_at_least(kernel, Info.KERNEL_LOCAL_MEM_SIZE, own + sum(given), argument=t.device_id)


@suite.test(cases=axes(device=("named", "null")))
def test_local_memory_follows_arguments(t: Fixture, device: str) -> None:
    """Local memory follows each argument's latest size, before any launch, in that kernel alone."""
    kernel, other = t.fresh_kernel(KERNELS, "given"), t.fresh_kernel(KERNELS, "given")
    name, asked = Info.KERNEL_LOCAL_MEM_SIZE, t.device_id if device == "named" else None
    unset = t.query(other, name, argument=asked)
    for first, second in (16, 16), (512, 16), (512, 400):
        kernel.set_argument(1, Local(first))
        kernel.set_argument(2, Local(second))
        t.expect_at_least(kernel, name, first + second, argument=asked)
    t.expect_info(other, name, unset, argument=asked)


@suite.test(Tag.KHRONOS)
def test_kernel_private_memory_size(t: Fixture) -> None:
    """A kernel tells of its private memory, and says the same with no device named."""
    kernel, name = t.kernel(KERNELS, "declared"), Info.KERNEL_PRIVATE_MEM_SIZE
    t.expect_info(kernel, name, t.query(kernel, name, argument=t.device_id))


SUGGEST = "clGetKernelSuggestedLocalWorkSizeKHR"


def requiring(t: Fixture, group: tuple[int, ...]) -> Kernel:
    t.need_group(group)
    return t.kernel(*REQUIRING[group])


@suite.test(Tag.KHRONOS, cases=REQUIRING.axes)
def test_kernel_required_group_size(t: Fixture, group: tuple[int, ...]) -> None:
    """A kernel tells of its required work-group, runs in that, and is refused any other."""
    name, kernel = Info.KERNEL_COMPILE_WORK_GROUP_SIZE, requiring(t, group)
    t.expect_info(t.kernel(FREE, "plain"), name, [0, 0, 0], argument=t.device_id)
    t.expect_info(kernel, name, group, argument=t.device_id)
    out, items = t.buffer(unlike=uints(group)), [2 * side for side in group]
    t.queue.launch(kernel, [out, 0], items, local=group)
    t.expect_numbers(t.read(out, uints(group)), group, "the local sizes")
    for axis, side in enumerate(group):
        t.need_group(other := (*group[:axis], side % 2 + 1, *group[axis + 1 :]))
        with t.expect_error(
            Error.INVALID_WORK_GROUP_SIZE, "clEnqueueNDRangeKernel", sections.EXECUTING
        ):
            t.queue.launch(kernel, [], items, local=other)


@suite.test(Tag.KHRONOS, cases=axes(group=GROUPS, dimensions=(1, 2, 3)))
def test_null_required_work_group_size(t: Fixture, group: tuple[int, ...], dimensions: int) -> None:
    """Without a local size, a kernel runs in its required work-group, and is suggested that."""
    if math.prod(group[dimensions:]) > 1:
        t.skip("the work-group has more dimensions than the range")
    kernel, out = requiring(t, group), t.buffer(unlike=uints(group))
    also = [] if t.device.has("opencl_3_0") else [Error.INVALID_WORK_GROUP_SIZE]
    with t.expect_error(
        Error.SUCCESS, "clEnqueueNDRangeKernel", sections.EXECUTING, also=also
    ) as answers:
        t.queue.launch(kernel, [out, 0], [8 * side for side in group[:dimensions]])
    if answers[-1]:
        t.skip("before OpenCL 3.0 a driver may ask for the local size")
    t.expect_numbers(t.read(out, uints(group)), group, "the local sizes")
    if t.device.has("cl_khr_suggested_local_work_size"):
        items, said = (
            sizes(*(8 * x for x in group[:dimensions])),
            t.output(dimensions * POINTER_SIZE),
        )
        t.call(SUGGEST, t.queue, kernel, dimensions, None, items, said)
        for axis, suggested in enumerate(t.numbers(said)):
            t.expect_number(f"the suggested local size along axis {axis}", suggested, group[axis])


RANGES = {
    "one": (1, 1, 1),
    "odd": (21, 15, 9),
    "even": (24, 10, 6),
    "prime": (1009, 7, 3),
    "large": (4096, 16, 8),
}
SUGGESTIONS = axes(size=RANGES, offset=(0, 10), kernel=("plain", "with_local", "with_array"))


def _suggest(t: Fixture, call: str, items: tuple[int, ...], offset: int, name: str) -> None:
    if name == "with_array":
        t.need_local_memory(2 * ARRAY_BYTES)
    kernel, count = t.kernel(WITH_ARRAY if name == "with_array" else FREE, name), len(items)
    out = t.buffer(holding=uints([0, 0, 0]))
    kernel.set_arguments([out, offset * count, *([Local(512)] if name == "with_local" else [])])
    start, said = (offset,) * count, t.output(count * POINTER_SIZE)
    t.call(call, t.queue, kernel, count, sizes(*start) if offset else None, sizes(*items), said)
    local = t.numbers(said)
    most = t.query(kernel, Info.KERNEL_WORK_GROUP_SIZE, argument=t.device_id)
    t.expect_answers(math.prod(local) <= most, f"{local} is suggested, above the limit of {most}")
    t.queue.launch(kernel, [], items, offset=start if offset else 0)
    used = t.numbers(t.read(out, uints([1, 1, 1])), 4)
    for axis, suggested in enumerate(local):
        t.expect_number(f"the local size that was used along axis {axis}", used[axis], suggested)


@suite.test(
    Tag.KHRONOS,
    each=(1, 2, 3),
    name="test_work_group_suggested_local_size_{}d",
    upstream="work_group_suggested_local_size_{}D",
    cases=SUGGESTIONS,
    needs=["cl_khr_suggested_local_work_size"],
)
def _suggested(t: Fixture, count: int, size: tuple[int, ...], offset: int, kernel: str) -> None:
    """The local size that the driver suggests is the one that it then chooses."""
    _suggest(t, SUGGEST, size[:count], offset, kernel)


@suite.test(cases=axes(dimensions=(1, 2, 3), size=RANGES), needs=["opencl_3_1"])
def test_suggested_local_size(t: Fixture, dimensions: int, size: tuple[int, ...]) -> None:
    """The local size that OpenCL 3.1's call suggests is the one that the driver then chooses."""
    _suggest(t, "clGetKernelSuggestedLocalWorkSize", size[:dimensions], 3, "plain")

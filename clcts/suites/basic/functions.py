"""Kernels and other functions: their parameters, their attributes, and calls between them."""

from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UINT,
    Array,
    Element,
    Fixture,
    Formula,
    Formulas,
    Info,
    KernelSet,
    Part,
    Source,
    Tag,
    axes,
)
from clcts.harness.support import needs_of

from . import suite

ORDERS = {"as_listed": 1, "mixed": 4}


@suite.test(Tag.KHRONOS, cases=axes(step=ORDERS, width=ALL_WIDTHS), effort=50)
def test_parameter_types(t: Fixture, step: int, width: int) -> None:
    """A kernel takes a value of each type at once, whatever padding that needs between them."""
    scalars = [ALL_SCALARS[n * step % len(ALL_SCALARS)] for n in range(len(ALL_SCALARS))]
    vectors = [scalar.vector(width) for scalar in scalars if not t.device.lacks(scalar.needs)]
    while sum(x.size for x in vectors) + 8 > t.query(t.device_id, Info.DEVICE_MAX_PARAMETER_SIZE):
        vectors.pop()
    parameters = "".join(f"{x.c_name} v{n}, " for n, x in enumerate(vectors))
    stores = "".join(
        f"    *(global {x.c_name} *)(out + {128 * n}) = v{n};\n" for n, x in enumerate(vectors)
    )
    text = f"kernel void keep({parameters}global uchar *out)\n{{\n{stores}}}\n"
    values, junk = [t.array(vector, 1) for vector in vectors], t.random(128 * len(vectors))
    out = t.buffer(holding=junk)

    t.queue.launch(t.kernel(Source(text, needs=needs_of(vectors)), "keep"), [*values, out], 1)

    for n, (vector, value) in enumerate(zip(vectors, values, strict=True)):
        t.expect_contents(out, value, f"the {vector.c_name}", offset=128 * n, element=vector)


def _passed(scalar: Element, width: int) -> Part:
    vector, name = scalar.vector(width), f"{scalar.label}_{width}"
    before = f"""typedef struct {{ char tag; {vector.c_name} value; }} Box_{name};
__attribute__((noinline))
Box_{name} boxed_{name}(char tag, {vector.c_name} a, short gap, Box_{name} b)
{{
    if (tag & 1) b.value = a;
    b.tag = gap;
    return b;
}}
__attribute__((noinline)) {vector.c_name} opened_{name}(Box_{name} box) {{ return box.value; }}"""
    call = f"Box_{name} box = {{1, b}}, got = boxed_{name}(k, a, k >> 8, box); "
    return Part(
        [
            Formula(f"{call}opened_{name}(got)", vector, lambda v: np.where(v.k & 1, v.a, v.b)),
            Formula(f"{call}(uchar)got.tag + box.tag", UINT, lambda v: (v.k >> 8 & 255) + 1),
        ],
        {"a": vector, "b": vector, "k": UINT},
        before=before,
    )


PASSED = Formulas(_passed, apart=["scalar"], scalar=ALL_SCALARS, width=ALL_WIDTHS)


@suite.test(cases=PASSED.axes, effort=5)
def test_function_arguments(t: Fixture, scalar: Element, width: int) -> None:
    """Each type is passed and returned by value, alone and inside a structure."""
    PASSED.check(t, scalar, width, k=t.array(UINT, PASSED.items) & 0x7F7F)


CALLS = Source("""
void add_id(global uint *out) { out[get_global_id(0)] += get_local_id(0); }
kernel void scale(global const uint *in, uint by, global uint *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * by;
}
kernel void later(global const uint *in, uint by, global uint *out);
kernel void calls_kernel(global const uint *in, uint by, global uint *out)
{
    scale(in, by + 1, out);
}
kernel void calls_both(global const uint *in, uint by, global uint *out)
{
    calls_kernel(in, by, out);
    add_id(out);
}
kernel void calls_later(global const uint *in, uint by, global uint *out)
{
    later(in, by, out);
    for (uint k = 0; k < by % 3; k++) scale(out, 3, out);
}
kernel void later(global const uint *in, uint by, global uint *out) { calls_both(in, 2 * by, out); }
""")
CALLERS: dict[str, Any] = {
    "scale": lambda x, by, me: x * by,
    "calls_kernel": lambda x, by, me: x * (by + 1),
    "calls_both": lambda x, by, me: x * (by + 1) + me,
    "later": lambda x, by, me: x * (2 * by + 1) + me,
    "calls_later": lambda x, by, me: (x * (2 * by + 1) + me) * 3 ** (by % 3),
}


@suite.test(Tag.KHRONOS, cases=axes(name=list(CALLERS)))
def test_kernel_call_kernel_function(t: Fixture, name: str) -> None:
    """A kernel that another calls is a plain function there, and can still be launched."""
    kernel = t.kernel(CALLS, name)
    grid, by = t.grid(kernel, (19,), (7,)), 3 * t.rng.randint(1, 1000) + 2
    x, me = t.array(UINT, len(grid)), grid.groups.lane.astype(np.uint32)
    t.compute(kernel, [x, by], CALLERS[name](x, by, me), grid)


@suite.test(Tag.KHRONOS, cases=axes(count=(1, 2, 9)), effort=50)
def test_createkernelsinprogram(t: Fixture, count: int) -> None:
    """The call gives one working kernel for each kernel function, and none for other functions."""
    text = "uint plain(uint x) { return 3 * x; }\n" + "".join(
        f"kernel void k{n}(global uint *out) {{ out[{n}] = plain(out[{n}]); }}\n"
        for n in range(count)
    )
    program, number, data = t.context.program(text), t.output(4), t.array(UINT, count + 1)
    t.context.build(program)
    t.call("clCreateKernelsInProgram", program, 0, None, number)
    t.expect_numbers(number, [count], "the number of kernels")
    buffer = t.buffer(holding=data)
    for kernel in program.kernels(count, number := t.output(4)):
        t.queue.launch(kernel, [buffer], 1)
    t.expect_contents(buffer, np.append(3 * data[:-1], data[-1]))
    t.expect_numbers(number, [count], "the number of kernels, in the call that makes them")


HINTED = KernelSet(
    """
kernel __attribute__((vec_type_hint($type))) void $name(global const uint *in, global uint *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * 3 + get_local_id(0);
}""",
    scalar=ALL_SCALARS,
    width=ALL_WIDTHS,
)


@suite.test(Tag.KHRONOS, cases=HINTED.axes)
def test_vec_type_hint(t: Fixture, scalar: Element, width: int) -> None:
    """The hint changes no result, though the local size is no multiple of any vector's width."""
    kernel = t.kernel(*HINTED[scalar, width])
    grid = t.grid(kernel, (37,), (3,))
    x: Array = t.array(UINT, len(grid))
    t.compute(kernel, [x], x * 3 + grid.groups.lane.astype(np.uint32), grid)

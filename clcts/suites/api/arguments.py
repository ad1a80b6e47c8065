"""Values of every kind reach a kernel, as they were when it was enqueued."""

import itertools
from dataclasses import dataclass

import numpy as np

from clcts.harness import (
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    POINTER_SIZE,
    SCALARS,
    SHORT,
    UCHAR,
    UINT,
    Addressing,
    Argument,
    Element,
    Error,
    Filter,
    Fixture,
    Handles,
    Info,
    KernelSet,
    Local,
    MemFlags,
    MemType,
    Shape,
    Source,
    Tag,
    axes,
    packed_bytes,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .platforms import version_in

SLOT = 128

KERNELS = Source("""
kernel void put(global uint *out, uint place, uint value) { out[place] = value; }

kernel void from_constants(constant uint *a, constant uint *b, global uint *out)
{
    out[get_global_id(0)] = a[get_global_id(0)] * 3 + b[get_global_id(0)];
}

typedef struct { int a; short b; uchar c; } triple;

kernel void from_structures(global const triple *from, global uint *out)
{
    triple one = from[get_global_id(0)];
    out[get_global_id(0)] = (uint)one.a * 3 + one.b * 5 + one.c;
}

kernel void null_global(global uint *from, global uint *out) { *out = from ? *from : 7; }
kernel void null_constant(constant uint *from, global uint *out) { *out = from ? *from : 7; }
kernel void idle_local(global uint *out, local uint *unused, uint value) { *out = value; }
kernel void twice(global uint *a, global uint *b) { a[0] = 5; b[1] = a[0] + b[0]; }

kernel void locals(global uint4 *out, local uchar *a, local uint4 *b, local uchar *c,
                   local uint4 *d)
{
    *a = out[0].x, *b = out[1], *c = out[2].x, *d = out[3];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = *d, out[1] = *c, out[2] = *b, out[3] = *a;
    out[4] = (uint4)((size_t)b % 16, (size_t)d % 16, 0, 0);
}
""")
FROM_IMAGE = Source("""
kernel void measure(global uint *out, uint place, read_only image2d_t image)
{
    out[place] = get_image_width(image) * 1000 + get_image_height(image);
}
""")
# A compiler drops the first of each kind, and the others must still find their values.
PARTLY_USED = Source("""
kernel void second(float16 no_number, read_only image2d_t no_source, sampler_t no_sampler,
                   global uint *no_buffer, write_only image2d_t no_target, local uint *no_room,
                   uint number, read_only image2d_t source, sampler_t sampler,
                   write_only image2d_t target, global uint4 *out)
{
    const sampler_t own = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    out[0] = read_imageui(source, sampler, (float2)(0.9f, 0.5f));
    out[1] = read_imageui(source, own, (float2)(1.5f / 8, 0.5f));
    write_imageui(target, (int2)(3, 0), (uint4)number);
}
""")


@dataclass(frozen=True)
class Values:
    """Arguments that a kernel stores, each in a slot of its own."""

    label: str
    types: tuple[Element, ...]

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(need for one in self.types for need in one.needs)

    @property
    def c_name(self) -> str:
        names = [one.c_name for one in self.types]
        parameters = "".join(f", {name} in{n}" for n, name in enumerate(names))
        lines = "".join(
            f"    *(global {x} *)(out + {n * SLOT}) = in{n};\n" for n, x in enumerate(names)
        )
        return f"(global uchar *out{parameters})\n{{\n{lines}}}"


def _mixed(widths: tuple[int, ...]) -> Values:
    scalars = itertools.islice(itertools.cycle([CHAR, INT, SHORT, FLOAT, UCHAR]), sum(widths), None)
    types = tuple(next(scalars).vector(width) for width in widths * 4)
    return Values("_".join(map(str, widths)), types)


def _every_width(scalar: Element) -> Values:
    """A byte before each tests its alignment."""
    return Values(
        scalar.label, tuple(x for w in (1, 2, 3, 4, 8, 16) for x in (CHAR, scalar.vector(w)))
    )


_SIZES = (1, 3, 5, 12, 17, 100)
_STORE = "kernel void $name$values"
MIXED = KernelSet(_STORE, values=[*map(_mixed, itertools.product((2, 4, 8), repeat=3))])
TYPED = KernelSet(
    _STORE,
    prelude="".join(f"typedef struct {{ uchar all[{n}]; }} bytes{n};\n" for n in _SIZES),
    values=[
        *map(_every_width, (*SCALARS, HALF, DOUBLE)),
        Values("structures", tuple(x for n in _SIZES for x in (packed_bytes(n), UINT))),
    ],
)


def _expect_values(t: Fixture, kernels: KernelSet, values: Values, by_clone: bool = False) -> None:
    if 2 * sum(one.size for one in values.types) > t.query(
        t.device_id, Info.DEVICE_MAX_PARAMETER_SIZE
    ):
        t.skip("the device may have too little room for these arguments")
    data = [t.random(1, one) for one in values.types]
    out = t.buffer(unlike=np.concatenate([np.resize(one, SLOT) for one in data]))
    (kernel := t.kernel(*kernels[values])).set_arguments([out, *data])
    t.queue.task(t.call("clCloneKernel", kernel) if by_clone else kernel, [])
    for n, (element, model) in enumerate(zip(values.types, data, strict=True)):
        what = f"argument {n + 1}, a {element.c_name},"
        t.expect_contents(out, model, what, offset=n * SLOT, element=element)


@suite.test(Tag.KHRONOS, cases=MIXED.axes, effort=10)
def test_kernel_arg_multi_setup_random(t: Fixture, values: Values) -> None:
    """Vectors of mixed types and widths each arrive whole."""
    _expect_values(t, MIXED, values)


@suite.test(cases=TYPED.axes, effort=10)
def test_argument_types(t: Fixture, values: Values) -> None:
    """An argument of any type and width, or a structure of any size, arrives whole."""
    _expect_values(t, TYPED, values)


@suite.test(cases=TYPED.axes, needs=["opencl_2_1"], effort=10)
def test_cloned_argument_types(t: Fixture, values: Values) -> None:
    """So it does in a clone of the kernel."""
    _expect_values(t, TYPED, values, by_clone=True)


@suite.test(needs=["images"], effort=50)
def test_unused_arguments(t: Fixture) -> None:
    """An argument of each kind that the kernel never uses comes before one that it does."""
    texels = t.array(UINT, (4, 8, 4)).copy()
    no_source, no_target, source, target = (t.image(Shape(MemType.IMAGE2D, 8), x) for x in texels)
    no_sampler, sampler = (
        t.context.sampler(Addressing.CLAMP_TO_EDGE, Filter.NEAREST, normalized=is_normalized)
        for is_normalized in (False, True)
    )
    unused = t.array(FLOAT, 16), no_source, no_sampler, t.buffer(size=64), no_target, Local(8)
    out = t.buffer(unlike=texels[2, [7, 1]])
    t.queue.task(t.kernel(PARTLY_USED, "second"), [*unused, 9, source, sampler, target, out])
    t.expect_contents(out, texels[2, [7, 1]], "the texels that were read")
    texels[3, 3] = 9
    t.expect_contents(target, texels[3], "the image that was written")
    t.expect_contents(no_target, texels[1], "the image that was not")


@suite.test(Tag.KHRONOS)
def test_set_kernel_arg_by_index(t: Fixture) -> None:
    """Arguments may be set in any order, and the latest value of each counts."""
    model = t.array(UINT, 8).copy()
    out = t.buffer(holding=model)
    for place, order in enumerate(itertools.permutations(range(3))):
        kernel, model[place] = t.fresh_kernel(KERNELS, "put"), ~model[place]
        kernel.set_argument(1, 7)
        for index in order:
            kernel.set_argument(index, (out, place, int(model[place]))[index])
        t.queue.task(kernel, [])
    t.expect_contents(out, model)


@suite.test(Tag.KHRONOS)
def test_set_kernel_arg_constant(t: Fixture) -> None:
    """Buffers may be given as constant memory."""
    a, b = t.array(UINT, (2, 100))
    buffers = [t.buffer(holding=a), t.buffer(holding=b), t.buffer(unlike=a * 3 + b)]
    t.queue.launch(t.kernel(KERNELS, "from_constants"), buffers, len(a))
    t.expect_contents(buffers[2], a * 3 + b)


@suite.test(Tag.KHRONOS)
def test_set_kernel_arg_struct_array(t: Fixture) -> None:
    """A buffer of structures has the host's layout."""
    data = t.random(800).view(np.dtype([("a", "u4"), ("b", "i2"), ("c", "u1")], align=True))
    expected = data["a"] * 3 + (data["b"].astype(np.int32) * 5).astype(np.uint32) + data["c"]
    buffers = [t.buffer(holding=data), t.buffer(unlike=expected)]
    t.queue.launch(t.kernel(KERNELS, "from_structures"), buffers, len(data))
    t.expect_contents(buffers[1], expected)


@suite.test(Tag.KHRONOS, cases=axes(space=("global", "constant"), value=("null", "points_to_null")))
def test_null_buffer_arg(t: Fixture, space: str, value: str) -> None:
    """A buffer argument may be null, before and after it has been a buffer."""
    kernel, buffer = t.fresh_kernel(KERNELS, f"null_{space}"), t.buffer(holding=uints([9]))
    null = None if value == "null" else Handles([None], "cl_mem")
    for given, expected in (null, 7), (Handles([buffer]), 9), (null, 7):
        t.call("clSetKernelArg", kernel, 0, POINTER_SIZE, given)
        kernel.set_argument(1, out := t.buffer(unlike=uints([expected])))
        t.queue.task(kernel, [])
        t.expect_numbers(t.read(out, uints([expected])), [expected], "the value, or 7 for null,")


@suite.test(Tag.KHRONOS, cases=axes(changing=("numbers", "buffers", "images")))
def test_kernel_arg_changes(t: Fixture, changing: str) -> None:
    """Each of a hundred launches that wait in a queue keeps the arguments that it was given."""
    count = 100
    model = (
        t.array(UINT, count)
        if changing != "images"
        else uints(range(1002, 101002, 1000)).view("u4")
    )
    outs = [t.buffer(unlike=model) for _ in range(count if changing == "buffers" else 1)]
    if changing == "images":
        t.need("images")
    kernel = t.kernel(FROM_IMAGE, "measure") if changing == "images" else t.kernel(KERNELS, "put")
    gate = t.context.user_event()
    for n in range(count):
        last: Argument = int(model[n])
        if changing == "images":
            last = t.context.image(MemFlags.READ_ONLY, Shape(MemType.IMAGE2D, n + 1, 2))
        t.queue.task(kernel, [outs[n % len(outs)], n, last], after=[gate][: n == 0])
    gate.set()
    for n, out in enumerate(outs):
        expected = model if len(outs) == 1 else np.where(np.arange(count) == n, model, ~model)
        t.expect_contents(out, expected)


@suite.test(Tag.KHRONOS)
def test_local_arg_size_zero(t: Fixture) -> None:
    """Local memory of no size is refused, until OpenCL 3.1."""
    kernel, out = t.fresh_kernel(KERNELS, "idle_local"), t.buffer(unlike=uints([5]))
    if version_in(t.query(t.platform, Info.PLATFORM_VERSION)) < [3, 1]:
        with t.expect_error(Error.INVALID_ARG_SIZE, "clSetKernelArg", sections.KERNEL_ARGUMENTS):
            t.call("clSetKernelArg", kernel, 1, 0, None)
        return
    t.queue.task(kernel, [out, Local(0), 5])
    t.expect_contents(out, uints([5]))


@suite.test()
def test_argument_is_copied(t: Fixture) -> None:
    """The memory that held a value may be overwritten at once, and the value lasts."""
    kernel, value = t.fresh_kernel(KERNELS, "put"), t.array(UINT, 1)
    memory, out = t.host(value), t.buffer(unlike=np.repeat(value, 3))
    t.call("clSetKernelArg", kernel, 2, 4, memory)
    memory.poison(value)
    for place in range(3):
        t.queue.task(kernel, [out, place])
    t.expect_contents(out, np.repeat(value, 3))


@suite.test()
def test_kernels_have_their_own_arguments(t: Fixture) -> None:
    """Two kernel objects for one function do not share their values."""
    kernels, model = [t.fresh_kernel(KERNELS, "put") for _ in range(2)], t.array(UINT, 2)
    out = t.buffer(unlike=model)
    for n, kernel in enumerate(kernels):
        kernel.set_arguments([out, n, int(model[n])])
    for kernel in kernels:
        t.queue.task(kernel, [])
    t.expect_contents(out, model)


@suite.test()
def test_one_buffer_twice(t: Fixture) -> None:
    """A buffer may be two arguments at once."""
    buffer = t.buffer(holding=uints([1, 2]))
    t.queue.task(t.kernel(KERNELS, "twice"), [buffer, buffer])
    t.expect_contents(buffer, uints([5, 10]))


@suite.test(cases=axes(size=(1, 3, 17, 130)))
def test_local_arguments(t: Fixture, size: int) -> None:
    """Local arguments do not overlap, and each is aligned for its type whatever comes before."""
    data = t.array(UINT, (5, 4))
    expected = np.array(
        [data[3], [data[2, 0] % 256] * 4, data[1], [data[0, 0] % 256] * 4, [0] * 4], "u4"
    )
    buffer = t.buffer(holding=data)
    t.queue.task(t.kernel(KERNELS, "locals"), [buffer, *map(Local, (size, 16, size, 16))])
    t.expect_contents(buffer, expected)

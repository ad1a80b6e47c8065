"""A clone starts as its kernel is, and then goes its own way."""

import numpy as np

from clcts.harness import (
    FLOAT,
    POINTER_SIZE,
    UINT,
    Addressing,
    Argument,
    Array,
    Buffer,
    Error,
    Filter,
    Fixture,
    Handles,
    HostMemory,
    Info,
    Kernel,
    Local,
    MemFlags,
    MemType,
    Shape,
    Source,
    Tag,
    axes,
)
from clcts.harness.support import sections

from . import suite
from .samplers import SAMPLE

NEEDS = ["opencl_2_1"]

KERNELS = Source("""
kernel void nothing(void) {}

typedef struct { uint first, rest[4]; } record;

kernel void gather(global uint *out, uint number, float4 vector, record parts, local uint *spare,
                   constant uint *fixed)
{
    spare[15] = number;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = spare[15], out[1] = as_uint(vector.w), out[2] = parts.rest[3], out[3] = *fixed;
}

kernel void put(global uint *out, uint number) { *out = number; }
""")
INDIRECT = Source("""
typedef struct { global uint *pointer; } indirect;

kernel void put_through(global indirect *to, uint number) { *to->pointer = number; }
""")


def clone(t: Fixture, kernel: Kernel) -> Kernel:
    made: Kernel = t.call("clCloneKernel", kernel)
    return made


def _gathering(t: Fixture) -> tuple[list[Argument], Buffer, Array]:
    number, vector, parts, fixed = (
        t.array(UINT, 1),
        t.array(FLOAT, 4),
        t.array(UINT, 5),
        t.array(UINT, 1),
    )
    expected = np.concatenate([number, vector[3:].view(np.uint32), parts[4:], fixed])
    out = t.buffer(unlike=expected)
    return [out, number, vector, parts, Local(64), t.buffer(holding=fixed)], out, expected


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_clone_kernel_with_no_args(t: Fixture) -> None:
    """A clone is a new kernel for the same function, with one reference."""
    kernel = t.fresh_kernel(KERNELS, "nothing")
    with kernel.retained():
        made = clone(t, kernel)
        t.expect_info(kernel, Info.KERNEL_REFERENCE_COUNT, 2)
    t.expect_info(made, Info.KERNEL_REFERENCE_COUNT, 1)
    t.expect_info(made, Info.KERNEL_FUNCTION_NAME, "nothing")
    t.expect_info(made, Info.KERNEL_PROGRAM, kernel.program)
    (event := t.queue.task(made, [], event=True)).wait()
    t.expect_complete(event)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_clone_kernel_with_different_args(t: Fixture) -> None:
    """Each of a line of clones keeps arguments of every kind, whatever the others are given."""
    kernel, kept = t.fresh_kernel(KERNELS, "gather"), []
    for _ in range(3):
        arguments, out, expected = _gathering(t)
        kernel.set_arguments(arguments)
        kept.append((clone(t, kernel), out, expected))
        kernel = clone(t, kept[-1][0])
    for made, out, expected in kept:
        t.queue.task(made, [])
        t.expect_contents(out, expected)


@suite.test(cases=axes(source=("released", "changed", "half_set", "launched")), needs=NEEDS)
def test_clone_stands_alone(t: Fixture, source: str) -> None:
    """A clone needs nothing more of its source, and may be completed by itself."""
    kernel, (arguments, out, expected) = t.fresh_kernel(KERNELS, "gather"), _gathering(t)
    if source == "launched":
        t.queue.task(kernel, _gathering(t)[0])
    kernel.set_arguments(arguments[: 3 if source == "half_set" else None])
    made = clone(t, kernel)
    if source == "released":
        kernel.release()
        t.fresh_kernel(KERNELS, "gather").set_arguments(_gathering(t)[0])
    elif source == "changed":
        t.queue.task(kernel, _gathering(t)[0])
    for index in range(3, len(arguments) if source == "half_set" else 3):
        made.set_argument(index, arguments[index])
    t.queue.task(made, [])
    t.expect_contents(out, expected)
    t.expect_at_least(made, Info.KERNEL_LOCAL_MEM_SIZE, 64, argument=t.device_id)


def _complete_a_clone(t: Fixture) -> None:
    kernel, (arguments, out, expected) = t.fresh_kernel(KERNELS, "gather"), _gathering(t)
    kernel.set_arguments(arguments[:-1])
    made = clone(t, kernel)
    with t.expect_error(Error.INVALID_KERNEL_ARGS, "clEnqueueNDRangeKernel", sections.EXECUTING):
        t.queue.launch(made, [], 1)
    made.set_argument(len(arguments) - 1, arguments[-1])
    t.queue.launch(made, [], 1)
    t.expect_contents(out, expected)


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_clone_kernel_with_buf_image_kernels(t: Fixture) -> None:
    """A clone needs the argument that its source lacked, and keeps an image and a sampler."""
    _complete_a_clone(t)
    if not t.device.has("images"):
        return
    kernel, kept = t.fresh_kernel(SAMPLE, "sample"), []
    for normalized, place in (False, 1), (True, 7):
        pixels = t.array(UINT.vector(4), 8)
        sampler = t.context.sampler(Addressing.CLAMP_TO_EDGE, Filter.NEAREST, normalized=normalized)
        out = t.buffer(unlike=pixels[place])
        kernel.set_arguments([out, t.image(Shape(MemType.IMAGE2D, 8), pixels), sampler])
        kept.append((clone(t, kernel), out, pixels[place]))
    for made, out, expected in kept:
        t.queue.task(made, [])
        t.expect_contents(out, expected)


def _shared(t: Fixture, source: HostMemory) -> HostMemory:
    memory = t.context.svm(MemFlags.READ_WRITE, len(source)).memory
    t.queue.enqueue("clEnqueueSVMMemcpy", (True, memory, source, len(source)))
    return memory


def _aim(t: Fixture, kernel: Kernel, is_indirect: bool) -> tuple[HostMemory, Array]:
    """Sets the kernel to put a new number in new shared memory, and returns both."""
    number = t.array(UINT, 1)
    target = argument = _shared(t, t.poisoned(number))
    if is_indirect:
        (table := t.host(np.zeros(1, np.uintp))).add_address(target)
        argument, name = _shared(t, table), Info.KERNEL_EXEC_INFO_SVM_PTRS
        t.call("clSetKernelExecInfo", kernel, name, POINTER_SIZE, Handles([target], "void *"))
    kernel.set_arguments([argument, number])
    return target, number


@suite.test(Tag.KHRONOS, each={"svm_ptrs": False, "exec_info": True}, needs=[*NEEDS, "svm"])
def test_clone_kernel_with(t: Fixture, is_indirect: bool) -> None:
    """Each of a line of clones keeps its own shared memory, as arguments and as declared."""
    kernel = (
        t.fresh_kernel(INDIRECT, "put_through") if is_indirect else t.fresh_kernel(KERNELS, "put")
    )
    _aim(t, kernel, is_indirect)
    t.queue.task(kernel, [])
    kept = []
    for _ in range(3):
        aim, made = _aim(t, kernel, is_indirect), clone(t, kernel)
        kept += [(made, aim), (kernel, _aim(t, kernel, is_indirect))]
        kernel = clone(t, made)
    for made, (target, number) in kept:
        t.queue.task(made, [])
        t.queue.enqueue("clEnqueueSVMMemcpy", (True, got := t.poisoned(number), target, 4))
        t.expect_equal(got, number)

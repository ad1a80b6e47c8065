"""Kernels are found in programs, from source and from binaries."""

from collections.abc import Sequence

import numpy as np

from clcts.harness import POINTER_SIZE, UINT, Fixture, Info, Kernel, Program, Source, Tag, axes

from . import suite

FIRST = "kernel void first(global uint *data) { data[get_global_id(0)] += 1; }\n"
SECOND = "kernel void second(global uint *data) { data[get_global_id(0)] *= 3; }\n"
HELPER = "uint no_kernel(uint x) { return x; }\n"
BOTH = Source(FIRST + HELPER + SECOND)

LANGUAGE = Source("""
constant uint offsets[4] = {1024, 7, 0x80000000, 99};

kernel void add_constants(global uint *data)
{
    data[get_global_id(0)] += offsets[data[get_global_id(0)] % 4];
}

kernel void truth(global uint *data)
{
    bool is_set = data[get_global_id(0)] & 0x300;
    data[get_global_id(0)] = is_set + 2 * !is_set;
}
""")


def _built(t: Fixture, *texts: str) -> Program:
    (program := t.context.program(texts)).build(t.context.devices, None)
    return program


def expect_runs(t: Fixture, kernel: Kernel, name: str) -> None:
    t.expect_info(kernel, Info.KERNEL_FUNCTION_NAME, name)
    data = t.array(UINT, 256)
    t.queue.launch(kernel, [buffer := t.buffer(holding=data)], len(data))
    t.expect_contents(buffer, data + 1 if name == "first" else data * 3)


def _expect_all(t: Fixture, program: Program, names: Sequence[str]) -> list[Kernel]:
    t.call("clCreateKernelsInProgram", program, 0, None, count := t.output(4))
    t.expect_number("the count of kernels", t.number(count), len(names))
    made = program.kernels(len(names), count := t.output(4))
    t.expect_number("the count that comes with the kernels", t.number(count), len(names))
    kernels = {t.query(kernel, Info.KERNEL_FUNCTION_NAME): kernel for kernel in made}
    t.expect_answers(sorted(kernels) == list(names), f"the kernels are {sorted(kernels)}")
    for name, kernel in kernels.items():
        t.expect_info(kernel, Info.KERNEL_PROGRAM, program)
        t.expect_info(kernel, Info.KERNEL_CONTEXT, t.context)
        t.expect_info(kernel, Info.KERNEL_NUM_ARGS, 1)
        expect_runs(t, kernel, name)
    return made


LOADS = {
    "load_single_kernel": ([FIRST], ["first"]),
    "load_two_kernels": ([FIRST, SECOND], ["first", "second"]),
    "load_two_kernels_in_one": ([SECOND + FIRST], ["first", "second"]),
    "create_kernels_in_program": ([BOTH.text], ["first", "second"]),
}


@suite.test(Tag.KHRONOS, each=LOADS, name="test_{}", effort=100)
def _load(t: Fixture, load: tuple[list[str], list[str]]) -> None:
    """One call makes a kernel for each kernel function and no other, and each runs."""
    for kernel in _expect_all(t, _built(t, *load[0]), load[1]):
        t.expect_any_form(kernel, Info.KERNEL_FUNCTION_NAME)


@suite.test(Tag.KHRONOS)
def test_load_two_kernels_manually(t: Fixture) -> None:
    """Each kernel can be made by its name."""
    for name in "second", "first":
        expect_runs(t, t.fresh_kernel(BOTH, name), name)


@suite.test(Tag.KHRONOS)
def test_get_program_info_kernel_names(t: Fixture) -> None:
    """A program counts and names its kernels."""
    program = t.kernel(BOTH, "first").program
    t.expect_info(program, Info.PROGRAM_NUM_KERNELS, 2)
    t.expect_info(program, Info.PROGRAM_KERNEL_NAMES, "first;second", "second;first")
    t.expect_any_form(program, Info.PROGRAM_KERNEL_NAMES)


@suite.test()
def test_kernels_with_room_to_spare(t: Fixture) -> None:
    """The count comes with the kernels too, whatever room there is for more."""
    made, count = t.output(5 * POINTER_SIZE), t.output(4)
    t.call("clCreateKernelsInProgram", t.kernel(BOTH, "first").program, 5, made, count)
    t.expect_number("the count of kernels", t.number(count), 2)


@suite.test(Tag.KHRONOS)
def test_binary_get(t: Fixture) -> None:
    """A built program has a binary, which stays within its size."""
    program = t.kernel(BOTH, "first").program
    program.binary()
    sizes = t.query(program, Info.PROGRAM_BINARY_SIZES)
    t.expect_answers(len(sizes) == 1, f"one device has {len(sizes)} binaries")
    size = t.output(POINTER_SIZE)
    t.call("clGetProgramInfo", program, Info.PROGRAM_BINARIES, 0, None, size)
    t.expect_number("the size of CL_PROGRAM_BINARIES", t.number(size), POINTER_SIZE)


@suite.test(Tag.KHRONOS, cases=axes(status={"asked": True, "null": False}), effort=100)
def test_binary_create(t: Fixture, status: bool) -> None:
    """A program from that binary has the same kernels, and so has one from its binary in turn."""
    binary = t.kernel(BOTH, "first").program.binary()
    for _ in range(2):
        (program := t.context.program_from_binary(binary, with_status=status)).build([], None)
        binary = program.binary()
    _expect_all(t, program, ["first", "second"])


@suite.test(Tag.KHRONOS)
def test_kernel_global_constant(t: Fixture) -> None:
    """A kernel reads constants of its program."""
    data = t.array(UINT, 256)
    t.queue.launch(t.kernel(LANGUAGE, "add_constants"), [buffer := t.buffer(holding=data)], 256)
    t.expect_contents(buffer, data + np.array([1024, 7, 2**31, 99], np.uint32)[data % 4])


@suite.test(Tag.KHRONOS)
def test_bool_type(t: Fixture) -> None:
    """A number that becomes a bool is 1 if any of its bits is set."""
    data = t.array(UINT, 256)
    t.queue.launch(t.kernel(LANGUAGE, "truth"), [buffer := t.buffer(holding=data)], 256)
    t.expect_contents(buffer, np.where(data & 0x300, 1, 2).astype(np.uint32))

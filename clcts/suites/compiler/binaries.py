"""Programs that do not come from source: binaries, SPIR-V and built-in kernels."""

from clcts.harness import UINT, Fixture, Handles, Info, Numbers, axes

from . import suite
from .queries import SHARED, expect_kernels
from .terms import (
    SWITCH_ID,
    TERM_ID,
    adding,
    built,
    compiled,
    expect_parts,
    expect_terms,
    kernel,
    module,
    simple,
    term,
)

WAYS = ("plain", "no_status", "same_options", "other_context", "twice", "linked", "after_a_launch")


@suite.test(cases=axes(way=WAYS), effort=200)
def test_reloaded_binary(t: Fixture, way: str) -> None:
    """An executable's binary runs as its program did, when that program is gone."""
    text = kernel(adding("TERM")) + kernel(adding(term(1)), "other")
    options = f"-D TERM={term(0)}"
    with t.scope():
        program = (
            t.context.link([compiled(t, text, options)])
            if way == "linked"
            else built(t, text, options)
        )
        if way == "after_a_launch":
            expect_parts(t, program, [0])
        binary = program.binary()
    if way == "other_context":
        t.context = t.new_context()
    for _ in range(1 + (way == "twice")):
        program = t.context.program_from_binary(binary, with_status=way != "no_status")
        program.build([], options if way == "same_options" else None)
        binary = program.binary()
    expect_kernels(t, program, ["result", "other"])
    expect_parts(t, program, [0])
    expect_parts(t, program, [1], "other")


# It has all that a binary must keep beside the code.
FURNISHED = """
constant uint table[] = {5, 6, 7};
kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint4)))
void result(global uint *out, uint x)
{
    volatile local uchar byte;
    volatile local uint4 vectors[50];
    byte = 9, vectors[49] = table[get_num_groups(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = (x * 31 + byte) * 31 + vectors[49].w;
}
"""


@suite.test(effort=200)
def test_reloaded_kernel(t: Fixture) -> None:
    """A kernel from a binary keeps its local variables, constants and required work-group."""
    first = built(t, FURNISHED, options := "-cl-denorms-are-zero")
    t.expect_info(first, Info.PROGRAM_BINARY_SIZES)
    (program := t.context.program_from_binary(first.binary())).build([], options)
    made, device = program.kernel("result"), t.device_id
    t.expect_info(made, Info.KERNEL_COMPILE_WORK_GROUP_SIZE, [1, 1, 1], argument=device)
    t.expect_at_least(made, Info.KERNEL_LOCAL_MEM_SIZE, 801, argument=device)
    t.call("clGetProgramInfo", program, Info.PROGRAM_SOURCE, 0, None, size := t.output())
    t.expect_number(
        "the size of the source, if it is kept", t.number(size), 0, 1, len(FURNISHED) + 1
    )
    expect_terms(t, program, [9, 6])


@suite.test(effort=100)
def test_options_of_reloaded_binary(t: Fixture) -> None:
    """A program from a binary that is built with its first options again reports them."""
    program = t.context.program_from_binary(t.kernel(SHARED, "result").program.binary())
    program.build([], SHARED.options)
    t.expect_info(program, Info.PROGRAM_BUILD_OPTIONS, SHARED.options, argument=t.device_id)


@suite.test(cases=axes(by=("build", "link", "binary", "link_with_source")), effort=100)
def test_program_from_il(t: Fixture, by: str) -> None:
    """A module is copied, given back whole, and built or linked like source."""
    words = module(t)
    program = t.context.program_from_il(memory := t.host(words), built=False)
    memory.poison(words)
    t.expect_info(program, Info.PROGRAM_IL, words.tolist())
    if by.startswith("link"):
        program.compile([], "")
        more = [compiled(t, kernel(adding(term(1)), "other"))] if by != "link" else []
        program = t.context.link([program, *more])
    else:
        program.build([], "-D IGNORED=1")
    if by == "binary":
        (program := t.context.program_from_binary(program.binary())).build([], None)
    expect_parts(t, program, [0])


@suite.test(needs=["opencl_2_1"])
def test_source_has_no_il(t: Fixture) -> None:
    """A program from source has no IL to give."""
    t.expect_info(t.context.program(simple()), Info.PROGRAM_IL, [])


@suite.test(
    cases=axes(set=("number", "boolean", "twice", "rebuilt", "reloaded")),
    needs=["opencl_2_2"],
    effort=100,
)
def test_specialization_constants(t: Fixture, set: str) -> None:
    """The latest value that a constant was given before a build is the one that counts."""
    program = t.context.program_from_il(t.host(module(t)), built=False)

    def give(number: int, value: Numbers) -> None:
        t.call("clSetProgramSpecializationConstant", program, number, value.size, value)

    if set in ("twice", "rebuilt"):
        give(TERM_ID, Numbers("cl_uint", term(1)))
        give(SWITCH_ID, Numbers("cl_uchar", 0x80))
    if set == "rebuilt":
        program.build([], "")
        expect_parts(t, program, [1])
    give(*((SWITCH_ID, Numbers("cl_uchar", 0)) if set == "boolean" else (TERM_ID, UINT(term(2)))))
    program.build([], "")
    if set == "reloaded":
        (program := t.context.program_from_binary(program.binary())).build([], None)
    expect_terms(t, program, [0 if set == "boolean" else term(2)])


def built_in_kernels(t: Fixture) -> list[str]:
    names: str = t.query(t.device_id, Info.DEVICE_BUILT_IN_KERNELS)
    return names.strip(";").split(";") if names else t.skip("the device has no built-in kernels")


@suite.test(cases=axes(count=("one", "all", "all_at_once")))
def test_built_in_kernels(t: Fixture, count: str) -> None:
    """The device's built-in kernels make a program, from which each can be made."""
    names = built_in_kernels(t)[-1 if count == "one" else 0 :]
    arguments = t.context, 1, Handles([t.device_id]), ";".join(names).encode()
    program = t.call("clCreateProgramWithBuiltInKernels", *arguments)
    if count == "all_at_once":
        made = [t.query(one, Info.KERNEL_FUNCTION_NAME) for one in program.kernels(len(names))]
        t.expect_answers(sorted(made) == sorted(names), f"the kernels are {made!r:.200}")
        return
    for name in names:
        t.expect_info(program.kernel(name), Info.KERNEL_FUNCTION_NAME, name)

"""The options of the compiler and the linker."""

import numpy as np

from clcts.harness import FLOAT, Error, Fixture, FloatFlags, Info, Tag, axes, uints
from clcts.harness.support import pragmas, sections

from . import suite
from .linking import LIBRARY, calls
from .terms import adding, built, compiled, expect_parts, expect_terms, kernel, simple, term

# The version that brought each.
UPSTREAMS = {
    "-cl-single-precision-constant": "1_2",
    "-cl-denorms-are-zero": "1_2",
    "-cl-opt-disable": "1_2",
    "-cl-mad-enable": "1_2",
    "-cl-no-signed-zeros": "1_2",
    "-cl-unsafe-math-optimizations": "1_2",
    "-cl-finite-math-only": "1_2",
    "-cl-fast-relaxed-math": "1_2",
    "-w": "1_2",
    "-Werror": "1_2",
    "-cl-uniform-work-group-size": "2_0",
    "-cl-no-subgroup-ifp": "2_1",
}
OTHERS = {"-cl-kernel-arg-info": "1_2", "-g": "2_0"}
LINK_OPTIONS = [name for name in UPSTREAMS if "math" in name or "zero" in name or "ifp" in name]
# Small whole numbers, which no option may round.
EXACT = kernel(adding("(uint)((float)(x & 255) * 3.0f + 2.0f) - (x & 255) * 3", term(0)))


def _labelled(options: list[str]) -> dict[str, str]:
    return {name.removeprefix("-cl").strip("-").replace("-", "_"): name for name in options}


def _expect_option(t: Fixture, option: str) -> None:
    t.need(f"opencl_{(UPSTREAMS | OTHERS)[option]}")
    t.context.build(program := t.context.program(EXACT), option)
    expect_terms(t, program, [2, term(0)])


@suite.test(Tag.KHRONOS, cases=axes(option=_labelled([*UPSTREAMS])), effort=100)
def test_options_build_optimizations(t: Fixture, option: str) -> None:
    """Each option is taken, and leaves exact arithmetic exact."""
    _expect_option(t, option)


@suite.test(cases=axes(option=_labelled([*OTHERS, "all", "correctly-rounded"])), effort=100)
def test_other_options(t: Fixture, option: str) -> None:
    """The options that upstream leaves out are taken, alone and all at once."""
    if option in OTHERS:
        _expect_option(t, option)
        return
    known = [name for name, version in UPSTREAMS.items() if version == "1_2"]
    if option != "all":
        config = t.query(t.device_id, Info.DEVICE_SINGLE_FP_CONFIG)
        if not config & FloatFlags.CORRECTLY_ROUNDED_DIVIDE_SQRT:
            t.skip("the device does not round division correctly")
        known = ["-cl-fp32-correctly-rounded-divide-sqrt"]
    expect_terms(t, built(t, EXACT, " ".join(known)), [2, term(0)])


def _rebuild(t: Fixture, text: str, *rounds: tuple[str, int]) -> None:
    program = t.context.program(text)
    for options, number in rounds:
        program.build(t.context.devices, options)
        expect_parts(t, program, [number])


@suite.test(Tag.KHRONOS, effort=200)
def test_options_build_macro(t: Fixture) -> None:
    """A program that is built again with another -D gets the new value."""
    _rebuild(t, kernel(adding("TERM")), *((f"-D TERM={term(n)}", n) for n in range(2)))


@suite.test(Tag.KHRONOS, effort=200)
def test_options_build_macro_existence(t: Fixture) -> None:
    """A macro is there only in the builds that define it."""
    text = kernel(f"#ifdef CHOICE\n{adding(term(1))}#else\n{adding(term(0))}#endif\n")
    _rebuild(t, text, ("", 0), ("-D CHOICE", 1), ("", 0))


@suite.test(Tag.KHRONOS, effort=200)
def test_multiple_build_program(t: Fixture) -> None:
    """Each of several builds runs as itself, and an earlier one's options may come again."""
    _rebuild(t, kernel(adding("TERM")), *((f"-D TERM={term(n)} ", n) for n in (0, 1, 0)))


DEFINITIONS = {
    "no_value": ("-D A", "A", 1),
    "empty_value": ("-D A=", "A 5", 5),
    "expression": ("-D A=(3+4)*5", "A", 35),
    "negative": ("-D A=-3", "10 + A", 7),
    "with_equals": ("-D A=3==3", "A", 1),
    "through_another": ("-D A=B -D B=9", "A", 9),
    "like_an_option": ("-D A=-w -D w=4", "10 + A", 6),
    "with_a_comma": ("-D A=3,8", "max(A)", 8),
    "among_spaces": ("   -D   A=6    -D B=7  ", "A * B", 42),
    "hundreds": (" ".join(f"-D NAME_{n}={n}" for n in range(500)), "NAME_1 + NAME_499", 500),
}


@suite.test(cases=axes(definition=DEFINITIONS, by=("build", "compile")), effort=100)
def test_definitions(t: Fixture, definition: tuple[str, str, int], by: str) -> None:
    """-D defines a macro as #define would."""
    options, expression, value = definition
    text = kernel(adding(expression))
    program = (
        built(t, text, options) if by == "build" else t.context.link([compiled(t, text, options)])
    )
    expect_terms(t, program, [value])


_WITH_W = kernel("    uint w = 4;\n" + adding("A"))
_LONG = "/*" + "." * 70_000 + "*/\n"
# Two builds that a cache could take for one: each has its source, its options and its term.
LOOKALIKES = {
    "a_space": [(_WITH_W, "-D A=9 -w", 9), (_WITH_W, "-D A=9-w", 5)],
    "a_letters_case": [(kernel(adding("'a'")), "", 97), (kernel(adding("'A'")), "", 65)],
    "the_end": [(_LONG + kernel(adding(n)), "", n) for n in (12, 21)],
}


@suite.test(cases=axes(differing_in=LOOKALIKES), effort=200)
def test_similar_builds(t: Fixture, differing_in: list[tuple[str, str, int]]) -> None:
    """Builds whose source and options are nearly the same each get their own code."""
    for text, options, value in differing_in:
        expect_terms(t, built(t, text, options), [value])


@suite.test(cases=axes(option=("relaxed_math", "single_precision_constant")), effort=200)
def test_option_effects(t: Fixture, option: str) -> None:
    """Options that the source can see have their effect, in that build alone."""
    if option == "relaxed_math":
        text = kernel(f"#ifdef __FAST_RELAXED_MATH__\n{adding(4)}#else\n{adding(8)}#endif\n")
        name = "-cl-fast-relaxed-math"
    else:
        t.need("fp64")
        text = pragmas(["fp64"]) + kernel(adding("sizeof(1.5)"))
        name = "-cl-single-precision-constant"
    program = t.context.program(text)
    for options, value in (name, 4), ("", 8):
        program.build(t.context.devices, options)
        expect_terms(t, program, [value])


@suite.test(Tag.KHRONOS, needs=["fp32_denormals"], effort=200)
def test_options_denorm_cache(t: Fixture) -> None:
    """Denormals are back once a program is built without -cl-denorms-are-zero."""
    program = t.context.program("kernel void sum(global float *out, float a) { *out = a + a; }")
    least, out = float(np.finfo(np.float32).smallest_subnormal), t.buffer(unlike=uints([2]))
    for options in "-cl-denorms-are-zero", None:
        program.build(t.context.devices, options)
        with program.kernel("sum") as made:
            t.queue.task(made, [out, FLOAT(least)])
            t.queue.finish()
    t.expect_numbers(t.read(out, uints([2])), [2], "the bits of twice the least float")


@suite.test(Tag.KHRONOS, needs=["opencl_2_0"], effort=100)
def test_options_uniform_work_group_size(t: Fixture) -> None:
    """With the option, groups that do not divide the range are refused."""
    t.context.build(program := t.context.program(simple()), "-cl-uniform-work-group-size")
    expect_parts(t, program, [0])
    made, out = program.kernel("result"), t.buffer(size=4)
    if t.group_size(made, dividing=2) < 2:
        t.skip("work-groups of one item divide every range")
    with t.expect_error(
        Error.INVALID_WORK_GROUP_SIZE, "clEnqueueNDRangeKernel", sections.EXECUTING
    ):
        t.queue.launch(made, [out, 0], 3, local=2)


@suite.test(
    cases=axes(option=_labelled([*LINK_OPTIONS, "-enable-link-options"])),
    needs=["linker"],
    effort=200,
)
def test_link_options(t: Fixture, option: str) -> None:
    """The linker takes its options, and a library that allows them."""
    t.need(f"opencl_{UPSTREAMS.get(option, '1_2')}")
    if option == "-cl-no-signed-zeros":  # up to 3.0.6 the linker's option is spelt otherwise
        t.need("opencl_3_1")
    if option in LINK_OPTIONS:
        expect_terms(t, t.context.link([compiled(t, EXACT)], option), [2, term(0)])
        return
    first, part = (compiled(t, text) for text in calls(1).texts)
    library = t.context.link([part], f"{LIBRARY} {option}")
    expect_parts(t, t.context.link([first, library], "-cl-finite-math-only"), [0])

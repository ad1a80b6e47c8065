"""Directives, pragmas and hints."""

from clcts.harness import UINT, BuildStatus, Fixture, Info, KernelSet, Tag, axes
from clcts.harness.support import sections

from . import suite
from .terms import adding, built, expect_parts, expect_terms, kernel, simple, term

LOOPS = {
    "for": "HINT for (; i < {}; i++) x = x * 31 + i;",
    "while": "HINT while (i < {}) x = x * 31 + i++;",
    "do": "HINT do x = x * 31 + i; while (++i < {});",
}
FIXED_COUNT = 100
HINTS = {"any": "", **{str(n): f"({n})" for n in (1, 2, 3, 4, 10, 20, 100)}}
UNROLLED = KernelSet(
    """#define HINT __attribute__((opencl_unroll_hint$hint))
kernel void $name(global uint *data)
{
    uint x = data[get_global_id(0)], i = 0, count = get_global_id(0) + 1;
    $loop
    data[get_global_id(0)] = x;
}
#undef HINT""",
    loop={
        name: f"{loop.format('count')}\n    i = 0;\n    {loop.format(FIXED_COUNT)}"
        for name, loop in LOOPS.items()
    },
    hint=HINTS,
)


@suite.test(Tag.KHRONOS, cases=UNROLLED.axes, needs=["opencl_2_0"], effort=20)
def test_pragma_unroll(t: Fixture, loop: str, hint: str) -> None:
    """A loop that is unrolled runs as often as before, whether or not its count is a constant."""
    data = t.array(UINT, 128)
    buffer, model = t.buffer(holding=data), data.copy()
    t.queue.launch(t.kernel(*UNROLLED[loop, hint]), [buffer], len(data))
    for i in range(len(data)):
        model[i:] = model[i:] * 31 + i
    for i in range(FIXED_COUNT):
        model = model * 31 + i
    t.expect_contents(buffer, model)


@suite.test(Tag.KHRONOS, effort=100)
def test_preprocessor_define_udef(t: Fixture) -> None:
    """A macro holds from #define to #undef."""
    steps = (
        f"#define TERM(n) (n + {term(n) - 1})\n{adding('TERM(1)')}#undef TERM\n" for n in (0, 1)
    )
    text = kernel("".join(steps) + "#ifdef TERM\n#error TERM is still defined\n#endif\n")
    expect_parts(t, built(t, text), [0, 1])


@suite.test(Tag.KHRONOS, effort=100)
def test_preprocessor_pragma(t: Fixture) -> None:
    """Unknown and empty pragmas are ignored."""
    text = kernel(f"#pragma of no known kind\n{adding(term(0))}#pragma\n{adding(term(1))}")
    expect_parts(t, built(t, text), [0, 1])


@suite.test(Tag.KHRONOS, effort=50)
def test_preprocessor_line_error(t: Fixture) -> None:
    """#error fails the build, and the program says so."""
    program = t.context.program(f'#line 124 "another/file.c"\n#error on purpose\n{simple()}')
    with t.expect_error(None, "clBuildProgram", sections.BUILDING):
        program.build([], None)
    t.expect_info(program, Info.PROGRAM_BUILD_STATUS, BuildStatus.ERROR, argument=t.device_id)
    t.expect_info(program, Info.PROGRAM_BUILD_LOG, argument=t.device_id)


DIRECTIVES = {
    "line_of_the_source": ("", "__LINE__", 3),
    "line_directive": ("#line 500\n", "__LINE__", 502),
    "pasting": ("#define JOIN(a, b) a##b\n", "JOIN(12, 34)", 1234),
    "conditions": (
        "#if 1 << 33 < 2\n#error\n#elif defined(NO) || 3 > 2\n#define A 8\n#endif\n",
        "A",
        8,
    ),
    "file_name": ('#line 1 "name.cl"\n', "sizeof(__FILE__)", 8),
}


@suite.test(cases=axes(directive=DIRECTIVES), effort=100)
def test_directives(t: Fixture, directive: tuple[str, str, int]) -> None:
    """The preprocessor is C's, and counts lines from the start of the source."""
    lines, expression, value = directive
    expect_terms(t, built(t, lines + kernel(adding(expression))), [value])

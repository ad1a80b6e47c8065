"""Builds that call back, fail, are repeated, or run side by side."""

from clcts.harness import BuildStatus, Error, Fixture, Info, Program, Tag, axes
from clcts.harness.support import sections

from . import suite
from .linking import calls
from .queries import expect_build
from .terms import BROKEN, adding, built, compiled, expect_parts, kernel, simple, term

OUTCOMES = {"success": BuildStatus.SUCCESS, "error": BuildStatus.ERROR}
EITHER = kernel(adding("TERM"))


def _call_back(t: Fixture, call: str, outcome: BuildStatus) -> None:
    program = t.context.program(BROKEN if outcome else simple())
    with t.deferred() as inside:
        name, status = Info.PROGRAM_BUILD_STATUS, t.output(4)
        t.call("clGetProgramBuildInfo", program, t.device_id, name, 4, status, None)
    callback, is_build = t.callback(inside), call == "clBuildProgram"
    failure = Error.BUILD_PROGRAM_FAILURE if is_build else Error.COMPILE_PROGRAM_FAILURE
    with t.expect_error(Error.SUCCESS, call, sections.BUILDING, also=[failure] if outcome else []):
        (program.build if is_build else program.compile)([], None, callback=callback)
    t.expect_called(callback, program)
    t.expect_number("the status, inside the callback,", t.number(status), outcome % 2**32)
    if not outcome:
        expect_parts(t, program if is_build else t.context.link([program]), [0])


@suite.test(Tag.KHRONOS, cases=axes(outcome=OUTCOMES), effort=100)
def test_async_build(t: Fixture, outcome: BuildStatus) -> None:
    """A build calls back once, whether or not it fails, and its status is known by then."""
    _call_back(t, "clBuildProgram", outcome)


@suite.test(cases=axes(outcome=OUTCOMES), needs=["linker"], effort=100)
def test_async_compile(t: Fixture, outcome: BuildStatus) -> None:
    """A compilation calls back once, whether or not it fails, and its status is known by then."""
    _call_back(t, "clCompileProgram", outcome)


@suite.test(needs=["linker"], effort=100)
def test_async_link_error(t: Fixture) -> None:
    """A link that fails calls back too, with the program that it returned."""
    lacking, callback = compiled(t, calls(1).texts[0]), t.callback()
    with t.expect_error(
        Error.SUCCESS, "clLinkProgram", sections.LINKING, also=[Error.LINK_PROGRAM_FAILURE]
    ):
        t.context.link([lacking], None, callback)
    t.expect_in_order("1 and the failed link's program", 1, failed := t.context.failed_link)
    t.expect_called(callback, failed)
    t.expect_info(failed, Info.PROGRAM_BUILD_STATUS, BuildStatus.ERROR, argument=t.device_id)


def _fail(t: Fixture, program: Program) -> None:
    with t.expect_error(None, "clBuildProgram", sections.BUILDING):
        program.build([], "")
    expect_build(t, program, BuildStatus.ERROR, "")


@suite.test(
    cases=axes(steps=("fail_build", "build_fail_build", "compile_build", "build_compile")),
    effort=200,
)
def test_rebuild(t: Fixture, steps: str) -> None:
    """Nothing of one build or compilation, not even its failure, is left for the next."""
    program = t.context.program(EITHER)
    for number, step in enumerate(steps.split("_")):
        options = f"-D TERM={term(number)}"
        if step == "fail":
            _fail(t, program)
        elif step == "build":
            program.build([], options)
            expect_parts(t, program, [number])
        else:
            program.compile([], options)
            expect_parts(t, t.context.link([program]), [number])


@suite.test(effort=300)
def test_programs_are_apart(t: Fixture) -> None:
    """Programs with one source or one kernel name, alive together, each run their own code."""
    programs = [built(t, EITHER, f"-D TERM={term(n)}") for n in range(2)] + [built(t, simple(2))]
    for number in 1, 0, 2, 1:
        expect_parts(t, programs[number], [number])


@suite.test(effort=500)
def test_builds_on_threads(t: Fixture) -> None:
    """Programs may be built on three threads at once."""
    programs = [t.context.program(simple(number)) for number in range(3)]
    with t.deferred() as building:
        for program in programs[1:]:
            program.build([], "")
    with t.meanwhile(building[:1]), t.meanwhile(building[1:]):
        programs[0].build([], "")
    for number, program in enumerate(programs):
        expect_parts(t, program, [number])

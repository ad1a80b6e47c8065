"""What a program says of itself, in each state."""

from clcts.harness import (
    AFFINITY_DOMAINS,
    BinaryType,
    BuildStatus,
    Callback,
    Error,
    Fixture,
    Handle,
    Info,
    Program,
    Source,
    Tag,
    axes,
)
from clcts.harness.support import Query, queries_of, sections

from . import suite
from .linking import LIBRARY, calls
from .terms import BROKEN, adding, built, compiled, expect_parts, kernel, reloaded, simple, term

OPTIONAL = "".join(
    f"#ifdef WITH_{name}\n{kernel(adding(term(n)), name)}#endif\n" for n, name in enumerate("abc")
)
SHARED = Source(simple(), "-w", None)


def expect_answer(t: Fixture, subject: Handle, name: Info, *allowed: int | str | Handle) -> None:
    """The answer is right, also when its size is asked for alone and it gets just that room."""
    t.expect_info(subject, name, *allowed, argument=t.device_id)
    t.expect_any_form(subject, name, argument=t.device_id)


def expect_build(t: Fixture, program: Program, status: BuildStatus, options: str) -> None:
    expect_answer(t, program, Info.PROGRAM_BUILD_STATUS, status)
    expect_answer(t, program, Info.PROGRAM_BUILD_OPTIONS, options)
    empty = [""] if status is BuildStatus.NONE else []
    expect_answer(t, program, Info.PROGRAM_BUILD_LOG, *empty)


def expect_type(t: Fixture, program: Program, kind: BinaryType) -> None:
    expect_answer(t, program, Info.PROGRAM_BINARY_TYPE, kind)


def expect_kernels(t: Fixture, program: Program, names: list[str]) -> None:
    expect_answer(t, program, Info.PROGRAM_NUM_KERNELS, len(names))
    found = t.query(program, Info.PROGRAM_KERNEL_NAMES)
    holds = sorted(filter(None, found.split(";"))) == sorted(names)
    t.expect_answers(holds, f"CL_PROGRAM_KERNEL_NAMES is {found!r:.200}, expected {names}")
    t.expect_any_form(program, Info.PROGRAM_KERNEL_NAMES)


def _expect_home(t: Fixture, program: Program) -> None:
    expect_answer(t, program, Info.PROGRAM_CONTEXT, t.context)
    expect_answer(t, program, Info.PROGRAM_NUM_DEVICES, len(t.context.devices))
    t.expect_members(program, Info.PROGRAM_DEVICES, t.context.devices)
    t.expect_any_form(program, Info.PROGRAM_DEVICES)


@suite.test(Tag.KHRONOS)
def test_get_program_info(t: Fixture) -> None:
    """A new program knows its context and devices, and counts its references."""
    program = t.context.program(simple())
    _expect_home(t, program)
    expect_answer(t, program, Info.PROGRAM_REFERENCE_COUNT, 1)
    with program.retained():
        t.expect_info(program, Info.PROGRAM_REFERENCE_COUNT, 2)
    t.expect_info(program, Info.PROGRAM_REFERENCE_COUNT, 1)


@suite.test(Tag.KHRONOS, effort=100)
def test_get_program_info_mult_devices(t: Fixture) -> None:
    """A program of several devices lists them all, before and after its build."""
    domains = [name for name, bit in AFFINITY_DOMAINS.items() if t.device.affinity_domains & bit]
    by_domain = domains and not t.device.splits_equally
    t.context = t.partitioned(domains[0]) if by_domain else t.two_devices()
    _expect_home(t, program := t.context.program(simple()))
    program.build(t.context.devices, "")
    _expect_home(t, program)


@suite.test(Tag.KHRONOS, effort=200)
def test_get_program_build_info(t: Fixture) -> None:
    """The status, options and log are those of the latest build."""
    program = t.context.program(simple())
    for options in None, "-cl-opt-disable":
        program.build(t.context.devices, options)
        expect_build(t, program, BuildStatus.SUCCESS, options or "")


def _expect_finishes(t: Fixture, program: Program, callback: Callback, options: str) -> None:
    """A step that calls back is under way, or over, as soon as its call has returned."""
    begun = BuildStatus.IN_PROGRESS, BuildStatus.SUCCESS
    t.expect_info(program, Info.PROGRAM_BUILD_STATUS, *begun, argument=t.device_id)
    t.expect_called(callback, program)
    expect_build(t, program, BuildStatus.SUCCESS, options)


@suite.test(Tag.KHRONOS, needs=["linker"], effort=300)
def test_compile_and_link_status_options_log(t: Fixture) -> None:
    """A program that is new, compiled, a library or linked has its status, options and log."""
    expect_build(t, program := t.context.program(simple()), BuildStatus.NONE, "")
    program.compile(t.context.devices, "-cl-opt-disable", callback=(callback := t.callback()))
    _expect_finishes(t, program, callback, "-cl-opt-disable")
    for options in LIBRARY, None:
        program = t.context.link([program], options, callback := t.callback())
        _expect_finishes(t, program, callback, options or "")
    expect_parts(t, program, [0])


@suite.test(Tag.KHRONOS, needs=["linker"], effort=300)
def test_program_binary_type(t: Fixture) -> None:
    """An object, a library and an executable each say so, and so does a program from its binary."""
    program = compiled(t, simple())
    library = t.context.link([program], LIBRARY)
    kinds = BinaryType.COMPILED_OBJECT, BinaryType.LIBRARY, BinaryType.EXECUTABLE
    for made, kind in zip([program, library, t.context.link([library])], kinds, strict=True):
        expect_type(t, made, kind)
        expect_type(t, again := reloaded(t, made), kind)
    again.build(t.context.devices, None)
    expect_parts(t, again, [0])
    expect_type(t, t.kernel(SHARED, "result").program, BinaryType.EXECUTABLE)


@suite.test(Tag.KHRONOS, effort=200)
def test_get_program_info_kernel_names(t: Fixture) -> None:
    """The kernels are those of the latest build, and before the first there is no answer."""
    program = t.context.program(OPTIONAL)
    for name in Info.PROGRAM_NUM_KERNELS, Info.PROGRAM_KERNEL_NAMES:
        t.expect_no_answer(
            program, name, Error.INVALID_PROGRAM_EXECUTABLE, sections.PROGRAM_QUERIES
        )
    for names in "ac", "abc":
        program.build(t.context.devices, " ".join(f"-D WITH_{name}" for name in names))
        expect_kernels(t, program, list(names))


@suite.test(Tag.KHRONOS, needs=["linker"], effort=300)
def test_get_linked_program_info_kernel_names(t: Fixture) -> None:
    """A linked program has the kernels of its inputs, as they were last compiled."""
    first, second = t.context.program(OPTIONAL), compiled(t, OPTIONAL, "-D WITH_c")
    for name in "ab":
        first.compile(t.context.devices, f"-D WITH_{name}")
        expect_kernels(t, t.context.link([first, second]), [name, "c"])


@suite.test(Tag.KHRONOS, needs=["linker"], effort=100)
def test_link_error_returns_program(t: Fixture) -> None:
    """A link that lacks a function fails, and still gives a program with a log."""
    lacking = compiled(t, calls(1).texts[0])
    with t.expect_error(Error.LINK_PROGRAM_FAILURE, "clLinkProgram", sections.LINKING):
        t.context.link([lacking], None)
    t.expect_in_order("1 and the failed link's program", 1, failed := t.context.failed_link)
    expect_answer(t, failed, Info.PROGRAM_BUILD_LOG)
    t.expect_info(failed, Info.PROGRAM_BUILD_STATUS, BuildStatus.ERROR, argument=t.device_id)


def in_state(t: Fixture, state: str) -> Program:
    if state == "new":
        return t.context.program(simple())
    if state == "failed":
        program = t.context.program(BROKEN)
        with t.expect_error(None, "clBuildProgram", sections.BUILDING):
            program.build([], "-w")
        return program
    if state in ("built", "from_binary"):
        program = built(t, simple(), "-w")
        return program if state == "built" else t.context.program_from_binary(program.binary())
    program = compiled(t, simple(), "-w")
    return program if state == "compiled" else t.context.link([program], STATES[state][2])


STATES = {
    "new": (BuildStatus.NONE, BinaryType.NONE, ""),
    "failed": (BuildStatus.ERROR, BinaryType.NONE, "-w"),
    "built": (BuildStatus.SUCCESS, BinaryType.EXECUTABLE, "-w"),
    "from_binary": (BuildStatus.NONE, BinaryType.EXECUTABLE, ""),
    "compiled": (BuildStatus.SUCCESS, BinaryType.COMPILED_OBJECT, "-w"),
    "library": (BuildStatus.SUCCESS, BinaryType.LIBRARY, LIBRARY),
    "linked": (BuildStatus.SUCCESS, BinaryType.EXECUTABLE, ""),
}


@suite.test(cases=axes(state=[*STATES], about=("build", "binary")), effort=100)
def test_program_state(t: Fixture, state: str, about: str) -> None:
    """In each state a program tells of its latest build, and of the binary that it has."""
    program, (status, kind, options) = in_state(t, state), STATES[state]
    _expect_home(t, program)
    if about == "build":
        expect_build(t, program, status, options)
        return
    expect_type(t, program, kind)
    (size,) = t.query(program, Info.PROGRAM_BINARY_SIZES)
    t.expect_answers(
        bool(size) == bool(kind), f"CL_PROGRAM_BINARY_SIZES is {size} for {kind.label}"
    )


@suite.test(effort=100)
def test_program_without_kernels(t: Fixture) -> None:
    """A program may have no kernel at all."""
    program = built(t, "constant uint unused = 1;")
    expect_kernels(t, program, [])
    t.call("clCreateKernelsInProgram", program, 0, None, count := t.output(4))
    t.expect_number("the count of kernels", t.number(count), 0)


ASKED = [
    query
    for call in ("clGetProgramInfo", "clGetProgramBuildInfo")
    for query in queries_of(call, core=True)
    if query.name is not Info.PROGRAM_BINARIES
]


@suite.test(cases=axes(query=ASKED))
def test_program_query_forms(t: Fixture, query: Query) -> None:
    """An answer is the same without its size, and with room to spare."""
    if query.name is Info.PROGRAM_SOURCE:
        t.need("source")
    t.expect_any_form(t.kernel(SHARED, "result").program, query.name, argument=t.device_id)


@suite.test(Tag.VALIDATION, cases=axes(query=ASKED))
def test_program_query_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    if query.name is Info.PROGRAM_SOURCE:
        t.need("source")
    program = t.kernel(SHARED, "result").program
    t.expect_too_small(program, query.name, sections.PROGRAM_QUERIES, argument=t.device_id)

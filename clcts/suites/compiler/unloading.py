"""Unloading the compiler is a hint, after which everything works as before."""

from clcts.harness import BinaryType, BuildStatus, Fixture, Info, Program, Tag, axes, uints
from clcts.harness.support import BadReturn, queries_of

from . import suite
from .linking import calls
from .queries import expect_build, expect_type
from .terms import assembled, built, compiled, expect_parts, module, simple

ORIGINS = axes(origin=("source", "binary", "il"))


def _unload(t: Fixture) -> None:
    t.call("clUnloadPlatformCompiler", t.platform)


def _program(t: Fixture, origin: str) -> Program:
    if origin == "il" and t.device.has("cl_khr_il_program") and not t.device.has("opencl_2_1"):
        words = t.host(assembled(t.device.address_bits))
        program: Program = t.call("clCreateProgramWithILKHR", t.context, words, len(words))
        return program
    if origin == "il":
        return t.context.program_from_il(t.host(module(t)), built=False)
    if origin == "binary":
        return t.context.program_from_binary(t.context.link([compiled(t, simple())]).binary())
    return t.context.program(simple())


@suite.test(Tag.KHRONOS, each={"valid": 1, "repeated": 3}, effort=100)
def test_unload(t: Fixture, times: int) -> None:
    """The call succeeds, and the next build loads the compiler again."""
    for _ in range(times):
        _unload(t)
    expect_parts(t, built(t, simple()), [0])


@suite.test(Tag.KHRONOS, cases=axes(origin=("source", "il")), needs=["linker"], effort=100)
def test_unload_compile_unload_link(t: Fixture, origin: str) -> None:
    """The compiler may be unloaded before a compilation and before the link."""
    program = _program(t, origin)
    _unload(t)
    program.compile([], None)
    _unload(t)
    expect_parts(t, t.context.link([program]), [0])


@suite.test(Tag.KHRONOS, cases=ORIGINS, effort=100)
def test_unload_build_unload_create_kernel(t: Fixture, origin: str) -> None:
    """The compiler may be unloaded before a build and before the first kernel."""
    program = _program(t, origin)
    _unload(t)
    program.build([], None)
    _unload(t)
    expect_parts(t, program, [0])


@suite.test(Tag.KHRONOS, needs=["linker"], effort=200)
def test_unload_link_different(t: Fixture) -> None:
    """Objects from before and after the compiler was unloaded are linked."""
    first = compiled(t, calls(1).texts[0])
    _unload(t)
    expect_parts(t, t.context.link([first, compiled(t, calls(1).texts[1])]), [0])


@suite.test(Tag.KHRONOS, cases=ORIGINS, effort=300)
def test_unload_build_threaded(t: Fixture, origin: str) -> None:
    """One thread unloads the compiler over and over while one builds and another links."""
    first, second = _program(t, origin), t.context.program(simple(1))
    with t.deferred() as others:
        _unload(t)
        second.build([], None)
    with t.meanwhile(others[:1]), t.meanwhile(others[1:]):
        if origin == "binary":
            first.build([], None)
        else:
            first.compile([], None)
            first = t.context.link([first])
        expect_parts(t, first, [0])
    expect_parts(t, second, [1])


def _size_of_variables(t: Fixture, program: Program) -> int:
    """Whatever size the driver gives this answer, as upstream takes any. It is 0 before 2.0."""
    name, room = Info.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, t.host(uints([0, 0]))
    if t.device.has("opencl_2_0"):
        t.call("clGetProgramBuildInfo", program, t.device_id, name, len(room), room, None)
    return t.number(room)


@suite.test(Tag.KHRONOS, cases=ORIGINS, effort=100)
def test_unload_build_info(t: Fixture, origin: str) -> None:
    """What a program says of its build stays the same."""
    program, device = _program(t, origin), t.device_id
    program.build([], None if origin == "binary" else "-D UNUSED=1")
    names = [query.name for query in queries_of("clGetProgramBuildInfo")[:4]]
    before = [t.query(program, name, argument=device) for name in names]
    size = _size_of_variables(t, program)
    _unload(t)
    for name, answer in zip(names, before, strict=True):
        t.expect_info(program, name, answer, argument=device)
    t.expect_number("the size of its global variables", _size_of_variables(t, program), size)
    if origin == "source":
        expect_build(t, program, BuildStatus.SUCCESS, "-D UNUSED=1")
        expect_type(t, program, BinaryType.EXECUTABLE)
    expect_parts(t, program, [0])


@suite.test(Tag.KHRONOS, effort=200)
def test_unload_program_binaries(t: Fixture) -> None:
    """A binary may be taken after it, and loaded after another."""
    program = built(t, simple())
    _unload(t)
    binary = program.binary()
    _unload(t)
    (again := t.context.program_from_binary(binary)).build([], None)
    expect_parts(t, again, [0])


@suite.test(effort=100)
def test_unload_without_a_platform(t: Fixture) -> None:
    """The call of OpenCL 1.0 succeeds too, where a program can reach it."""
    program = built(t, simple())
    try:
        t.call("clUnloadCompiler")
    except BadReturn:
        t.skip("the driver does not export clUnloadCompiler, as it need not for a loader")
    expect_parts(t, program, [0])
    expect_parts(t, built(t, simple(1)), [1])

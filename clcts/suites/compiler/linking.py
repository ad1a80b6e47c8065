"""From sources to an executable, by way of objects and libraries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from clcts.harness import BuildStatus, Callback, Fixture, Info, Program, Tag, axes

from . import suite
from .terms import (
    adding,
    calling,
    compiled,
    declaring,
    expect_parts,
    function,
    kernel,
    quoted,
    reloaded,
    simple,
    term,
)

LIBRARY = "-create-library"


@dataclass(frozen=True)
class Units:
    """Sources that add the terms from 0 to `terms`. The first has the kernel.

    With `has_other`, the second is a kernel of that name. The `unlinked` are only compiled.
    """

    texts: Sequence[str]
    terms: int
    options: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    has_other: bool = False
    unlinked: Sequence[str] = ()


def calls(count: int) -> Units:
    every = range(count)
    return Units([declaring(every) + calling(every), *map(function, every)], count)


def _private(number: int) -> str:
    """A function and two constants, whose names are the same in each unit."""
    high, low = divmod(term(number), 1000)
    return (
        f"static constant uint low = {low};\n"
        f"static constant struct rest {{ uint high, zero; }} rest = {{{high}}};\n"
        f"static uint own(uint x)\n{{\n{adding('rest.high * 1000 + rest.zero + low')}"
        "    return x;\n}\n"
    )


_PAIR = "typedef struct { uchar small; uint term; } pair;\n"
_OTHER = "extern kernel void other(global uint *out, uint x);\n"
_CALLER = kernel(adding(term(0)) + "    other(out, x);\n    x = *out;\n")
_CALLED = kernel(adding(term(1)), "other")
_UNDEFINED = """extern constant uint number;
extern constant struct incomplete structure;
extern uint part(uint, uint);
"""

ONE = Units([simple()], 1)
DEFINED = Units([kernel(adding("FIRST", "SECOND"))], 2, f"-D FIRST={term(0)} -D SECOND={term(1)}")
EMBEDDED = Units(
    [f'#include "parts.h"\n{calling([0])}', function(0)], 1, headers={"parts.h": declaring([0])}
)
STATICS = Units(
    [
        _private(0) + declaring([1]) + kernel("    x = part1(own(x));\n"),
        _private(1) + "uint part1(uint x) { return own(x); }\n",
    ],
    2,
)
KERNELS = Units([_OTHER + _CALLER, _CALLED], 2, has_other=True)
KERNEL_IN_HEADER = Units(
    [f'#include "other.h"\n{_CALLER}', _CALLED], 2, headers={"other.h": _OTHER}, has_other=True
)
EXTERNS = replace(KERNELS, unlinked=[_UNDEFINED])
VARIABLE = Units(
    [
        "extern constant uint terms[2];\n" + kernel(adding("terms[0]", "terms[1]")),
        f"extern constant uint terms[2];\nconstant uint terms[2] = {{{term(0)}, {term(1)}}};\n",
    ],
    2,
)
STRUCTURE = Units(
    [
        f"{_PAIR}extern constant pair first;\npair swap(pair given, pair *other);\n"
        + kernel(
            f"    pair a = first, b = {{2, {term(0)}}};\n    a = swap(a, &b);\n"
            + adding("a.term + a.small - 2", "b.term + b.small - 1")
        ),
        f"{_PAIR}constant pair first = {{1, {term(1)}}};\npair swap(pair given, pair *other)\n"
        "{\n    pair kept = *other;\n    *other = given;\n    return kept;\n}\n",
    ],
    2,
)


@dataclass(frozen=True)
class Route:
    """`library` says which units go into one first. `calls_back` and `reloads` name steps."""

    units: Units
    library: slice | None = None
    calls_back: tuple[str, ...] = ()
    reloads: tuple[str, ...] = ()
    names_devices: bool = True
    from_disk: bool = False


def follow(t: Fixture, route: Route) -> None:
    units, devices = route.units, t.context.devices if route.names_devices else []

    def record(step: str) -> Callback | None:
        if step not in route.calls_back:
            return None
        done = t.context.user_event()
        with t.deferred() as inside:
            done.set()
        return t.callback(inside)

    def after(step: str, program: Program, callback: Callback | None) -> Program:
        if callback:
            t.expect_called(callback, program)
        t.expect_info(program, Info.PROGRAM_BUILD_STATUS, BuildStatus.SUCCESS, argument=t.device_id)
        t.progress()
        if step not in route.reloads:
            return program
        with program:
            return reloaded(t, program)

    def compile_one(text: str) -> Program:
        program, callback = t.context.program(text), record("compile")
        if route.from_disk:
            program.compile(devices, f"-I {quoted(t.files(units.headers))}", {}, callback)
        else:
            headers = {name: t.context.program(header) for name, header in units.headers.items()}
            program.compile(devices, units.options or None, headers, callback)
        return after("compile", program, callback)

    def link(step: str, inputs: list[Program], options: str | None) -> Program:
        callback = record(step)
        return after(step, t.context.link(inputs, options, callback, devices=devices), callback)

    for text in units.unlinked:
        compile_one(text)
    inputs = list(map(compile_one, units.texts))
    if route.library:
        inputs[route.library] = [link("library", inputs[route.library], LIBRARY)]
    expect_parts(t, linked := link("link", inputs, None), range(units.terms))
    if units.has_other:
        expect_parts(t, linked, [1], "other")


ALL, FIRST, REST = slice(None), slice(1), slice(1, None)
ROUTES = {
    "simple_compile_only": Route(ONE),
    "simple_static_compile_only": Route(STATICS),
    "simple_extern_compile_only": Route(EXTERNS, names_devices=False),
    "simple_compile_with_callback": Route(ONE, calls_back=("compile",)),
    "simple_embedded_header_compile": Route(EMBEDDED, names_devices=False),
    "simple_embedded_header_link": Route(EMBEDDED, REST),
    "simple_link_only": Route(Units([function(0) + calling([0])], 1)),
    "simple_link_with_callback": Route(ONE, calls_back=("link",)),
    "simple_library_only": Route(ONE, ALL),
    "simple_library_with_callback": Route(ONE, ALL, calls_back=("library",)),
    "simple_library_with_link": Route(calls(1), REST),
    "two_file_link": Route(calls(1), names_devices=False),
    "two_file_regular_function_access": Route(calls(1)),
    "two_file_regular_struct_access": Route(STRUCTURE),
    "two_file_regular_variable_access": Route(VARIABLE),
    "execute_after_simple_compile_and_link": Route(Units([kernel(adding(term(0), term(1)))], 2)),
    "execute_after_simple_compile_and_link_no_device_info": Route(ONE, names_devices=False),
    "execute_after_simple_compile_and_link_with_defines": Route(DEFINED),
    "execute_after_simple_compile_and_link_with_callbacks": Route(
        ONE, calls_back=("compile", "link")
    ),
    "execute_after_serialize_reload_object": Route(ONE, reloads=("compile",)),
    "execute_after_serialize_reload_library": Route(KERNELS, REST, reloads=("compile", "library")),
    "execute_after_simple_library_with_link": Route(KERNELS, REST),
    "execute_after_two_file_link": Route(KERNELS),
    "execute_after_embedded_header_link": Route(KERNEL_IN_HEADER),
    "execute_after_included_header_link": Route(KERNEL_IN_HEADER, from_disk=True),
}


@suite.test(Tag.KHRONOS, each=ROUTES, needs=["linker"], effort=200)
def test(t: Fixture, route: Route) -> None:
    """Sources are compiled and linked in the way that the name says, and each has its effect."""
    follow(t, route)


OTHER_ROUTES = {
    "kernel_in_the_library": Route(calls(1), FIRST),
    "statics_in_one_library": Route(STATICS, ALL),
    "variable_in_the_library": Route(VARIABLE, REST),
    "structure_from_binaries": Route(STRUCTURE, reloads=("compile",)),
    "everything_calls_back": Route(calls(1), REST, ("compile", "library", "link"), (), False),
}


@suite.test(cases=axes(route=OTHER_ROUTES), needs=["linker"], effort=200)
def test_link_routes(t: Fixture, route: Route) -> None:
    """Kernels, variables and private functions may be in libraries and in saved objects."""
    follow(t, route)


def _many(t: Fixture, count: int, each_library: int, loose: int = 0) -> None:
    """`loose` functions stay objects, and the others go into libraries of that many."""
    first, *parts = (compiled(t, text) for text in calls(count).texts)
    starts = range(loose, count, each_library)
    libraries = [t.context.link(parts[at : at + each_library], LIBRARY) for at in starts]
    inputs = [first, *parts[:loose], *libraries]
    t.rng.shuffle(inputs)
    expect_parts(t, t.context.link(inputs), range(count))


MANY = {
    "multiple_files": (18, 1, 18),
    "multiple_libraries": (9, 1, 0),
    "multi_file_libraries": (9, 9, 0),
    "multiple_files_multiple_libraries": (9, 2, 3),
}
MOST = {"files": (256, 1, 256), "libraries": (256, 1, 0), "in_one_library": (256, 256, 0)}


@suite.test(Tag.KHRONOS, each=MANY, name="test_{}", needs=["linker"], effort=1000)
def _several(t: Fixture, counts: tuple[int, int, int]) -> None:
    """Many objects and libraries are linked, in any order."""
    _many(t, *counts)


@suite.test(cases=axes(inputs=MOST), needs=["linker"], large=True)
def test_link_large(t: Fixture, inputs: tuple[int, int, int]) -> None:
    """As many as 256 objects and libraries are linked."""
    _many(t, *inputs)


@suite.test(
    cases=axes(use=("again", "released", "nested", "only_functions")), needs=["linker"], effort=200
)
def test_link_inputs(t: Fixture, use: str) -> None:
    """Inputs serve twice, may be released after the link, and may be libraries of libraries."""
    first, part = (compiled(t, text) for text in calls(1).texts)
    if use == "nested":
        part = t.context.link([t.context.link([part], LIBRARY)], LIBRARY)
    elif use == "only_functions":
        t.expect_info(t.context.link([part]), Info.PROGRAM_NUM_KERNELS, 0)
    linked = t.context.link([first, part])
    if use == "again":
        other = compiled(t, function(5).replace("part5", "part0"))
        expect_parts(t, t.context.link([first, other]), [5])
    elif use == "released":
        first.release()
        part.release()
    expect_parts(t, linked, [0])

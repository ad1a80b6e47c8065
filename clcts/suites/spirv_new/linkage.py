"""Functions and variables that one module exports and another imports."""

from collections.abc import Sequence

from clcts.harness import UINT, Array, BinaryType, BuildStatus, Fixture, Info, Program, Tag, axes
from clcts.harness.support import Member

from . import suite
from .building import Modules, at, cast, showing
from .kernels import ITEMS, mapping

_ODR = 'OpExtension "SPV_KHR_linkonce_odr"\n'


def _function(name: str, linkage: str, result: str = "", parameter: str = "%uint") -> str:
    head = f'%{name} = function %uint ({parameter} %a) @LinkageAttributes "{name}" {linkage}'
    return f"{head} {{\nOpReturnValue {result}\n}}\n" if result else f"{head}\n"


def _calling(name: str, argument: str = "%x") -> str:
    return mapping(f"%y = OpFunctionCall %uint %{name} {argument}").replace("$name", "linked")


_TRIPLE = "(OpIMul %uint %a %uint:3)"
_SHARED = _ODR + _function("shared", "LinkOnceODR", _TRIPLE)
_TWICE = "(OpFunctionCall %uint %other (OpFunctionCall %uint %shared %a))"
_PRIVATE = "%own = function %uint (%uint %a) {{\nOpReturnValue (OpIMul %uint %a %uint:{})\n}}\n"
_OWN = "(OpFunctionCall %uint %own %a)"
_VARIABLE = (
    '%factor = OpVariable %constant_uint UniformConstant {} @LinkageAttributes "factor" {}\n'
)
_TEXTS = {
    "export": _function("triple", "Export", _TRIPLE),
    "import": _function("triple", "Import") + _calling("triple"),
    "odr_library": _SHARED + _function("other", "Export", "(OpFunctionCall %uint %shared %a)"),
    "odr_both": _SHARED
    + _function("other", "Import")
    + _function("nine", "Export", _TWICE)
    + _calling("nine"),
    "odr_import": _function("shared", "Import")
    + _function("other", "Import")
    + _function("nine", "Export", _TWICE)
    + _calling("nine"),
    "opaque_import": '%Hidden = OpTypeOpaque "Hidden"\n'
    + _function("read", "Import", parameter="%global_Hidden")
    + _calling("read", cast("Hidden", at("uint", "%in"))),
    "opaque_export": '%Hidden = OpTypeOpaque "Hidden"\n'
    + _function(
        "read",
        "Export",
        f"(OpIMul %uint (OpLoad %uint {cast('uint', '%a')}) %uint:3)",
        "%global_Hidden",
    ),
    "variable_export": _VARIABLE.format("%uint:3", "Export"),
    "variable_import": _VARIABLE.format("", "Import")
    + mapping("%y = OpIMul %uint %x (OpLoad %uint %factor)").replace("$name", "linked"),
    # Each has a function with no linkage, of the same name and another meaning.
    "private_export": 'OpName %own "own"\n'
    + _PRIVATE.format(5)
    + _function("triple", "Export", _OWN),
    "private_import": 'OpName %own "own"\n'
    + _PRIVATE.format(7)
    + _function("triple", "Import")
    + _calling("own", "(OpFunctionCall %uint %triple %x)"),
}
MODULES = Modules(lambda name: Member(_TEXTS[name]), most=1, name=list(_TEXTS))


def _compiled(t: Fixture, name: str) -> Program:
    program = t.context.program_from_il(MODULES.code(t, name), built=False)
    with showing(_TEXTS[name]):
        program.compile(t.context.devices)
    return program


def _expect_linked(t: Fixture, programs: Sequence[Program], factor: int = 3) -> None:
    data: Array = t.array(UINT, ITEMS)
    t.compute(t.context.link(programs).kernel("linked"), [data], data * factor, ITEMS)


@suite.test(
    Tag.KHRONOS, each=("export", "import"), name="test_linkage_{}_function_compile", effort=30
)
def compiles(t: Fixture, name: str) -> None:
    """A module without a kernel, or with a function that it lacks, compiles to an object."""
    program, device = _compiled(t, name), t.device_id
    t.expect_info(program, Info.PROGRAM_BUILD_STATUS, BuildStatus.SUCCESS, argument=device)
    t.expect_info(program, Info.PROGRAM_BINARY_TYPE, BinaryType.COMPILED_OBJECT, argument=device)


@suite.test(Tag.KHRONOS, needs=["linker"], effort=100)
def test_linkage_import_function_link(t: Fixture) -> None:
    """A kernel calls the function that another module exports."""
    _expect_linked(t, [_compiled(t, "export"), _compiled(t, "import")])


@suite.test(
    Tag.KHRONOS,
    cases=axes(main=("both", "import")),
    needs=["linker", "cl_khr_spirv_linkonce_odr"],
    effort=100,
)
def test_linkage_linkonce_odr(t: Fixture, main: str) -> None:
    """Such a function may be defined in two modules, or defined in one and imported by another."""
    _expect_linked(t, [_compiled(t, "odr_library"), _compiled(t, f"odr_{main}")], 9)


@suite.test(Tag.KHRONOS, effort=30)
def test_op_type_opaque_simple(t: Fixture) -> None:
    """A module that passes on a pointer to an opaque type compiles."""
    program = _compiled(t, "opaque_import")
    t.expect_info(program, Info.PROGRAM_BUILD_STATUS, BuildStatus.SUCCESS, argument=t.device_id)


_FACTORS = {"opaque": 3, "variable": 3, "private": 35}


@suite.test(
    cases=axes(what=list(_FACTORS), first=("export", "import")), needs=["linker"], effort=100
)
def test_linkage(t: Fixture, what: str, first: str) -> None:
    """An opaque pointer and a variable cross between modules, and what has no linkage does not."""
    sides = sorted(["export", "import"], key=lambda side: side != first)
    _expect_linked(t, [_compiled(t, f"{what}_{side}") for side in sides], _FACTORS[what])


@suite.test(needs=["linker"], effort=100)
def test_linkage_through_library(t: Fixture) -> None:
    """A library that was made of a module has what that exports."""
    library = t.context.link([_compiled(t, "export")], "-create-library")
    _expect_linked(t, [_compiled(t, "import"), library])

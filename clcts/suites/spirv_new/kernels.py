"""Entry points: versions, arguments, built-in variables, execution modes and printing."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    DOUBLE,
    FLOAT,
    UCHAR,
    UINT,
    ULONG,
    Allowed,
    Argument,
    Element,
    Fixture,
    Info,
    Local,
    Tag,
    axes,
)
from clcts.harness.support import (
    CAPABILITIES,
    CAPABILITY_NUMBERS,
    REQUIRED,
    GridSizes,
    Member,
    default_rounding,
    required_of,
)

from . import suite
from .building import ITEM, Modules, at, built_in, frame
from .integers import TYPES

VERSIONS = [f"1_{minor}" for minor in range(7)]
ITEMS = 67


def mapping(body: str, head: str = "") -> str:
    """A kernel from `%x` of each work-item to `%y`."""
    return f"""
        kernel $name {head} (%global_uint %in) (%global_uint %out) {{
        {ITEM}
        %x = OpLoad %uint {at("uint", "%in")}
        {body}
        OpStore {at("uint", "%out")} %y
        }}"""


TRIPLED = mapping("%y = OpIMul %uint %x %uint:3")
VERSIONED = Modules(
    lambda version: Member(TRIPLED, needs=[f"spirv_{version}"]), most=1, version=VERSIONS
)


@suite.test(Tag.KHRONOS, cases=VERSIONED.axes, effort=50)
def test_basic_versions(t: Fixture, version: str) -> None:
    """A module of each version that the device lists builds and runs."""
    data = t.array(UINT, ITEMS)
    with VERSIONED.running(t, version) as kernel:
        t.compute(kernel, [data], data * 3, ITEMS)


def _declaring(capability: str) -> Member:
    version = CAPABILITIES[CAPABILITY_NUMBERS[capability]][1]
    needs = [f"spirv_{version.replace('.', '_')}"] if "1.0" < version < "1.6" else []
    return Member(f"OpCapability {capability}\n{TRIPLED}", needs=needs)


# UniformDecoration is there only from SPIR-V 1.6 on, and has its own test.
_CAPABILITIES = {
    name: None
    for feature, names in REQUIRED.items()
    for name in names.split()
    if name in CAPABILITY_NUMBERS and not feature.startswith(("cl_intel", "spirv_"))
}
DECLARING = Modules(_declaring, most=1, capability=[*_CAPABILITIES, "SubgroupDispatch"])


@suite.test(cases=DECLARING.axes, effort=50)
def test_capability(t: Fixture, capability: str) -> None:
    """A module may declare each capability that the device's features require."""
    if capability not in required_of(t.device, partial(t.query, t.device_id)):
        t.skip("no feature of the device requires it")
    data = t.array(UINT, ITEMS)
    with DECLARING.running(t, capability) as kernel:
        t.compute(kernel, [data], data * 3, ITEMS)


_NEWER_THAN_1_2 = {
    "generic_atomic": Member(
        f"""OpStore {at("uint", "%out")} %x
        %p = OpPtrCastToGeneric %generic_uint {at("uint", "%out")}
        %y = OpIAdd %uint (OpAtomicIAdd %uint %p Widest Relaxed %x) (OpIAdd %uint %x %x)""",
        needs=["generic"],
    ),
    "enqueued_size": Member(
        f"%y = OpIMul %uint %x {built_in('EnqueuedWorkgroupSize')}", needs=["opencl_2_0"]
    ),
    "linear_id": Member(
        """%linear = OpUConvert %uint (OpLoad %size_t %GlobalLinearId)
        %y = OpIAdd %uint (OpIMul %uint %x %uint:3) (OpISub %uint %linear %i)"""
    ),
}
UNNAMED = Modules(
    lambda uses: replace(uses, text=f"OpSource Unknown 0\n{mapping(uses.text)}"),
    most=1,
    uses=_NEWER_THAN_1_2,
)


@suite.test(cases=UNNAMED.axes, effort=50)
def test_unknown_source_language(t: Fixture, uses: Member) -> None:
    """OpSource has no meaning, so a module may use the features of OpenCL C 2.0 without it."""
    t.need_group((3,))
    data = t.array(UINT, 3 * ITEMS)
    with UNNAMED.running(t, uses) as kernel:
        t.compute(kernel, [data], data * 3, t.grid(kernel, (3,), (ITEMS,)))


PLAIN = Modules(lambda: TRIPLED)


@suite.test(Tag.KHRONOS)
def test_get_program_il(t: Fixture) -> None:
    """A program gives back the module that it was made of."""
    program = t.context.program_from_il(code := PLAIN.code(t), built=False)
    t.expect_info(program, Info.PROGRAM_IL, list(code.data))


def _passing(scalar: Element, width: int) -> str:
    """After a byte, so that it is not aligned by chance."""
    kind = scalar.vector(width).c_name
    return f"""
        kernel $name (%uchar %before) (%{kind} %given) (%global_{kind} %out) {{
        OpStore %out %given
        }}"""


BY_VALUE = Modules(_passing, most=64, scalar=TYPES, width=ALL_WIDTHS)


@suite.test(cases=BY_VALUE.axes, effort=30)
def test_argument_by_value(t: Fixture, scalar: Element, width: int) -> None:
    """A scalar or a vector arrives as the host gave it."""
    vector = scalar.vector(width)
    data = t.array(vector, 1)
    with BY_VALUE.running(t, scalar, width) as kernel:
        out = t.buffer(unlike=data)
        t.queue.launch(kernel, [UCHAR(1), data, out], 1)
        t.expect_contents(out, data, element=vector)


_OTHER_ARGUMENTS = {
    "structure": mapping(
        "%y = OpIAdd %uint %x (OpCompositeExtract %uint %given 1 1)", "(%S %given)"
    ).replace("kernel", "%S = OpTypeStruct %uint (OpTypeStruct %uint %uint)\nkernel"),
    "constant": mapping(
        f"%y = OpIAdd %uint %x (OpLoad %uint {at('uint', '%given', '%uint:2', 'constant')})",
        "(%constant_uint %given)",
    ),
    "local": mapping(
        f"""
        %slot = {at("uint", "%given", "%i", "local")}
        OpStore %slot %x Volatile
        %y = OpIAdd %uint (OpLoad %uint %slot Volatile) %uint:7""",
        "(%local_uint %given)",
    ),
}
OTHER_ARGUMENTS = Modules(lambda kind: _OTHER_ARGUMENTS[kind], kind=list(_OTHER_ARGUMENTS))


@suite.test(cases=OTHER_ARGUMENTS.axes, effort=30)
def test_argument(t: Fixture, kind: str) -> None:
    """A structure, constant memory and local memory can be arguments."""
    data, words = t.array(UINT, ITEMS), np.array([1, 2, 7], np.uint32)
    given: dict[str, Argument] = {
        "structure": words,
        "constant": t.buffer(holding=words),
        "local": Local(4 * ITEMS),
    }
    with OTHER_ARGUMENTS.running(t, kind) as kernel:
        out = t.buffer(unlike=data + 7)
        t.queue.launch(kernel, [given[kind], t.buffer(holding=data), out], ITEMS)
        t.expect_contents(out, data + 7)


# Each by the work-item function of the same meaning.
_BUILT_INS = {
    "GlobalInvocationId": "global_id",
    "GlobalSize": "global_size",
    "GlobalOffset": "global_offset",
    "LocalInvocationId": "local_id",
    "WorkgroupSize": "local_size",
    "EnqueuedWorkgroupSize": "enqueued_local_size",
    "WorkgroupId": "group_id",
    "NumWorkgroups": "num_groups",
    "WorkDim": "work_dim",
    "GlobalLinearId": "global_linear_id",
    "LocalInvocationIndex": "local_linear_id",
}
_SCALAR_BUILT_INS = {
    "WorkDim": "uint",
    "GlobalLinearId": "size_t",
    "LocalInvocationIndex": "size_t",
}
_WAYS = ("whole", "chain", "call")
_SHAPES = {
    "1d": ((7,), (3,), (), (11,)),
    "3d": ((3, 2, 5), (2, 4, 3), (), (100, 20, 3)),
    "partial_2d": ((5, 3), (2, 3), (2, 1)),
}


def linear(ids: str, sizes: str, less: str = "") -> str:
    """The place in three dimensions of these built-in ids, from which `less` is taken."""

    def axis(n: int) -> str:
        own = built_in(ids, n)
        return f"(OpISub %uint {own} {built_in(less, n)})" if less else own

    index = axis(2)
    for n in 1, 0:
        index = f"(OpIAdd %uint (OpIMul %uint {index} {built_in(sizes, n)}) {axis(n)})"
    return index


ITEM_OF_GRID = f"%i = {linear('GlobalInvocationId', 'GlobalSize', 'GlobalOffset')}"
_ANSWERING = frame(f"kernel $name (%uint %part) (%global_uint %out) {{\n{ITEM_OF_GRID}\n", needs=())


def _reading(variable: str, way: str) -> Member | None:
    """The ways are to load it whole, to load each lane through a chain, and to do so in a call."""
    kind = _SCALAR_BUILT_INS.get(variable)
    if kind:
        lanes = [f"(OpUConvert %uint (OpLoad %{kind} %{variable}))"] * 3
    elif way == "chain":
        pointer = "(OpTypePointer Input %size_t)"
        chains = (f"(OpInBoundsAccessChain {pointer} %{variable} %uint:{n})" for n in range(3))
        lanes = [f"(OpUConvert %uint (OpLoad %size_t {chain}))" for chain in chains]
    else:
        lanes = [built_in(variable, n) for n in range(3)]
    value, text = f"(OpCompositeConstruct %uint3 {' '.join(lanes)})", ""
    if way == "call":
        text = f"%f = function %uint3 DontInline {{\nOpReturnValue {value}\n}}\n"
        value = "(OpFunctionCall %uint3 %f)"
    return Member(
        f"{text}OpExtInst %void %std vstoren {value} (OpUConvert %size_t %i) %out", _ANSWERING
    )


BUILT_INS = Modules(_reading, apart=["way"], most=1, variable=list(_BUILT_INS), way=_WAYS)


@suite.test(each=list(_BUILT_INS), cases=axes(way=_WAYS, shape=_SHAPES), effort=10)
def test_built_in(t: Fixture, variable: str, way: str, shape: GridSizes) -> None:
    """A built-in variable has what the work-item function of that meaning returns."""
    with BUILT_INS.running(t, variable, way) as kernel:
        grid = t.grid(kernel, *shape)
        answers = grid.answers(_BUILT_INS[variable])
        t.compute(kernel, [BUILT_INS.place(variable, way)], answers, grid, variable)


@dataclass(frozen=True)
class Mode:
    text: str
    required: tuple[int, ...] = (0, 0, 0)
    needs: tuple[str, ...] = ()


_MODES = {
    "local_size": Mode("OpExecutionMode %self LocalSize 3 1 1", (3, 1, 1)),
    "local_size_hint": Mode("OpExecutionMode %self LocalSizeHint 8 2 1"),
    "vec_type_hint": Mode("OpExecutionMode %self VecTypeHint 0x40005"),
    "local_size_id": Mode(
        "OpExecutionModeId %self LocalSizeId %uint:3 %uint:1 %uint:1", (3, 1, 1), ("spirv_1_2",)
    ),
    "local_size_hint_id": Mode(
        "OpExecutionModeId %self LocalSizeHintId %uint:8 %uint:2 %uint:1", needs=("spirv_1_2",)
    ),
}
MODES = Modules(
    lambda mode: mapping(f"{mode.text}\n%y = OpIMul %uint %x %uint:3"), most=1, mode=_MODES
)


@suite.test(cases=MODES.axes, effort=50)
def test_execution_mode(t: Fixture, mode: Mode) -> None:
    """A required size is reported, a hint requires nothing, and the kernel runs."""
    t.need_group((3,))
    data = t.array(UINT, 3 * ITEMS)
    with MODES.running(t, mode) as kernel:
        query = Info.KERNEL_COMPILE_WORK_GROUP_SIZE
        t.expect_info(kernel, query, list(mode.required), argument=t.device_id)
        t.compute(kernel, [data], data * 3, t.grid(kernel, (3,), (ITEMS,)))


UNFUSED = Modules(
    lambda scalar: (
        f"""
        kernel $name (%global_$scalar %in) (%global_$scalar %products) (%global_$scalar %out) {{
        OpExecutionMode %self ContractionOff
        {ITEM}
        %x = OpLoad %$scalar {at("$scalar", "%in")}
        %rounded = OpLoad %$scalar {at("$scalar", "%products")}
        OpStore {at("$scalar", "%out")} (OpFSub %$scalar (OpFMul %$scalar %x %x) %rounded)
        }}"""
    ),
    scalar=(FLOAT, DOUBLE),
)


@suite.test(cases=UNFUSED.axes, effort=50)
def test_contraction_off(t: Fixture, scalar: Element) -> None:
    """A product is rounded before it is used, so the rounded product cancels it."""
    if default_rounding(t.device, scalar.dtype) != "rte":
        t.need("fp32_nearest")
    x, zeros = t.array(scalar, ITEMS, between=(1, 2)), np.zeros(ITEMS, scalar.dtype)
    with UNFUSED.running(t, scalar) as kernel:
        t.compute(kernel, [x, x * x], Allowed.between(zeros, zeros), ITEMS)


@dataclass(frozen=True)
class Printing:
    """`operands` follow the format, and `printed` is what they give for `%x` of 0xFFFFFF85."""

    format: str
    operands: str
    printed: str
    needs: tuple[str, ...] = ()


_LONG = "(OpIMul %ulong (OpSConvert %ulong %x) %ulong:0x100000001)"
_FLOAT = "(OpFMul %{0} (OpConvertSToF %{0} %x) %{0}:0.125)".format
_SCALARS = {
    "int32": Printing(
        "%d %i %u %o %x %X %hhd %hhu %hd %hx %c",
        "%x " * 10 + "%uint:65",
        "-123 -123 4294967173 37777777605 ffffff85 FFFFFF85 -123 133 -123 ff85 A",
    ),
    "int64": Printing(
        "%ld %li %lu %lo %lx %lX",
        f"{_LONG} " * 6,
        "-528280977531 -528280977531 18446743545428574085 1777777770237777777605"
        " ffffff84ffffff85 FFFFFF84FFFFFF85",
        ("int64",),
    ),
    **{
        label: Printing(
            "%f %.1F %e %.2E %g %G %.5a",
            f"{_FLOAT(kind.c_name)} " * 6 + f"%{kind.c_name}:1.5",
            "-15.375000 -15.4 -1.537500e+01 -1.54E+01 -15.375 -15.375 0x1.80000p+0",
            kind.needs,
        )
        for label, kind in (("fp32", FLOAT), ("fp64", DOUBLE))
    },
}
_VECTORS = {
    "uchar3": Printing(
        "%v3hhd",
        "(OpCompositeConstruct %uchar3 %uchar:1 (OpUConvert %uchar %x) %uchar:3)",
        "1,-123,3",
    ),
    "ushort2": Printing("%v2hu", "%ushort2:1,65535", "1,65535"),
    "uint4": Printing(
        "%v4hlx", "(OpCompositeConstruct %uint4 %x %uint:1 %uint:2 %x)", "ffffff85,1,2,ffffff85"
    ),
    "ulong2": Printing("%v2ld", "%ulong2:-1,4294967296", "-1,4294967296", ULONG.needs),
    "float2": Printing(
        "%.3v2hlf", f"(OpCompositeConstruct %float2 {_FLOAT('float')} %float:2)", "-15.375,2.000"
    ),
    "double2": Printing("%.1v2lf", "%double2:0.5,-8", "0.5,-8.0", DOUBLE.needs),
    "result": Printing("100%%", "", "100%"),
}


def _literal(text: str) -> str:
    kind, codes = f"uchar[{len(text) + 1}]", (f"%uchar:{code}" for code in (*text.encode(), 0))
    array = f"(OpConstantComposite %{kind} {' '.join(codes)})"
    variable = f"(OpVariable %constant_{kind} UniformConstant {array} @Constant)"
    return f"(OpInBoundsPtrAccessChain %constant_uchar {variable} %uint:0 %uint:0)"


_VECTORS["string"] = Printing("<%s>", _literal("a string"), "<a string>")
_PRINTING = frame("kernel $name (%uint %part) (%uint %x) (%global_uint %out) {\n", needs=())


def _printing(row: Printing) -> Member:
    call = f"(OpExtInst %uint %std printf {_literal(row.format + chr(10))} {row.operands})"
    return Member(f"OpStore %out {call}", _PRINTING)


def _register(tag: Tag, name: str, rows: dict[str, Printing]) -> None:
    modules = Modules(_printing, apart=[], row=rows)

    @suite.test(tag, name=name, each=rows, family=name, effort=30)
    def test(t: Fixture, row: Printing) -> None:
        """printf prints operands of the types that the environment lists."""
        with modules.running(t, row) as kernel:
            out = t.buffer(unlike=(zero := np.zeros(1, np.uint32)))
            with t.capture_stdout() as printed:
                t.queue.launch(kernel, [modules.place(row), 0xFFFFFF85, out], 1)
                t.queue.finish()
            t.expect_printed(printed, f"{row.printed}\n")
            if row is _VECTORS["result"]:
                t.expect_contents(out, zero, "what printf returns")


_register(Tag.KHRONOS, "test_extinst_printf_operands_scalar_{}", _SCALARS)
_register(Tag.EXTENDED, "test_std_printf_{}", _VECTORS)

# Each scope with its bit among the capabilities.
_CLOCKS = {"Device": 1, "Workgroup": 2, "Subgroup": 4}
_MOST_READS = 2**26


def _clock(scope: str, result: str) -> Member:
    """It reads until the clock has moved, and gives 1 if that was forward."""
    read = f"(OpBitcast %ulong (OpReadClockKHR %{result} {scope}))"
    body = f"""
        %first = {read}
        OpBranch %loop
        %loop:
        %k = OpPhi %uint %uint:0 %entry %next %loop
        %next = OpIAdd %uint %k %uint:1
        %passed = OpISub %ulong {read} %first
        %may_wait = OpULessThan %bool %next %uint:{_MOST_READS}
        %waits = OpLogicalAnd %bool %may_wait (OpIEqual %bool %passed %ulong:0)
        OpLoopMerge %end %loop None
        OpBranchConditional %waits %loop %end
        %end:
        %y = OpSelect %uint (OpSGreaterThan %bool %passed %ulong:0) %uint:1 %uint:0"""
    return Member(mapping(body), needs=["cl_khr_kernel_clock", "int64"])


CLOCKS = Modules(_clock, most=1, scope=list(_CLOCKS), result=("ulong", "uint2"))


@suite.test(cases=CLOCKS.axes, needs=["cl_khr_kernel_clock"], effort=50)
def test_core_readclockkhr(t: Fixture, scope: str, result: str) -> None:
    """The clock goes forward."""
    if not t.query(t.device_id, Info.DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR) & _CLOCKS[scope]:
        t.skip("the device has no clock of this scope")
    with CLOCKS.running(t, scope, result) as kernel:
        t.compute(kernel, [t.array(UINT, 1)], np.ones(1, np.uint32), 1, "whether it went forward")

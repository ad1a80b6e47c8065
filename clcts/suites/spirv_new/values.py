"""Constants, copies, undefined values, and the parts of vectors, arrays and structures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Array,
    Element,
    Operation,
    Tag,
)

from .building import at, cast, scalar_of, table
from .integers import ARITHMETIC, COMPARISONS, LOGIC, TYPES, as_number
from .snippets import Sections, register, snippet

# No compiler can tell that this is true.
ALWAYS = "(OpINotEqual %bool %pitch %uint:0)"
SPECIALISED = ("opencl_2_2",)


@dataclass(frozen=True)
class Kind:
    """A type. `leaves` has its scalars or vectors by their offsets, and `paths` the indices of each
    in a structure. `whole` makes a value of the leaves by the instruction `op`."""

    name: str
    leaves: dict[int, Element]
    paths: Sequence[str] = ()
    declared: str = ""
    whole: str = field(default="{0}")

    def checked(self, text: str, model: Callable[..., Any]) -> Operation:
        """`text` makes `%value`, which is stored whole and read back by the host's layout."""
        kinds = list(self.leaves.values())
        loads = (
            f"OpLoad %{x.c_name} {cast(x.c_name, at('uchar', '%own', f'%uint:{offset}'))} Volatile"
            for offset, x in self.leaves.items()
        )
        lines = self.declared, text, f"OpStore {cast(self.name, '%own')} %value", *loads
        call = next(x for x in text.splitlines() if x.startswith("%value")).partition("= ")[2]
        return snippet(kinds, "\n".join(lines), kinds, model, spare=32, call=call)


_INNER = "%Inner = OpTypeStruct %int %char"
KINDS = {
    **{x.label: Kind(x.c_name, {0: x}) for x in (*ALL_SCALARS, INT.vector(3), INT.vector(4))},
    "struct_int_char": Kind(
        "Inner", {0: INT, 4: CHAR}, ["0", "1"], _INNER, "({op} %Inner {0} {1})"
    ),
    "struct_int_float": Kind(
        "S", {0: INT, 4: FLOAT}, ["0", "1"], "%S = OpTypeStruct %int %float", "({op} %S {0} {1})"
    ),
    "struct_struct": Kind(
        "Outer",
        {0: INT.vector(2), 8: INT, 12: CHAR},
        ["0", "1 0", "1 1"],
        f"{_INNER}\n%Outer = OpTypeStruct %int2 %Inner",
        "({op} %Outer {0} ({op} %Inner {1} {2}))",
    ),
}


def numbers(kind: Element, turn: int = 0) -> Array:
    """One for each lane. They use the top bit and the bottom one, and differ in every byte."""
    places = np.arange(kind.width) + 4 * turn
    if kind.dtype.kind == "f":
        return np.asarray((-np.pi * 3 ** places.astype(np.int64)).astype(kind.dtype))
    size = kind.dtype.itemsize
    words = (0xF1E2D3C4B5A69789 - 0x0204020402040204 * int(n) for n in places)
    return np.array([x >> 64 - 8 * size | 1 for x in words], f"u{size}").view(kind.dtype)


def _listed(kind: Element, turn: int = 0) -> str:
    return ",".join(map(str, numbers(kind, turn).tolist()))


def _constant(kind: Kind) -> Operation:
    leaves = list(kind.leaves.values())
    parts = (f"%{x.c_name}:{_listed(x, n)}" for n, x in enumerate(leaves))
    value = kind.whole.format(*parts, op="OpConstantComposite")
    text = f"%value = OpCopyObject %{kind.name} {value}"
    return kind.checked(text, lambda *_: [numbers(x, n) for n, x in enumerate(leaves)])


def _constructed(kind: Kind) -> str:
    return kind.whole.format("%x", "%y", "%z", op="OpCompositeConstruct")


def _copy(kind: Kind) -> Operation:
    return kind.checked(f"%value = OpCopyObject %{kind.name} {_constructed(kind)}", lambda *x: x)


def _undef(kind: Kind) -> Operation:
    """No part of the result comes from the undefined value."""
    value, width = f"(OpUndef %{kind.name})", kind.leaves[0].width
    for path, operand in zip(kind.paths, ("%x", "%y", "%z"), strict=False):
        value = f"(OpCompositeInsert %{kind.name} {operand} {value} {path})"
    if not kind.paths and width > 1:
        lanes = " ".join(str(width + n) for n in range(width))
        value = f"(OpVectorShuffle %{kind.name} {value} %x {lanes})"
    elif not kind.paths:
        value = f"(OpSelect %{kind.name} {ALWAYS} %x {value})"
    return kind.checked(f"%value = {value}", lambda *x: x)


def _truth(text: str, is_true: bool, needs: tuple[str, ...] = ()) -> Operation:
    model = (lambda x, y: x) if is_true else (lambda x, y: y)
    return snippet([UINT, UINT], f"OpSelect %uint {text} %x %y", UINT, model, needs=needs)


def _specialised(scalar: Element) -> Operation:
    """One keeps its default, one is given a value, and one is given two in turn."""
    first, second, third = (_listed(scalar, n) for n in range(3))
    text = "\n".join(
        f"OpCopyObject %{scalar.c_name} (OpSpecConstant %{scalar.c_name} {first} @Given {given})"
        for given in ("", second, f"{second} {third}")
    )
    expected = [numbers(scalar, n) for n in range(3)]
    return snippet([UINT], text, [scalar] * 3, lambda x: expected, needs=SPECIALISED)


def _specialised_truth(is_true: bool) -> Operation:
    """Any byte but 0 is true."""
    op, given = (
        ("OpSpecConstantTrue", ["", "0", "0 2"])
        if is_true
        else ("OpSpecConstantFalse", ["", "128", "1 0"])
    )
    text = "\n".join(as_number(f"{op} %bool @Given {x}", 1) for x in given)
    expected = [is_true, not is_true, is_true]
    return snippet([UINT], text, [UCHAR] * 3, lambda x: expected, needs=SPECIALISED)


def _extract(vector: Element, index: Element = UINT) -> Operation:
    return snippet(
        [vector, index],
        f"OpVectorExtractDynamic %{scalar_of(vector)} %x %y",
        _lane(vector),
        lambda x, y: x[np.arange(len(x)), y],
        valid=lambda x, y: [x, y % vector.width],
    )


def _insert(vector: Element, index: Element = UINT) -> Operation:
    return snippet(
        [vector, _lane(vector), index],
        f"OpVectorInsertDynamic %{vector.c_name} %x %y %z",
        vector,
        lambda x, y, z: np.where(np.arange(vector.width) == z[:, None], y[:, None], x),
        valid=lambda x, y, z: [x, y, z % vector.width],
    )


def _lane(vector: Element) -> Element:
    return next(x for x in ALL_SCALARS if x.c_name == scalar_of(vector))


_VECTORS = [
    x.vector(n) for x, n in ((CHAR, 16), (DOUBLE, 2), (FLOAT, 4), (HALF, 8), (INT, 4), (LONG, 2))
]
_UNDEFINED_TRUTH = f"(OpSelect %bool {ALWAYS} %{{}} (OpUndef %bool))"
KHRONOS: Sections = {
    "A constant has its value, and a structure its layout.": {
        **{f"op_constant_{name}_simple": _constant(kind) for name, kind in KINDS.items()},
        "op_constant_true_simple": _truth("%true", True),
        "op_constant_false_simple": _truth("%false", False),
    },
    "A copy has the value of its operand.": {
        f"op_copy_{name}_simple": _copy(kind) for name, kind in KINDS.items()
    },
    "An undefined value does not spoil what takes its place.": {
        **{f"op_undef_{name}_simple": _undef(kind) for name, kind in KINDS.items()},
        "op_undef_true_simple": _truth(_UNDEFINED_TRUTH.format("true"), True),
        "op_undef_false_simple": _truth(_UNDEFINED_TRUTH.format("false"), False),
    },
    "A specialisation constant has its default, or else the last value that it was given.": {
        **{f"op_spec_constant_{x.label}_simple": _specialised(x) for x in TYPES},
        "op_spec_constant_true_simple": _specialised_truth(True),
        "op_spec_constant_false_simple": _specialised_truth(False),
    },
    "The lane is the one that the index names at run time.": {
        **{f"op_vector_{x.label}_extract": _extract(x) for x in _VECTORS},
        **{f"op_vector_{x.label}_insert": _insert(x) for x in _VECTORS},
    },
    "A composite has its parts in order.": {
        "op_composite_construct_int4": snippet(
            [INT, INT.vector(2), INT],
            "OpCompositeConstruct %int4 %x (OpCompositeExtract %int %y 1) "
            "(OpCompositeExtract %int %y 0) %z",
            INT.vector(4),
            lambda x, y, z: np.column_stack([x, y[:, ::-1], z]),
        ),
        "op_composite_construct_struct": KINDS["struct_struct"].checked(
            f"%value = {_constructed(KINDS['struct_struct'])}", lambda *x: x
        ),
    },
    "A logical copy has each member of its operand.": {
        "spirv14_copylogical": snippet(
            [UINT, FLOAT],
            """
            %First = OpTypeStruct %uint %float
            %Second = OpTypeStruct %uint %float
            %copy = OpCopyLogical %Second (OpCompositeConstruct %First %x %y)
            OpCompositeExtract %uint %copy 0
            OpCompositeExtract %float %copy 1""",
            [UINT, FLOAT],
            lambda *x: x,
            needs=("spirv_1_4",),
        ),
    },
    "One truth value chooses a whole structure, array or vector.": {
        "spirv14_select_composite": snippet(
            [UINT, UINT],
            """
            %S = OpTypeStruct %uint %uint
            %less = OpULessThan %bool %x %y
            %s = OpSelect %S %less (OpCompositeConstruct %S %x %y) (OpCompositeConstruct %S %y %x)
            %xy = OpCompositeConstruct %uint[2] %x %y
            %a = OpSelect %uint[2] %less %xy (OpCompositeConstruct %uint[2] %y %x)
            OpCompositeExtract %uint %s 0
            OpCompositeExtract %uint %a 1
            OpSelect %uint2 %less (OpCompositeConstruct %uint2 %x %y) %uint2:3,4""",
            [UINT, UINT, UINT.vector(2)],
            lambda x, y: [
                np.minimum(x, y),
                np.maximum(x, y),
                np.where((x < y)[:, None], np.column_stack([x, y]), [3, 4]),
            ],
            needs=("spirv_1_4",),
        ),
    },
}


def _shuffle(scalar: Element, width: int) -> Operation:
    """From two vectors of different widths, the last lane first."""
    vector, picks = scalar.vector(width), [(width + 2 - 5 * n) % (width + 3) for n in range(width)]
    text = f"OpVectorShuffle %{vector.c_name} %x %y {' '.join(map(str, picks))}"
    return snippet(
        [vector, scalar.vector(3)], text, vector, lambda x, y: np.hstack([x, y])[:, picks]
    )


def _construct(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    lanes = (f"(OpCompositeExtract %{scalar.c_name} %x {n})" for n in reversed(range(width)))
    text = f"OpCompositeConstruct %{vector.c_name} {' '.join(lanes)}"
    return snippet([vector], text, vector, lambda x: x[:, ::-1])


def _join(scalar: Element, width: int) -> Operation:
    parts = {3: (1, 2), 4: (3, 1), 16: (3, 8, 1, 4)}[width]
    vector, names = scalar.vector(width), " ".join(["%x", "%y", "%z", "%w"][: len(parts)])
    text = f"OpCompositeConstruct %{vector.c_name} {names}"
    return snippet([scalar.vector(n) for n in parts], text, vector, lambda *x: np.column_stack(x))


def _last_lane(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    lane = f"(OpCompositeExtract %{scalar.c_name} %y {width - 2})"
    text = f"OpCompositeInsert %{vector.c_name} {lane} %x {width - 1}"
    return snippet([vector] * 2, text, vector, lambda x, y: np.column_stack([x[:, :-1], y[:, -2]]))


def _vector_constants(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    lanes = np.resize(numbers(scalar.vector(3)), width) if scalar is HALF else numbers(vector)
    texts = (
        f"OpCopyObject %{vector.c_name} %{vector.c_name}:{x}"
        for x in (",".join(map(str, lanes.tolist())), "null")
    )
    return snippet([UINT], "\n".join(texts), [vector] * 2, lambda x: [lanes, 0])


table(
    "core",
    {
        "VectorExtractDynamic": lambda scalar, width: _extract(scalar.vector(width), UCHAR),
        "VectorInsertDynamic": lambda scalar, width: _insert(scalar.vector(width), USHORT),
        "VectorShuffle": _shuffle,
        "CompositeConstruct": _construct,
        "CompositeInsert": _last_lane,
        "ConstantComposite": _vector_constants,
    },
    "Each lane comes from the right place.",
    per_kernel=3,
    scalar=TYPES,
    width=ALL_WIDTHS[1:],
)

table(
    "core",
    {"CompositeConstruct_of_vectors": _join},
    "Vectors may be among the parts of a vector.",
    scalar=(UCHAR, FLOAT),
    width=(3, 4, 16),
)

_NESTED = """
    %Inner = OpTypeStruct %uchar %uint[3] %float2
    %Outer = OpTypeStruct %ushort %Inner[2]"""
EXTENDED: Sections = {
    "Each part of a composite is where its indices say.": {
        "composite_nested": snippet(
            [UINT, FLOAT],
            f"""{_NESTED}
            %first = OpCompositeInsert %Outer %x %Outer:null 1 1 1 2
            %both = OpCompositeInsert %Outer %y %first 1 0 2 1
            OpCompositeExtract %uint (OpCompositeExtract %Inner %both 1 1) 1 2
            OpCompositeExtract %uint %both 1 0 1 2
            OpCompositeExtract %float2 %both 1 0 2
            OpCompositeExtract %float %first 1 0 2 1""",
            [UINT, UINT, FLOAT.vector(2), FLOAT],
            lambda x, y: [x, 0, np.column_stack([np.zeros_like(y), y]), 0],
        ),
        "composite_of_truths": snippet(
            [UINT, UINT],
            f"""
            %less = OpULessThan %bool %x %y
            %both = OpCompositeInsert %bool3 %less %bool3:true,false,true 2
            {as_number("OpVectorShuffle %bool4 %both %bool2:null 2 0 4 1", 4)}""",
            UCHAR.vector(4),
            lambda x, y: np.column_stack(np.broadcast_arrays(x < y, 1, 0, 0)),
        ),
        "shuffle_with_undefined_lane": snippet(
            [UINT.vector(4)],
            """
            %some = OpVectorShuffle %uint3 %x %x 7 0xFFFFFFFF 1
            OpVectorShuffle %uint2 %some %some 2 3""",
            UINT.vector(2),
            lambda x: x[:, [1, 3]],
        ),
    },
    "A specialisation constant reaches what is made of it.": {
        "spec_constant_composite": snippet(
            [UINT],
            """
            %S = OpTypeStruct %uchar %uint3
            %a = OpSpecConstant %uint 1 @Given 50
            %v = OpSpecConstantComposite %uint3 %uint:7 %a (OpSpecConstant %uint 9 @Given)
            %s = OpSpecConstantComposite %S (OpSpecConstant %uchar 2 @Given 200) %v
            OpCompositeExtract %uint3 %s 1
            OpCompositeExtract %uchar %s 0""",
            [UINT.vector(3), UCHAR],
            lambda x: [[7, 50, 9], 200],
            needs=SPECIALISED,
        ),
        "spec_constant_array_length": snippet(
            [UINT],
            f"""
            %Row = OpTypeArray %uint (OpSpecConstant %uint 2 @Given 5)
            %rows = {cast("Row", "%own")}
            OpStore {at("uint", cast("uint", "%own"), "%uint:5")} %x
            OpLoad %uint (OpInBoundsPtrAccessChain %global_uint %rows %uint:1 %uint:0) Volatile""",
            UINT,
            lambda x: x,
            spare=64,
            needs=SPECIALISED,
        ),
    },
}
register(Tag.EXTENDED, "values", EXTENDED)


def _folded(text: str, kind: Element | None, value: Any) -> Operation:
    """Of `%a` and `%b`, which are -23 and 5, `%f` and `%g`, -7.5 and 2, and `%p` and `%q`, true and
    false. The first of each pair has that value from the host. No `kind` stands for a truth."""
    constants = """
        %a = OpSpecConstant %uint 1 @Given -23
        %b = OpSpecConstant %uint 5
        %f = OpSpecConstant %float 1 @Given -7.5
        %g = OpSpecConstant %float 2
        %p = OpSpecConstantFalse %bool @Given 1
        %q = OpSpecConstantFalse %bool
        %v = OpSpecConstantComposite %uint2 %a %b"""
    made = f"OpSpecConstantOp %{kind.c_name if kind else 'bool'} {text}"
    last = f"OpCopyObject %{kind.c_name} ({made})" if kind else as_number(made, 1)
    return snippet(
        [UINT], f"{constants}\n{last}", kind or UCHAR, lambda x: value, needs=SPECIALISED
    )


def _pair(name: str) -> list[Array]:
    return [np.array([-23 if name[0] == "S" else 2**32 - 23]), np.array([5])]


_FOLDED: dict[str, tuple[Element | None, Any]] = {
    **{
        f"{name} {'%a %b' if count > 1 else '%a'}": (INT, exact(*_pair(name)[:count]))
        for name, (count, exact) in ARITHMETIC.items()
    },
    **{f"{name} %a %b": (None, holds(*_pair(name))) for name, holds in COMPARISONS.items()},
    **{
        f"{name} %p %q": (None, holds(True, False))
        for name, holds in LOGIC.items()
        if name != "LogicalNot"
    },
    "LogicalNot %p": (None, False),
    "ShiftLeftLogical %a %b": (INT, -23 << 5),
    "ShiftRightLogical %a %b": (UINT, 2**32 - 23 >> 5),
    "ShiftRightArithmetic %a %b": (INT, -1),
    "Select %p %a %b": (INT, -23),
    "SConvert %a": (LONG, -23),
    "UConvert %a": (ULONG, 2**32 - 23),
    "VectorShuffle %v %v 1 2 3": (INT.vector(3), [5, -23, 5]),
    "CompositeExtract %v 0": (INT, -23),
    "CompositeInsert %a %v 1": (INT.vector(2), -23),
    "ConvertFToS %f": (INT, -7),
    "ConvertFToU %g": (UINT, 2),
    "ConvertSToF %a": (FLOAT, -23),
    "ConvertUToF %b": (FLOAT, 5),
    "FConvert %f": (DOUBLE, -7.5),
    "Bitcast %f": (UINT, 0xC0F00000),
    "FNegate %f": (FLOAT, 7.5),
    "FAdd %f %g": (FLOAT, -5.5),
    "FSub %f %g": (FLOAT, -9.5),
    "FMul %f %g": (FLOAT, -15),
}
table(
    "core",
    {"SpecConstantOp": lambda op: _folded(op, *_FOLDED[op])},
    "An operation on specialisation constants is worked out with the values that they were given.",
    op={text.split()[0].lower(): text for text in _FOLDED},
)

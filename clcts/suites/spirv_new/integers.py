"""The core instructions on integers and truth values."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    CHAR,
    INT,
    INTEGERS,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    Allowed,
    Array,
    Draws,
    Element,
    Operation,
    exactly,
    integer,
)
from clcts.models.integers.extensions import bit_extract, bit_insert, bit_reverse, dot_product
from clcts.models.integers.functions import FUNCTIONS
from clcts.models.integers.numbers import bits, operands, quotient, unbounded, wrapped

from .building import table
from .snippets import snippet

# SPIR-V has no signed types: the instruction says how it takes its operands.
UNSIGNED = INTEGERS[1::2]
SCALE = 1 / 4
Exact = Callable[..., Any]


def truths(width: int) -> str:
    return f"%bool{width}" if width > 1 else "%bool"


def as_number(truth: str, width: int) -> str:
    """1 or 0, in each lane of a `uchar`."""
    kind = UCHAR.vector(width).c_name
    return f"OpSelect %{kind} ({truth}) %{kind}:1 %{kind}:0"


def _taken(name: str, scalar: Element) -> Element:
    return integer(scalar.size, name.startswith("S") and not name.startswith("Shift"))


def _operation(
    kind: Element, width: int, count: int, results: dict[str, Element], exact: Exact,
    valid: Callable[..., list[Array]] = lambda *columns: list(columns), first: str = "",
) -> Operation:  # fmt: skip
    """`exact` gets the operands without bounds, and gives a list. The results are its low bits."""

    def model(device: object, *inputs: Array) -> list[Allowed]:
        values = exact(*(unbounded(x) for x in inputs))
        return [exactly(wrapped(x, y)) for x, y in zip(values, results.values(), strict=True)]

    def inputs(draws: Draws) -> list[Array]:
        return valid(*operands(kind, count, draws))

    return Operation([kind.vector(width)] * count, results, model, inputs, first=first, scale=SCALE)


def _divisible(x: Array, y: Array) -> list[Array]:
    is_open = (y == 0) | ((x == np.iinfo(x.dtype).min) & (y == -1))
    return [x, np.where(is_open, y.dtype.type(3), y)]


def arithmetic(name: str, count: int, exact: Exact, scalar: Element, width: int) -> Operation:
    kind = _taken(name, scalar)
    results = {
        f"Op{name} %{scalar.vector(width).c_name} {' '.join(['%x', '%y'][:count])}": kind.vector(
            width
        )
    }
    divides = {"valid": _divisible} if name[1:] in ("Div", "Mod", "Rem") else {}
    return _operation(kind, width, count, results, lambda *x: [exact(*x)], **divides)  # type: ignore[arg-type]


ARITHMETIC: dict[str, tuple[int, Exact]] = {
    "IAdd": (2, operator.add),
    "ISub": (2, operator.sub),
    "IMul": (2, operator.mul),
    "SNegate": (1, operator.neg),
    "Not": (1, operator.invert),
    "BitwiseAnd": (2, operator.and_),
    "BitwiseOr": (2, operator.or_),
    "BitwiseXor": (2, operator.xor),
    "UDiv": (2, quotient),
    "SDiv": (2, quotient),
    "UMod": (2, operator.mod),
    "SMod": (2, operator.mod),
    "SRem": (2, lambda x, y: x - quotient(x, y) * y),
}
table(
    "core",
    {name: partial(arithmetic, name, *row) for name, row in ARITHMETIC.items()},
    "Each lane has the low bits of the exact result.",
    scalar=UNSIGNED,
    width=ALL_WIDTHS,
)


def _pair(name: str, exact: Exact, scalar: Element, width: int) -> Operation:
    kind, vector = _taken(name, scalar), scalar.vector(width).c_name
    first = f"%Pair = OpTypeStruct %{vector} %{vector}\n%pair = Op{name} %Pair %x %y"
    results = {f"OpCompositeExtract %{vector} %pair {n}": kind.vector(width) for n in (0, 1)}
    both = _operation(kind, width, 2, results, partial(exact, bits(scalar)), first=first)
    return replace(both, call=f"Op{name} %Pair %x %y")


_PAIRS: dict[str, Exact] = {
    "IAddCarry": lambda size, x, y: [x + y, x + y >> size],
    "ISubBorrow": lambda size, x, y: [x - y, (x < y).astype(np.int64)],
    "UMulExtended": lambda size, x, y: [x * y, x * y >> size],
    "SMulExtended": lambda size, x, y: [x * y, x * y >> size],
}
table(
    "core",
    {name: partial(_pair, name, exact) for name, exact in _PAIRS.items()},
    "The first member has the low bits, and the second the carry, the borrow or the high bits.",
    per_kernel=1,
    scalar=UNSIGNED,
    width=(1, 3, 8),
)


def _shift(name: str, scalar: Element, width: int, counts: Element | None = None) -> Operation:
    kind = integer(scalar.size, name.endswith("Arithmetic"))
    counts = counts or scalar
    move = np.left_shift if "Left" in name else np.right_shift

    def inputs(draws: Draws) -> list[Array]:
        x, y = operands(kind, 2, draws)
        return [x, (y & y.dtype.type(bits(scalar) - 1)).astype(counts.dtype)]

    return Operation(
        [kind.vector(width), counts.vector(width)],
        {f"Op{name} %{scalar.vector(width).c_name} %x %y": kind.vector(width)},
        lambda device, x, y: exactly(move(x, y.astype(x.dtype))),
        inputs,
        scale=SCALE,
    )


_SHIFTS = "ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"
table(
    "core",
    {name: partial(_shift, name) for name in _SHIFTS},
    "Each lane moves by its own count.",
    scalar=UNSIGNED,
    width=ALL_WIDTHS,
)
table(
    "core",
    {f"{name}_by_ushort": partial(_shift, name, counts=USHORT) for name in _SHIFTS},
    "The count may have a type of another size.",
    scalar=(UCHAR, ULONG),
    width=(1, 4),
)


def _comparison(name: str, holds: Exact, scalar: Element, width: int) -> Operation:
    results = {as_number(f"Op{name} {truths(width)} %x %y", width): UCHAR.vector(width)}
    return _operation(_taken(name, scalar), width, 2, results, lambda x, y: [holds(x, y) + 0])


ORDERS = {
    "LessThan": np.less,
    "LessThanEqual": np.less_equal,
    "GreaterThan": np.greater,
    "GreaterThanEqual": np.greater_equal,
}
COMPARISONS: dict[str, Exact] = {"IEqual": np.equal, "INotEqual": np.not_equal}
COMPARISONS |= {sign + name: holds for sign in "US" for name, holds in ORDERS.items()}
table(
    "core",
    {name: partial(_comparison, name, holds) for name, holds in COMPARISONS.items()},
    "Each lane is true where the relation holds.",
    per_kernel=10,
    scalar=UNSIGNED,
    width=ALL_WIDTHS,
)


def _bit_count(scalar: Element, result: str, width: int) -> Operation:
    kind = {"same": scalar, "other": UCHAR if scalar is UINT else UINT}[result].vector(width)
    popcount = next(function for function in FUNCTIONS if function.label == "popcount")
    return replace(
        popcount.operation(scalar, width),
        results={f"OpBitCount %{kind.c_name} %x": kind},
        model=lambda device, x: exactly(popcount.exact(scalar, x).astype(kind.dtype)),
        scale=SCALE,
    )


table(
    "core",
    {"BitCount": _bit_count},
    "The result may have a type of another size.",
    apart=["scalar", "result"],
    scalar=UNSIGNED,
    result=("same", "other"),
    width=ALL_WIDTHS,
)


def _bit_operation(
    text: str, like: Callable[[Element, int], Operation], nth: int, scalar: Element, width: int
) -> Operation:
    """The `nth` result of the operation that it is `like`."""
    whole = like(scalar, width)

    def model(*given: Any) -> Allowed:
        allowed = whole.model(*given)
        return allowed if isinstance(allowed, Allowed) else allowed[nth]

    results = {text.format(scalar.vector(width).c_name): [*whole.results.values()][nth]}
    return replace(whole, results=results, model=model, needs=("cl_khr_extended_bit_ops",))


table(
    "core",
    {
        text.split()[0][2:]: partial(_bit_operation, text, like, nth)
        for text, like, nth in (
            ("OpBitFieldSExtract %{} %x %y %z", bit_extract, 0),
            ("OpBitFieldUExtract %{} %x %y %z", bit_extract, 1),
            ("OpBitFieldInsert %{} %x %y %z %w", bit_insert, 0),
            ("OpBitReverse %{} %x", bit_reverse, 0),
        )
    },
    "The right bits move, for every offset and length that fit.",
    per_kernel=2,
    scalar=UNSIGNED,
    width=ALL_WIDTHS,
)


def _dot(signs: str, saturates: bool, form: str) -> Operation:
    whole = dot_product(form, *(CHAR if x == "S" else UCHAR for x in (signs[0], signs[-1])))
    factors = "(OpBitcast %uint %x) (OpBitcast %uint %y)" if form == "packed" else "%x %y"
    text = f"Op{signs}Dot" + (f"AccSat %uint {factors} %z" if saturates else f" %uint {factors}")
    needs = ["cl_khr_integer_dot_product"]
    if form == "packed":
        text, capability = f"{text} PackedVectorFormat4x8Bit", "DotProductInput4x8BitPacked"
    else:
        capability = "DotProductInput4x8Bit"
        needs.append("__opencl_c_integer_dot_product_input_4x8bit")
    return replace(
        whole,
        results={text: UINT if signs == "U" else INT},
        model=lambda *given: whole.model(*given)[saturates],  # type: ignore[index]
        first=f"OpCapability {capability}",
        needs=tuple(needs),
        scale=2,
    )


table(
    "core",
    {
        f"{signs}Dot{'AccSat' if saturates else ''}": partial(_dot, signs, saturates)
        for signs in ("S", "U", "SU")
        for saturates in (False, True)
    },
    "The sum of four products is exact, and saturates only as the accumulator is added.",
    form=("vectors", "packed"),
)


def _is_set(operand: str, width: int) -> str:
    kind = UCHAR.vector(width).c_name
    return f"(OpINotEqual {truths(width)} {operand} %{kind}:0)"


def _coins(x: Array) -> Array:
    """In turn: all lanes true, all false, either but for one lane, and each by chance."""
    rows = x.reshape(len(x), -1)
    style, lanes = np.arange(len(x))[:, None] % 5, np.arange(rows.shape[1])
    is_odd = lanes == np.arange(len(x))[:, None] // 5 % len(lanes)
    ways = [rows | 1, rows & 0, is_odd, ~is_odd, rows >> 2 & 1]
    return np.asarray(np.choose(style, ways).reshape(x.shape))


def _logical(name: str, holds: Exact, width: int) -> Operation:
    count, vector = 1 if name == "LogicalNot" else 2, UCHAR.vector(width)
    given = " ".join(_is_set(x, width) for x in ["%x", "%y"][:count])
    return snippet(
        [vector] * count,
        as_number(f"Op{name} {truths(width)} {given}", width),
        vector,
        lambda *x: holds(*(one != 0 for one in x)),
        valid=lambda *x: [one >> 1 & 1 for one in x],
    )


LOGIC: dict[str, Exact] = {
    "LogicalAnd": np.logical_and,
    "LogicalOr": np.logical_or,
    "LogicalEqual": np.equal,
    "LogicalNotEqual": np.not_equal,
    "LogicalNot": np.logical_not,
}
table(
    "core",
    {name: partial(_logical, name, holds) for name, holds in LOGIC.items()},
    "It works on each lane of a vector of truth values.",
    width=ALL_WIDTHS,
)


def _vote(name: str, reduce: Exact, width: int) -> Operation:
    text = as_number(f"Op{name} %bool {_is_set('%x', width)}", 1)
    return snippet(
        [UCHAR.vector(width)], text, UCHAR, lambda x: reduce(x, axis=1), valid=lambda x: [_coins(x)]
    )


table(
    "core",
    {"Any": partial(_vote, "Any", np.any), "All": partial(_vote, "All", np.all)},
    "Any lane may be the one that decides.",
    width=ALL_WIDTHS[1:],
)


def _select(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    return snippet(
        [vector, vector, UCHAR.vector(width)],
        f"OpSelect %{vector.c_name} {_is_set('%z', width)} %x %y",
        vector,
        lambda x, y, z: np.where(z, x, y),
        valid=lambda x, y, z: [x, y, _coins(z)],
    )


def _expect(scalar: Element, width: int) -> Operation:
    vector = scalar.vector(width)
    text = f"OpExpectKHR %{vector.c_name} %x %{vector.c_name}:1"
    return snippet([vector], text, vector, lambda x: x, needs=("cl_khr_expect_assume",))


# One of each size, and the floats.
TYPES = (*UNSIGNED, *ALL_SCALARS[8:])
table(
    "core", {"Select": _select}, "Each lane is chosen on its own.", scalar=TYPES, width=ALL_WIDTHS
)
table(
    "core",
    {"ExpectKHR": _expect},
    "It gives its value, whatever was expected.",
    scalar=UNSIGNED,
    width=ALL_WIDTHS,
)

"""Expressions, each with its OpenCL C and its SPIR-V beside its meaning.

None has a side effect. An expression that could overflow a signed type, divide by zero or leave
its array cannot be made.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from clcts.harness import Array

from .datatypes import (
    INT,
    PRIVATE,
    UINT,
    ArrayOf,
    Integer,
    Pointer,
    Structure,
    Type,
    common,
    is_scalar,
    pointer_id,
    truth_id,
    type_id,
)
from .machine import Machine, Undefined

Meaning: TypeAlias = Callable[[Machine], Array]

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

# A name that begins with ? has S there for a signed type, and otherwise U.
_OPCODES = {
    "+": "IAdd",
    "-": "ISub",
    "*": "IMul",
    "/": "?Div",
    "%": "?Rem",
    "&": "BitwiseAnd",
    "|": "BitwiseOr",
    "^": "BitwiseXor",
    "==": "IEqual",
    "!=": "INotEqual",
    "<": "?LessThan",
    "<=": "?LessThanEqual",
    ">": "?GreaterThan",
    ">=": "?GreaterThanEqual",
}
_BUILT_INS = {
    "get_local_id": "LocalInvocationId",
    "get_group_id": "WorkgroupId",
    "get_global_id": "GlobalInvocationId",
    "get_local_size": "WorkgroupSize",
    "get_num_groups": "NumWorkgroups",
    "get_global_size": "GlobalSize",
}


@dataclass(frozen=True, eq=False)
class Expression:
    """`text` is OpenCL C, and `code` an operand in SPIR-V assembly.

    `value` gives a row for each item and a column for each cell. `known` is the least and
    the most that it can be, where that says more than its type."""

    type: Type
    text: str
    code: str
    value: Meaning
    known: tuple[int, int] | None = None
    needs_brackets: bool = False

    def __str__(self) -> str:
        """As an operand."""
        return f"({self.text})" if self.needs_brackets else self.text

    @property
    def integer(self) -> Integer:
        assert isinstance(self.type, Integer)
        return self.type

    @property
    def bounds(self) -> tuple[int, int]:
        return self.known or self.integer.bounds

    @property
    def truth(self) -> str:
        """Code for whether it is other than 0."""
        return f"(OpINotEqual {truth_id(self.type)} {self.code} {type_id(self.type)}:0)"

    def code_as(self, kind: Integer) -> str:
        """Converted as C converts. A scalar goes to each lane of a vector."""
        code, own = self.code, self.integer
        if own.bits != kind.bits:
            code = f"(Op{'S' if own.signed else 'U'}Convert %{kind.vector(own.cells).name} {code})"
        return code if own.cells == kind.cells else spread(code, kind)

    def holds(self, m: Machine) -> Array:
        """For which items it is true."""
        return np.asarray(self.value(m)[:, 0] != 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Place(Expression):
    """An lvalue. `address` gives the addresses of its cells, and `pointer` is code for that."""

    address: Meaning
    pointer: str
    space: str

    def store(self, m: Machine, values: Array, active: Array) -> None:
        m.memory[self.space].store(self.address(m), values.astype(np.int64), active)


def spread(code: str, kind: Integer) -> str:
    """A scalar in each lane."""
    name, nothing = f"%{kind.name}", f"(OpUndef %{kind.name})"
    first = f"(OpCompositeInsert {name} {code} {nothing} 0)"
    return f"(OpVectorShuffle {name} {first} {nothing}{' 0' * kind.cells})"


def _opcode(sign: str, kind: Integer) -> str:
    return "Op" + _OPCODES[sign].replace("?", "S" if kind.signed else "U").replace("URem", "UMod")


# Places


def _place(kind: Type, text: str, pointer: str, space: str, first: Meaning) -> Place:
    offsets = np.arange(kind.cells)
    dtype = kind.dtype if isinstance(kind, Integer) else np.dtype(np.int64)

    def address(m: Machine) -> Array:
        return first(m) if len(offsets) == 1 else first(m)[:, :1] + offsets

    def value(m: Machine) -> Array:
        return m.memory[space].load(address(m), m.active).astype(dtype)

    code = f"(OpLoad {type_id(kind)} {pointer})"
    return Place(
        kind,
        text,
        code,
        value,
        needs_brackets=text[0] == "*",
        address=address,
        pointer=pointer,
        space=space,
    )


def variable(kind: Type, name: str, space: str = PRIVATE) -> Place:
    identity = object()
    return _place(kind, name, f"%{name}", space, lambda m: m.home(identity, space, kind.cells))


def _part(whole: Place, kind: Type, text: str, number: int, offset: int) -> Place:
    pointer = (
        f"(OpInBoundsAccessChain {pointer_id(kind, whole.space)} {whole.pointer} %uint:{number})"
    )
    return _place(kind, text, pointer, whole.space, lambda m: whole.address(m)[:, :1] + offset)


def member(whole: Place, number: int) -> Place:
    assert isinstance(whole.type, Structure)
    offset = sum(kind.cells for kind in whole.type.members[:number])
    return _part(whole, whole.type.members[number], f"{whole}.m{number}", number, offset)


def lane(vector: Place, number: int) -> Place:
    return _part(vector, vector.integer.vector(1), f"{vector}.s{number:x}", number, number)


def element(base: Place, index: Expression) -> Place:
    """Of an array, or of what a pointer points into."""
    if isinstance(base.type, ArrayOf):
        if index.bounds[0] < 0 or index.bounds[1] >= base.type.length:
            raise Undefined(f"{index} may lie outside {base}")
        kind, space, start = base.type.item, base.space, base.address
        chain = f"OpInBoundsAccessChain {pointer_id(kind, space)} {base.pointer}"
    else:
        assert isinstance(base.type, Pointer)
        kind, space, start = base.type.target, base.type.space, base.value
        chain = f"OpInBoundsPtrAccessChain {pointer_id(kind, space)} {base.code}"

    def first(m: Machine) -> Array:
        return start(m)[:, :1] + index.value(m).astype(np.int64) * kind.cells

    return _place(
        kind,
        f"{base}[{index.text}]",
        f"({chain} {index.code_as(index.integer.promoted)})",
        space,
        first,
    )


def pointee(pointer: Place) -> Place:
    assert isinstance(pointer.type, Pointer)
    return _place(
        pointer.type.target, f"*{pointer}", pointer.code, pointer.type.space, pointer.value
    )


def address_of(place: Place) -> Expression:
    assert isinstance(place.type, Integer | Structure)
    kind = Pointer(place.type, place.space)
    return Expression(kind, f"&{place}", place.pointer, lambda m: place.address(m)[:, :1])


def scalars_of(place: Place) -> Iterator[Place]:
    kind = place.type
    if is_scalar(kind):
        yield place
    elif isinstance(kind, Integer):
        yield from (lane(place, number) for number in range(kind.cells))
    elif isinstance(kind, ArrayOf):
        for number in range(kind.length):
            yield from scalars_of(element(place, constant(number)))
    elif isinstance(kind, Structure):
        for number in range(len(kind.members)):
            yield from scalars_of(member(place, number))


# Values


def constant(number: int, kind: Integer = INT) -> Expression:
    suffix = ("" if kind.signed else "u") + ("L" if kind.bits == 64 else "")
    text = f"({kind.name}){number}" if kind.bits < 32 else f"{number}{suffix}"

    def value(m: Machine) -> Array:
        return np.full((len(m.items), 1), number, kind.dtype)

    return Expression(kind, text, f"%{kind.name}:{number}", value, (number, number), number < 0)


def work_item(name: str, dimension: int) -> Expression:
    text = f"(uint){name}({dimension})"
    ids = f"(OpLoad %size_t3 %{_BUILT_INS[name]})"
    code = f"(OpUConvert %uint (OpCompositeExtract %size_t {ids} {dimension}))"
    return Expression(UINT, text, code, lambda m: m.work_item_function(name, dimension))


def convert(source: Expression, kind: Integer) -> Expression:
    """Keeps the low bits. C does not promise that of a cast to a signed type which is too small."""
    if source.type == kind:
        return source
    fits = kind.holds(source.bounds)
    if kind.signed and not fits:
        text = f"as_{kind.name}({convert(source, kind.unsigned).text})"
    elif kind.cells > 1:
        text = f"convert_{kind.name}({source.text})"
    else:
        text = f"({kind.name}){source}"
    known = source.bounds if fits else None
    return Expression(
        kind, text, source.code_as(kind), lambda m: source.value(m).astype(kind.dtype), known
    )


def compose(kind: Type, parts: Sequence[Expression]) -> Expression:
    """A vector literal, or the initialiser of an array or a structure."""
    listed = ", ".join(part.text for part in parts)
    text = f"({kind.name})({listed})" if isinstance(kind, Integer) else f"{{{listed}}}"
    dtype = kind.dtype if isinstance(kind, Integer) else np.dtype(np.int64)
    code = f"(OpCompositeConstruct {type_id(kind)} {' '.join(part.code for part in parts)})"

    def value(m: Machine) -> Array:
        return np.hstack([part.value(m).astype(dtype) for part in parts])

    return Expression(kind, text, code, value, None, isinstance(kind, Integer))


def swizzle(vector: Expression, lanes: list[int]) -> Expression:
    text = f"{vector}.s{''.join(f'{number:x}' for number in lanes)}"
    kind, picks = vector.integer.vector(len(lanes)), " ".join(map(str, lanes))
    code = f"(OpVectorShuffle %{kind.name} {vector.code} %{vector.integer.name}:null {picks})"
    return Expression(kind, text, code, lambda m: vector.value(m)[:, lanes])


def _infix(
    sign: str,
    left: Expression,
    right: Expression,
    kind: Integer,
    compute: Callable[[Array, Array], Array],
    known: tuple[int, int] | None = None,
) -> Expression:
    def value(m: Machine) -> Array:
        return compute(left.value(m).astype(kind.dtype), right.value(m).astype(kind.dtype))

    first, second, name = left.code_as(kind), right.code_as(kind), f"%{kind.name}"
    if sign in COMPARISONS:
        holds = f"({_opcode(sign, kind)} {truth_id(kind)} {first} {second})"
        result, true = ("%int", 1) if kind.cells == 1 else (name, -1)
        code = f"(OpSelect {result} {holds} {result}:{true} {result}:0)"
    elif sign in ("<<", ">>"):
        way = (
            "LeftLogical" if sign == "<<" else "RightArithmetic" if kind.signed else "RightLogical"
        )
        code = (
            f"(OpShift{way} {name} {first} (OpBitwiseAnd {name} {second} {name}:{kind.bits - 1}))"
        )
    else:
        code = f"({_opcode(sign, kind)} {name} {first} {second})"
    return Expression(kind, f"{left} {sign} {right}", code, value, known, needs_brackets=True)


def _extremes(sign: str, left: Expression, right: Expression) -> tuple[int, int]:
    corners = [_ARITHMETIC[sign](a, b) for a in left.bounds for b in right.bounds]
    return min(corners), max(corners)


def may_overflow(sign: str, left: Expression, right: Expression) -> bool:
    kind = common(left.integer, right.integer)
    return kind.signed and sign in _ARITHMETIC and not kind.holds(_extremes(sign, left, right))


def binary(sign: str, left: Expression, right: Expression) -> Expression:
    """One of + - * / % & | ^, on scalars of any types or on vectors of one."""
    kind = common(left.integer, right.integer)
    if may_overflow(sign, left, right):
        raise Undefined(f"{left} {sign} {right} may overflow")
    if sign in _ARITHMETIC:
        extremes = _extremes(sign, left, right)
        known = extremes if kind.holds(extremes) else None
        return _infix(sign, left, right, kind, _ARITHMETIC[sign], known)
    low, high = right.bounds
    if sign in _BITWISE:
        known = (0, high) if sign == "&" and low >= 0 else None
        return _infix(sign, left, right, kind, _BITWISE[sign], known)
    if low <= 0 and high >= -1:
        raise Undefined(f"the divisor {right} may be 0 or -1")
    if sign == "/":
        return _infix(sign, left, right, kind, lambda a, b: (a - np.fmod(a, b)) // b)
    known = (0, high - 1) if low > 0 and (left.bounds[0] >= 0 or not kind.signed) else None
    return _infix(sign, left, right, kind, np.fmod, known)


def shift(sign: str, left: Expression, count: Expression) -> Expression:
    """OpenCL C uses only the low bits of the count."""
    kind = left.integer.promoted
    if sign == "<<" and kind.signed:
        raise Undefined(f"{left} << {count} may overflow")
    move = np.left_shift if sign == "<<" else np.right_shift
    return _infix(sign, left, count, kind, lambda a, b: move(a, b & kind.dtype.type(kind.bits - 1)))


def compare(sign: str, left: Expression, right: Expression) -> Expression:
    """True is 1 for scalars, and -1 in the lane of a vector."""
    operands = common(left.integer, right.integer)
    kind, true = (INT, 1) if operands.cells == 1 else (replace(operands, signed=True), -1)

    def compute(a: Array, b: Array) -> Array:
        return np.where(COMPARISONS[sign](a, b), true, 0).astype(kind.dtype)

    known = min(true, 0), max(true, 0)
    return replace(_infix(sign, left, right, operands, compute, known), type=kind)


def logical(sign: str, left: Expression, right: Expression) -> Expression:
    join = np.logical_and if sign == "&&" else np.logical_or

    def value(m: Machine) -> Array:
        return np.asarray(join(left.value(m), right.value(m)), np.int32)

    both = f"(OpLogical{'And' if sign == '&&' else 'Or'} %bool {left.truth} {right.truth})"
    code = f"(OpSelect %int {both} %int:1 %int:0)"
    return Expression(INT, f"{left} {sign} {right}", code, value, (0, 1), needs_brackets=True)


def choose(condition: Expression, yes: Expression, no: Expression) -> Expression:
    """The two sides have one type. A vector as the condition comes from `compare`."""
    kind = yes.type.promoted if isinstance(yes.type, Integer) else yes.type

    def value(m: Machine) -> Array:
        chosen = np.where(condition.value(m) != 0, yes.value(m), no.value(m))
        return chosen.astype(kind.dtype) if isinstance(kind, Integer) else chosen

    if isinstance(kind, Structure):  # before SPIR-V 1.4, only its address can be chosen
        assert isinstance(yes, Place) and isinstance(no, Place)
        pointer = (
            f"(OpSelect {pointer_id(kind, yes.space)} {condition.truth} {yes.pointer} {no.pointer})"
        )
        code = f"(OpLoad {type_id(kind)} {pointer})"
    else:
        sides = (x.code_as(kind) if isinstance(kind, Integer) else x.code for x in (yes, no))
        code = f"(OpSelect {type_id(kind)} {condition.truth} {' '.join(sides)})"
    return Expression(kind, f"{condition} ? {yes} : {no}", code, value, needs_brackets=True)


def extreme(name: str, left: Expression, right: Expression) -> Expression:
    """`min` or `max`, of one type."""
    pick = np.minimum if name == "min" else np.maximum
    text = f"{name}({left.text}, {right.text})"
    instruction = f"{'s' if left.integer.signed else 'u'}_{name}"
    code = f"(OpExtInst {type_id(left.type)} %std {instruction} {left.code} {right.code})"
    return Expression(left.type, text, code, lambda m: pick(left.value(m), right.value(m)))

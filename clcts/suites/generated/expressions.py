"""Expressions, each with its OpenCL C beside its meaning. None has a side effect.

An expression that could overflow a signed type, divide by zero or leave its array cannot be made.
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


@dataclass(frozen=True, eq=False)
class Expression:
    """`value` gives a row for each item and a column for each cell. `known` is the least and
    the most that it can be, where that says more than its type."""

    type: Type
    text: str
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

    def holds(self, m: Machine) -> Array:
        """For which items it is true."""
        return np.asarray(self.value(m)[:, 0] != 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Place(Expression):
    """An lvalue. `address` gives the addresses of its cells."""

    address: Meaning
    space: str

    def store(self, m: Machine, values: Array, active: Array) -> None:
        m.memory[self.space].store(self.address(m), values.astype(np.int64), active)


# Places


def _place(kind: Type, text: str, space: str, first: Meaning) -> Place:
    offsets = np.arange(kind.cells)
    dtype = kind.dtype if isinstance(kind, Integer) else np.dtype(np.int64)

    def address(m: Machine) -> Array:
        return first(m) if len(offsets) == 1 else first(m)[:, :1] + offsets

    def value(m: Machine) -> Array:
        return m.memory[space].load(address(m), m.active).astype(dtype)

    return Place(kind, text, value, needs_brackets=text[0] == "*", address=address, space=space)


def variable(kind: Type, name: str, space: str = PRIVATE) -> Place:
    identity = object()
    return _place(kind, name, space, lambda m: m.home(identity, space, kind.cells))


def _part(whole: Place, kind: Type, text: str, offset: int) -> Place:
    return _place(kind, text, whole.space, lambda m: whole.address(m)[:, :1] + offset)


def member(whole: Place, number: int) -> Place:
    assert isinstance(whole.type, Structure)
    offset = sum(kind.cells for kind in whole.type.members[:number])
    return _part(whole, whole.type.members[number], f"{whole}.m{number}", offset)


def lane(vector: Place, number: int) -> Place:
    return _part(vector, vector.integer.vector(1), f"{vector}.s{number:x}", number)


def element(base: Place, index: Expression) -> Place:
    """Of an array, or of what a pointer points into."""
    if isinstance(base.type, ArrayOf):
        if index.bounds[0] < 0 or index.bounds[1] >= base.type.length:
            raise Undefined(f"{index} may lie outside {base}")
        kind, space, start = base.type.item, base.space, base.address
    else:
        assert isinstance(base.type, Pointer)
        kind, space, start = base.type.target, base.type.space, base.value

    def first(m: Machine) -> Array:
        return start(m)[:, :1] + index.value(m).astype(np.int64) * kind.cells

    return _place(kind, f"{base}[{index.text}]", space, first)


def pointee(pointer: Place) -> Place:
    assert isinstance(pointer.type, Pointer)
    return _place(pointer.type.target, f"*{pointer}", pointer.type.space, pointer.value)


def address_of(place: Place) -> Expression:
    assert isinstance(place.type, Integer | Structure)
    kind = Pointer(place.type, place.space)
    return Expression(kind, f"&{place}", lambda m: place.address(m)[:, :1])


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

    return Expression(kind, text, value, (number, number), number < 0)


def work_item(name: str, dimension: int) -> Expression:
    text = f"(uint){name}({dimension})"
    return Expression(UINT, text, lambda m: m.work_item_function(name, dimension))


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
    return Expression(kind, text, lambda m: source.value(m).astype(kind.dtype), known)


def compose(kind: Type, parts: Sequence[Expression]) -> Expression:
    """A vector literal, or the initialiser of an array or a structure."""
    listed = ", ".join(part.text for part in parts)
    text = f"({kind.name})({listed})" if isinstance(kind, Integer) else f"{{{listed}}}"
    dtype = kind.dtype if isinstance(kind, Integer) else np.dtype(np.int64)
    return Expression(
        kind, text, lambda m: np.hstack([part.value(m).astype(dtype) for part in parts]), None,
        isinstance(kind, Integer),
    )  # fmt: skip


def swizzle(vector: Expression, lanes: list[int]) -> Expression:
    text = f"{vector}.s{''.join(f'{number:x}' for number in lanes)}"
    return Expression(vector.integer.vector(len(lanes)), text, lambda m: vector.value(m)[:, lanes])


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

    return Expression(kind, f"{left} {sign} {right}", value, known, needs_brackets=True)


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

    return Expression(INT, f"{left} {sign} {right}", value, (0, 1), needs_brackets=True)


def choose(condition: Expression, yes: Expression, no: Expression) -> Expression:
    """The two sides have one type. A vector as the condition comes from `compare`."""
    kind = yes.type.promoted if isinstance(yes.type, Integer) else yes.type

    def value(m: Machine) -> Array:
        chosen = np.where(condition.value(m) != 0, yes.value(m), no.value(m))
        return chosen.astype(kind.dtype) if isinstance(kind, Integer) else chosen

    return Expression(kind, f"{condition} ? {yes} : {no}", value, needs_brackets=True)


def extreme(name: str, left: Expression, right: Expression) -> Expression:
    """`min` or `max`, of one type."""
    pick = np.minimum if name == "min" else np.maximum
    text = f"{name}({left.text}, {right.text})"
    return Expression(left.type, text, lambda m: pick(left.value(m), right.value(m)))

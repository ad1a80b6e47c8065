"""Floating-point variables. They hold only small whole numbers, so that every operation is exact
whatever the device's rounding, and the interpreter can keep them as integers."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from clcts.harness import Array

from . import expressions as e
from .datatypes import INT, Integer, truth_id
from .expressions import Expression, Place
from .machine import Undefined
from .operands import Operands
from .statements import Assign, Statement, Together

# Between two runs of statements a variable is nearer to 0 than this.
MODULUS = 31


@dataclass(frozen=True)
class Real(Integer):
    @cached_property
    def name(self) -> str:
        return f"{'float' if self.bits == 32 else 'double'}{self.cells if self.cells > 1 else ''}"

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(np.int64)

    @cached_property
    def bounds(self) -> tuple[int, int]:
        """The whole numbers that both this type and an `int` have."""
        most = 2**24 if self.bits == 32 else 2**31 - 1
        return -most, most


def _made(
    kind: Integer, text: str, code: str, compute: Callable[..., Array], most: int, *of: Expression
) -> Expression:
    """`most` is the largest magnitude that it can have. `code` has `{}` for its type, and is
    followed by that of the operands, unless it is whole already and so in brackets."""
    if not kind.holds((-most, most)):
        raise Undefined(f"{text} may be inexact")
    if not code.startswith("("):
        code = f"({code.format(f'%{kind.name}')} {' '.join(x.code for x in of)})"
    return Expression(kind, text, code, lambda m: compute(*(x.value(m) for x in of)), (-most, most))


def _most(x: Expression) -> int:
    return max(map(abs, x.bounds))


def whole(real: Expression) -> Expression:
    kind = INT.vector(real.type.cells)
    text = f"convert_{kind.name}({real.text})" if kind.cells > 1 else f"(int){real}"
    return _made(kind, text, "OpConvertFToS {}", lambda x: x.astype(np.int32), _most(real), real)


def from_integer(number: Expression, kind: Integer) -> Expression:
    """Of a vector, each lane gets a scalar's value."""
    is_cast = number.type.cells == 1
    text = f"({kind.name})({number.text})" if is_cast else f"convert_{kind.name}({number.text})"

    def compute(x: Array) -> Array:
        return np.broadcast_to(x.astype(np.int64), (len(x), kind.cells))

    sign, own = "S" if number.integer.signed else "U", kind.vector(number.type.cells)
    code = f"(OpConvert{sign}ToF %{own.name} {number.code})"
    return _made(
        kind, text, code if own == kind else e.spread(code, kind), compute, _most(number), number
    )


def _reduced(real: Expression) -> Expression:
    rest = e.binary("%", whole(real), e.constant(MODULUS))
    rest = replace(rest, type=INT.vector(real.type.cells), known=(1 - MODULUS, MODULUS - 1))
    return from_integer(rest, real.integer)


def _negated(x: Expression) -> Expression:
    return replace(
        _made(x.integer, f"-{x}", "OpFNegate {}", np.negative, _most(x), x), needs_brackets=True
    )


def _second_if_less(x: Array, y: Array, z: Array) -> Array:
    return np.where(x < y, y, z)


def _fused(x: Expression, y: Expression, z: Expression) -> Expression:
    text, most = f"fma({x.text}, {y.text}, {z.text})", _most(x) * _most(y) + _most(z)
    return _made(x.integer, text, "OpExtInst {} %std fma", lambda x, y, z: x * y + z, most, x, y, z)


def _infix(sign: str, x: Expression, y: Expression) -> Expression:
    name, compute = {"+": ("Add", np.add), "-": ("Sub", np.subtract), "*": ("Mul", np.multiply)}[
        sign
    ]
    most = _most(x) * _most(y) if sign == "*" else _most(x) + _most(y)
    return replace(
        _made(x.integer, f"{x} {sign} {y}", f"OpF{name} {{}}", compute, most, x, y),
        needs_brackets=True,
    )


class Run:
    """Draws assignments to variables of one type, and knows how large each has become."""

    def __init__(self, operands: Operands, variables: list[Place]) -> None:
        self._operands = operands
        self._rng = operands.rng
        self._kind = variables[0].integer
        self._now = dict(enumerate(variables))
        self._statements: list[Statement] = []

    def _leaf(self) -> Expression:
        chance = self._rng.random()
        if chance < 0.1:
            return from_integer(e.constant(self._rng.choice((2, 3, -1, -5))), self._kind)
        if chance < 0.25:
            return from_integer(self._operands.below(8), self._kind)
        variable = self._rng.choice([*self._now.values()])
        if variable.type.cells > 1 and chance < 0.5:
            lanes = self._rng.choices(range(variable.type.cells), k=variable.type.cells)
            return replace(e.swizzle(variable, lanes), known=variable.known)
        return variable

    def _value(self, depth: int) -> Expression:
        if depth == 0:
            return self._leaf()
        x, y, z = self._value(depth - 1), self._leaf(), self._leaf()
        form = self._rng.choice("++--**fffnam?")
        if form == "f":
            return _fused(x, y, z)
        if form in "+-*":
            return _infix(form, x, y)
        if form == "n":
            return _infix("-", _negated(x), y)
        if form == "a":
            return _made(
                self._kind, f"fabs({x.text})", "OpExtInst {} %std fabs", np.abs, _most(x), x
            )
        if form == "m":
            name, pick = self._rng.choice((("fmin", np.minimum), ("fmax", np.maximum)))
            text, most = f"{name}({x.text}, {y.text})", max(_most(x), _most(y))
            return _made(self._kind, text, f"OpExtInst {{}} %std {name}", pick, most, x, y)
        text, most = f"({x} < {y} ? {y} : {z})", max(_most(y), _most(z))
        less = f"(OpFOrdLessThan {truth_id(self._kind)} {x.code} {y.code})"
        code = f"(OpSelect %{self._kind.name} {less} {y.code} {z.code})"
        return _made(self._kind, text, code, _second_if_less, most, x, y, z)

    def _set(self, number: int, value: Expression) -> None:
        self._statements.append(Assign(self._now[number], value))
        self._now[number] = replace(self._now[number], known=value.bounds)

    def _assign(self) -> None:
        self._set(self._rng.choice([*self._now]), self._value(self._rng.randint(1, 2)))

    def _butterfly(self, a: int, b: int, c: int, old: int) -> None:
        """A sum and a difference of the same terms, which a vectoriser may make one operation."""
        now = self._now
        self._set(old, now[a])
        if self._rng.random() < 0.3:
            self._set(a, _infix("+", now[old], now[b]))
            self._set(b, _infix("-", now[old], now[b]))
        else:
            self._set(a, _fused(now[c], now[b], now[old]))
            self._set(b, _fused(_negated(now[c]), now[b], now[old]))

    def draw(self, barrier: Statement | None) -> Statement:
        """It ends early where a result could be inexact, and leaves each variable small again."""
        butterfly = partial(self._butterfly, *self._rng.sample([*self._now], 4))
        kinds: list[Callable[[], None]] = [self._assign, butterfly]
        steps = self._rng.choices(kinds, k=self._rng.randint(2, 5))
        with suppress(Undefined):
            for step in steps:
                step()
                if barrier and self._rng.random() < 0.4:
                    self._statements.append(barrier)
        for number, variable in self._now.items():
            if _most(variable) >= MODULUS:
                self._set(number, _reduced(variable))
        return Together(tuple(self._statements))

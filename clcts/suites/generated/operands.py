"""Draws expressions from the variables that are in scope."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from . import expressions as e
from .datatypes import INT, UINT, ArrayOf, Integer, Pointer, Structure, Type, common, is_scalar
from .expressions import Expression, Place
from .idioms import idiom

Wanted = Callable[[Type], bool]


def _parts(kind: Type, lanes: bool) -> Sequence[Type]:
    if isinstance(kind, Integer):
        return [kind.vector(1)] * kind.cells if lanes and kind.cells > 1 else []
    if isinstance(kind, Structure):
        return kind.members
    return [kind.item if isinstance(kind, ArrayOf) else kind.target]


def leads_to(kind: Type, wanted: Wanted, lanes: bool = True) -> bool:
    return wanted(kind) or any(leads_to(part, wanted, lanes) for part in _parts(kind, lanes))


def wrapping(sign: str, left: Expression, right: Expression) -> Expression:
    """The operation, made unsigned if it could overflow."""
    if e.may_overflow(sign, left, right):
        kind = common(left.integer, right.integer).unsigned
        left, right = e.convert(left, kind), e.convert(right, kind) if kind.cells > 1 else right
    return e.binary(sign, left, right)


@dataclass(frozen=True)
class Operands:
    """What is `uniform` has one value in all the items of a group.

    `varying` and `uniform` can be assigned to, and the two `_fixed` only read. Each of `shared` is
    an array with an element for each of the group's `size` items. The `avoided` constructs are
    not drawn.
    """

    rng: random.Random
    scalars: tuple[Integer, ...]
    varying: tuple[Place, ...]
    uniform: tuple[Place, ...]
    varying_fixed: tuple[Expression, ...]
    uniform_fixed: tuple[Expression, ...]
    shared: tuple[Place, ...]
    size: Place
    avoided: frozenset[str]
    has_idioms: bool = False

    def only_uniform(self) -> Operands:
        """Whatever it draws is uniform."""
        return replace(self, varying=self.uniform, varying_fixed=(), shared=())

    def has(self, wanted: Wanted, lanes: bool = True) -> bool:
        return any(leads_to(variable.type, wanted, lanes) for variable in self.varying)

    def place(self, wanted: Wanted, depth: int = 1, lanes: bool = True) -> Place:
        """A variable or a part of one. A lane has no address, so `lanes` can rule those out."""
        place = self.rng.choice([v for v in self.varying if leads_to(v.type, wanted, lanes)])
        while not wanted(kind := place.type):
            parts = enumerate(_parts(kind, lanes))
            number = self.rng.choice([n for n, part in parts if leads_to(part, wanted, lanes)])
            if isinstance(kind, ArrayOf):
                index_depth = -1 if "run_time_indices" in self.avoided else depth - 1
                place = e.element(place, self.below(kind.length, index_depth))
            elif isinstance(kind, Pointer):
                place = e.pointee(place)
            else:
                place = (e.lane if isinstance(kind, Integer) else e.member)(place, number)
        return place

    def below(self, limit: int, depth: int = 0) -> Expression:
        if depth < 0:
            return e.constant(self.rng.randrange(limit))
        if limit & limit - 1:
            return e.binary("%", e.convert(self.scalar(depth), UINT), e.constant(limit, UINT))
        return e.binary("&", self.scalar(depth), e.constant(limit - 1))

    def number(self) -> Expression:
        kind = self.rng.choice([INT, *self.scalars]).promoted
        low, high = kind.bounds
        power = 1 << self.rng.randrange(kind.bits - 1)
        choices = self.rng.randint(1, 9), power, power - 1, self.rng.randint(low + 1, high), high
        return e.constant(self.rng.choice(choices), kind)

    def neighbour(self, array: Place) -> Place:
        return e.element(array, e.binary("%", e.convert(self._leaf(0), UINT), self.size))

    def _leaf(self, depth: int) -> Expression:
        chance = self.rng.random()
        if chance < 0.15 and self.shared and depth:
            return self.neighbour(self.rng.choice(self.shared))
        if chance < 0.3:
            return self.rng.choice([*self.uniform, *self.uniform_fixed, *self.varying_fixed])
        return self.place(is_scalar, depth)

    def scalar(self, depth: int) -> Expression:
        """Of any integer type. The operators that lose no bits are the likeliest."""
        if depth <= 0 or self.rng.random() < 0.1:
            return self._leaf(self.rng.random() < 0.7)
        if self.has_idioms and self.rng.random() < 0.5:
            return idiom(self.rng, self.scalar(depth - 2), self._leaf(0))
        rng, left = self.rng, self.scalar(depth - 1)
        right = self.number() if rng.random() < 0.3 else self.scalar(depth - 1)
        form = self._form("+++--^^^**&|/%<>>cc?m=")
        if form in "/%":
            divisor = e.binary("+", e.binary("&", right, e.constant(63)), e.constant(1))
            fixed = e.constant(rng.choice((2, 3, 7, 8, 10, 255, -3, -4)))
            return e.binary(form, left, rng.choice((divisor, fixed)))
        if form == "<":
            return e.shift("<<", e.convert(left, left.integer.promoted.unsigned), right)
        if form == ">":
            return e.shift(">>", left, right)
        if form == "c":
            return e.convert(left, rng.choice(self.scalars))
        if form == "?":
            return e.choose(self.condition(), left, e.convert(right, left.integer))
        if form == "m":
            return e.extreme(rng.choice(("min", "max")), left, e.convert(right, left.integer))
        if form == "=":
            return wrapping("+", left, e.compare(rng.choice([*e.COMPARISONS]), left, right))
        return wrapping(form, left, right)

    def _form(self, forms: str) -> str:
        form = self.rng.choice(forms)
        return "+" if form == "m" and "min_and_max" in self.avoided else form

    def condition(self) -> Expression:
        """One that is neither nearly always true nor nearly always false."""
        rng, chance = self.rng, self.rng.random()
        if chance < 0.15:
            return e.logical(rng.choice(("&&", "||")), self.condition(), self.condition())
        if chance < 0.4:
            left = self.place(is_scalar)
            right = e.convert(self.scalar(1), left.integer)
            return e.compare(rng.choice(("<", "<=", ">", ">=")), left, right)
        if chance < 0.7:
            return e.binary("&", self.scalar(0), e.constant(1 << rng.randrange(7)))
        return e.compare(rng.choice(("==", "!=")), self.below(3), e.constant(rng.randrange(3)))

    def seldom(self) -> Expression:
        return e.compare("==", self.below(self.rng.choice((3, 4, 5))), e.constant(2))

    def vector(self, kind: Integer, depth: int) -> Expression:
        rng, form = self.rng, self._form("++-^^*>?m=l")
        if depth <= 0:
            source = self.place(lambda other: isinstance(other, Integer) and other.cells > 1)
            if source.type.cells == kind.cells and rng.random() < 0.6:
                return e.convert(source, kind)
            lanes = rng.choices(range(source.type.cells), k=kind.cells)
            return e.convert(e.swizzle(source, lanes), kind)
        if form == "l":
            return e.compose(kind, [self.value(kind.vector(1), 0) for _ in range(kind.cells)])
        left, right = self.vector(kind, depth - 1), self.vector(kind, 0)
        if form == ">":
            return e.shift(">>", left, right)
        if form == "m":
            return e.extreme(rng.choice(("min", "max")), left, right)
        if form in "?=":
            less = e.compare("<", right, self.vector(kind, 0))
            if form == "?":
                return e.choose(less, left, right)
            return e.binary("^", left, e.convert(less, kind))
        return e.convert(wrapping(form, left, right), kind)

    def value(self, kind: Type, depth: int) -> Expression:
        """Of exactly this type. For any but a scalar, some variable must lead to one."""
        if isinstance(kind, Integer):
            return (
                self.vector(kind, depth) if kind.cells > 1 else e.convert(self.scalar(depth), kind)
            )
        may_choose = not (isinstance(kind, Pointer) and "chosen_pointers" in self.avoided)
        if depth > 0 and may_choose and self.rng.random() < 0.4:
            return e.choose(self.condition(), self.value(kind, 0), self.value(kind, 0))
        if isinstance(kind, Pointer):
            return e.address_of(self.place(lambda other: other == kind.target, lanes=False))
        return self.place(lambda other: other == kind)

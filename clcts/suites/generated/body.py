"""Draws statements. Three rules keep them free of races, whichever of them are dropped later.

1. A barrier, or an assignment to a uniform variable, stands only where a whole group is together.
2. Part of a group jumps only over statements that need no whole group.
3. Shared memory is written only between two barriers, each element by one item.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from . import expressions as e
from .datatypes import (
    GLOBAL,
    INT,
    LOCAL,
    UINT,
    Integer,
    Pointer,
    Structure,
    Type,
    is_scalar,
    is_vector,
)
from .expressions import Expression, Place
from .families import Family
from .operands import Operands, wrapping
from .reals import Run
from .statements import (
    Assign,
    Barrier,
    Block,
    Declare,
    If,
    Jump,
    Labelled,
    Loop,
    Statement,
    Switch,
    Together,
)
from .tallies import tally, unchanged

DEEPEST = 3
_NESTING = ("branch", "switch", "loop", "label", "call")


@dataclass(frozen=True)
class Exit:
    """A way out. It is `free` if some items of a group may take it without the others."""

    keyword: str
    statement: Statement
    free: bool


@dataclass(frozen=True)
class Site:
    """Where a statement stands. A group is `together` there if all or none of it arrives."""

    operands: Operands
    exits: tuple[Exit, ...]
    together: bool
    takes_barriers: bool
    depth: int
    in_loop: bool = False
    in_call: bool = False

    def apart(self, freed: str = "") -> Site:
        """Further on, where items go their own ways. They may take the exit named `freed`."""
        exits = (replace(x, free=True) for x in self.exits if x.free or x.keyword == freed)
        return replace(self, exits=tuple(exits), together=False, takes_barriers=False)

    def with_exit(self, keyword: str, label: str) -> Site:
        """A new `break` or `continue` hides the one from further out."""
        new = Exit(keyword, Jump(f"{keyword};", label), not self.together)
        return replace(self, exits=(*(x for x in self.exits if x.keyword != keyword), new))

    @property
    def deciders(self) -> Operands:
        """For the condition of the statement that this is the inside of."""
        return self.operands.only_uniform() if self.together else self.operands


class Author(Protocol):
    """What the bodies of one program share."""

    family: Family
    statements_left: int
    # The kernel's floating-point variables, by type; and a pointer to the words of each tally.
    reals: list[list[Place]]
    tallies: dict[str, Place]

    def name(self, prefix: str) -> str: ...

    def call(self, site: Site, inside: Site, zero: Place) -> Statement: ...


def _is_structure(kind: Type) -> bool:
    return isinstance(kind, Structure)


def _is_pointer(kind: Type) -> bool:
    return isinstance(kind, Pointer)


def space_of(array: Place) -> str:
    return array.type.space if isinstance(array.type, Pointer) else array.space


def stirred(place: Place, value: Expression) -> Assign:
    """Neither the old value nor the new one is lost, and their order counts."""
    both = wrapping("+", wrapping("*", place, e.constant(5)), value)
    return Assign(place, e.convert(both, place.integer))


class Body:
    """Draws one function's statements. `me` is the item's place in its group, and `zero` a 0
    from a buffer. `counters` collects the variables of the loops."""

    def __init__(self, author: Author, operands: Operands, me: Place, zero: Place) -> None:
        self._author = author
        self._family = author.family
        self._rng = operands.rng
        self._me, self._zero = me, zero
        self.counters: list[Declare] = []

    def statement(self, site: Site) -> Statement:
        makers: dict[str, Callable[[Site], Statement]] = {
            "assign": self._assign,
            "branch": self._branch,
            "switch": self._switch,
            "loop": self._loop,
            "label": self._label,
            "call": lambda site: self._author.call(site, self._inside(site, "call"), self._zero),
            "exit": self._exit,
            "barrier": self._barrier,
            "exchange": self._exchange,
            "unreached": self._unreached,
            "reals": self._reals,
            "tally": lambda site: tally(site.operands, self._author.tallies, by_sub_group=False),
            "collective": self._collective,
        }
        weights = dict(self._family.statements)
        if site.depth >= DEEPEST or self._author.statements_left <= 0:
            weights |= dict.fromkeys(_NESTING, 0)
        if site.depth and "nested_loops" in self._family.avoided:
            weights["loop"] = 0
        if site.in_call and "loops_in_calls" in self._family.avoided:
            weights["loop"] = 0
        # A barrier after an exit that a whole group takes is in a branch too.
        is_followed = site.together and self._family.has_barriers
        if is_followed and "barriers_in_branches" in self._family.avoided:
            weights["exit"] = 0
        if not site.takes_barriers:
            weights |= {"barrier": 0, "exchange": 0}
        if not site.together and "collective" in weights:
            weights["collective"] = 0
        if not site.exits or (not site.depth and self._rng.random() < 0.8):
            weights["exit"] = 0
        self._author.statements_left -= 1
        return makers[self._rng.choices([*weights], [*weights.values()])[0]](site)

    def block(self, site: Site, least: int = 1, most: int = 3) -> Block:
        return tuple(self.statement(site) for _ in range(self._rng.randint(least, most)))

    def tail(self, site: Site, keyword: str) -> Block:
        """Perhaps an end for a block, which some items of a group leave early."""
        if "exit" not in self._family.statements or self._rng.random() < 0.6:
            return ()
        site = site.apart(keyword)
        return (self._exit(site), self.statement(site)) if site.exits else ()

    def _inside(self, site: Site, kind: str) -> Site:
        takes_barriers = site.takes_barriers and kind in self._family.barriers_in
        is_wanted = takes_barriers or "collective" in self._family.statements
        inside = replace(site, takes_barriers=takes_barriers, depth=site.depth + 1)
        return inside if self._rng.random() < (0.8 if is_wanted else 0.2) else inside.apart()

    # Data

    def _assign(self, site: Site) -> Statement:
        rng, operands, depth = self._rng, site.operands, self._family.expression_depth
        avoided = self._family.avoided
        vector = is_scalar if site.in_loop and "vectors_in_loops" in avoided else is_vector
        structure = is_scalar if "structure_copies" in avoided else _is_structure
        pointer = is_scalar if "chosen_pointers" in avoided else _is_pointer
        wanted = rng.choice((vector, vector, structure, pointer, is_scalar, is_scalar))
        if site.together and rng.random() < 0.15:
            operands = operands.only_uniform()
        place = operands.place(wanted if operands.has(wanted) else is_scalar)
        kind, value = place.type, operands.value(place.type, rng.randint(1, depth))
        if not isinstance(kind, Integer) or rng.random() < 0.1:
            return Assign(place, value)
        if is_scalar(kind) and rng.random() < 0.4:
            return stirred(place, value)
        return Assign(place, e.convert(wrapping(rng.choice("+-^"), place, value), kind))

    def _reals(self, site: Site) -> Statement:
        run = Run(site.operands, self._rng.choice(self._author.reals))
        return run.draw(self._barrier(site) if site.takes_barriers else None)

    def _collective(self, site: Site) -> Statement:
        if self._rng.random() < 0.5:
            return tally(site.operands, self._author.tallies, by_sub_group=True)
        return stirred(site.operands.place(is_scalar), unchanged(site.operands))

    # Control flow

    def _branch(self, site: Site) -> Statement:
        inside = self._inside(site, "branch")
        sides = self.block(inside), self.block(inside, 0, 2)
        return If(inside.deciders.condition(), blocks=sides)

    def _switch(self, site: Site) -> Statement:
        rng, name = self._rng, self._author.name("switch")
        inside = self._inside(site, "switch").with_exit("break", f"after_{name}")
        count, spacing, first = rng.randint(3, 6), rng.choice((1, 1, 37)), rng.choice((0, 0, -2))
        selector = e.convert(inside.deciders.below(count), INT)
        if spacing > 1:
            selector = e.binary("*", selector, e.constant(spacing))
        if first:
            selector = e.binary("+", selector, e.constant(first))
        cases = rng.sample([None, *range(first, first + count * spacing, spacing)], count - 1)
        leave = inside.exits[-1].statement
        arms = tuple(
            (*self.block(inside, 0, 2), *([replace(leave)] if rng.random() < 0.5 else []))
            for _ in cases
        )
        return Switch(name, selector, tuple(cases), blocks=arms)

    def _counter(self, operands: Operands) -> Place:
        kind = self._rng.choice((INT, UINT, self._rng.choice(operands.scalars)))
        counter = e.variable(kind, self._author.name("i"))
        self.counters.append(Declare(counter, e.constant(0)))
        return counter

    def _loop(self, site: Site) -> Statement:
        rng, inside = self._rng, self._inside(site, "loop")
        form, counter = rng.choice(("for", *Loop.FORMS)), self._counter(site.operands)
        limit = inside.deciders.below(rng.randint(3, 5) if site.depth < 2 else 3)
        if rng.random() < 0.5:
            limit = e.binary("+", limit, e.constant(1))
        elif inside.together and rng.random() < 0.3:
            limit = e.constant(rng.randint(2, 4))
        operands = inside.operands
        if inside.together:
            operands = replace(operands, uniform_fixed=(*operands.uniform_fixed, *[counter] * 3))
        else:
            operands = replace(operands, varying_fixed=(*operands.varying_fixed, *[counter] * 3))
        inside = replace(inside, operands=operands, in_loop=True)
        if form == "goto":
            return Loop(form, counter, limit, blocks=(self.block(inside, 2, 4),))
        inside = inside.with_exit("break", f"after_{counter}")
        inside = inside.with_exit("continue", f"next_{counter}")
        body = (*self.block(inside, 2, 4), *self.tail(inside, "continue"))
        return Loop(form, counter, limit, blocks=(body,))

    def _label(self, site: Site) -> Statement:
        label = self._author.name("done")
        inside = self._inside(site, "label").with_exit(f"goto {label}", label)
        body = (*self.block(inside, 1, 2), self._exit(inside), *self.block(inside, 1, 2))
        return Labelled(label, blocks=(body,))

    def _exit(self, site: Site) -> Statement:
        """The nearest ways out are the likeliest."""
        (way,) = self._rng.choices(site.exits, [n * n for n in range(1, len(site.exits) + 1)])
        inside = site.apart() if way.free else site
        inside = replace(inside, exits=(), depth=DEEPEST)
        if "barriers_in_exits" in self._family.avoided:
            inside = replace(inside, takes_barriers=False)
        leaving = (*self.block(inside, 0, 1), replace(way.statement))
        return If(inside.deciders.seldom(), blocks=(leaving, ()))

    # Barriers

    def _barrier(self, site: Site) -> Statement:
        return Barrier(self._rng.choice(((LOCAL,), (GLOBAL,), (LOCAL, GLOBAL))))

    def _exchange(self, site: Site) -> Statement:
        """Each item writes an element of a shared array, and then reads another item's."""
        rng, operands, size = self._rng, site.operands, site.operands.size
        array = rng.choice(operands.shared)
        others = replace(operands, shared=tuple(s for s in operands.shared if s is not array))
        turned = e.binary("%", e.binary("+", self._me, e.constant(rng.randint(1, 9), UINT)), size)
        mirrored = e.binary("-", e.binary("-", size, e.constant(1, UINT)), self._me)
        mirrored = replace(mirrored, known=self._me.known)
        own, read = rng.sample((self._me, turned, mirrored), 2)
        slot = e.element(array, own)
        write: Statement = Assign(slot, others.value(slot.type, 1))
        if rng.random() < 0.25:
            write = If(others.condition(), blocks=((write,), ()))
        barrier = Barrier((LOCAL, GLOBAL) if rng.random() < 0.15 else (space_of(array),))
        take = stirred(operands.place(is_scalar), e.element(array, read))
        return Together((barrier, write, barrier, take))

    def _unreached(self, site: Site) -> Statement:
        """A barrier that the compiler must keep, although no item gets there."""
        form, barrier = self._rng.randrange(4), self._barrier(site)
        if form == 0:
            counter = self._counter(site.operands)
            return Together((Loop("for", counter, self._zero, blocks=((barrier,),)),))
        never = e.binary("&", self._zero, site.operands.scalar(0)) if form == 1 else self._zero
        return Together((If(never, blocks=((barrier,), ())),))

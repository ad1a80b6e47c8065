"""Draws a whole program: its types, variables and functions, around the statements of `body`."""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from . import expressions as e
from .body import Body, Exit, Site, space_of, stirred
from .datatypes import (
    GLOBAL,
    INT,
    INTEGERS,
    LOCAL,
    READ_ONLY,
    SHORT,
    UCHAR,
    UINT,
    ArrayOf,
    Integer,
    Pointer,
    Structure,
    Type,
    is_scalar,
)
from .expressions import Expression, Place
from .families import Family
from .operands import Operands
from .program import LARGEST_GROUP, Program
from .reals import MODULUS, Real, from_integer, whole
from .statements import Assign, Barrier, Call, Declare, Function, Jump, Statement, Together
from .tallies import OPERATIONS

STATEMENTS = 36
_REAL_BITS = {"floats": 32, "doubles": 64}
# The host has to know the layout of a kernel's argument, so this one needs no padding.
_ARGUMENT = Structure("Given", (UINT.vector(2), INT, SHORT, ArrayOf(UCHAR, 2)))


@dataclass(frozen=True)
class _Callee:
    """A function, with the site that it was drawn for. `varying` has its first parameters."""

    function: Function
    varying: tuple[Place, ...]
    site: Site


def _product(name: str) -> Expression:
    return reduce(partial(e.binary, "*"), (e.work_item(name, d) for d in range(3)))


def _linear(name: str, sizes: str) -> Expression:
    index = e.work_item(name, 2)
    for dimension in (1, 0):
        scaled = e.binary("*", index, e.work_item(sizes, dimension))
        index = e.binary("+", scaled, e.work_item(name, dimension))
    return index


class _Variables:
    """The declarations of one function."""

    def __init__(self) -> None:
        self.declarations: list[Declare] = []
        self.size = self.add("size", _product("get_local_size"), (1, LARGEST_GROUP))
        self.me = self.add("me", _linear("get_local_id", "get_local_size"), (0, LARGEST_GROUP - 1))
        self.group = self.add("group", _linear("get_group_id", "get_num_groups"))

    def add(self, name: str, source: Expression, known: tuple[int, int] | None = None) -> Place:
        variable = replace(e.variable(source.type, name), known=known)
        self.declarations.append(Declare(variable, source))
        return variable


class _Author:
    def __init__(self, rng: random.Random, family: Family, has_long: bool) -> None:
        self.family = family
        self.statements_left = STATEMENTS
        self.reals: list[list[Place]] = []
        self.tallies: dict[str, Place] = {}
        self._rng = rng
        self._numbers = itertools.count(1)
        self._callees: list[_Callee] = []
        self._scalars = INTEGERS if has_long and rng.random() < 0.7 else INTEGERS[:-2]
        if "tallies" in family.data:  # they are words of `out`
            self._scalars = INTEGERS[:-2]
        gone = [bits for name, bits in (("chars", 8), ("shorts", 16)) if name in family.avoided]
        self._scalars = tuple(kind for kind in self._scalars if kind.bits not in gone)
        self._word = self._scalars[-1]
        self._structures: list[Structure] = []
        self._input_rows, self._output_rows = 1, 0

        self._own = own = _Variables()
        self._in = e.variable(Pointer(self._word, READ_ONLY), "in")
        self._out = e.variable(Pointer(self._word, GLOBAL), "out")
        self._room = e.variable(Pointer(self._word, LOCAL), "room")
        self._items = own.add("items", _product("get_global_size"))
        self._item = own.add("item", e.binary("+", e.binary("*", own.group, own.size), own.me))

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    # Types

    def _vector(self) -> Integer:
        return self._rng.choice(self._scalars).vector(self._rng.choice((2, 2, 3, 3, 4, 4, 8, 16)))

    def _structure(self) -> Structure:
        rng, data = self._rng, self.family.data
        members: list[Type] = [rng.choice(self._scalars) for _ in range(rng.randint(1, 3))]
        if "arrays" in data and rng.random() < 0.5:
            members.append(ArrayOf(rng.choice(self._scalars), rng.randint(2, 3)))
        if "vectors" in data and rng.random() < 0.5:
            members.append(rng.choice(self._scalars).vector(rng.randint(2, 4)))
        if self._structures and rng.random() < 0.4:
            members.append(self._structures[-1])
        rng.shuffle(members)
        self._structures.append(Structure(self.name("S"), tuple(members)))
        return self._structures[-1]

    def _varying_types(self) -> list[Type]:
        rng, data = self._rng, self.family.data
        few = len(data) > 2
        kinds: list[Type] = [
            *rng.sample(self._scalars, 2 if data else min(5, len(self._scalars))),
            UINT,
        ]
        if "vectors" in data:
            kinds += [self._vector() for _ in range(1 if few else 3)]
        if "structures" in data:
            first, second = self._structure(), self._structure()
            kinds += [first, rng.choice((first, second, ArrayOf(first, 2)))]
        if "arrays" in data:
            kinds.append(ArrayOf(rng.choice(self._scalars), rng.randint(3, 9)))
            if not few:
                kinds.append(ArrayOf(ArrayOf(rng.choice(self._scalars), 3), rng.randint(2, 3)))
        return kinds

    # The two buffers

    def _in_row(self, buffer: Place, row: int, column: Expression) -> Place:
        start = e.binary("*", e.constant(row), self._items)
        return e.element(buffer, e.binary("+", start, column))

    def _input(self, column: Expression) -> Expression:
        self._input_rows += 1
        return self._in_row(self._in, self._input_rows - 1, column)

    def _output(self, column: Expression) -> Place:
        self._output_rows += 1
        return self._in_row(self._out, self._output_rows - 1, column)

    def _filled(self, kind: Type, source: Callable[[], Expression]) -> Expression:
        if isinstance(kind, Integer) and kind.cells == 1:
            return e.convert(source(), kind)
        if isinstance(kind, Integer):
            parts: Sequence[Type] = [kind.vector(1)] * kind.cells
        else:
            assert not isinstance(kind, Pointer)
            parts = kind.members if isinstance(kind, Structure) else [kind.item] * kind.length
        return e.compose(kind, [self._filled(part, source) for part in parts])

    def _report(self, variable: Place) -> Statement:
        scalars = (e.convert(scalar, self._word) for scalar in e.scalars_of(variable))
        return Together(tuple(Assign(self._output(self._item), scalar) for scalar in scalars))

    # Variables

    def _shared_arrays(self) -> tuple[Place, ...]:
        """Two of: a local array, the kernel's local argument, and the group's part of `out`."""
        own, start = self._own, e.binary("*", self._own.group, self._own.size)
        tile = e.variable(ArrayOf(self._rng.choice(self._scalars), LARGEST_GROUP), "tile", LOCAL)
        lent, board = e.variable(self._room.type, "lent"), e.variable(self._out.type, "board")
        sources = {tile: None, lent: self._room, board: e.address_of(self._output(start))}
        arrays = self._rng.sample([*sources], 2)
        for array in arrays:
            slot = e.element(array, own.me)
            fill = Assign(slot, e.convert(self._input(self._item), slot.integer))
            filling = fill, Barrier((space_of(array),))
            own.declarations.append(Declare(array, sources[array], filling))
        return tuple(arrays)

    def _add_reals(self, bits: int) -> list[Expression]:
        """Four scalars and four vectors. Returns each of their lanes as an `int`."""
        scalar, known = Real(bits, True), (1 - MODULUS, MODULUS - 1)

        def small() -> Expression:
            low = e.binary("&", e.convert(self._input(self._item), UINT), e.constant(15))
            return from_integer(e.binary("-", e.convert(low, INT), e.constant(8)), scalar)

        def variable(kind: Real) -> Place:
            parts = [small() for _ in range(kind.cells)]
            source = e.compose(kind, parts) if kind.cells > 1 else parts[0]
            return self._own.add(self.name("r"), source, known)

        kinds = scalar, Real(bits, True, self._rng.choice((2, 3, 4)))
        self.reals = [[variable(kind) for _ in range(4)] for kind in kinds]
        lanes = (x for some in self.reals for one in some for x in e.scalars_of(one))
        return [whole(replace(lane, known=known)) for lane in lanes]

    def _add_tallies(self) -> None:
        """They take the first rows of `out`."""
        for name in OPERATIONS:
            start = e.address_of(self._output(e.constant(0)))
            self.tallies[name] = self._own.add(f"{name}_cells", start)

    def _pointer_type(self, operands: Operands) -> Pointer:
        def can_be_pointed_at(kind: Type) -> bool:
            return is_scalar(kind) or (isinstance(kind, Structure) and kind.name == name)

        name = self._rng.choice([structure.name for structure in self._structures] + [""])
        target = operands.place(can_be_pointed_at, lanes=False).type
        assert isinstance(target, Integer | Structure)
        return Pointer(target)

    def _operands(
        self, own: _Variables, varying: Sequence[Place], uniform: Sequence[Place],
        shared: tuple[Place, ...],
    ) -> Operands:  # fmt: skip
        rng = self._rng
        ids = [e.work_item(name, rng.randrange(3)) for name in ("get_local_id", "get_global_id")]
        operands = Operands(
            rng, self._scalars, tuple(varying), tuple(uniform), (own.me, *ids),
            (rng.choice((own.group, e.work_item("get_group_id", 0))),), shared, own.size,
            self.family.avoided, "idioms" in self.family.data,
        )  # fmt: skip
        for _ in range(2 if "pointers" in self.family.data else 0):
            pointer = own.add(self.name("p"), operands.value(self._pointer_type(operands), 0))
            operands = replace(operands, varying=(*operands.varying, pointer))
        return operands

    # Functions

    def call(self, site: Site, inside: Site, zero: Place) -> Statement:
        """Of a new function, or of one that was drawn for a site no easier than this one."""
        rng, operands = self._rng, site.operands

        def has(kind: Type) -> bool:
            sought = kind.target if isinstance(kind, Pointer) else kind
            return operands.has(lambda other: other == sought, lanes=False)

        fitting = [
            callee
            for callee in self._callees
            if callee.site.depth >= inside.depth
            and callee.site.together <= site.together
            and (
                "vectors_in_loops" not in self.family.avoided or callee.site.in_loop >= site.in_loop
            )
            and callee.site.takes_barriers <= inside.takes_barriers
            and all(has(parameter.type) for parameter in callee.varying)
            and any(v.type == callee.varying[0].type for v in operands.varying)
        ]
        callee = rng.choice(fitting) if fitting and rng.random() < 0.5 else self._callee(inside)
        result = rng.choice([v for v in operands.varying if v.type == callee.varying[0].type])
        arguments = [result, *(operands.value(p.type, 1) for p in callee.varying[1:])]
        arguments.append(operands.only_uniform().value(UINT, 1))
        arguments += [e.address_of(e.element(array, e.constant(0))) for array in operands.shared]
        if "unreached" in self.family.statements:
            arguments.append(zero)
        return Call(result, callee.function.name, tuple(arguments))

    def _callee(self, site: Site) -> _Callee:
        rng, caller, name, own = self._rng, site.operands, self.name("f"), _Variables()
        passed = Integer if "structure_parameters" in self.family.avoided else Integer | Structure
        passable = [v.type for v in caller.varying if isinstance(v.type, passed)]
        weights = [1 if is_scalar(kind) else 4 for kind in passable]
        kinds: list[Type] = [*rng.choices(passable, weights, k=rng.randint(1, 3)), UINT]
        if "pointers" in self.family.data:
            kinds += [self._pointer_type(caller)] * rng.randint(1, 2)
        varying = tuple(e.variable(kind, self.name("a")) for kind in kinds)
        uniform, zero = e.variable(UINT, self.name("u")), e.variable(UINT, "zero")
        shared = tuple(
            e.variable(e.address_of(e.element(array, e.constant(0))).type, array.text)
            for array in caller.shared
        )
        operands = self._operands(own, varying, [uniform], shared)
        leave = Exit("return", Jump(f"return {varying[0]};", name), not site.together)
        site = replace(site, operands=operands, exits=(leave,), in_call=True)

        body = Body(self, operands, own.me, zero)
        statements = [*body.block(site, 2, 4), *body.tail(site, "return")]
        result = replace(operands, varying=varying[:1])
        for parameter in varying[1:]:
            used = replace(operands, varying=(parameter,)).place(is_scalar, 0)
            statements.append(stirred(result.place(is_scalar, 0), used))
        zeros = [zero] if "unreached" in self.family.statements else []
        parameters = (*varying, uniform, *shared, *zeros)
        function = Function(name, parameters, (*own.declarations, *body.counters), (*statements,))
        self._callees.append(_Callee(function, varying, site))
        return self._callees[-1]

    def program(self) -> Program:
        rng, own, item = self._rng, self._own, self._item
        # The compiler can tell that the first two are uniform, and can hardly tell of the third.
        columns = e.constant(0), own.group, e.binary("/", item, own.size)
        zero = own.add("zero", e.convert(e.element(self._in, rng.choice(columns)), UINT))
        uniform = [
            own.add(self.name("u"), e.convert(self._input(column), rng.choice(self._scalars)))
            for column in (*columns, own.group)
        ]
        varying = [
            own.add(self.name("v"), self._filled(kind, lambda: self._input(item)))
            for kind in self._varying_types()
        ]
        by_value = []
        if "arguments" in self.family.data:
            vector = rng.choice(self._scalars).vector(rng.choice((2, 4, 8, 16)))
            kinds: list[Type] = [rng.choice(self._scalars), vector, _ARGUMENT]
            if "structure_arguments" in self.family.avoided:
                kinds[-1] = rng.choice(self._scalars)
            by_value = [e.variable(kind, self.name("given")) for kind in rng.sample(kinds, 3)]
        if "tallies" in self.family.data:
            self._add_tallies()
        sizes = [bits for name, bits in _REAL_BITS.items() if name in self.family.data]
        reals = [lane for bits in sizes for lane in self._add_reals(bits)]
        shared = self._shared_arrays() if self.family.has_barriers else ()
        operands = self._operands(own, [*varying, *by_value], uniform, shared)
        operands = replace(operands, varying_fixed=(*operands.varying_fixed, *reals))

        last = next(variable for variable in reversed(varying) if variable.type == UINT)
        leave = Exit("return", Together((self._report(last), Jump("return;", "generated"))), False)
        site = Site(operands, (leave,), True, self.family.has_barriers, 0)
        body, statements = Body(self, operands, own.me, zero), []
        while self.statements_left > 0:
            statements.append(body.statement(site))
        statements += map(self._report, (*varying, *by_value))
        statements += (Assign(self._output(item), e.convert(x, self._word)) for x in reals)
        statements += body.tail(site, "return")
        statements += map(self._report, (*uniform, last))

        parameters = self._in, self._out, self._room, *by_value
        declarations = (*own.declarations, *body.counters)
        kernel = Function("generated", parameters, declarations, (*statements,), is_kernel=True)
        functions = (*(callee.function for callee in self._callees), kernel)
        structures = (_ARGUMENT, *self._structures)
        rows = self._input_rows, self._output_rows, len(self.tallies)
        return Program(structures, functions, self._word, *rows)


def generate(rng: random.Random, family: Family, has_long: bool = True) -> Program:
    return _Author(rng, family, has_long).program()

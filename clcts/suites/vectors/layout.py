"""Where a vector lies among other members, in a structure that is packed or not."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UINT,
    Element,
    Fixture,
    Formula,
    Formulas,
    Part,
    Tag,
    axes,
)

from . import suite

TYPES = axes(scalar=ALL_SCALARS, width=ALL_WIDTHS)
LEAST_LOCAL_MEMORY = 32768


@dataclass(frozen=True)
class Record:
    """A structure. Each neighbour of its vector is a declaration and a size."""

    vector: Element
    before: tuple[str, int]
    after: tuple[str, int]
    is_packed: bool

    @property
    def text(self) -> str:
        attribute = "__attribute__((packed)) " if self.is_packed else ""
        members = (
            self.before[0].format("first"),
            f"{self.vector.c_name} v;",
            self.after[0].format("last"),
        )
        return f"struct {attribute}{{ {' '.join(filter(None, members))} }}"

    @property
    def size(self) -> int:
        """Without padding."""
        return self.before[1] + self.vector.size + self.after[1]


def _records(scalar: Element, width: int, is_packed: bool) -> list[Record]:
    def array(count: int) -> tuple[str, int]:
        return f"{scalar.c_name} {{}}[{count}];", count * scalar.size

    three = f"{scalar.c_name}3 {{}};", 4 * scalar.size
    shared = [("", 0), ("char {};", 1), three, array(5), array(12)]
    pairs = itertools.product([*shared, ("short3 {};", 8)], [*shared, array(3)])
    return [Record(scalar.vector(width), before, after, is_packed) for before, after in pairs]


def _remainder(setup: str, address: str, size: int) -> Formula:
    """`x` and `mask` come from the host, so the compiler cannot answer from what it assumes."""
    return Formula(f"{setup} ((size_t)({address}) + x) & mask", UINT, lambda v: v.x % size)


def _place(record: Record, setup: str, name: str) -> Formula:
    """That of the vector in the structure `name`: its offset if that is packed."""
    if not record.is_packed:
        return _remainder(setup, f"&{name}.v", record.vector.size)
    offset = f"{setup} (size_t)&{name}.v - (size_t)&{name} + x"
    return Formula(offset, UINT, lambda v: v.x + record.before[1])


def _some(records: Sequence[Record], count: int, turn: int) -> list[Record]:
    """No two have the same member before the vector, or the same after it."""
    return [records[(turn + k) % 6 * 6 + (2 * turn + k) % 6] for k in range(count)]


OPERANDS = {"x": UINT, "mask": UINT}


def _variables(is_packed: bool, space: str, scalar: Element, width: int) -> Part:
    turn = ALL_WIDTHS.index(width) + ALL_SCALARS.index(scalar)
    records = _some(
        _records(scalar, width, is_packed), {"private": 6, "local": 3, "constant": 1}[space], turn
    )
    if space == "private":
        return Part([_place(record, f"{record.text} s;", "s") for record in records], OPERANDS)
    start = " = {0}" if space == "constant" else ""
    named = {f"s{width}_{n}": record for n, record in enumerate(records)}
    outer = " ".join(f"{space} {record.text} {name}{start};" for name, record in named.items())
    return Part([_place(record, "", name) for name, record in named.items()], OPERANDS, outer)


def _arrays(is_packed: bool, scalar: Element, width: int) -> Part:
    """Each pair of neighbours. Element 3 of an array shows the size as well as the offset."""
    formulas = []
    for record in _records(scalar, width, is_packed):
        setup = f"global const {record.text} *s = (global const void *)spare;"
        offset = "(global const uchar *)&s[3].v - spare"
        if is_packed:
            formulas.append(Formula(f"{setup} {offset}", UINT, 3 * record.size + record.before[1]))
        else:
            formulas.append(_remainder(setup, offset, record.vector.size))
    return Part(formulas, OPERANDS)


def _plain_arrays(space: str, scalar: Element, width: int) -> Part:
    vector, name = scalar.vector(width), f"all{width}"
    if space == "global":
        outer = f"global const {vector.c_name} *{name} = (global const void *)spare;"
    else:
        outer = f"{space} {vector.c_name} {name}[3]{' = {0}' if space == 'constant' else ''};"
    step = Formula(
        f"(size_t)&{name}[x % 3] - (size_t){name}", UINT, lambda v: v.x % 3 * vector.size
    )
    return Part([_remainder("", f"&{name}[x % 3]", vector.size), step], OPERANDS, outer)


SPACES = "private", "local", "constant"
_each_type = partial(Formulas, apart=["scalar"], spare=16384, scalar=ALL_SCALARS, width=ALL_WIDTHS)
VARIABLES = {
    (is_packed, space): _each_type(partial(_variables, is_packed, space), items=11)
    for is_packed in (False, True)
    for space in SPACES
}
ARRAYS = {
    is_packed: _each_type(partial(_arrays, is_packed), items=1) for is_packed in (False, True)
}
PLAIN = {
    space: _each_type(partial(_plain_arrays, space), items=11) for space in (*SPACES, "global")
}
PACKINGS = {"struct": False, "packed_struct": True}


def _check(t: Fixture, formulas: Formulas, space: str, scalar: Element, width: int) -> None:
    if space == "local":
        t.need_local_memory(LEAST_LOCAL_MEMORY)
    if space == "constant" and t.device.has("embedded"):
        t.skip("the embedded profile may have too few constant arguments, or too little memory")
    formulas.check(t, scalar, width, mask=np.array(scalar.vector(width).size - 1))


@suite.test(Tag.KHRONOS, cases=axes(space=list(PLAIN), scalar=ALL_SCALARS, width=ALL_WIDTHS))
def test_vec_align_array(t: Fixture, space: str, scalar: Element, width: int) -> None:
    """The vectors of an array lie at multiples of their size, with nothing between them."""
    _check(t, PLAIN[space], space, scalar, width)


@suite.test(
    Tag.KHRONOS,
    each=PACKINGS,
    name="test_vec_align_{}",
    cases=axes(space=SPACES, scalar=ALL_SCALARS, width=ALL_WIDTHS),
    family="{}",
)
def test_variables(t: Fixture, is_packed: bool, space: str, scalar: Element, width: int) -> None:
    """A member of a variable is aligned to its size, or follows directly if it is packed."""
    _check(t, VARIABLES[is_packed, space], space, scalar, width)


@suite.test(
    Tag.KHRONOS, each=PACKINGS, name="test_vec_align_{}_arr", cases=TYPES, family="{}", effort=5
)
def test_arrays(t: Fixture, is_packed: bool, scalar: Element, width: int) -> None:
    """The same holds in each element of an array, between any two other members."""
    _check(t, ARRAYS[is_packed], "global", scalar, width)

"""Vector literals and components, as values and as the targets of assignments."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    UINT,
    Array,
    Element,
    Fixture,
    Formula,
    Formulas,
    Part,
    Tag,
)

from . import suite

WIDTHS = ALL_WIDTHS[1:]
HALVES: dict[str, Callable[[Sequence[int]], Sequence[int]]] = {
    "lo": lambda lanes: lanes[: len(lanes) // 2],
    "hi": lambda lanes: lanes[len(lanes) // 2 :],
    "even": lambda lanes: lanes[::2],
    "odd": lambda lanes: lanes[1::2],
}
NOTATIONS = {
    "xyzw": ("", "xyzw"),
    "rgba": ("", "rgba"),
    "numeric": ("s", "0123456789abcdef"),
    "capitals": ("S", "0123456789ABCDEF"),
}


def _first(name: str, count: int) -> str:
    """So many lanes of a vector of 16."""
    return name if count == 16 else f"{name}.s{'0123456789abcdef'[:count]}"


def _read(scalar: Element, selector: str, lanes: Sequence[int]) -> Formula:
    return Formula(f"a.{selector}", scalar.vector(len(lanes)), lambda v: v.a[:, lanes])


def _write(scalar: Element, width: int, selector: str, lanes: Sequence[int]) -> Formula:
    def model(v: Any) -> Array:
        result: Array = v.a.copy()
        result[:, lanes] = v.b[:, : len(lanes)]
        return result

    vector = scalar.vector(width)
    text = f"{vector.c_name} v = a; v.{selector} = {_first('b', len(lanes))}; v"
    return Formula(text, vector, model)


def _store(scalar: Element, width: int, selector: str, lanes: Sequence[int]) -> Formula:
    """The same in global memory. The compiler cannot tell that `zero` is 0, so it has to store."""
    text = (
        f"global {scalar.vector(width).c_name} *p = (global void *)spare; p[i + zero] = a; "
        f"p[i].{selector} = {_first('b', len(lanes))}; p[i + zero]"
    )
    return replace(_write(scalar, width, selector, lanes), text=text)


def _operands(scalar: Element, width: int) -> dict[str, Element]:
    return {"a": scalar.vector(width), "b": scalar.vector(16)}


def _halves(scalar: Element, width: int) -> Part:
    formulas = []
    for name, half in HALVES.items():
        lanes = half(range(4 if width == 3 else width))
        if width == 3 and 3 in lanes:  # the fourth lane is undefined
            formulas += [_read(scalar, f"{name}.x", lanes[:1])]
        else:
            formulas += [_read(scalar, name, lanes), _write(scalar, width, name, lanes)]
    for outer, inner in [("lo", "odd"), ("odd", "hi"), ("hi", "even")] if width > 3 else []:
        selector, lanes = f"{outer}.{inner}", HALVES[inner](HALVES[outer](range(width)))
        formulas += [_read(scalar, selector, lanes), _write(scalar, width, selector, lanes)]
    return Part(formulas, _operands(scalar, width))


HILOEO = Formulas(_halves, apart=["scalar"], scalar=ALL_SCALARS, width=WIDTHS)


@suite.test(Tag.KHRONOS, cases=HILOEO.axes, effort=5)
def test_hiloeo(t: Fixture, scalar: Element, width: int) -> None:
    """.lo, .hi, .even and .odd read and write their lanes, also one inside another."""
    HILOEO.check(t, scalar, width)


def _swizzles(scalar: Element, width: int, notation: str) -> Part:
    """Of each length: a permutation that is read and written, and a choice with repeats. One more
    permutation is written in memory."""
    (prefix, letters), formulas = NOTATIONS[notation], []
    rng, reach = random.Random(f"{scalar.label}{width}{notation}"), range(width)[: len(letters)]

    def selector(lanes: Sequence[int]) -> str:
        return prefix + "".join(letters[lane] for lane in lanes)

    counts = ALL_WIDTHS if notation == "numeric" else rng.sample(ALL_WIDTHS[:4], 2)
    for count in counts:
        lanes = [*rng.choices(reach, k=count - 1), reach[-1]]
        formulas.append(_read(scalar, selector(lanes), lanes))
        lanes = rng.sample(reach, count if count <= len(reach) else 0)
        formulas += [_write(scalar, width, selector(lanes), lanes)] if lanes else []
    if notation != "numeric":
        formulas.append(_read(scalar, selector(reach[::-1]), reach[::-1]))
    lanes = rng.sample(reach, rng.choice([count for count in ALL_WIDTHS if count <= len(reach)]))
    # The case of the prefix need not be that of the digits.
    formulas.append(_store(scalar, width, selector(lanes).replace("S", "s"), lanes))
    if notation == "xyzw":
        vector = scalar.vector(width)
        formulas.append(Formula(f"{vector.c_name} v; v = a.y; v", vector, lambda v: v.a[:, 1:2]))
    needs = ("opencl_3_0",) if notation == "rgba" else ()
    return Part(formulas, _operands(scalar, width) | {"zero": UINT}, needs=needs)


SWIZZLES = Formulas(
    _swizzles,
    apart=["scalar"],
    items=37,
    spare=37 * 128,
    scalar=ALL_SCALARS,
    width=WIDTHS,
    notation=list(NOTATIONS),
)


@suite.test(Tag.KHRONOS, cases=SWIZZLES.axes, effort=3)
def test_vector_swizzle(t: Fixture, scalar: Element, width: int, notation: str) -> None:
    """Components may be permuted and repeated, and an assignment changes only those named."""
    SWIZZLES.check(t, scalar, width, notation, zero=0)


def _compositions(width: int) -> Iterator[tuple[int, ...]]:
    """The widths of the operands of each literal."""
    for first in (size for size in ALL_WIDTHS if size <= width):
        rests = _compositions(width - first) if first < width else [()]
        yield from ((first, *rest) for rest in rests)


def _literals(scalar: Element, width: int) -> Part:
    """Each form of up to four lanes. Of the wider ones, each type tries some others."""
    forms = list(_compositions(min(width, 8)))
    rng, vector = random.Random(f"{scalar.label}{width}"), scalar.vector(width)
    if width == 8:
        forms = [(1,) * 8, (4, 4), (8,), *rng.sample(forms, 6)]
    elif width == 16:
        forms = [(1,) * 16, (8, 8), (4,) * 4, (16,), (3, 8, 3, 2), (1, 4, 8, 3)] + [
            (*first[:-1], *rng.choice(forms), first[-1]) for first in rng.sample(forms, 3)
        ]

    def literal(form: Sequence[int]) -> Formula:
        lanes = rng.sample(range(16), width)
        digits = iter(f"{lane:x}" for lane in lanes)
        parts = ", ".join("a.s" + "".join(itertools.islice(digits, size)) for size in form)
        return Formula(f"({vector.c_name})({parts})", vector, lambda v: v.a[:, lanes])

    repeated = Formula(f"({vector.c_name})(a.s7)", vector, lambda v: v.a[:, [7] * width])
    return Part([*map(literal, forms), repeated], {"a": scalar.vector(16)})


LITERALS = Formulas(_literals, apart=["scalar"], scalar=ALL_SCALARS, width=WIDTHS)


@suite.test(Tag.KHRONOS, cases=LITERALS.axes, effort=5)
def test_vector_creation(t: Fixture, scalar: Element, width: int) -> None:
    """A vector literal takes the lanes of its scalars and vectors in order."""
    LITERALS.check(t, scalar, width)


def _in_memory(scalar: Element, width: int) -> Part:
    vector, last = scalar.vector(width), width - 1

    def model(lanes: Sequence[int]) -> Any:
        return lambda v: np.where(np.isin(range(width), lanes), v.b[:, :1], v.a)

    def formula(selector: str, lanes: Sequence[int]) -> Formula:
        return Formula(
            f"local {vector.c_name} *p = &kept{width}[get_local_id(0)]; *p = a; "
            f"((volatile local {vector.c_name} *)p)->{selector} = b; *p",
            vector,
            model(lanes),
        )

    return Part(
        [formula(f"s{last:x}", [last]), formula(f"s{last:x}0", [0, last])],
        {"a": vector, "b": scalar},
        outer=f"local {vector.c_name} kept{width}[3];",
    )


IN_MEMORY = Formulas(_in_memory, apart=["scalar"], items=3, scalar=ALL_SCALARS, width=WIDTHS)


@suite.test(cases=IN_MEMORY.axes)
def test_components_in_memory(t: Fixture, scalar: Element, width: int) -> None:
    """A scalar that is stored to components through a pointer leaves the other lanes alone."""
    IN_MEMORY.check(t, scalar, width)

"""Calls that a compiler treats in a way of their own: with a scalar beside a vector, with one
argument that is a constant, and with nothing but constants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import ALL_WIDTHS, Array, Draws, Fixture, Operation, Operations
from clcts.models.math.functions import BY_NAME, VALUED, Function
from clcts.models.math.models import PLAIN, Build

from . import suite


def _mixed(function: Function, scalar: Build, width: int) -> Operation:
    whole = function.operation(scalar, width, scale=1)
    second = function.element(function.operands[1], scalar.scalar, 1)
    return replace(whole, operands=[whole.operands[0], second], measures=False)


MIXED = Operations(
    _mixed,
    apart=["function", "scalar"],
    function=[BY_NAME[name] for name in ("fmax", "fmin", "ldexp", "multiply", "divide")],
    scalar=PLAIN,
    width=ALL_WIDTHS[1:],
)


@suite.test(cases=MIXED.axes, effort=20)
def test_vector_and_scalar(t: Fixture, function: Function, scalar: Build, width: int) -> None:
    """A scalar second argument counts for every lane."""
    MIXED.check(t, function, scalar, width)


def _substituted(function: Function, texts: Sequence[str]) -> str:
    (call,) = function.results
    return re.sub(r"\b[xyz]\b", lambda found: texts["xyz".index(found[0])], call)


@dataclass(frozen=True, eq=False)
class Partial:
    """A call whose argument at `place` is a constant."""

    function: Function
    place: int
    constant: float

    @property
    def label(self) -> str:
        number = f"{self.constant:g}".replace("-", "minus").replace(".", "p")
        names = [number if n == self.place else "x" for n in range(len(self.function.operands))]
        return "_".join([self.function.label, *names])

    def inputs(self, build: Build, draws: Draws) -> list[Array]:
        columns = self.function.inputs(build.scalar, draws)
        columns[self.place] = np.full_like(columns[self.place], self.constant)
        return columns


_CONSTANTS = {
    ("pow", 1): (0, 1, -1, 2, -2, 3, 0.5, -0.5, 0.25, 1.5, 12),
    ("pow", 0): (1, 2, 4, 10, 0.5),
    ("powr", 1): (0, 1, 2, 0.5, -1),
    ("pown", 1): (0, 1, -1, 2, -2, 3, 17),
    ("rootn", 1): (0, 1, -1, 2, -2, 3, 4),
    ("divide", 1): (1, -2, 3, 10, 0),
    ("divide", 0): (0, -1),
    ("multiply", 1): (0, -1, 2),
    ("add", 1): (0, -0.0),
    ("subtract", 0): (0, -0.0),
    ("ldexp", 1): (0, 1, -1, 128, -150, 1024),
    ("fma", 1): (0, 1, -1),
    ("fma", 2): (0, -0.0),
    ("fmod", 1): (1, 2),
    ("remainder", 1): (1,),
    ("copysign", 1): (-1, 0),
    ("fmax", 1): (0,),
    ("fmin", 0): (1,),
    ("hypot", 1): (0,),
    ("atan2", 1): (1,),
}


def _partial(call: Partial, scalar: Build, width: int) -> Operation:
    whole = call.function.operation(scalar, width, scale=0.5)
    kind, texts = whole.operands[call.place], list("xyz")
    texts[call.place] = kind.literal(call.constant)
    results = {_substituted(call.function, texts): whole.operands[0]}
    return replace(whole, results=results, inputs=partial(call.inputs, scalar), measures=False)


PARTIALS = Operations(
    _partial,
    apart=["scalar"],
    scalar=PLAIN,
    call=[Partial(BY_NAME[name], at, x) for (name, at), some in _CONSTANTS.items() for x in some],
    width=(1, 4),
)
JUDGED = {"accuracy": False, "edge_cases": True}


@suite.test(each=JUDGED, cases=PARTIALS.axes, effort=20)
def test_constant_argument(
    t: Fixture, edges: bool, scalar: Build, call: Partial, width: int
) -> None:
    """What a compiler puts in the place of such a call keeps to that call's rules."""
    PARTIALS.check(t, scalar, call, width, model=partial(call.function.model, scalar, width, edges))


_LITERALS = {
    "x": (0.7109375, -2.5, -0.0, np.inf),
    "y": (3.25, 2, -0.5, -1),
    "z": (-2.3046875, 1, 0, 7),
}


def _folded(scalar: Build, function: Function) -> Operation:
    """Four scalar calls make one vector."""
    kinds = [function.element(kind, scalar.scalar, 1) for kind in function.operands]
    columns = [np.array(x).astype(k.dtype) for k, x in zip(kinds, _LITERALS.values(), strict=False)]
    texts = [
        [kind.literal(x) for x in xs.tolist()] for kind, xs in zip(kinds, columns, strict=True)
    ]
    calls = ", ".join(_substituted(function, row) for row in zip(*texts, strict=True))
    whole, vector = function.operation(scalar, 4), scalar.scalar.vector(4)
    return replace(
        whole,
        results={f"({vector.c_name})({calls})": vector},
        inputs=lambda _: columns,
        measures=False,
    )


FOLDED = Operations(_folded, apart=["scalar"], scalar=PLAIN[1:], function=VALUED)


@suite.test(cases=FOLDED.axes, effort=20)
def test_constant_folding(t: Fixture, scalar: Build, function: Function) -> None:
    """A call whose arguments are all literals keeps to the same limit."""
    FOLDED.check(t, scalar, function)

"""The operators on two values of one type, beside a scalar, and beside a constant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clcts.harness import (
    ALL_WIDTHS,
    CHAR,
    INTEGERS,
    Allowed,
    Array,
    Draws,
    Element,
    Fixture,
    Operation,
    Operations,
    Tag,
    axes,
    integer,
)
from clcts.models.integers.numbers import bits, operands, promoted
from clcts.models.integers.operators import (
    ARITHMETIC,
    BITWISE,
    CHOICE,
    COMPARISONS,
    DIVISIONS,
    GROUPS,
    SCALAR_CHOICE,
    SHIFTS,
    Operator,
)

from . import suite


def _register(scalar: Element, group: str) -> None:
    def make(operator: Operator, width: int) -> Operation:
        return operator.operation(scalar, width)

    calls = Operations(make, operator=GROUPS[group], width=ALL_WIDTHS)
    name, family = f"{scalar.label}_{group}", f"operators {scalar.label}"
    test = partial(suite.test, Tag.KHRONOS, cases=calls.axes, needs=scalar.needs, family=family)

    @test(name=f"test_{name}", effort=10, sweeps=True)
    def whole(t: Fixture, operator: Operator, width: int) -> None:
        """Each lane has the operator's result, wherever that is defined."""
        calls.check(t, operator, width)

    @test(name=f"test_quick_{name}", effort=3)
    def quick(t: Fixture, operator: Operator, width: int) -> None:
        """Each lane has the operator's result, on a smaller sample."""
        calls.check(t, operator, width, scale=1 / 8)


for each in INTEGERS:
    for group_name in GROUPS:
        _register(each, group_name)


@dataclass(frozen=True, eq=False)
class Mixture:
    """An operator between a vector of `lane` and a scalar, whose rank may be lower."""

    operator: Operator
    lane: Element
    scalar: Element

    @property
    def label(self) -> str:
        return f"{self.lane.label}_{self.operator.label}_{self.scalar.label}"

    def inputs(self, draws: Draws) -> list[Array]:
        """No divisor is 0 or -1."""
        x, y = operands(self.lane, 2, draws)
        columns = [x, y.astype(self.scalar.dtype)]
        if self.operator.kind != "division":
            return columns
        return [np.where((v == 0) | (v == -1), v.dtype.type(3), v) for v in columns]

    def model(self, width: int, device: object, x: Array, y: Array) -> list[Allowed]:
        orders = (x, y.astype(x.dtype)), (y.astype(x.dtype), x)
        return [self.operator.model(self.lane, width, device, *pair) for pair in orders]

    def operation(self, width: int) -> Operation:
        text, result = self.operator.text, self.operator.result(self.lane, width).vector(width)
        return Operation(
            [self.lane.vector(width), self.scalar],
            {text: result, f"y{text[1:-1]}x": result},
            partial(self.model, width),
            self.inputs,
            scale=1 / 4,
        )


@dataclass(frozen=True, eq=False)
class Choice:
    """`z ? x : y`, in which the operands that `scalars` names are scalars of the lanes' type."""

    lane: Element
    scalars: str

    @property
    def label(self) -> str:
        shapes = ("scalar" if name in self.scalars else "vector" for name in "zxy")
        return "_".join([self.lane.label, "choice", *shapes])

    def operation(self, width: int) -> Operation:
        operator = SCALAR_CHOICE if "z" in self.scalars else CHOICE
        kinds = [self.lane.vector(1 if name in self.scalars else width) for name in "xyz"]
        return replace(operator.operation(self.lane, width, 1 / 4), operands=kinds)


# Each row shares a kernel.
_ROWS: list[Sequence[Mixture | Choice]] = [
    *(
        [
            *(Mixture(x, lane, lane) for x in (*ARITHMETIC, *DIVISIONS, *BITWISE, COMPARISONS[0])),
            # In OpenCL C an unsigned type outranks the signed one of its size.
            *(Mixture(ARITHMETIC[1], lane, lower) for lower in INTEGERS[:rank]),
        ]
        for rank, lane in enumerate(INTEGERS)
    ),
    # One type will do for these: the narrowest, whose scalars a compiler must not promote.
    [Mixture(x, CHAR, CHAR) for x in COMPARISONS[1:]],
    [Choice(CHAR, scalars) for scalars in ("x", "y", "xy", "zx", "zy")],
]
_KERNELS = [
    Operations(lambda mixture, width: mixture.operation(width), mixture=row, width=ALL_WIDTHS[1:])
    for row in _ROWS
]
_MIXTURES = {x: calls for row, calls in zip(_ROWS, _KERNELS, strict=True) for x in row}


@suite.test(Tag.KHRONOS, cases=axes(mixture=list(_MIXTURES), width=ALL_WIDTHS[1:]), effort=10)
def test_vector_scalar(t: Fixture, mixture: Mixture | Choice, width: int) -> None:
    """A scalar on either side is converted to the lanes' type, and counts for each lane."""
    _MIXTURES[mixture].check(t, mixture, width)


def _constants(scalar: Element, operator: Operator) -> list[int]:
    """Those for which compilers have shifts, masks and multiplications by a reciprocal."""
    size, limits = bits(scalar), np.iinfo(scalar.dtype)
    if operator.kind == "shift":
        return [1, size - 1, size, size + 3]
    negative = [-3, -8, limits.min] if limits.min else [limits.max // 2 + 2]
    return [3, 7, 10, 16, 2 ** (size // 2) + 1, limits.max, *negative]


def _constant(scalar: Element, operator: Operator, width: int) -> Operation:
    vector, constants = scalar.vector(width), _constants(scalar, operator)
    # The last has another constant in each lane.
    varied = tuple(constants[-1 - lane % len(constants)] for lane in range(width))
    rows = list(dict.fromkeys([*((x,) * width for x in constants), varied]))
    result = operator.result(scalar, width).vector(width)

    def model(device: object, x: Array) -> list[Allowed]:
        others = (np.tile(np.array(row, x.dtype), len(x) // width) for row in rows)
        return [operator.model(scalar, width, device, x, y) for y in others]

    def multiples(d: Draws) -> list[list[Array]]:
        y = d.among(np.array(constants, scalar.dtype))
        return [[d.near(x // y * y, scalar.dtype, 1)] for x in d.numbers(scalar.dtype)]

    return Operation(
        [vector],
        {operator.text.replace("y", vector.literal(*row)): result for row in rows},
        model,
        lambda draws: draws.operands([scalar.dtype], multiples),
        own_model=True,
        scale=1 / 4,
    )


CONSTANTS = Operations(
    _constant,
    apart=["scalar"],
    scalar=INTEGERS,
    operator=[ARITHMETIC[2], *DIVISIONS, *SHIFTS],
    width=(1, 4),
)


@suite.test(cases=CONSTANTS.axes, effort=40)
def test_constant_operand(t: Fixture, scalar: Element, operator: Operator, width: int) -> None:
    """What a compiler puts in the place of an operator with a constant gives the same result."""
    CONSTANTS.check(t, scalar, operator, width)


def _count_type(scalar: Element, count: Element, width: int) -> Operation:
    """The count's type does not change the type of the result."""
    shifts = [x.operation(scalar, width) for x in SHIFTS]

    def model(device: object, x: Array, y: Array) -> list[Allowed]:
        return [shift.model(scalar, width, device, x, y) for shift in SHIFTS]

    result = promoted(scalar, width).vector(width)
    results = {text: result for shift in shifts for text in shift.results}
    return Operation([scalar.vector(width), count], results, model, own_model=True, scale=1 / 4)


COUNTS = Operations(
    _count_type,
    scalar=INTEGERS,
    count=(integer(1, True), integer(4, False), integer(8, True)),
    width=(1, 4),
)


@suite.test(cases=COUNTS.axes, effort=10)
def test_shift_count_types(t: Fixture, scalar: Element, count: Element, width: int) -> None:
    """Only the low bits of a scalar count matter, whatever its type."""
    COUNTS.check(t, scalar, count, width)

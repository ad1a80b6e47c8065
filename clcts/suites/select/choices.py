"""A scalar condition chooses by being other than zero, and a vector's lane by its top bit."""

from dataclasses import dataclass, replace

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    ALL_WIDTHS,
    FLOATS,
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

from . import suite


@dataclass(frozen=True)
class Pair:
    scalar: Element
    condition: Element

    @property
    def label(self) -> str:
        return f"{self.scalar.label}_{self.condition.label}"

    @property
    def needs(self) -> tuple[str, ...]:
        return (*self.scalar.needs, *self.condition.needs)

    def inputs(self, draws: Draws) -> list[Array]:
        """Conditions of every kind: first each pattern of eight top bits in a row, and then a
        mixture of which a third is zero or a single bit."""
        dtype, size = self.condition.dtype, 8 * self.condition.size
        (some,) = draws.operands([dtype])
        single = (np.uint64(1) << np.arange(size, dtype=np.uint64)).astype(dtype)
        few = np.concatenate([single, np.zeros_like(single)])
        extra = np.concatenate([draws.among(few) for _ in range(4)])
        patterns = np.unpackbits(np.arange(258, dtype=np.uint16).astype(np.uint8)).astype(dtype)
        tops = patterns << dtype.type(size - 1) | np.resize(some, len(patterns)) & ~single[-1]
        (shuffled,) = draws.shuffled([[some], [extra]], [dtype])
        conditions = np.concatenate([tops, shuffled])
        values = np.resize(draws.operands([self.scalar.dtype])[0], len(conditions))
        return [values, np.roll(values, 101), conditions]


def _select(pair: Pair, width: int) -> Operation:
    def model(device: object, x: Array, y: Array, z: Array) -> Allowed:
        chosen = np.where(z != 0 if width == 1 else z.view(f"i{z.itemsize}") < 0, y, x)
        return Allowed.between(chosen, chosen)

    vector = pair.scalar.vector(width)
    return Operation(
        [vector, vector, pair.condition.vector(width)],
        {"select(x, y, z)": vector},
        model,
        pair.inputs,
        own_model=width == 1,
        volume=2**32,
    )


PAIRS = [Pair(x, integer(x.size, signed)) for x in ALL_SCALARS for signed in (True, False)]
SELECT = Operations(_select, pair=PAIRS, width=ALL_WIDTHS)


@suite.test(Tag.KHRONOS, each=PAIRS, cases=axes(width=ALL_WIDTHS), effort=10, sweeps=True)
def test_select(t: Fixture, pair: Pair, width: int) -> None:
    """Each lane is the chosen value, bit for bit."""
    SELECT.check(t, pair, width)


def _operator(pair: Pair, width: int) -> Operation:
    return replace(_select(pair, width), results={"z ? y : x": pair.scalar.vector(width)})


OPERATOR = Operations(_operator, pair=[x for x in PAIRS if x.scalar in FLOATS], width=ALL_WIDTHS)


@suite.test(cases=OPERATOR.axes, effort=10)
def test_conditional_operator(t: Fixture, pair: Pair, width: int) -> None:
    """The operator chooses among floating-point values as select does."""
    OPERATOR.check(t, pair, width)

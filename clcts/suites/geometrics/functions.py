"""Each function on ordinary vectors, at the ends of the range, and on special values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from clcts.harness import (
    DOUBLE,
    FLOAT,
    FLOATS,
    Array,
    Element,
    Fixture,
    Operations,
    Tag,
    axes,
)
from clcts.models.geometry import models
from clcts.models.geometry.functions import KINDS, Function, extreme, special

from . import suite


@dataclass(frozen=True)
class Sample:
    """A type, and one of the `KINDS` of vector."""

    scalar: Element
    kind: str = ""

    @property
    def label(self) -> str:
        return f"{self.scalar.label}_{self.kind}" if self.kind else self.scalar.label

    @property
    def needs(self) -> tuple[str, ...]:
        return self.scalar.needs


def _register(function: Function, has_range: bool, kinds: Sequence[str] = ()) -> None:
    """For float and double, the `khronos` test has cases for these `kinds` of vector too."""
    scalars = [FLOAT] if function.label.startswith("fast") else FLOATS
    calls = Operations(function.operation, scalar=scalars, width=function.widths)
    name, test = f"test_geom_{function.label}", partial(suite.test, cases=calls.axes, effort=30)

    def check(
        t: Fixture, kind: Callable[..., Array], scalar: Element, width: int, **changes: object
    ) -> None:
        calls.check(
            t, scalar, width, inputs=partial(function.inputs, kind, scalar, width), **changes
        )

    samples = [Sample(x) for x in scalars]
    samples += [Sample(x, kind) for x in scalars if x in (FLOAT, DOUBLE) for kind in kinds]

    @test(Tag.KHRONOS, name=name, cases=axes(scalar=samples, width=function.widths), sweeps=True)
    def accuracy(t: Fixture, scalar: Sample, width: int) -> None:
        """The result is within the limit for this width."""
        lighter = {"scale": 0.5, "measures": False} if scalar.kind else {}
        check(t, KINDS[scalar.kind], scalar.scalar, width, **lighter)

    if not has_range:
        return

    @test(Tag.EXTENDED, name=f"{name}_extremes", sweeps=True)
    def extremes(t: Fixture, scalar: Element, width: int) -> None:
        """Nothing overflows on the way, and no precision is lost to underflow."""
        check(t, extreme, scalar, width, scale=1)

    @test(Tag.EXTENDED, name=f"{name}_special_values")
    def special_values(t: Fixture, scalar: Element, width: int) -> None:
        """Zeros, infinities and NaNs among the lanes give what is prescribed."""
        check(t, special, scalar, width, measures=False)

    if function.gives_vector:

        @test(Tag.EXTENDED, name=f"{name}_of_zeros")
        def zeros(t: Fixture, scalar: Element, width: int) -> None:
            """A vector of zeros comes back with their signs."""
            check(t, special, scalar, width, model=models.normalize_of_zeros)


_register(Function("cross", models.cross, 2, True, (3, 4)), False)
_register(Function("dot", models.dot, 2), False)
_register(Function("length", models.length), True, ["extremes", "infinities"])
_register(Function("distance", models.distance, 2), True, ["extremes", "infinities"])
_register(Function("normalize", models.normalize, gives_vector=True), True, ["extremes", "zeros"])
_register(Function("fast_length", models.length), True)
_register(Function("fast_distance", models.distance, 2), True)
_register(Function("fast_normalize", models.normalize, gives_vector=True), True, ["zeros"])

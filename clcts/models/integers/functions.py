"""The integer built-in functions, each with its exact result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness import (
    INT,
    INTEGERS,
    UINT,
    Allowed,
    Array,
    Element,
    Operation,
    exactly,
    integer,
)
from clcts.models.integers.numbers import bits, fitted, operands, saturated, unbounded, wrapped


def _ones(x: Array) -> Array:
    return np.asarray(
        np.unpackbits(x.view(np.uint8)).reshape(len(x), -1).sum(axis=1, dtype=np.int64)
    )


def _leading_zeros(x: Array) -> Array:
    smeared = x.view(f"u{x.itemsize}")
    for shift in 1, 2, 4, 8, 16, 32:
        smeared = smeared | smeared >> smeared.dtype.type(shift % (8 * x.itemsize))
    return _ones(~smeared)


def _rotated(scalar: Element, x: Array, count: Array) -> Array:
    value, left = x % 2 ** bits(scalar), count % bits(scalar)
    return np.asarray(value << left | value >> bits(scalar) - left)


def _ordered_bounds(x: Array, y: Array, z: Array) -> list[Array]:
    return [x, np.minimum(y, z), np.maximum(y, z)]


def _in_24_bits(x: Array, y: Array, *rest: Array) -> list[Array]:
    """Half of the factors keep their low bits, and the others their high ones."""
    eight = x.dtype.type(8)
    return [*(np.where(x & y & 1, v, v << eight) >> eight for v in (x, y)), *rest]


def _mad24(scalar: Element, x: Array, y: Array, z: Array) -> Array:
    return np.asarray(unbounded(wrapped(x * y, scalar)) + z)


@dataclass(frozen=True, eq=False)
class Function:
    """`exact` gets the type and the operands without bounds, or as they are if it is `of_bits`.
    With `wraps` the result is the low bits of that. `valid` makes any operands valid ones."""

    label: str
    count: int
    exact: Callable[..., Array]
    wraps: bool = False
    unsigned: bool = False
    of_bits: bool = False
    has_scalar_form: bool = False
    valid: Callable[..., list[Array]] = lambda *columns: list(columns)
    scalars: Sequence[Element] = INTEGERS
    needs: tuple[str, ...] = ()

    def operation(self, scalar: Element, width: int, form: str = "vectors") -> Operation:
        result = integer(scalar.size, False) if self.unsigned else scalar

        def model(device: object, *inputs: Array) -> Allowed:
            wide = inputs if self.of_bits else [unbounded(x, min(self.count, 2)) for x in inputs]
            exact = self.exact(scalar, *wide)
            return exactly(wrapped(exact, result)) if self.wraps else fitted(exact, result)

        others = scalar if form == "scalars" else scalar.vector(width)
        return Operation(
            [scalar.vector(width), *[others] * (self.count - 1)],
            {f"{self.label}({', '.join('xyz'[: self.count])})": result.vector(width)},
            model,
            lambda draws: self.valid(*operands(scalar, self.count, draws)),
        )


FUNCTIONS = [
    Function("abs", 1, lambda s, x: abs(x), unsigned=True),
    Function("abs_diff", 2, lambda s, x, y: abs(x - y), unsigned=True),
    Function("add_sat", 2, lambda s, x, y: saturated(x + y, s)),
    Function("sub_sat", 2, lambda s, x, y: saturated(x - y, s)),
    Function("hadd", 2, lambda s, x, y: x + y >> 1),
    Function("rhadd", 2, lambda s, x, y: x + y + 1 >> 1),
    Function("mul_hi", 2, lambda s, x, y: x * y >> bits(s)),
    Function("mad_hi", 3, lambda s, x, y, z: (x * y >> bits(s)) + z),
    Function("mad_sat", 3, lambda s, x, y, z: saturated(x * y + z, s)),
    Function("rotate", 2, _rotated, wraps=True),
    Function("clz", 1, lambda s, x: _leading_zeros(x), of_bits=True),
    Function(
        "ctz", 1, lambda s, x: _ones(~x & x - x.dtype.type(1)), of_bits=True, needs=("opencl_c_2",)
    ),
    Function("popcount", 1, lambda s, x: _ones(x), of_bits=True),
    Function("max", 2, lambda s, x, y: np.maximum(x, y), of_bits=True, has_scalar_form=True),
    Function("min", 2, lambda s, x, y: np.minimum(x, y), of_bits=True, has_scalar_form=True),
    Function(
        "clamp",
        3,
        lambda s, *x: np.clip(*x),
        of_bits=True,
        has_scalar_form=True,
        valid=_ordered_bounds,
    ),
    Function("mul24", 2, lambda s, x, y: x * y, wraps=True, valid=_in_24_bits, scalars=(INT, UINT)),
    Function("mad24", 3, _mad24, valid=_in_24_bits, scalars=(INT, UINT)),
]


def upsampling(scalar: Element, width: int) -> Operation:
    wider = integer(2 * scalar.size, scalar.dtype.kind == "i")

    def model(device: object, high: Array, low: Array) -> Allowed:
        return exactly(
            high.astype(wider.dtype) << wider.dtype.type(bits(scalar)) | low.astype(wider.dtype)
        )

    halves = [scalar.vector(width), integer(scalar.size, False).vector(width)]
    return Operation(halves, {"upsample(x, y)": wider.vector(width)}, model)

"""Expressions that an optimiser knows, and turns into one instruction."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from string import Template

import numpy as np

from clcts.harness import (
    INTEGERS,
    Allowed,
    Array,
    Element,
    Fixture,
    Operation,
    Operations,
    exactly,
    integer,
)
from clcts.models.integers.numbers import bits, operands, quotient, wrapped

from . import suite

# Each gets the type's bits, and `x`, `y` and `z` as numbers without bounds.
Model = Callable[[int, Array, Array, Array], Array]


@dataclass(frozen=True)
class Idiom:
    """`forms` has each spelling with its model, and only the low bits of that count. In a spelling
    `$T` is the type, `$U` its unsigned type, and `$W` one of twice the size. `$N` is its bits, and
    `$MAX` its largest value. `s` is `z` less its high bits, as the count of a shift."""

    label: str
    forms: dict[str, Model]
    first: str = ""


def _turned(n: int, high: Array, low: Array, count: Array | int) -> Array:
    """The high half of the two together, after a shift to the left."""
    return np.asarray((high << n | low) << count % n >> n)


def _reversed(n: int, x: Array, unit: int) -> Array:
    return np.asarray(sum((x >> k & 2**unit - 1) << n - unit - k for k in range(0, n, unit)))


def _ones(n: int, x: Array) -> Array:
    return np.asarray(sum(x >> k & 1 for k in range(n)))


def _signed(x: Array, n: int) -> Array:
    return np.asarray((x + 2 ** (n - 1)) % 2**n - 2 ** (n - 1))


_SWAP = "$T r = 0;\nfor (int k = 0; k < $N; k += {0}) r |= ($T)((x >> k & {1}) << ($N - {0} - k));"
UNSIGNED = (
    Idiom(
        "rotation",
        {
            "x << s | x >> ($N - s)": lambda n, x, y, z: _turned(n, x, x, z),
            "x >> s | x << (-s & ($N - 1))": lambda n, x, y, z: _turned(n, x, x, -z),
            "x << 3 | x >> ($N - 3)": lambda n, x, y, z: _turned(n, x, x, 3),
            "(x >> 1) + ($T)(x << ($N - 1))": lambda n, x, y, z: _turned(n, x, x, -1),
        },
    ),
    Idiom(
        "funnel_shift",
        {
            "x << 5 | y >> ($N - 5)": lambda n, x, y, z: _turned(n, x, y, 5),
            "s ? x << s | y >> ($N - s) : x": _turned,
            "x << s | y >> 1 >> ($N - 1 - s)": _turned,
        },
    ),
    Idiom("byte_swap", {"r": lambda n, x, y, z: _reversed(n, x, 8)}, _SWAP.format(8, 255)),
    Idiom("bit_reversal", {"r": lambda n, x, y, z: _reversed(n, x, 1)}, _SWAP.format(1, 1)),
    Idiom(
        "saturation",
        {
            "($T)(x + y) < x ? $MAX : x + y": lambda n, x, y, z: np.minimum(x + y, 2**n - 1),
            "min(x, ($T)~y) + y": lambda n, x, y, z: np.minimum(x + y, 2**n - 1),
            "x > y ? x - y : 0": lambda n, x, y, z: np.maximum(x - y, 0),
            "max(x, y) - y": lambda n, x, y, z: np.maximum(x - y, 0),
            "x > 127 ? 127 : x": lambda n, x, y, z: np.minimum(x, 127),
        },
    ),
    Idiom(
        "carry",
        {
            "z + (($T)(x + y) < x)": lambda n, x, y, z: z + (x + y >> n),
            "z - (x < y)": lambda n, x, y, z: z + (x - y >> n),
            "y && x > $MAX / (y + !y)": lambda n, x, y, z: np.minimum(x * y >> n, 1),
        },
    ),
    Idiom(
        "average",
        {
            "(x & y) + ((x ^ y) >> 1)": lambda n, x, y, z: x + y >> 1,
            "(x | y) - ((x ^ y) >> 1)": lambda n, x, y, z: x + y + 1 >> 1,
            "x > y ? x - y : y - x": lambda n, x, y, z: abs(x - y),
        },
    ),
    Idiom(
        "bit_fields",
        {
            "x >> 2 & 31": lambda n, x, y, z: x // 4 % 32,
            "x & ((($T)1 << s) - 1)": lambda n, x, y, z: x % 2 ** (z % n),
            "(x & ~($T)0x3c) | (y & 15) << 2": lambda n, x, y, z: x + 4 * (y % 16 - x // 4 % 16),
            "(x & z) | (y & ~z)": lambda n, x, y, z: y ^ (x ^ y) & z,
            "(x & y) | (x & z) | (y & z)": lambda n, x, y, z: x & y ^ x & z ^ y & z,
        },
    ),
    Idiom(
        "lowest_bit",
        {
            "x & (x - 1)": lambda n, x, y, z: x - (x & -x),
            "x & -x": lambda n, x, y, z: x ^ x & x - 1,
            "x ^ (x - 1)": lambda n, x, y, z: 2 * (x & -x) - 1,
            "x && !(x & (x - 1))": lambda n, x, y, z: np.where(_ones(n, x) == 1, 1, 0),
        },
    ),
    Idiom(
        "bit_counts",
        {
            "ones": lambda n, x, y, z: _ones(n, x),
            "length": lambda n, x, y, z: np.asarray(sum(x >> k > 0 for k in range(n))),
            "zeros": lambda n, x, y, z: _ones(n, (x & -x) - 1),
        },
        "uint ones = 0, length = 0, zeros = 0;\n"
        "for ($T r = x; r; r &= r - 1) ones++;\n"
        "for ($T r = x; r; r >>= 1) length++;\n"
        "while (zeros < $N && !(x >> zeros & 1)) zeros++;",
    ),
)
SIGNED = (
    Idiom(
        "magnitude",
        {
            "x < 0 ? -($U)x : ($U)x": lambda n, x, y, z: abs(x),
            "($U)(x ^ x >> ($N - 1)) - ($U)(x >> ($N - 1))": lambda n, x, y, z: abs(x),
            "x > y ? ($U)x - ($U)y : ($U)y - ($U)x": lambda n, x, y, z: abs(x - y),
            "(x > y) - (x < y)": lambda n, x, y, z: np.clip(x - y, -1, 1),
        },
    ),
    Idiom(
        "clamping",
        {
            "x < -8 ? -8 : x > 7 ? 7 : x": lambda n, x, y, z: np.clip(x, -8, 7),
            "x < 0 ? 0 : x > 127 ? 127 : x": lambda n, x, y, z: np.clip(x, 0, 127),
            "x & ~(x >> ($N - 1))": lambda n, x, y, z: np.maximum(x, 0),
            "max(min(x, y), min(max(x, y), z))": lambda n, x, y, z: np.sort([x, y, z], axis=0)[1],
            "((x ^ sum) & (y ^ sum)) < 0 ? x >> ($N - 1) ^ $MAX : sum": (
                lambda n, x, y, z: np.clip(x + y, -(2 ** (n - 1)), 2 ** (n - 1) - 1)
            ),
        },
        "$T sum = as_$T(($U)(($U)x + ($U)y));",
    ),
    Idiom(
        "sign_extension",
        {
            "as_$T(($U)(($U)x << 3)) >> 3": lambda n, x, y, z: _signed(x, n - 3),
            "((x & 31) ^ 16) - 16": lambda n, x, y, z: _signed(x, 5),
            "(x < 0 ? x + 3 : x) >> 2": lambda n, x, y, z: quotient(x, np.full(1, 4)),
        },
    ),
)
WIDENED = Idiom(
    "widened",
    {
        "($W)x * y >> $N": lambda n, x, y, z: x * y >> n,
        "(($W)x + y + 1) >> 1": lambda n, x, y, z: x + y + 1 >> 1,
        "(($W)x * y + (($W)1 << ($N - 2))) >> ($N - 1)": (
            lambda n, x, y, z: x * y + 2 ** (n - 2) >> n - 1
        ),
    },
)


def _operation(scalar: Element, idiom: Idiom) -> Operation:
    limits, size = np.iinfo(scalar.dtype), scalar.size
    unsigned, wide = integer(size, False), integer(min(2 * size, 8), limits.min < 0)
    names = {"T": scalar.c_name, "U": unsigned.c_name, "W": wide.c_name, "N": bits(scalar)}
    names["MAX"] = scalar.literal(limits.max)

    def model(device: object, *columns: Array) -> list[Allowed]:
        x, y, z = (column.astype(object) for column in columns)
        results = (form(bits(scalar), x, y, z) for form in idiom.forms.values())
        return [exactly(wrapped(result.astype(object), unsigned)) for result in results]

    return Operation(
        [scalar] * 3,
        {Template(f"($U)({text})").substitute(names): unsigned for text in idiom.forms},
        model,
        partial(operands, scalar, 3),
        first=Template(f"uint s = z & ($N - 1);\n{idiom.first}").substitute(names),
        needs=wide.needs if idiom is WIDENED else (),
        own_model=True,
        scale=1 / 8,
    )


KINDS = {
    "unsigned": ([x for x in INTEGERS if x.dtype.kind == "u"], UNSIGNED),
    "signed": ([x for x in INTEGERS if x.dtype.kind == "i"], SIGNED),
    "narrow": ([x for x in INTEGERS if x.size < 8], [WIDENED]),
}


def _register(kind: str) -> None:
    scalars, idioms = KINDS[kind]
    cases = Operations(_operation, apart=["scalar", "idiom"], scalar=scalars, idiom=idioms)

    @suite.test(name=f"test_{kind}_idiom", cases=cases.axes, effort=20)
    def _idiom(t: Fixture, scalar: Element, idiom: Idiom) -> None:
        """The instruction that takes an expression's place gives what the expression would."""
        cases.check(t, scalar, idiom)


for _kind in KINDS:
    _register(_kind)

"""Expressions that an optimiser turns into one instruction, to mix with others."""

import random
from collections.abc import Callable

import numpy as np

from clcts.harness import Array

from . import expressions as e
from .expressions import Expression


def _count(name: str, x: Expression) -> Expression:
    """`popcount` or `clz`."""
    bits = x.integer.bits

    def compute(values: Array) -> Array:
        places = (values >> k for k in range(bits))
        return np.asarray(
            sum(v & 1 if name == "popcount" else v == 0 for v in places), values.dtype
        )

    code = f"(OpExtInst %{x.integer.name} %std {name} {x.code})"
    return Expression(x.type, f"{name}({x.text})", code, lambda m: compute(x.value(m)), (0, bits))


def idiom(rng: random.Random, left: Expression, right: Expression) -> Expression:
    """Of the two as unsigned numbers of at least 32 bits."""
    kind = left.integer.promoted.unsigned
    x, y, n = e.convert(left, kind), e.convert(right, kind), rng.randrange(1, kind.bits)

    def number(value: int) -> Expression:
        return e.constant(value, kind)

    def turned(high: Expression, low: Expression, count: Expression) -> Expression:
        rest = e.binary("-", number(kind.bits), count)
        return e.binary("|", e.shift("<<", high, count), e.shift(">>", low, rest))

    def swapped() -> Expression:
        every_other = number(kind.bounds[1] // 257)
        down = e.binary("&", e.shift(">>", x, number(8)), every_other)
        pairs = e.binary("|", down, e.shift("<<", e.binary("&", x, every_other), number(8)))
        return turned(pairs, pairs, number(16))

    total, less = e.binary("+", x, y), e.compare("<", x, y)
    forms: list[Callable[[], Expression]] = [
        lambda: turned(x, x, number(n)),
        lambda: turned(x, x, e.binary("&", y, number(kind.bits - 1))),
        lambda: turned(x, y, number(n)),
        swapped,
        lambda: e.choose(e.compare("<", total, x), number(kind.bounds[1]), total),
        lambda: e.choose(less, number(0), e.binary("-", x, y)),
        lambda: e.choose(less, e.binary("-", y, x), e.binary("-", x, y)),
        lambda: e.binary("+", total, e.compare("<", total, x)),
        lambda: e.binary("+", e.binary("&", x, y), e.shift(">>", e.binary("^", x, y), number(1))),
        lambda: e.binary("&", x, e.binary("-", x, number(1))),
        lambda: e.binary("^", y, e.binary("&", e.binary("^", x, y), number(2**n - 1))),
        lambda: e.binary("+", y, _count(rng.choice(("popcount", "clz")), x)),
    ]
    return rng.choice(forms)()

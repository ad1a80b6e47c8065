"""Each operator's text and its model."""

import operator as python
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from clcts.harness import INT, Allowed, Array, Draws, Element, Operation, exactly, integer

from .numbers import bits, fitted, operands, promoted, quotient, unbounded, wrapped


@dataclass(frozen=True, eq=False)
class Operator:
    """`exact` gets the operands without bounds. `kind` is `arithmetic`, `division`, `shift`,
    `truth`, or `choice`. Unless it is `by_zero`, a division has divisors that give a result."""

    label: str
    text: str
    exact: Callable[..., Any]
    kind: str = "arithmetic"
    by_zero: bool = False

    @property
    def count(self) -> int:
        return sum(name in self.text for name in "xyz")

    @property
    def by_scalar(self) -> bool:
        """Its last operand is a scalar at every width."""
        return self.label.endswith("by_scalar")

    def result(self, scalar: Element, width: int) -> Element:
        if self.kind == "truth":
            return INT if width == 1 else integer(scalar.size, True)
        return promoted(scalar, width)

    def inputs(self, scalar: Element, draws: Draws) -> list[Array]:
        columns = operands(scalar, self.count, draws)
        if self.kind == "division" and not self.by_zero:
            x, y = columns
            is_open = (y == 0) | ((x == np.iinfo(x.dtype).min) & (y == -1))
            return [x, np.where(is_open, y.dtype.type(3), y)]
        if self.by_zero:
            columns[1] = np.where(np.arange(len(columns[1])) % 7 == 3, 0, columns[1])
        return columns

    def value(self, scalar: Element, width: int, *inputs: Array) -> tuple[Array, Array]:
        """Exactly, in the type that it works in, and where that is undefined."""
        working, nowhere = self.result(scalar, width), np.zeros(len(inputs[0]), bool)
        if self.kind == "truth":
            return self.exact(*inputs).astype(np.int64) * (1 if width == 1 else -1), nowhere
        if self.kind == "choice":
            signed = inputs[2].view(f"i{scalar.size}")
            is_first = signed != 0 if width == 1 or self.by_scalar else signed < 0
            return np.where(is_first, *inputs[:2]), nowhere
        if self.kind == "shift":
            counts = (inputs[1].astype(np.uint64) % np.uint64(bits(working))).astype(working.dtype)
            return self.exact(inputs[0].astype(working.dtype), counts), nowhere
        wide = [unbounded(x, 2 if "*" in self.text else 1) for x in inputs]
        if self.kind != "division":
            return self.exact(*wide), nowhere
        whole = quotient(*wide)
        return self.exact(*wide), (inputs[1] == 0) | (wrapped(whole, working) != whole)

    def model(self, scalar: Element, width: int, _: object, *inputs: Array) -> Allowed:
        value, undefined = self.value(scalar, width, *inputs)
        if self.kind in ("arithmetic", "division"):
            return fitted(value, self.result(scalar, width), undefined)
        return exactly(value.astype(self.result(scalar, width).dtype))

    def operation(self, scalar: Element, width: int, scale: float = 1) -> Operation:
        is_alike = scalar.size >= 4 and self.kind not in ("truth", "choice")
        vector = scalar.vector(width)
        return Operation(
            [*[vector] * (self.count - 1), scalar if self.by_scalar else vector],
            {self.text: self.result(scalar, width).vector(width)},
            partial(self.model, scalar, width),
            partial(self.inputs, scalar),
            own_model=width == 1 and not is_alike,
            scale=scale,
        )


def _binary(kind: str, **signs: tuple[str, Callable[..., Any]]) -> list[Operator]:
    return [Operator(label, f"x {sign} y", exact, kind) for label, (sign, exact) in signs.items()]


ARITHMETIC = _binary(
    "arithmetic", add=("+", python.add), subtract=("-", python.sub), multiply=("*", python.mul)
)
DIVISIONS = _binary(
    "division", divide=("/", quotient), modulo=("%", lambda x, y: x - quotient(x, y) * y)
)
BY_ZERO = [replace(x, label=f"{x.label}_by_zero", by_zero=True) for x in DIVISIONS]
BITWISE = _binary(
    "arithmetic", bit_and=("&", python.and_), bit_or=("|", python.or_), bit_xor=("^", python.xor)
)
SHIFTS = _binary("shift", left=("<<", np.left_shift), right=(">>", np.right_shift))
COMPARISONS = _binary(
    "truth",
    less=("<", np.less),
    greater=(">", np.greater),
    less_equal=("<=", np.less_equal),
    greater_equal=(">=", np.greater_equal),
    equal=("==", np.equal),
    not_equal=("!=", np.not_equal),
    logical_and=("&&", np.logical_and),
    logical_or=("||", np.logical_or),
)
SIGNS = [Operator("minus", "-x", python.neg), Operator("plus", "+x", python.pos)]
CHOICE = Operator("choice", "z ? x : y", np.where, "choice")
SCALAR_CHOICE = replace(CHOICE, label="choice_by_scalar")

# As upstream groups them.
GROUPS: dict[str, Sequence[Operator]] = {
    "math": [*ARITHMETIC, *DIVISIONS, *SIGNS, *BY_ZERO],
    "logic": [*BITWISE, Operator("bit_not", "~x", python.invert)],
    "shift": [*SHIFTS, *(replace(x, label=f"{x.label}_by_scalar") for x in SHIFTS)],
    "compare": [
        *COMPARISONS,
        Operator("logical_not", "!x", np.logical_not, "truth"),
        CHOICE,
        SCALAR_CHOICE,
    ],
}

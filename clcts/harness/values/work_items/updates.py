"""Atomic updates of shared cells, in an order that nobody knows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness.values.data import Array

# What each operation leaves in a cell, from what was there and the operand.
OPERATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "min": np.minimum,
    "max": np.maximum,
    "exchange": lambda old, operand: operand,
    "load": lambda old, operand: old,
}


@dataclass(frozen=True)
class Updates:
    """Rows of updates. Each row has a name, for messages, and one of `OPERATIONS`. `cells` and
    `operands` have a column for each update of a row; a cell is an index into `initial`.

    Floating-point operands must give exact results in any order.
    """

    initial: Array
    names: Sequence[str]
    operations: Sequence[str]
    cells: Array
    operands: Array

    def applied(self, olds: Array) -> Array:
        """What each update leaves, given what it found."""
        rows = zip(self.operations, olds, self.operands, strict=True)
        with np.errstate(all="ignore"):
            return np.stack([OPERATIONS[name](old, operand) for name, old, operand in rows])

    def final(self) -> Array:
        """The cells afterwards, where the order makes no difference."""
        cells = self.initial.copy()
        for name, places, operands in zip(self.operations, self.cells, self.operands, strict=True):
            if isinstance(operation := OPERATIONS[name], np.ufunc):
                operation.at(cells, places, operands)
            else:
                cells[places] = operation(cells[places], operands)
        return cells

"""The check that atomic updates happened one at a time."""

from __future__ import annotations

from collections import Counter

import numpy as np

from clcts.harness.cl.outcomes import Failure, named
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.data import Array, as_bytes, uints
from clcts.harness.values.numeric.allowed import spelled
from clcts.harness.values.work_items.updates import OPERATIONS, Updates

from .base import Checking


def _states(cells: Array, values: Array) -> Array:
    """One number for a cell with a value. Two that collide could only hide a fault."""
    bits = values.view(f"u{values.itemsize}").astype(np.uint64)
    return np.ravel(bits + cells.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))


def fault_in(updates: Updates, olds: Array, finals: Array) -> str:
    """Why no order of the updates gives these results; empty if none is found.

    Each value that a cell took must be found by one update that changes it, or else be its last.
    An update that changes nothing must have found one of those values.
    """
    every = np.arange(len(finals))
    found, left = _states(updates.cells, olds), _states(updates.cells, updates.applied(olds))
    first, last = _states(every, updates.initial), _states(every, finals)
    changes = found != left
    held = np.sort(np.concatenate([first, left[changes]]))
    ended = np.sort(np.concatenate([last, found[changes]]))

    def never_held(states: Array) -> Array:
        return np.asarray(held[np.searchsorted(held, states) % len(held)] != states)

    if np.array_equal(held, ended) and not never_held(np.sort(found[~changes])).any():
        return ""

    def story(cell: int) -> str:
        rows, columns = np.nonzero(updates.cells == cell)
        steps = [
            f"{updates.names[row]} with {spelled(updates.operands[row, column])}"
            f" returned {spelled(olds[row, column])}"
            for row, column in zip(rows[:4], columns[:4], strict=True)
        ]
        more = f"; and {len(rows) - 4} more" if len(rows) > 4 else ""
        ends = f"went from {spelled(updates.initial[cell])} to {spelled(finals[cell])}"
        return f"cell {cell} {ends}\n{'; '.join(steps) or 'nothing updates it'}{more}"

    for place in np.flatnonzero(never_held(found))[:1]:
        row, column = divmod(int(place), olds.shape[1])
        wrong = f"{updates.names[row]} returned {spelled(olds[row, column])}"
        return f"{wrong}, which its cell never held\n{story(updates.cells[row, column])}"
    for cell in np.flatnonzero(never_held(last))[:1]:
        return f"a cell ends with a value that no update left\n{story(cell)}"
    twice = next(iter(Counter(ended.tolist()) - Counter(held.tolist())))
    cell = updates.cells.ravel()[np.argmax(found == np.uint64(twice))]
    return f"an update was lost\n{story(cell)}"


class HistoryChecks(Checking):
    @named
    def expect_history(self, updates: Updates, olds: HostMemory, finals: HostMemory) -> None:
        """The updates took their cells to `finals` one at a time, and returned `olds`."""
        dtype, rows = updates.initial.dtype, len(updates.operations)
        operations = uints([list(OPERATIONS).index(name) for name in updates.operations])
        self._check(
            "expect_history", dtype.kind, dtype.itemsize, as_bytes(updates.initial), finals,
            operations, uints(updates.cells), as_bytes(updates.operands), olds,
        )  # fmt: skip
        seen = olds.data.view(dtype).reshape(rows, -1).copy()
        if fault := fault_in(updates, seen, finals.data.view(dtype).copy()):
            message, *details = fault.splitlines()
            raise Failure(message, details)

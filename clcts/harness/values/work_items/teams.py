"""Work-items in work-groups, sub-groups or clusters, and what collective functions give them."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from clcts.harness.values.data import Array
from clcts.harness.values.numeric.allowed import Allowed

from .updates import OPERATIONS

_COMBINING: dict[str, Any] = {**OPERATIONS, "mul": np.multiply}


def _identity(operation: str, dtype: np.dtype[Any]) -> float:
    if operation not in ("min", "max"):
        return {"mul": 1, "and": ~dtype.type(0) if dtype.kind != "f" else 0}.get(operation, 0)
    ends = (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return ends[operation == "min"]


class Teams:
    """Each item is in a `team` and has a `lane` there. Only `active` items take part."""

    def __init__(self, team: Array, lane: Array, active: Array | None = None) -> None:
        self.team, self.lane = team.astype(np.intp), lane.astype(np.intp)
        self.active = np.ones(len(team), bool) if active is None else active

    def __len__(self) -> int:
        return len(self.team)

    @cached_property
    def table(self) -> Array:
        """The active item at each lane of each team, or -1."""
        table = np.full((self.team.max() + 1, self.lane.max() + 1), -1)
        table[self.team, self.lane] = np.where(self.active, np.arange(len(self)), -1)
        return table

    @property
    def sizes(self) -> Array:
        """That of each item's team, with its inactive items."""
        return np.asarray(np.bincount(self.team)[self.team])

    def clusters(self, size: int) -> Teams:
        keys = self.team * self.table.shape[1] + self.lane // size
        return Teams(np.unique(keys, return_inverse=True)[1], self.lane % size, self.active)

    def at(self, lanes: Array) -> Array:
        """For each item, the active one at that lane of its team, or -1."""
        inside = (lanes >= 0) & (lanes < self.table.shape[1])
        return np.where(inside, self.table[self.team, np.where(inside, lanes, 0)], -1)

    def some_lane(self, numbers: Array) -> Array:
        """For each item, the active lane of its team that its number chooses, or else 0."""
        order = np.argsort(self.table < 0, axis=1, kind="stable")
        counts = np.maximum((self.table >= 0).sum(axis=1), 1)
        return np.asarray(order[self.team, numbers.astype(np.intp) % counts[self.team]])

    def combined(self, operation: str, kind: str, values: Array) -> Array:
        """`kind` is `reduce`, `scan_inclusive` or `scan_exclusive`. A logical operation, such as
        `logical_and`, gives 0 or 1."""
        if operation.startswith("logical_"):
            truths = (values != 0).astype(values.dtype)
            return self.combined(operation.removeprefix("logical_"), kind, truths) & 1
        shape, identity = self.table.shape, _identity(operation, values.dtype)
        terms = np.full((shape[0], shape[1] + 1), identity, values.dtype)
        terms[self.team[self.active], self.lane[self.active] + 1] = values[self.active]
        running = _COMBINING[operation].accumulate(terms, axis=1, dtype=values.dtype)
        column = {"reduce": -1, "scan_inclusive": self.lane + 1, "scan_exclusive": self.lane}
        return np.asarray(running[self.team, column[kind]])


def exactly(values: Array, undefined: Array | None = None) -> Allowed:
    """These values, with either sign for a zero, and anything where they are `undefined`."""
    low = high = values.ravel()
    if values.dtype.kind == "f":
        low, high = np.where(low == 0, -abs(low), low), np.where(low == 0, abs(low), low)
    allowed = Allowed.between(low, high)
    if undefined is None:
        return allowed
    lanes = np.broadcast_to(undefined, values.shape).ravel()
    return allowed.or_anything(lanes)

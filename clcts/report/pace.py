"""How far a run has got, and how long the rest may take."""

from __future__ import annotations

import math
from collections.abc import Mapping
from time import monotonic

from clcts.records import Run, Status, TestResult

# Until so much of the work is done, its pace says little.
LEAST_SHARE = 0.02
# Weights leave out a test's builds. This much more fitted whole runs on Intel, PoCL and NVIDIA.
BUILD_WEIGHT = 400
# What a suite costs beside the others differs by this factor from driver to driver. Times that were
# measured on other drivers foretell it no better than the weights do.
SPREAD = 2


def time_left(seconds: float, done: int, left: int) -> str:
    """At the pace of the work that was `done` in so many `seconds`."""
    if done <= LEAST_SHARE * (done + left):
        return "time left unknown"
    minutes = seconds * left / done / 60
    least, most = int(minutes / SPREAD), max(math.ceil(minutes * SPREAD), 1)
    return f"{least} to {most} min left" if least else f"up to {most} min left"


class Pace:
    """A test that skips, or that a resumed run already had, does not count towards the pace."""

    def __init__(self, run: Run, weights: Mapping[tuple[str, int], int]) -> None:
        self._weights = {key: weight + BUILD_WEIGHT for key, weight in weights.items()}
        self._earlier, self._start = set(run.results), monotonic()
        self._done, self._left = 0, sum(self._weights.values()) * run.request.repeat
        self.counted: set[str] = set()
        self.total = len(weights) * run.request.repeat

    def count(self, result: TestResult) -> None:
        if result.key in self.counted:  # corrected, after its worker's exit
            return
        self.counted.add(result.key)
        weight = self._weights[result.id, min(result.parts, default=0)]
        self._left -= weight
        if result.status is not Status.SKIP and result.key not in self._earlier:
            self._done += weight

    @property
    def share(self) -> float:
        return len(self.counted) / max(self.total, 1)

    def __str__(self) -> str:
        left = time_left(monotonic() - self._start, self._done, self._left)
        return f"{len(self.counted)}/{self.total} tests, {left}"


class BudgetPace:
    def __init__(self, budget: float) -> None:
        self._budget, self._start, self._cases = budget, monotonic(), 0

    def count(self, result: TestResult) -> None:
        self._cases += result.size

    @property
    def share(self) -> float:
        return min((monotonic() - self._start) / self._budget, 1)

    def __str__(self) -> str:
        return f"{self._cases} cases, {(1 - self.share) * self._budget:.0f} s left"

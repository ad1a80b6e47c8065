"""The bar at the foot of a terminal."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta

from rich.progress import BarColumn, Progress, TextColumn

from clcts.records import Run, Status, TestResult

# Until so much of the work is done, its pace says little.
LEAST_SHARE = 0.02


def time_left(seconds: float, done: int, left: int) -> str:
    """At the pace of the work that was `done` in so many `seconds`."""
    if done <= LEAST_SHARE * (done + left):
        return "time left unknown"
    return f"about {timedelta(seconds=round(seconds * left / done))} left"


class Bar(Progress):
    """A test that skips, or that a resumed run already had, does not count towards the pace."""

    def __init__(self, run: Run, weights: Mapping[tuple[str, int], int]) -> None:
        words = TextColumn("{task.completed}/{task.total} tests, {task.fields[left]}")
        super().__init__(BarColumn(), words, transient=True, redirect_stdout=False)
        self._weights, self._earlier, self._counted = weights, set(run.results), set[str]()
        self._done, self._left = 0, sum(weights.values()) * run.request.repeat
        total = len(weights) * run.request.repeat
        self._task = self.add_task("", total=total, left=time_left(0, 0, self._left))

    def count(self, result: TestResult) -> None:
        if result.key in self._counted:  # corrected, after its worker's exit
            return
        self._counted.add(result.key)
        weight = self._weights[result.id, min(result.parts, default=0)]
        self._left -= weight
        if result.status is not Status.SKIP and result.key not in self._earlier:
            self._done += weight
        left = time_left(self.tasks[0].elapsed or 0, self._done, self._left)
        self.update(self._task, advance=1, left=left)

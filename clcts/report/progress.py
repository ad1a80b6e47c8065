"""The bar at the foot of a terminal."""

from __future__ import annotations

from rich.progress import BarColumn, Progress, TextColumn

from .pace import BudgetPace, Pace


class Bar(Progress):
    def __init__(self, pace: Pace | BudgetPace) -> None:
        words = TextColumn("{task.description}")
        super().__init__(BarColumn(), words, transient=True, redirect_stdout=False)
        self._task = self.add_task(str(pace), total=1)

    def show(self, pace: Pace | BudgetPace) -> None:
        self.update(self._task, completed=pace.share, description=str(pace))

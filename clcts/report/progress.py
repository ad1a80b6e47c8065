"""The bar at the foot of a terminal."""

from __future__ import annotations

from rich.progress import BarColumn, Progress, TextColumn

from .pace import Pace


class Bar(Progress):
    def __init__(self, pace: Pace) -> None:
        words = TextColumn("{task.description}")
        super().__init__(BarColumn(), words, transient=True, redirect_stdout=False)
        self._task = self.add_task(str(pace), total=pace.total)

    def show(self, pace: Pace) -> None:
        self.update(self._task, completed=len(pace.counted), description=str(pace))

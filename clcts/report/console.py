"""Shows a run as it goes: in the plan's order when piped, with colour and a bar on a terminal."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Mapping
from time import monotonic
from typing import TYPE_CHECKING

from clcts import system
from clcts.records import Run, TestResult, result_key

from .log import Log
from .pace import BudgetPace, Pace

if TYPE_CHECKING:
    from .progress import Bar

# A piped log waits for the plan's next test, which may run last. CI systems end a silent job.
SILENT_SECONDS = 60


def warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr, flush=True)


class Console:
    """`as_upstream` is for the drop-in executables: ASCII, and upstream's closing lines."""

    def __init__(self, verbosity: int = 0, *, as_upstream: bool = False) -> None:
        # If the reader goes, the run, its files and its exit code still matter.
        sys.stdout = system.unfailing(sys.stdout)
        self._log = Log(self._write, verbosity, as_upstream=as_upstream)
        self._shows_pace = verbosity >= 0 and not as_upstream
        self._spoke = monotonic()
        self._bar: Bar | None = None
        self._lines: list[tuple[str, str]] = []
        self._due: deque[str] = deque()
        self._early: dict[str, TestResult] = {}
        self._round = 0
        self._red: set[str] = set()

    def warn(self, text: str) -> None:
        warn(text)

    def _write(self, line: str, style: str) -> None:
        self._lines.append((line, style))

    def _flush(self) -> None:
        lines, self._lines = self._lines, []
        self._spoke = monotonic() if lines else self._spoke
        if self._bar and lines:
            from rich.text import Text

            text = Text("\n").join(Text(line, style) for line, style in lines)
            self._bar.console.print(text, soft_wrap=True)
        else:
            sys.stdout.write("".join(f"{line}\n" for line, _ in lines))

    def begin(self, run: Run, weights: Mapping[tuple[str, int], int]) -> None:
        """`weights` has a guess at the cost of each test and part."""
        self._run = run
        self._share = run.request.portions()
        budget = run.request.budget
        self._pace = BudgetPace(budget) if budget else Pace(run, weights)
        if self._shows_pace and sys.stdout.isatty():
            from .progress import Bar

            self._bar = Bar(self._pace)
            self._bar.start()
        self._log.begin(run)
        for result in run.in_order():
            self.result(result)
        self._flush()

    def result(self, result: TestResult) -> None:
        self._pace.count(result)
        if self._bar:
            self._bar.show(self._pace)
        if self._run.request.budget:
            self._tell_at_once(result)
        elif self._bar:
            self._log.test(result)
        else:
            self._early[result.key] = result
            self._release()
        self._flush()
        if self._shows_pace and not self._bar and monotonic() - self._spoke >= SILENT_SECONDS:
            self._spoke = monotonic()
            print(self._pace, file=sys.stderr, flush=True)

    def _tell_at_once(self, turn: TestResult) -> None:
        """A test's lines wait for the end, as it may have more turns."""
        if self._shows_pace and turn.unexpected and turn.id not in self._red:
            self._red.add(turn.id)
            print(f"{turn.verdict.value}: {turn.id}", file=sys.stderr, flush=True)

    def _release(self) -> None:
        while True:
            if not self._due and self._round < self._run.request.repeat:
                self._due.extend(result_key(x.id, self._round, part) for x, part in self._share)
                self._round += 1
            if not self._due or self._due[0] not in self._early:
                return
            self._log.test(self._early.pop(self._due.popleft()))

    def end(self, run: Run) -> None:
        if self._bar:
            self._bar.stop()
        for result in run.in_order():
            if result.key in self._early or run.request.budget:
                self._log.test(result)
        self._log.end(run)
        self._flush()

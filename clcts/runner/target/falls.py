"""Which cases are to blame for the times that a target was lost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from clcts.records import EXIT_ID, TARGET_DOWN, CaseResult, Status, Symptom
from clcts.runner.jobs import Job
from clcts.runner.store.journal import Fall

# A case is to blame after so many restarts. A link also breaks by itself, so that takes one more.
RESTARTS, LOSSES = 2, 3


@dataclass
class Falls:
    """`keep` stores each, for a run that is resumed once someone has switched the board on."""

    every: list[Fall]
    keep: Callable[[Fall], None]

    def add(self, fall: Fall) -> None:
        self.keep(fall)
        self.every.append(fall)

    def struck(self, job: Job) -> bool:
        return any(fall.key == job.key for fall in self.every)

    def prepared(self, job: Job, boot: str) -> Job:
        """One that was struck goes singly, and without the cases that are to blame. A worker's
        exit that is to blame is so for every job."""
        by_case: dict[str, list[Fall]] = {}
        for fall in [*self.every]:
            if fall.key == job.key or fall.case == EXIT_ID:
                by_case.setdefault(fall.case, []).append(fall)
        fatal = [crash for falls in by_case.values() if (crash := _crash(falls, boot))]
        return replace(job, singly=self.struck(job), fatal=fatal)


def _crash(falls: list[Fall], boot: str) -> CaseResult | None:
    restarts = len({fall.boot for fall in falls} - {boot})
    sure = [fall for fall in falls if fall.is_sure]
    if not sure or (restarts < RESTARTS and len(falls) < LOSSES):
        return None
    how = "twice: it restarted" if restarts >= RESTARTS else f"{LOSSES} times: the link was lost"
    last, symptom = sure[-1], Symptom.of("crash", "", TARGET_DOWN)
    case = CaseResult(last.case, Status.CRASH, f"took the target down {how} while this ran")
    case.symptom, case.kernel_log = symptom, last.kernel_log
    case.steps = None if last.piece is None else [last.piece + 1]
    return case

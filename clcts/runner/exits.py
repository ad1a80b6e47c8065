"""Whether a worker's exit goes wrong, and whether a case is to blame."""

from __future__ import annotations

from dataclasses import replace

from clcts.records import EXIT_ID, CaseResult, Cause, Status

from .attempts import Attempts
from .expectations.verdicts import Judge
from .jobs import Running
from .worker.client import Outcome


class Exits:
    def __init__(self, attempts: Attempts, judge: Judge) -> None:
        self._attempts = attempts
        self._judge = judge

    def check(self, running: Running) -> bool:
        """Ends the shared worker in good order, and says whether that went wrong."""
        attempts = self._attempts
        if not (attempts.worker and attempts.checks_exits) or attempts.has_hung_too_often:
            return False
        attempts.on_case(EXIT_ID, None, True)
        served, outcome = [*attempts.served], attempts.worker.close()
        attempts.has_exited = True
        output = outcome.output if outcome.went_wrong else ""
        attempts.count(Outcome(cases=outcome.cases, output=output))
        for trouble in outcome.cases.values():
            self._note(running, trouble, outcome.output, served)
        return outcome.went_wrong

    def took_machine_down(self, running: Running, trouble: CaseResult) -> None:
        """No later exit is waited for."""
        if self._attempts.checks_exits:
            self._attempts.checks_exits, name = False, running.test.id
            trouble = replace(trouble, cause=Cause.EXIT, served=[name], after=name)
            running.result.exits.append(self._judge.exit(trouble, ""))

    def of_own_process(self, running: Running, outcome: Outcome, label: str) -> None:
        """A case with a process to itself answers for that one's exit, if it is expected to crash
        or does so again; but never on a driver that cannot exit after any case."""
        if not (trouble := outcome.at_exit):
            return
        running.label, last = label, outcome.ran - 1
        if outcome.cases[last].status is not Status.SKIP:
            as_own = self._judge.case(replace(trouble, id=running.test.id + label), outcome.output)
            as_exit = self._judge.exit(replace(trouble, id=EXIT_ID), outcome.output)
            is_own = not as_own.unexpected or (not as_exit.known_bug and self._recurs(running))
            if is_own and not self._never_exits():
                outcome.cases[last].cause = Cause.NONE
                return
            del outcome.cases[last]
        self._note(running, trouble, outcome.output, [running.test.id], may_recur=False)

    def _recurs(self, running: Running) -> bool:
        """Whether the exit also goes wrong after the latest case alone."""
        return bool(self._attempts.alone(running.test, running.label, running.settings).at_exit)

    def _never_exits(self) -> bool:
        """Whether it goes wrong after the plain case. If so, no later exit is waited for."""
        self._attempts.checks_exits = not self._attempts.plain_case().at_exit
        return not self._attempts.checks_exits

    def _note(
        self,
        running: Running,
        trouble: CaseResult,
        output: str,
        served: list[str],
        may_recur: bool = True,
    ) -> None:
        """It goes under `driver/exit`, since a worker's last case differs from run to run."""
        trouble = replace(trouble, id=EXIT_ID, served=served, after=running.test.id + running.label)
        judged = self._judge.exit(replace(trouble), output)
        if judged.unexpected and not self._attempts.request.in_process:
            if self._never_exits():
                judged.message += ", as it does after the plainest case"
            else:
                judged = self._judge.exit(trouble, output, [trouble.after, *running.suspects])
                if judged.unexpected and may_recur and self._recurs(running):
                    judged.recurs = True
                    judged.message += f", and again after {judged.after} alone"
        running.result.exits.append(judged)

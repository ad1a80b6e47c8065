"""Tells a case's own failure from one that only follows the damage which another case did."""

from __future__ import annotations

from dataclasses import replace

from clcts.records import CaseResult, Status

from .attempts import Attempts
from .exits import Exits
from .expectations.verdicts import Judge
from .isolation import Health, health_after, ways_of
from .jobs import Running
from .worker.client import Outcome


class Victims:
    def __init__(self, attempts: Attempts, judge: Judge, exits: Exits) -> None:
        self._attempts = attempts
        self._judge = judge
        self._exits = exits

    def cut_at_lasting_damage(self, running: Running, outcome: Outcome, labels: list[str]) -> None:
        """If no case passes after one that may have done damage, the last failure runs alone. If it
        passes there, the batch counts only up to the first, and the test becomes wary."""
        test, cases = running.test, outcome.cases
        wrong = [n for n in sorted(cases) if cases[n].status is Status.FAIL]
        first = next((n for n in wrong if health_after(test, cases[n]) is Health.SUSPECT), None)
        if first is None or first == wrong[-1] or self._attempts.request.in_process:
            return
        last = replace(cases[wrong[-1]], id=test.id + labels[wrong[-1]])
        none_passed = all(n in cases for n in range(first, outcome.ran))
        if not (none_passed and self._judge.case(last, outcome.output).unexpected):
            return
        if not self._attempts.alone(test, labels[wrong[-1]], running.settings).cases:
            running.is_wary, running.result.victims[last.id] = True, " and ".join(last.symptoms)
            outcome.cases = {n: case for n, case in cases.items() if n <= first}
            outcome.ran, outcome.group = first + 1, 0

    def up_to_sure_failure(
        self, running: Running, cases: dict[int, CaseResult], labels: list[str]
    ) -> int:
        """Of a batch that was cut off, how many cases there are up to the first unexpected wrong
        answer. It is 0 if there is none, or if it may be the victim of an earlier case."""
        for index, label in enumerate(labels):
            case, bugs = cases.get(index), running.bugs.get(label, ())
            if case and case.status is Status.FAIL and not any(bug.says for bug in bugs):
                judged = self._judge.case(replace(case, id=running.test.id + label))
                if judged.unexpected:
                    return index + 1
            may_crash = any(bug.may_crash for bug in bugs)
            if may_crash or (case and health_after(running.test, case, bugs) is not Health.SOUND):
                break
        return 0

    def sort_out(self, running: Running, outcome: Outcome, ran: list[str]) -> bool:
        """Follows the worker's health through a batch, and returns whether it is lost.

        A case that goes wrong in a new way in a suspect worker may be the victim of an earlier
        one's damage. It runs again in a fresh process, and that result counts.
        """
        test, is_lost = running.test, False
        for index, label in enumerate(ran):
            name, bugs = test.id + label, running.bugs.get(label, ())
            if (case := outcome.cases.get(index)) is None:
                # With a bug that may crash, it has perhaps only not crashed yet.
                if any(bug.may_crash for bug in bugs):
                    running.suspects.append(name)
                continue
            if case.status is Status.SKIP:
                continue
            health = health_after(test, case, bugs)
            is_lost |= health is Health.LOST
            is_unexpected = self._judge.case(replace(case, id=name), outcome.output).unexpected
            is_new = case.status is not Status.FAIL or not running.confirmed >= ways_of(
                test, label, case
            )
            if (
                running.suspects
                and is_unexpected
                and is_new
                and not self._attempts.request.in_process
            ):
                again = self._attempts.alone(test, label, running.settings)
                self._exits.of_own_process(running, again, label)
                if not again.cases:
                    running.result.victims[name] = " and ".join(case.symptoms)
                    del outcome.cases[index]
                    continue
                case = outcome.cases[index] = again.cases[0]
            if is_unexpected:
                running.confirmed |= ways_of(test, label, case)
            if health is Health.SUSPECT:
                running.suspects.append(name)
        return is_lost

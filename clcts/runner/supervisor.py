"""Runs one test at a time, and replaces a worker that the driver may have damaged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from time import perf_counter

from clcts.harness.cases.settings import BuildPolicy, Settings
from clcts.harness.cases.suite import Test
from clcts.records import (
    EXIT_ID,
    FAILURES,
    Bug,
    CaseResult,
    Cause,
    Request,
    Status,
    Stop,
    TestResult,
    worst_of,
)

from .attempts import HANGS, Attempts
from .exits import Exits
from .expectations.verdicts import Judge
from .jobs import Job, Running, whole_skip
from .plan.sweeps import pieces_of
from .reruns import Failed, Reruns
from .victims import Victims
from .worker.client import CutOff, Outcome
from .worker.process import OUTPUT_LIMIT, Stopped

# For each test.
WITH_DETAILS = 10
UNEXPECTED_CRASHES = 20
UNEXPECTED_HANGS = FATAL_CASES = 3
# After so many, the plain case shows whether the driver loses every queue.
LOST_QUEUES = 20
# The wait for a case that is known to hang, unless --timeout says.
KNOWN_HANG_SECONDS = 15
KNOWN_HANG_SECONDS_QUICK = 5


class Supervisor:
    def __init__(self, attempts: Attempts, reruns: Reruns) -> None:
        self.attempts = attempts
        self._reruns = reruns
        self._request = attempts.request
        self._judge = Judge(attempts.request, attempts.device.record())
        attempts.settings = replace(attempts.settings, avoid=frozenset(self._judge.avoided))
        self._exits = Exits(self.attempts, self._judge)
        self._victims = Victims(self.attempts, self._judge, self._exits)
        self._facts: dict[str, tuple[list[str], set[str], dict[str, list[Bug]]]] = {}
        self._latest: Running | None = None
        self._latest_pass: tuple[Test, list[str], Settings] | None = None

    def run(self, job: Job) -> TestResult:
        attempts, planned, start = self.attempts, job.planned, perf_counter()
        result = replace(job.result(Status.MISSING), only=planned.only)
        test = attempts.catalog.test(planned.id)
        if planned.absent or planned.broken or test is None:
            result.status = Status.ERROR if planned.broken else Status.MISSING
            result.reason = planned.broken or planned.absent or "this clcts has no such test"
            return result
        result.axes = {name: list(axis) for name, axis in test.matrix.axes.items()}
        attempts.costs, attempts.output = Counter(), ""
        every, skipped, bugs = self._facts_of(test)
        hanging = {label for label in bugs if any(bug.is_hang for bug in bugs[label])}
        fatal = {case.id.removeprefix(test.id): case for case in job.fatal}
        attempts.policy = BuildPolicy(alone=frozenset(skipped | hanging | fatal.keys()))
        settings = replace(attempts.settings, seed=self._request.seed_of(job.round))
        running = Running(test, result, settings, bugs, job.singly)
        if down := fatal.get(EXIT_ID):
            self._exits.took_machine_down(running, down)
        listed = CaseResult("", Status.SKIP, "listed in --skips", cause=Cause.LISTED)
        unfit, labels = whole_skip(test, self._request, attempts.device), []
        for label in planned.only or every:
            if skip := listed if label in skipped else unfit:
                result.cases.append(self._judge.case(replace(skip, id=test.id + label)))
            else:
                labels.append(label)
        result.reason = unfit.message if unfit else ""
        if test.constructs:
            result.avoided = sorted(
                {x for one in labels for x in test.avoided(one, settings.avoid)}
            )
        labels = self._without_fatal(running, labels, fatal)
        try:
            self._run_cases(running, labels)
            self._try_baselines_seed(running)
        except Stopped:
            # The end of a budget must not lose a failure that came before it.
            red = (x for x in result.cases if x.unexpected and not self._judge.may_be_flake(x))
            if not (self._request.budget and any(red)):
                raise
            done = running.passed | {case.id.removeprefix(test.id) for case in result.cases}
            result.only = sorted(done, key=test.matrix.place)
        self._sweep(running, labels, pieces_of(test, self._request, job.part))
        if self._request.isolate:
            self._close_worker(running)
        result.output, result.costs = attempts.output[:OUTPUT_LIMIT], dict(attempts.costs)
        result.seconds = perf_counter() - start
        return self._judged(running)

    def _facts_of(self, test: Test) -> tuple[list[str], set[str], dict[str, list[Bug]]]:
        """Its labels, those that --skips lists, and their known bugs. A test may come again."""
        if test.id not in self._facts:
            every = list(test.matrix.labels())
            skipped = {label for label in every if self._judge.skips(test.id + label)}
            self._facts[test.id] = every, skipped, self._judge.bugs_by_label(test.id, every)
        return self._facts[test.id]

    def _without_fatal(
        self, running: Running, labels: list[str], fatal: dict[str, CaseResult]
    ) -> list[str]:
        """Judges those that took the machine down, and gives up on what follows too many."""
        test, left, unexpected = running.test, [], 0
        for label in labels:
            if case := fatal.get(label):
                case = replace(case, avoided=test.avoided(label, running.settings.avoid))
                running.result.cases.append(case := self._judge.case(case))
                unexpected += case.unexpected
            elif unexpected >= FATAL_CASES:
                self._give_up(running, label, f"{FATAL_CASES} of its cases took the target down")
            else:
                left.append(label)
        return left

    def _give_up(self, running: Running, label: str, reason: str) -> None:
        why = f"not run, as clcts gave up after {reason}"
        missing = CaseResult(running.test.id + label, Status.MISSING, why, cause=Cause.GAVE_UP)
        running.result.cases.append(self._judge.case(missing))

    def _judged(self, running: Running) -> TestResult:
        result = self._judge.test(running.result)
        for case in *result.cases, *result.exits:
            case.seed = running.other_seeds.get(case.id, running.settings.seed)
        return result

    def _try_baselines_seed(self, running: Running) -> None:
        """A listed failure may have passed only for its new data. It is fixed if it also passes
        with the baseline's seed; otherwise that result counts."""
        result, seed = running.result, self._request.expectations.seed
        if seed is None or seed == running.settings.seed or self._request.in_process:
            return
        for name in self._judge.listed_passes(result):
            label = name.removeprefix(result.id)
            again = self.attempts.alone(running.test, label, replace(running.settings, seed=seed))
            if not (case := again.cases.get(0)) or case.status not in FAILURES:
                return  # the test is red now, whatever its other cases do
            case.id, case.avoided = name, running.test.avoided(label, running.settings.avoid)
            case.message += f" (with the baseline's seed; it passes with {running.settings.seed})"
            result.cases.append(self._judge.case(case, again.output))
            result.passed -= 1
            running.other_seeds[name] = seed

    def _sweep(self, running: Running, labels: list[str], pieces: Iterable[int]) -> None:
        """Runs the cases that have passed so far on each piece. They all have one piece before any
        has the next, so that they can share its reference."""
        result = running.result
        for piece in pieces:
            running.settings = replace(running.settings, piece=piece)
            ended = {case.id for case in result.cases}
            labels = [label for label in labels if result.id + label not in ended]
            if not labels or (self._request.fail_fast and any(c.unexpected for c in result.cases)):
                break
            result.passed -= len(labels)
            self._run_cases(running, labels)

    def _shorter_timeouts(self, running: Running, labels: list[str]) -> dict[str, int]:
        """For those of the cases that are known to hang."""
        if self._request.timeout_is_given or self._request.timeout != Request.timeout:
            return {}
        judge, budget = self._judge, self._request.budget
        seconds = KNOWN_HANG_SECONDS_QUICK if self._request.quick or budget else KNOWN_HANG_SECONDS
        return {
            label: seconds
            for label in labels
            if any(map(judge.is_sure_to_hang, running.bugs.get(label, ())))
            or (budget and judge.is_listed_hang(running.test.id + label))
        }

    def _run_cases(self, running: Running, labels: list[str]) -> None:
        test, result = running.test, running.result
        timeouts = self._shorter_timeouts(running, labels)
        # What a batch prints cannot be told apart by case.
        reads_output = any(bug.says for bugs in running.bugs.values() for bug in bugs)
        reads_output |= bool(self._request.fail_on_output)
        singly = running.singly or test.throwaway or timeouts or reads_output
        try:
            while labels and not self._reason_to_give_up(running):
                timeout = timeouts.get(labels[0], running.settings.timeout)
                settings = replace(running.settings, timeout=timeout)
                count = self._run_batch(running, labels[:1] if singly else labels, settings)
                labels = labels[count:]
                if self._request.fail_fast and any(case.unexpected for case in result.cases):
                    left, labels = set(labels), []
                    chosen = result.only or test.matrix.labels()
                    result.only = [x for x in chosen if x not in left] if left else result.only
            if running.suspects:
                self._close_worker(running)
        except Stopped:
            # A test that has hung is kept, or a resumed run would only hang there again.
            if not (self.attempts.halt.why is Stop.HANGS and self.attempts.costs["hangs"]):
                raise
        reason = self._reason_to_give_up(running)
        for label in labels:
            self._give_up(running, label, reason)

    def _run_batch(self, running: Running, labels: list[str], settings: Settings) -> int:
        """Returns how many of them ran."""
        attempts, test = self.attempts, running.test
        was_sound, stop = not running.suspects, self._request.fail_fast or running.is_wary
        try:
            outcome = attempts.attempt(test, labels, settings, stop=stop)
            with outcome.kept_if_stopped():
                ran = self._vetted(running, outcome, labels)
        except CutOff as cut:
            if self._request.budget and was_sound:
                self._note_cut_off(running, cut.cases, labels)
            raise
        if not attempts.worker:
            running.suspects = []
        for index in self._note(running, outcome, ran):
            case, steps = outcome.cases[index], outcome.steps.get(index, ())
            failed = Failed(test, ran[index], settings, attempts.policy, case, steps)
            if self._reruns.look_into(failed, may_be_excused=self._judge.may_be_flake(case)):
                self._judge.flake(case)
        if running.is_wary and running.suspects:
            self._close_worker(running)
        if outcome.group:  # this case has taken the blame for its whole group
            attempts.split(outcome.group)
        return outcome.ran

    def _vetted(self, running: Running, outcome: Outcome, labels: list[str]) -> list[str]:
        """Leaves in the outcome what is each case's own doing, and returns those that ran."""
        self._victims.cut_at_lasting_damage(running, outcome, labels)
        ran = labels[: outcome.ran]
        self._exits.of_own_process(running, outcome, ran[-1])
        is_shared = not running.test.throwaway
        if is_shared and (self._victims.sort_out(running, outcome, ran) or outcome.lost_queue):
            running.lost_queues += outcome.lost_queue
            self.attempts.retire()
        return ran

    def _note_cut_off(
        self, running: Running, cases: dict[int, CaseResult], labels: list[str]
    ) -> None:
        if count := self._victims.up_to_sure_failure(running, cases, labels):
            kept = {index: case for index, case in cases.items() if index < count}
            self._note(running, Outcome(count, kept), labels[:count])

    def _note(self, running: Running, outcome: Outcome, ran: list[str]) -> list[int]:
        """Judges the cases of a batch, and returns the indices of the unexpected failures to look
        into. A known bug needs no further explanation."""
        test, settings, new = running.test, running.settings, []
        running.label, self._latest = ran[-1], running
        running.result.passed += outcome.ran - len(outcome.cases)
        running.passed.update(x for n, x in enumerate(ran) if n not in outcome.cases)
        passed = next((n for n in reversed(range(len(ran))) if n not in outcome.cases), None)
        if passed is not None and not test.throwaway:
            self._latest_pass = test, [ran[passed]], replace(settings, piece=None)
        running.result.worst = worst_of(running.result.worst + outcome.worst)
        for index, case in outcome.cases.items():
            case.id = test.id + ran[index]
            case.steps = None if settings.piece is None else [settings.piece + 1]
            if case.status is Status.ERROR:
                case.package = self.attempts.catalog.package_of(test.suite)
            case.avoided = test.avoided(ran[index], settings.avoid)
            running.result.cases.append(self._judge.case(case, outcome.output))
            running.failures += case.status is not Status.SKIP
            if running.failures > WITH_DETAILS:
                case.details, case.kernel_log, case.pictures = [], [], None
            if case.unexpected and case.status in FAILURES:
                running.unexpected.update(hangs=case.is_hang, crashes=case.status is Status.CRASH)
                if not case.known_bug or self._judge.may_be_flake(case):
                    new.append(index)
        return new

    def _reason_to_give_up(self, running: Running) -> str:
        if running.unexpected["crashes"] >= UNEXPECTED_CRASHES:
            return f"{UNEXPECTED_CRASHES} unexpected crashes in this test"
        if running.unexpected["hangs"] >= UNEXPECTED_HANGS:
            return f"{UNEXPECTED_HANGS} unexpected hangs in this test"
        if self.attempts.has_hung_too_often:
            return f"{HANGS} hangs in this test; --skips can leave out what hangs"
        if running.lost_queues >= LOST_QUEUES and self.attempts.plain_case().lost_queue:
            return f"{LOST_QUEUES} lost queues, on a driver that loses one in the plainest case too"
        stops = {Stop.HANGS: "too many hangs in this run", Stop.DRIVER_EXIT: "the driver's exit"}
        return stops.get(self.attempts.halt.why, "")

    def _close_worker(self, running: Running) -> None:
        """Its exit is checked even after an expected failure, which excuses nothing more."""
        had_error = any(case.status is Status.ERROR for case in running.result.cases)
        if self._latest is running and not (self._request.in_process or had_error):
            self._exits.check(running)
        self.attempts.retire()
        running.suspects = []

    def close(self) -> TestResult | None:
        """Ends the last worker. If that goes wrong, returns its last test's corrected result."""
        running, attempts = self._latest, self.attempts
        attempts.costs = Counter()
        if running is None or not attempts.checks_exits:
            return None
        if not (attempts.worker or attempts.has_exited or self._judged(running).makes_red):
            # The worker was lost as expected, so another shows whether the driver can exit.
            if self._latest_pass:
                attempts.attempt(*self._latest_pass)
            attempts.worker = attempts.worker or attempts.start()
        attempts.output = ""
        went_wrong = self._exits.check(running)
        attempts.retire()
        running.result.output = (running.result.output + attempts.output)[:OUTPUT_LIMIT]
        return self._judged(running) if went_wrong else None

    def retire(self) -> None:
        self.attempts.retire()
        self._reruns.retire()

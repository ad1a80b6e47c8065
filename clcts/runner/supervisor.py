"""Runs one test at a time, replacing its worker whenever the driver may have damaged it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from time import perf_counter

from clcts.harness import Tag
from clcts.harness.cases.suite import Test
from clcts.records import (
    EXIT_ID,
    FAILURES,
    Bug,
    CaseResult,
    Cause,
    Planned,
    Request,
    Status,
    Stop,
    TestResult,
    Verdict,
    clean,
    result_key,
    worst_of,
)

from .attempts import Attempts
from .devices.discovery import Device
from .expectations.verdicts import Judge
from .plan.catalog import Catalog
from .plan.sweeps import pieces_of
from .worker.client import Outcome, Worker
from .worker.halt import Halt
from .worker.process import OUTPUT_LIMIT, Stopped

# For each test. Beyond these a new process for every failure would turn seconds into hours.
RERUNS = 2
REPLACEMENTS = 3
WITH_DETAILS = 10
UNEXPECTED_CRASHES = 20
UNEXPECTED_HANGS = 3
HANGS = 20
# After so many, the plain case shows whether the driver loses every queue.
LOST_QUEUES = 20
# The wait for a case that is known to hang, unless --timeout says.
KNOWN_HANG_SECONDS = 15
KNOWN_HANG_SECONDS_QUICK = 5


@dataclass(frozen=True)
class Job:
    planned: Planned
    round: int = 0
    part: int = 0

    @property
    def key(self) -> str:
        return result_key(self.planned.id, self.round, self.part)

    def result(self, status: Status) -> TestResult:
        """One that is red, and has no cases."""
        planned = self.planned
        result = TestResult(planned.id, planned.tag, status, Verdict.of(status), True)
        result.round, result.upstream = self.round, planned.upstream
        result.parts, result.of_parts = [self.part] if self.part else [], planned.parts
        return result


@dataclass
class _Running:
    """A test under way. `result` is not judged as a whole yet, `label` is its latest case,
    and `piece` is where its sweep has got to. `harms` are the failures that may have damaged the
    worker, which `is_suspect` if it has gone on after one. `confirmed` has the symptoms of the
    unexpected failures that came in a sound worker. `bugs` has its cases' known bugs, by label."""

    test: Test
    result: TestResult
    seed: int
    bugs: dict[str, list[Bug]]
    label: str = ""
    piece: int | None = None
    failures: int = 0
    harms: int = 0
    is_suspect: bool = False
    confirmed: set[str] = field(default_factory=set)
    reruns: int = 0
    lost_queues: int = 0
    unexpected: Counter[str] = field(default_factory=Counter)
    sites: dict[tuple[str, str], str] = field(default_factory=dict)


def whole_skip(test: Test, request: Request, device: Device) -> CaseResult | None:
    """How each case skips, if the test needs no worker to know that."""
    lacking = [need for need in test.needs if not device.info.has(need)]
    if lacking and not device.info.unanswered:  # if the driver would not say, the case must fail
        why = device.info.lacks(lacking)
        return CaseResult("", Status.SKIP, why, cause=Cause.LACKING, lacking=lacking)
    if test.large and not request.large:
        return CaseResult("", Status.SKIP, "it needs gigabytes of memory: add --large")
    return None


class Supervisor(Attempts):
    def __init__(
        self,
        catalog: Catalog,
        request: Request,
        device: Device,
        halt: Halt,
        worker: Worker | None = None,
    ) -> None:
        super().__init__(catalog, request, device, halt, worker)
        self._judge = Judge(request, device.record())
        self._avoid = self._judge.avoided
        self._latest: _Running | None = None
        self._latest_pass: tuple[Test, list[str], int] | None = None

    def run(self, job: Job) -> TestResult:
        planned, start = job.planned, perf_counter()
        result = replace(job.result(Status.MISSING), only=planned.only)
        test = self._catalog.test(planned.id)
        if planned.absent or planned.broken or test is None:
            result.status = Status.ERROR if planned.broken else Status.MISSING
            result.reason = planned.broken or planned.absent or "this clcts has no such test"
            return result
        result.axes = {name: list(axis) for name, axis in test.matrix.axes.items()}
        self._costs, self._output, self._apart = Counter(), "", []
        every = list(test.matrix.labels())
        skipped = {label for label in every if self._judge.skips(test.id + label)}
        bugs = self._judge.bugs_by_label(test.id, every)
        self._alone = sorted(skipped | {x for x in bugs if any(bug.is_hang for bug in bugs[x])})
        running = _Running(test, result, self._request.seed_of(job.round), bugs)
        listed = CaseResult("", Status.SKIP, "listed in --skips", cause=Cause.LISTED)
        unfit, labels = whole_skip(test, self._request, self._device), []
        for label in planned.only or every:
            if skip := listed if label in skipped else unfit:
                result.cases.append(self._judge.case(replace(skip, id=test.id + label)))
            else:
                labels.append(label)
        result.reason = unfit.message if unfit else ""
        if test.constructs:
            result.avoided = sorted({x for one in labels for x in test.avoided(one, self._avoid)})
        self._run_cases(running, labels)
        self._sweep(running, labels, pieces_of(test, self._request, job.part))
        result.output, result.costs = self._output[:OUTPUT_LIMIT], dict(self._costs)
        result.seconds = perf_counter() - start
        return self._judged(running)

    def _judged(self, running: _Running) -> TestResult:
        result = self._judge.test(running.result)
        for case in *result.cases, *result.exits:
            case.seed = running.seed
        return result

    def _sweep(self, running: _Running, labels: list[str], pieces: Iterable[int]) -> None:
        """Runs the cases that have passed so far on each piece. They all have one piece before any
        has the next, so that they can share its reference."""
        result = running.result
        for running.piece in pieces:
            ended = {case.id for case in result.cases}
            labels = [label for label in labels if result.id + label not in ended]
            if not labels or (self._request.fail_fast and any(c.unexpected for c in result.cases)):
                break
            result.passed -= len(labels)
            self._run_cases(running, labels)
        if self._request.isolate and running.piece is not None:
            self._replace_worker(running)

    def _shorter_timeouts(self, running: _Running, labels: list[str]) -> dict[str, int]:
        """For those of the cases that are known to hang."""
        if self._request.timeout_is_given or self._request.timeout != Request.timeout:
            return {}
        seconds = KNOWN_HANG_SECONDS_QUICK if self._request.quick else KNOWN_HANG_SECONDS
        is_sure = self._judge.is_sure_to_hang
        return {x: seconds for x in labels if any(map(is_sure, running.bugs.get(x, ())))}

    def _run_cases(self, running: _Running, labels: list[str]) -> None:
        test, result, damaged, harms = running.test, running.result, False, running.harms
        timeouts = self._shorter_timeouts(running, labels)
        # What a batch prints cannot be told apart by case.
        reads_output = any(bug.says for bugs in running.bugs.values() for bug in bugs)
        try:
            while labels and not self._reason_to_give_up(running):
                careful = running.harms < REPLACEMENTS or test.tag is Tag.VALIDATION
                careful = (careful and not test.only_computes) or self._request.fail_fast
                singly = test.throwaway or self._request.fail_on_output or timeouts or reads_output
                some = labels[:1] if singly else labels
                timeout = timeouts.get(labels[0])
                running.is_suspect &= bool(self._worker)
                outcome = self.attempt(
                    test, some, running.seed, stop=careful, piece=running.piece, timeout=timeout
                )
                ran, labels, before = labels[: outcome.ran], labels[outcome.ran :], running.harms
                if outcome.at_exit:
                    self._own_exit(running, outcome, ran[-1])
                new = self._note(running, outcome, ran)
                damaged |= running.harms > before and not test.throwaway
                if outcome.lost_queue and not test.throwaway:
                    running.lost_queues += 1
                    self.retire()  # every later case there would fail, and so would its exit
                    damaged = False
                elif careful and (damaged or (new and not test.throwaway)):
                    self._replace_worker(running)
                    damaged = False
                for index in new:
                    self._rerun(running, ran[index], outcome.cases[index], outcome.steps.get(index))
                    self._locate(running, ran[index], outcome.cases[index])
                if outcome.group:  # this case has taken the blame for its whole group
                    self._apart.append(outcome.group)
                if self._request.fail_fast and any(case.unexpected for case in result.cases):
                    left, labels = set(labels), []
                    chosen = result.only or test.matrix.labels()
                    result.only = [x for x in chosen if x not in left] if left else result.only
            is_due = running.harms > REPLACEMENTS or self._request.isolate
            if damaged or (is_due and (running.piece is None or running.harms > harms)):
                self._replace_worker(running)
        except Stopped:
            # A test that has hung is kept, or a resumed run would only hang there again.
            if not (self._halt.why is Stop.HANGS and self._costs["hangs"]):
                raise
        why = f"not run, as clcts gave up after {self._reason_to_give_up(running)}"
        missing = (
            CaseResult(test.id + x, Status.MISSING, why, cause=Cause.GAVE_UP) for x in labels
        )
        result.cases += map(self._judge.case, missing)

    def _note(self, running: _Running, outcome: Outcome, ran: list[str]) -> list[int]:
        """Judges the cases of a batch, and returns the indices of the unexpected failures to look
        into. A quick run leaves known bugs alone, unless a baseline might list them as flakes."""
        test, new = running.test, []
        hurries = self._request.quick and not self._request.expectations.entries
        self._clear_victims(running, outcome, ran)
        running.label, self._latest = ran[-1], running
        running.result.passed += outcome.ran - len(outcome.cases)
        passed = next((n for n in reversed(range(len(ran))) if n not in outcome.cases), None)
        if passed is not None and not test.throwaway:
            self._latest_pass = test, [ran[passed]], running.seed
        running.result.worst = worst_of(running.result.worst + outcome.worst)
        for index, case in outcome.cases.items():
            case.id = test.id + ran[index]
            case.steps = None if running.piece is None else [running.piece + 1]
            if case.status is Status.ERROR:
                case.package = self._catalog.package_of(test.suite)
            case.avoided = test.avoided(ran[index], self._avoid)
            running.result.cases.append(self._judge.case(case, outcome.output))
            running.failures += case.status is not Status.SKIP
            running.harms += not self._judge.is_harmless(case)
            if running.failures > WITH_DETAILS:
                case.details, case.pictures = [], None
            if case.unexpected and case.status in FAILURES:
                running.unexpected.update(hangs=case.is_hang, crashes=case.status is Status.CRASH)
                new += [] if hurries and case.known_bug else [index]
        return new

    def _clear_victims(self, running: _Running, outcome: Outcome, ran: list[str]) -> None:
        """A case that goes wrong in a new way after an earlier failure may be the victim of that
        one's damage. It runs again in a fresh process, and that result counts."""
        if running.test.throwaway or self._request.in_process:
            return
        for index, case in sorted(outcome.cases.items()):
            if case.status is Status.SKIP:
                continue
            name = running.test.id + ran[index]
            judged = self._judge.case(replace(case, id=name), outcome.output)
            is_new = case.status is not Status.FAIL or not running.confirmed >= {*case.symptoms}
            if running.is_suspect and judged.unexpected and is_new and not case.is_hang:
                again = self.alone(running.test, ran[index], running.seed, running.piece)
                if again.at_exit:
                    self._own_exit(running, again, ran[index])
                if not again.cases:
                    running.result.victims[name] = " and ".join(case.symptoms)
                    del outcome.cases[index]
                    continue
                case = outcome.cases[index] = again.cases[0]
            if judged.unexpected:
                running.confirmed.update(case.symptoms)
            running.is_suspect |= not self._judge.is_harmless(judged)

    def _reason_to_give_up(self, running: _Running) -> str:
        if running.unexpected["crashes"] >= UNEXPECTED_CRASHES:
            return f"{UNEXPECTED_CRASHES} unexpected crashes in this test"
        if running.unexpected["hangs"] >= UNEXPECTED_HANGS:
            return f"{UNEXPECTED_HANGS} unexpected hangs in this test"
        if self._costs["hangs"] >= HANGS:
            return f"{HANGS} hangs in this test; --skips can leave out what hangs"
        if running.lost_queues >= LOST_QUEUES and self.plain_case().lost_queue:
            return f"{LOST_QUEUES} lost queues, on a driver that loses one in the plainest case too"
        stops = {Stop.HANGS: "too many hangs in this run", Stop.DRIVER_EXIT: "the driver's exit"}
        return stops.get(self._halt.why, "")

    def _rerun(
        self, running: _Running, label: str, case: CaseResult, steps: list[str] | None
    ) -> None:
        """Runs a failed case again in a fresh process, and shrinks it if it is a sequence."""
        if running.reruns >= RERUNS or self._request.in_process or self._costs["hangs"] >= HANGS:
            return
        running.reruns += 1
        self.retire()
        output, timeout = self._output, self._shorter_timeouts(running, [label]).get(label)
        again = self.attempt(
            running.test, [label], running.seed, piece=running.piece, timeout=timeout
        )
        self.retire()
        if not again.cases:
            self._judge.flake(case)
        elif steps and self._request.steps is None and not case.is_hang:
            self.shrink(running.test, label, running.seed, case, steps)
        self._output = output

    def _locate(self, running: _Running, label: str, case: CaseResult) -> None:
        """Adds where a crash or a hang happens. One case stands for those like it in its test."""
        symptom = case.symptom
        if not symptom or case.status is Status.FAIL or self._request.in_process:
            return
        if (key := (symptom.call, symptom.detail)) not in running.sites:
            found = self.examine(running.test, label, running.seed, running.piece, case)
            running.sites[key] = ""
            # One that is late, and did not hang in that call before, has only not got so far.
            is_crash = case.status is Status.CRASH
            if found and (not found.is_late if is_crash else found.call == symptom.call):
                case.details += [clean(line, one_line=True) for line in found.lines]
                running.sites[key] = clean(found.site, one_line=True)
        symptom.site = running.sites[key]

    def _replace_worker(self, running: _Running) -> None:
        """Its exit is checked first, since a failure that was expected excuses nothing more."""
        had_error = any(case.status is Status.ERROR for case in running.result.cases)
        if self._latest is running and not (self._request.in_process or had_error):
            self._check_exit(running)
        self.retire()

    def _check_exit(self, running: _Running) -> bool:
        """Ends the shared worker in good order, and says whether that went wrong."""
        if not (self._worker and self._checks_exits) or self._costs["hangs"] >= HANGS:
            return False
        served, outcome, self._exit_checked = [*self._served], self._worker.close(), True
        self._count(Outcome(cases=outcome.cases, output=outcome.output * outcome.went_wrong))
        for trouble in outcome.cases.values():
            self._note_exit(running, trouble, outcome.output, served)
        return outcome.went_wrong

    def _own_exit(self, running: _Running, outcome: Outcome, label: str) -> None:
        """A case with a process to itself answers for that one's exit, if it is expected to crash
        or does so again; but never on a driver that cannot exit after any case."""
        assert outcome.at_exit
        running.label, last, trouble = label, outcome.ran - 1, outcome.at_exit
        if outcome.cases[last].status is not Status.SKIP:
            as_own, as_exit = (
                self._judge.case(replace(trouble, id=running.test.id + label), outcome.output),
                self._judge.exit(replace(trouble, id=EXIT_ID), outcome.output),
            )
            is_own = not as_own.unexpected or (not as_exit.known_bug and self._recurs(running))
            if is_own and not self._never_exits():
                outcome.cases[last].cause = Cause.NONE
                return
            del outcome.cases[last]
        self._note_exit(running, trouble, outcome.output, [running.test.id], may_recur=False)

    def _recurs(self, running: _Running) -> bool:
        """Whether the exit also goes wrong after the latest case alone."""
        again = self.alone(running.test, running.label, running.seed, running.piece)
        return bool(again.at_exit)

    def _never_exits(self) -> bool:
        """Whether it goes wrong after the plain case. If so, no later exit is waited for."""
        self._checks_exits = not self.plain_case().at_exit
        return not self._checks_exits

    def _note_exit(
        self,
        running: _Running,
        trouble: CaseResult,
        output: str,
        served: list[str],
        may_recur: bool = True,
    ) -> None:
        """It goes under `driver/exit`, since a worker's last case differs from run to run."""
        trouble = replace(trouble, id=EXIT_ID, served=served, after=running.test.id + running.label)
        judged = self._judge.exit(replace(trouble), output)
        if judged.unexpected and not self._request.in_process:
            if self._never_exits():
                judged.message += ", as it does after the plainest case"
            else:
                judged = self._judge.exit(trouble, output, by_last_case=True)
                if judged.unexpected and may_recur and self._recurs(running):
                    judged.recurs = True
                    judged.message += f", and again after {judged.after} alone"
        running.result.exits.append(judged)

    def close(self) -> TestResult | None:
        """Ends the last worker. If that goes wrong, returns its last test's corrected result."""
        running, self._costs = self._latest, Counter()
        if running is None or not self._checks_exits:
            return None
        if not (self._worker or self._exit_checked or self._judged(running).makes_red):
            # The worker was lost as expected, so another shows whether the driver can exit.
            if self._latest_pass:
                self.attempt(*self._latest_pass)
            self._worker = self._worker or self._start()
        self._output = ""
        went_wrong = self._check_exit(running)
        self.retire()
        running.result.output = (running.result.output + self._output)[:OUTPUT_LIMIT]
        return self._judged(running) if went_wrong else None

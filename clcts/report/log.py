"""The log, in the manner of the Khronos CTS."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from clcts.records import EXIT_ID, Cause, Run, Status, Stop, TestResult, Verdict, clean, suite_of

from .causes import groups_of, like_known_bugs
from .explain import QUICK, case_line, depth, error_figures, label, part, story, troubled
from .rerun import rerun_command

Write = Callable[[str, str], None]

SHOWN_CASES = 3
FULLY_SHOWN_TESTS = 10
FULLY_SHOWN_CAUSES, SHOWN_CAUSES = 5, 100
OUTPUT_LINES = 20
_STOPS = {
    Stop.MAX_TIME: "--max-time has passed",
    Stop.HANGS: "gave up, as the driver has hung too often; --skips can leave out what hangs",
    Stop.PROBLEM: "the run cannot go on",
    Stop.DRIVER_EXIT: "the driver called exit(), and --in-process has no other process",
}
_EXCUSED = (Verdict.EXPECTED_FAIL, Verdict.KNOWN_FLAKE)


def category(test: TestResult) -> str:
    if test.cause is Cause.NOT_RUN:
        return "not run"
    if test.unexpected:
        return "failed"
    if test.verdict in _EXCUSED:
        return "failed as expected"
    return "skipped" if test.status is Status.SKIP else "passed"


def _calm(text: str) -> str:
    """Wrappers search the log for FAILED, so text that is not ours must not hold it."""
    return text.replace("FAILED", "Failed")


class Log:
    """`write` takes a line and a style. `verbosity` is -1 for the summary, 1 for every case."""

    def __init__(self, write: Write, verbosity: int = 0, *, as_upstream: bool = False) -> None:
        self._write = write
        self._verbosity = verbosity
        self._as_upstream = as_upstream
        self._failed = 0
        self._round = 0
        self._told: set[str] = set()
        # Leading skips wait here: if nothing else comes, one line will do for them all.
        self._held: list[TestResult] | None = [] if verbosity == 0 else None

    def begin(self, run: Run) -> None:
        self._run = run
        self._quick = {planned.id for planned in run.request.plan if planned.is_quick}
        if self._verbosity < 0:
            return
        if device := run.device:
            header = (
                f"Compute Device Name = {device.name}, Compute Device Vendor = {device.vendor},"
                f" Compute Device Version = {device.version}, CL C Version = {device.c_version}"
            )
            self._write(_calm(header), "bold")
            driver = (
                f"Driver: {device.platform} {device.driver_version}, as --device {device.spec}."
            )
            self._write(_calm(driver), "")
        if target := run.request.target:
            self._write(_calm(clean(f"Target: {target}", one_line=True)), "")
        self._write(f"Random seed: {run.request.seed}.", "")
        if modes := " ".join(map(" ".join, run.request.modes.items())):
            self._write(f"Mode: {modes}.", "")
        if run.request.exhaustive:
            self._write(f"Swept: {depth(run.request)}.", "")
        if run.request.quick:
            self._write(f"A quick run: {QUICK}.", "")
        if budget := run.request.budget:
            self._write(f"A budget of {budget:g} s: the most useful cases first.", "")

    def test(self, test: TestResult) -> None:
        if self._verbosity < 0 or (test.exits and test.key in self._told):
            return  # a worker's last test comes again if its exit goes wrong
        if self._held is not None:
            if category(test) == "skipped" and test.reason == (self._held or [test])[0].reason:
                self._held.append(test)
                return
            self._release_held()
        self._told.add(test.key)
        request = self._run.request
        if test.round > self._round:
            self._round = test.round
            seed = request.seed_of(test.round)
            self._write(f"Round {test.round + 1} of {request.repeat}. Random seed: {seed}.", "bold")
        name = test.short_name
        if test.lacks_parts:
            name += f" (part {test.parts[0]} of {test.of_parts})"
        self._write(f"{name}...", "dim")
        for line in self._body(test):
            self._write(_calm(line), "")
        endings = {
            "passed": ("passed", "green"),
            "skipped": (f"test not supported: {_calm(test.reason)}", "yellow"),
            "failed as expected": ("failed as expected", "magenta"),
        }
        ending, style = endings.get(category(test), ("FAILED", "bold red"))
        self._write(f"{name} {ending}", style)

    def _release_held(self) -> None:
        held, self._held = self._held or [], None
        for test in held:
            self.test(test)

    def _body(self, test: TestResult) -> list[str]:
        self._failed += test.unexpected
        shown = SHOWN_CASES if test.unexpected and self._failed <= FULLY_SHOWN_TESTS else 1
        lines = []
        if self._verbosity > 0 and test.axes and (test.cases or test.passed):
            cases = {case.id: case for case in test.cases}
            told = {case.id for case in troubled(test)[:shown]}
            lines += [
                f" {case_line(test, cases[i])}" if i in cases else f" {label(test, i)} passed"
                for i in test.case_ids()
                if i not in told
            ]
        elif test.status is not Status.SKIP:
            skips = Counter(case.message for case in test.cases if case.status is Status.SKIP)
            lines += [f" {n} skipped: {why}" for why, n in skips.most_common(SHOWN_CASES)]
        is_told = test.unexpected or self._as_upstream or test.lacks_parts
        is_told |= test.id in self._quick or bool(self._run.request.budget)
        if self._verbosity == 0 and not is_told and part(test):
            lines.append(f" {part(test)}")
        if self._verbosity > 0 or self._as_upstream:
            lines += [f" worst of {x.name}: {error_figures(x)} for {x.inputs}" for x in test.worst]
        if test.avoided and test.status is not Status.SKIP:
            lines.append(f" its kernels leave out: {', '.join(test.avoided)}")
        lines += [
            f" {label(test, name)} had {symptom} after an earlier failure, and passed alone"
            for name, symptom in list(test.victims.items())[:SHOWN_CASES]
        ]
        printed = test.output.splitlines()
        if len(printed) > OUTPUT_LINES and self._verbosity == 0:
            half = OUTPUT_LINES // 2
            printed[half:-half] = [f"[{len(printed) - 2 * half} lines left out]"]
        return [*lines, *(f" | {line}" for line in printed), *story(self._run, test, shown)]

    def end(self, run: Run) -> None:
        tests = run.tests()
        counts = Counter(map(category, tests))
        if self._held and (len(tests) == 1 or counts["skipped"] < len(tests)):
            self._release_held()
        if tests and tests[-1].id == EXIT_ID and self._verbosity >= 0:
            self._release_held()
            self.test(tests[-1])
        self._tell_findings(run, tests)
        if run.device and run.device.untested and not self._as_upstream:
            names = ", ".join(run.device.untested)
            self._write(_calm(f"Extensions that no test of clcts exercises: {names}."), "dim")
        for tag in dict.fromkeys(sorted((test.tag for test in tests), key=_tag_order)):
            mine = Counter(category(test) for test in tests if test.tag == tag)
            parts = [f"{mine[name]} {name}" for name in _CATEGORIES if mine[name]]
            self._write(f"{tag or 'other'}: {', '.join(parts)}", "")
        self._tell_not_compiled(tests)
        if run.request.left_out and not self._as_upstream:
            left_out = run.request.left_out
            self._write(f"{left_out} validation tests were left out; --strict runs them.", "dim")
        if run.request.quick:
            self._write("This was a quick run; without --quick every case runs.", "dim")
        unmet = run.device.unmet if run.device else []
        if reach := run.reach():
            self._write(f"The budget of {reach}.", "")
        if run.is_spent and not any(test.passed or test.makes_red for test in tests):
            self._write("The time was up before any case had passed.", "bold red")
        elif not tests:
            self._write("The test list is empty, so nothing was run.", "yellow")
        elif counts["skipped"] == len(tests):
            reasons = list(dict.fromkeys(test.reason for test in tests))
            self._write(_calm(f"Every test was skipped: {'; '.join(reasons[:3])}."), "yellow")
        if counts["skipped"]:
            self._write(f"SKIPPED {counts['skipped']} of {len(tests)} tests.", "yellow")
        for reason in unmet:
            self._write(f"FAILED --require: {reason}.", "bold red")
        self._close(counts, len(tests), run.stopped, bool(unmet))

    def _tell_not_compiled(self, tests: Sequence[TestResult]) -> None:
        reasons = Counter(
            x.message for test in tests for x in test.cases if x.cause is Cause.NOT_COMPILED
        )
        if reasons:
            count = "1 case has" if reasons.total() == 1 else f"{reasons.total()} cases have"
            self._write(
                f"NOT COMPILED: {count} no verdict, through no fault of the driver.", "yellow"
            )
            for why, n in reasons.most_common(SHOWN_CASES):
                self._write(_calm(f" {n}: {why}"), "yellow")

    def _tell_causes(self, run: Run, tests: Sequence[TestResult]) -> None:
        """One case has been told of already, unless this is all that is shown."""
        groups = groups_of(tests)
        if sum(len(group.cases) for group in groups) > (self._verbosity >= 0):
            self._write("By likely cause, the largest first:", "bold")
            for number, group in enumerate(groups[:SHOWN_CAUSES], 1):
                if number > FULLY_SHOWN_CAUSES:
                    self._write(_calm(f"{number}. {group.title}"), "red")
                    continue
                self._write(_calm(f"{number}. {group.title}"), "bold red")
                self._write(_calm(f"   {group.smallest.message:.160}"), "")
                if group.smallest.expected:
                    found = " and ".join(group.smallest.symptoms)
                    self._write(_calm(f"   symptom: {found}; but {group.smallest.expected}"), "")
                rerun = rerun_command(run.request, run.device, group.smallest)
                self._write(f"   rerun: {rerun}", "")
            if rest := groups[SHOWN_CAUSES:]:
                cases = sum(len(group.cases) for group in rest)
                self._write(f"... and {cases} cases of {len(rest)} other causes", "red")
        unexamined = (case for test in tests for case in test.cases if case.is_unexamined)
        if left := len({(suite_of(case.id), *case.symptoms) for case in unexamined}):
            count = "1 failure was" if left == 1 else f"{left} failures were"
            self._write(f"{count} not run again, for lack of time; `clcts repro` does so.", "dim")
        for line in like_known_bugs(tests):
            self._write(line, "magenta")

    def _tell_findings(self, run: Run, tests: Sequence[TestResult]) -> None:
        self._tell_causes(run, tests)
        bugs = [case.known_bug for test in tests for case in test.cases if case.known_bug]
        for title in dict.fromkeys(bugs):
            self._write(_calm(f"Confirmed driver bug: {title}"), "magenta")
        is_whole = not (run.request.shard or run.is_spent or "not run" in map(category, tests))
        if run.device and is_whole:
            unseen = {title for test in tests for title in test.spared} - set(bugs)
            for title in (title for title in run.device.may_pass if title in unseen):
                self._write(_calm(f"Not seen, so perhaps fixed: {title}"), "dim")
        if avoided := sorted({name for test in tests for name in test.avoided}):
            self._write(f"Random kernels left out: {', '.join(avoided)}.", "yellow")
        failed = [test for test in tests if category(test) == "failed"]
        for test in failed[:FULLY_SHOWN_TESTS]:
            word = "Error" if test.status is Status.ERROR else test.verdict.value
            self._write(f"{word}: {test.id}", "red")
        if len(failed) > FULLY_SHOWN_TESTS:
            self._write(f"... and {len(failed) - FULLY_SHOWN_TESTS} more", "red")

    def _close(self, counts: Counter[str], total: int, stopped: Stop, unmet: bool) -> None:
        failed, missing = counts["failed"], counts["not run"]
        if excused := counts["failed as expected"]:
            self._write(f"{excused} of {total} tests failed as expected.", "magenta")
        if missing and not stopped:
            self._write(f"MISSING {missing} of {total} tests, which were not run.", "red")
        ran = counts["passed"] + failed
        lone = self._as_upstream and ran == 1
        if failed:
            self._write("FAILED test." if lone else f"FAILED {failed} of {ran} tests.", "bold red")
        progress = f"after {total - missing} of {total} tests"
        if stopped in _STOPS:
            self._write(f"STOPPED {progress}: {_STOPS[stopped]}.", "bold red")
        elif stopped:
            self._write(f"INTERRUPTED {progress}.", "bold red")
        elif missing and not failed:
            self._write(f"FAILED {missing} of {ran + missing} tests.", "bold red")
        elif not failed and not unmet and counts["skipped"] < total:
            passed = "PASSED test." if lone else f"PASSED {ran} of {ran} tests."
            self._write(passed if ran else "Nothing unexpected happened.", "bold green")


_CATEGORIES = ("passed", "failed", "failed as expected", "skipped", "not run")


def _tag_order(tag: str) -> tuple[bool, bool, str]:
    return not tag, tag != "khronos", tag


def render(run: Run) -> str:
    """The full log, with every case."""
    lines: list[str] = []
    log = Log(lambda line, style: lines.append(line), verbosity=1)
    log.begin(run)
    for result in run.in_order():
        log.test(result)
    log.end(run)
    return "\n".join(lines) + "\n"

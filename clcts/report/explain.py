"""The words for a test's result, shared by the log, JUnit and HTML."""

from __future__ import annotations

from collections.abc import Sequence

from clcts.records import CaseResult, Request, Run, Status, TestResult, Verdict, WorstError

from .rerun import rerun_command

QUICK = "only a fixed part of each test's cases"
_NAMED = 5
_VERBS = {
    Status.SKIP: "skipped",
    Status.PASS: "passed unexpectedly",
    Status.MISSING: "is missing",
    Status.FAIL: "failed",
    Status.TIMEOUT: "timed out",
    Status.CRASH: "crashed",
    Status.ERROR: "hit a fault in clcts",
}


def label(test: TestResult, case_id: str) -> str:
    return case_id.removeprefix(test.id).removeprefix("/")


def part(test: TestResult) -> str:
    """Which cases passed, of a test that the user ran only in part; or which parts it had."""
    if test.lacks_parts:
        numbers = ", ".join(map(str, test.parts))
        return f"only part {numbers} of the sweep's {test.of_parts} was run"
    names = [label(test, name) for name in test.passed_ids()] if test.is_partial else []
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return (
        f"only part of the test was run; passed: {' '.join(names[:_NAMED])}{more}" if names else ""
    )


def depth(request: Request) -> str:
    """What `--exhaustive` has swept; empty without it."""
    if request.steps is None or not request.exhaustive:
        return "exhaustively" if request.exhaustive else ""
    return f"only the pieces in --steps {','.join(map(str, request.steps)) or 'none'}"


def error_figures(error: WorstError) -> str:
    size = "unbounded" if error.ulps is None else f"{error.ulps:g} ULP"
    return f"{size} ({'no limit' if error.limit is None else f'limit {error.limit:g}'})"


def case_line(test: TestResult, case: CaseResult) -> str:
    verb = _VERBS[case.status]
    if case.package:
        verb = f"hit a fault in the test, which is from the package {case.package}"
    if case.verdict is Verdict.EXPECTED_FAIL:
        verb += " as expected"
    elif case.verdict is Verdict.FLAKE:
        verb += ", then passed in a fresh process (a flake)"
    elif case.verdict is Verdict.KNOWN_FLAKE:
        verb += " (a known flake)"
    return f"{label(test, case.id)} {verb}: {case.message}".lstrip()


def case_notes(case: CaseResult) -> list[str]:
    notes = [*case.details]
    if case.kernel_log:
        notes += ["the kernel's log, while it ran:", *(f"  {line}" for line in case.kernel_log)]
    if case.served:
        earlier = len(case.served) - _NAMED
        more = f", after {earlier} other tests" if earlier > 0 else ""
        notes.append(f"the worker had run {', '.join(case.served[-_NAMED:])}{more}")
    if case.symptoms:
        far = case.symptom.ulps if case.symptom else None
        size = f", {far} ULP outside the range" if far is not None and far < 2**53 else ""
        but = f"; but {case.expected}" if case.expected else ""
        notes.append(f"symptom: {' and '.join(case.symptoms)}{size}{but}")
    if case.known_bug:
        notes.append(f"confirmed driver bug: {case.known_bug}")
    return notes


def troubled(test: TestResult) -> list[CaseResult]:
    """The cases that need explaining, the unexpected ones first."""
    cases = [
        case
        for case in test.cases
        if case.status is not Status.MISSING and (case.unexpected or case.status is not Status.SKIP)
    ]
    return sorted(cases, key=lambda case: (not case.unexpected, case.status is not Status.ERROR))


def shared_traits(test: TestResult, cases: Sequence[CaseResult]) -> str:
    """Such as "only flags=use_host_ptr, at every width". Skipped cases do not count."""
    unrun = {c.id for c in test.cases if c.status in (Status.SKIP, Status.MISSING)}
    unrun -= {case.id for case in cases}
    ran = [label(test, case_id).split("/") for case_id in test.case_ids() if case_id not in unrun]
    if len(cases) == len(ran):
        return "every case that ran"
    failed = [label(test, case.id).split("/") for case in cases]
    only, every = [], []
    for index, name in enumerate(test.axes):
        seen = list(dict.fromkeys(parts[index].partition("=")[2] for parts in failed))
        possible = {parts[index] for parts in ran}
        if len(seen) < len(possible):
            only.append(f"{name}={' or '.join(seen[:6])}{' or ...' if len(seen) > 6 else ''}")
        elif len(possible) > 1:
            every.append(name)
    phrases = [f"only {' with '.join(only)}"] if only else []
    phrases += [f"at every {' and '.join(every)}"] if every else []
    return ", ".join(phrases)


def story(run: Run, test: TestResult, shown: int) -> list[str]:
    """A few cases in full, each ending in its rerun command, and what the rest share."""
    cases, lines = troubled(test), []
    for case in cases[:shown]:
        rerun = f"rerun: {rerun_command(run.request, run.device, case)}"
        lines += [f" {case_line(test, case)}", *(f"  {n}" for n in (*case_notes(case), rerun))]
    group = list({c.id: c for c in cases if c.unexpected == cases[0].unexpected}.values())
    if len(group) > 1:
        traits = shared_traits(test, group)
        lines.append(f" {len(group)} of {len(test.case_ids())} cases went wrong: {traits}")
    if missing := [case for case in test.cases if case.status is Status.MISSING]:
        lines.append(f" {len(missing)} cases are missing: {missing[0].message}")
    if test.unexpected and test.reason and not cases:
        word = {Status.SKIP: "skipped: ", Status.PASS: "passed, but "}.get(test.status, "")
        lines.append(f" {word}{test.reason}")
    return lines

"""results.csv and failures.csv. No id or status holds a character that needs quoting."""

from __future__ import annotations

from clcts.records import EXIT_ID, Run, TestResult, Verdict

from .rerun import before_exit


def _by_case(test: TestResult) -> dict[str, Verdict]:
    return dict.fromkeys(test.passed_ids(), Verdict.PASS) | {c.id: c.verdict for c in test.cases}


def results(run: Run) -> str:
    """A row for each test; for one that ran in part, a row for each case that was chosen."""
    rows = [(name, Verdict.FAIL, 0.0) for name in run.unmet()]
    for test in run.tests():
        cases = _by_case(test) if test.is_partial else {}
        if not cases or test.verdict not in cases.values():
            cases[test.id] = test.verdict
        if run.request.steps is not None or test.lacks_parts:  # no row can say which
            cases = {name: Verdict.SKIP if v is Verdict.PASS else v for name, v in cases.items()}
        rows += [(name, verdict, test.seconds / len(cases)) for name, verdict in cases.items()]
    return "".join(f"{name},{v.value},{seconds:.3f}\n" for name, v, seconds in sorted(rows))


def failures(run: Run) -> str:
    """The row of an exit also has what is to run before it, so that it serves in a test list."""
    rows = dict.fromkeys(run.unmet(), Verdict.FAIL)
    for test in run.tests():
        cases = {case.id: case.verdict for case in reversed(test.cases) if case.unexpected}
        rows |= cases or ({test.id: test.verdict} if test.unexpected else {})
    exits = [x for test in run.tests() if test.id == EXIT_ID for x in test.cases if x.unexpected]
    again = " ".join(dict.fromkeys(name for one in exits for name in before_exit(one)))
    return "".join(
        f"{name},{verdict.value}{f',{again}' if name == EXIT_ID and again else ''}\n"
        for name, verdict in sorted(rows.items())
    )

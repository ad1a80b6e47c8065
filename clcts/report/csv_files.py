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
    rows = dict.fromkeys(run.unmet(), Verdict.FAIL.value)
    for test in run.tests():
        red = [case for case in test.cases if case.unexpected]
        rows |= {case.id: case.verdict.value for case in reversed(red)}
        if test.unexpected and not red:
            rows[test.id] = test.verdict.value
        if test.id == EXIT_ID and red:
            names = dict.fromkeys(name for case in red for name in before_exit(case))
            rows[EXIT_ID] += "," + " ".join(names)
    return "".join(f"{name},{cells}\n" for name, cells in sorted(rows.items()))

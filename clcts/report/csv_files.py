"""results.csv and failures.csv. No id or status holds a character that needs quoting."""

from __future__ import annotations

from clcts.records import Run


def results(run: Run) -> str:
    tests = sorted(run.tests(), key=lambda test: test.id)
    return "".join(f"{test.id},{test.verdict.value},{test.seconds:.3f}\n" for test in tests)


def failures(run: Run) -> str:
    rows = []
    for test in run.tests():
        cases = [(case.id, case.verdict) for case in test.cases if case.unexpected]
        rows += cases or ([(test.id, test.verdict)] if test.unexpected else [])
    return "".join(f"{name},{verdict.value}\n" for name, verdict in sorted(rows))

"""Runs of the real suites that are made up, without a driver."""

from clcts.records import CaseResult, Planned, Request, Run, Status, TestResult, Verdict
from tests.support import CATALOG


def made_up(suites, symptom_of, version="1", selection="every suite", **request):
    """`symptom_of` gives the symptom of each case that is to fail, by its id."""
    tests = [test for suite in suites for test in CATALOG.tests_of(suite).values()]
    plan = [Planned(test.id, test.tag.value) for test in tests]
    run = Run(Request(plan, version, selection=selection, **request))
    for test in tests:
        cases = [
            CaseResult(name, Status.FAIL, "wrong " * 20, ["detail " * 15] * 4, Verdict.FAIL, True)
            for label in test.matrix.labels()
            if symptom_of(name := test.id + label)
        ]
        for case in cases:
            case.symptom = symptom_of(case.id)
        status = Status.FAIL if cases else Status.PASS
        result = TestResult(test.id, test.tag.value, status, Verdict.of(status), bool(cases))
        result.axes = {name: list(axis) for name, axis in test.matrix.axes.items()}
        result.cases, result.passed = cases, len(test.matrix) - len(cases)
        run.add(result)
    return run

"""The result file of the Khronos binaries."""

from __future__ import annotations

import json
from collections.abc import Sequence

from clcts.records import Run, Status, TestResult, suite_of

from .explain import label


def _tests(run: Run) -> list[TestResult]:
    return [test for test in run.tests() if test.tag == "khronos"]


def suites(run: Run) -> list[str]:
    return list(dict.fromkeys(suite_of(test.id) for test in _tests(run)))


def _word(test: TestResult) -> str:
    """Anything red is `fail`, and so is a failure that was expected. A part is no `pass`."""
    if test.unexpected or test.status not in (Status.PASS, Status.SKIP):
        return "fail"
    return "skip" if test.is_partial else test.status.value


def render(run: Run, suite: str, command: str, arguments: Sequence[str] = ()) -> str:
    tests = [test for test in _tests(run) if suite_of(test.id) == suite]
    results = {test.short_name: _word(test) for test in tests}
    results |= {name.replace("/", "_"): "fail" for name in run.unmet()}
    if run.request.shard and run.request.shard[1] > 1:
        arguments = [*arguments, "--shard {}/{}".format(*run.request.shard)]
    document = {"cmd": command, "args": " ".join(sorted(arguments)), "results": results}
    parts = {
        test.short_name: [label(test, name) for name in test.passed_ids()]
        for test in tests
        if test.is_partial and test.passed
    }
    return json.dumps(document | ({"passed_in_part": parts} if parts else {}), indent="\t") + "\n"

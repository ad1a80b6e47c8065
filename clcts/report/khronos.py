"""The result file of the Khronos binaries."""

from __future__ import annotations

import json

from clcts.records import Run, Status, suite_of


def by_suite(run: Run) -> dict[str, dict[str, str]]:
    """The `khronos` tests. Anything red is `fail`, and so is a failure that was expected."""
    suites: dict[str, dict[str, str]] = {}
    for test in run.tests():
        if test.tag == "khronos":
            fine = test.status in (Status.PASS, Status.SKIP) and not test.unexpected
            word = test.status.value if fine else "fail"
            suites.setdefault(suite_of(test.id), {})[test.short_name] = word
    return suites


def render(command: str, arguments: str, results: dict[str, str]) -> str:
    return json.dumps({"cmd": command, "args": arguments, "results": results}, indent="\t") + "\n"

"""The result file of the Khronos binaries."""

from __future__ import annotations

import json
from collections.abc import Sequence

from clcts.records import EXIT_ID, LEFT_OUT, Run, Status, TestResult, suite_of

from .explain import label


def _tests(run: Run) -> list[TestResult]:
    return [test for test in run.tests() if test.tag == "khronos"]


def binaries(run: Run) -> dict[str, str]:
    """The name of upstream's program, for each suite with `khronos` tests."""
    planned = (test for test in run.request.share() if test.tag == "khronos")
    return {suite_of(test.id): test.binary or f"test_{suite_of(test.id)}" for test in planned}


def _word(test: TestResult, is_named_part: bool) -> str:
    """Anything red is `fail`, and so is a failure that was expected. A part is no `pass`, unless
    the arguments say which."""
    if test.unexpected or test.status not in (Status.PASS, Status.SKIP):
        return "fail"
    return "skip" if test.is_partial and not is_named_part else test.status.value


def render(run: Run, suite: str, command: str, arguments: Sequence[str] | None = None) -> str:
    """A shim gives its `arguments`, even none, and they say all there is to say of the run."""
    is_shim = arguments is not None
    tests = [test for test in _tests(run) if suite_of(test.id) == suite]
    quick = {planned.id for planned in run.request.plan if planned.is_quick}
    named = {test.id for test in tests} if is_shim else quick
    named -= {test.id for test in tests if any(x.cause in LEFT_OUT for x in test.cases)}
    results = {test.short_name: _word(test, test.id in named) for test in tests}
    if run.request.steps is not None:
        results = {name: word.replace("pass", "skip") for name, word in results.items()}
    results |= {name.replace("/", "_"): "fail" for name in run.unmet()}
    if any(test.exits for test in run.results.values()):
        results[EXIT_ID.replace("/", "_")] = "fail"
    words = sorted(arguments or ())
    if run.request.shard and run.request.shard[1] > 1:
        words.append("--shard {}/{}".format(*run.request.shard))
    if not is_shim:
        words += ["--exhaustive"] if run.request.exhaustive else []
        words += ["--quick"] if run.request.quick else []
        words += [f"--budget {run.request.budget:g}"] if run.request.budget else []
        words += map(" ".join, run.request.modes.items())
    document = {"cmd": command, "args": " ".join(words), "results": results}
    parts = {
        test.short_name: [label(test, name) for name in test.passed_ids()]
        for test in tests
        if test.is_partial
        and test.passed
        and not ((is_shim and test.id in named) or test.lacks_parts)
    }
    return json.dumps(document | ({"passed_in_part": parts} if parts else {}), indent="\t") + "\n"

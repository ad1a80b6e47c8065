"""A test's result as the journal and results.json hold it, in this format and the earlier ones."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .codec import decode, encode
from .results import CaseResult, Cause, Status, TestResult, Verdict
from .run import EXIT_ID
from .symptoms import Symptom

# What a call itself did wrong, which format 2 puts down to the check that made the call.
_BAD_RETURN = re.compile("but not NULL|NULL with CL_SUCCESS|did not set errcode_ret|entry point")


def to_ranges(numbers: Iterable[int]) -> list[list[int]]:
    """Runs of consecutive numbers, each as its first and one past its last."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] == number:
            ranges[-1][1] += 1
        else:
            ranges.append([number, number + 1])
    return ranges


def from_ranges(ranges: Iterable[list[int]]) -> Iterator[int]:
    return (number for first, end in ranges for number in range(first, end))


@dataclass
class Skipped:
    """The cases that skipped for one reason, by their places among the test's selected cases."""

    message: str
    cause: Cause = Cause.NONE
    lacking: list[str] = field(default_factory=list)
    seed: int = 0
    ranges: list[list[int]] = field(default_factory=list)


def pack(result: TestResult) -> dict[str, Any]:
    """A skip that makes the run red keeps a record of its own."""
    kept, groups = [], dict[tuple[Any, ...], list[str]]()
    for case in result.cases:
        if case.status is Status.SKIP and not case.unexpected:
            key = case.message, case.cause, tuple(case.lacking), case.seed
            groups.setdefault(key, []).append(case.id)
        else:
            kept.append(case)
    places = {name: place for place, name in enumerate(result.case_ids())} if groups else {}
    skipped = [
        Skipped(message, cause, [*lacking], seed, to_ranges(sorted(places[n] for n in names)))
        for (message, cause, lacking, seed), names in groups.items()
    ]
    return {**encode(replace(result, cases=kept)), "skipped": encode(skipped)}


def unpack(record: Any, version: int) -> TestResult:
    """Raises ValueError if it is damaged."""
    result = decode(TestResult, record)
    if version == 1:
        return _with_causes(result)
    groups = decode(list[Skipped], record.get("skipped", []))
    names = result.case_ids() if groups else []
    for group in groups:
        if not all(0 <= first < end <= len(names) for first, end in group.ranges):
            raise ValueError(f"{result.id} has no such cases as {group.ranges}")
        alike = CaseResult("", Status.SKIP, group.message, verdict=Verdict.SKIP, seed=group.seed)
        alike.cause, alike.lacking = group.cause, group.lacking
        result.cases += [replace(alike, id=names[place]) for place in from_ranges(group.ranges)]
    return _with_exits(_with_symptom_texts(result)) if version == 2 else result


def _with_symptom_texts(result: TestResult) -> TestResult:
    """Format 2 has their first parts; but for a case that went wrong twice it has only one symptom,
    and for a failure outside the checks only the name of some function."""
    for case in result.cases:
        if (old := case.symptom) and "then, in clean-up" not in case.message:
            is_check = old.detail.startswith("expect_") and not _BAD_RETURN.search(case.message)
            is_sure = old.kind != "check" or is_check
            old.text = Symptom.of(old.kind, old.call, old.detail).text if is_sure else ""
    return result


def _with_exits(result: TestResult) -> TestResult:
    """Format 2 has a worker's exit among the cases, under the id of its last one."""
    exits = [replace(x, id=EXIT_ID, after=x.id) for x in result.cases if x.cause is Cause.EXIT]
    if not exits:
        return result
    cases = [case for case in result.cases if case.cause is not Cause.EXIT]
    best = Status.PASS if result.passed else Status.SKIP
    status = max([best, *(case.status for case in cases)], key=lambda one: one.rank)
    red = [case.verdict for case in cases if case.unexpected]
    verdict = max(red or [Verdict.of(best), *(x.verdict for x in cases)], key=lambda x: x.rank)
    return replace(
        result, status=status, verdict=verdict, unexpected=bool(red), cases=cases, exits=exits
    )


def _with_causes(result: TestResult) -> TestResult:
    """Format 1 has causes only as these fixed words."""
    causes = {"listed in --skips": Cause.LISTED, "not run": Cause.NOT_RUN}
    result.cause = causes.get(result.reason, Cause.NONE)
    for case in result.cases:
        missing = case.status is Status.MISSING
        case.cause = Cause.GAVE_UP if missing else causes.get(case.message, Cause.NONE)
    return result

"""Joins the shards of one run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from clcts.errors import UsageProblem
from clcts.records import Cause, Run

MUST_AGREE: dict[str, Callable[[Run], object]] = {
    "clcts versions": lambda run: run.request.clcts_version,
    "seeds": lambda run: run.request.seed,
    "--elements": lambda run: run.request.elements,
    "--loader": lambda run: run.request.loader,
    "--large": lambda run: run.request.large,
    "--exhaustive": lambda run: run.request.exhaustive,
    "--quick": lambda run: run.request.quick,
    "--budget": lambda run: run.request.budget,
    "modes": lambda run: run.request.mode or "none",
    "--steps": lambda run: run.request.steps,
    "--fail-on-output": lambda run: run.request.fail_on_output,
    "--avoid": lambda run: run.request.avoid,
    "--repeat": lambda run: (run.request.repeat, run.request.reseed and run.request.repeat > 1),
    "numbers of shards": lambda run: (run.request.shard or [1, 1])[1],
    "drivers or devices": lambda run: run.device and run.device.identity,
    "selections": lambda run: sorted((test.id, test.only) for test in run.request.plan),
    "--skips": lambda run: run.request.expectations.skips,
    "expectations": lambda run: replace(run.request.expectations, devices=[], options=[]),
}
_TOO_LONG_TO_SHOW = ("selections", "--skips", "expectations")


def merge(shards: Sequence[tuple[Path, Run]]) -> tuple[Run, list[str]]:
    """The whole run, and the shards with tests that were not given. Those have no results."""
    first_path, first = shards[0]
    merged = Run(replace(first.request, shard=None), first.device, first.started)
    seen: dict[int, Path] = {}
    for path, run in shards:
        for what, value in MUST_AGREE.items():
            if value(run) != value(first):
                shown = "" if what in _TOO_LONG_TO_SHOW else f": {value(first)} and {value(run)}"
                raise UsageProblem(f"{first_path} and {path} have different {what}{shown}")
        index = (run.request.shard or [1, 1])[0]
        if index in seen:
            raise UsageProblem(f"{seen[index]} and {path} are both shard {index}")
        seen[index] = path
        merged.results |= run.results
        if merged.device and run.device:
            merged.device.unmet = list(dict.fromkeys(merged.device.unmet + run.device.unmet))
    count = (first.request.shard or [1, 1])[1]
    absent = (index for index in range(1, count + 1) if index not in seen)
    needed = [i for i in absent if replace(first.request, shard=[i, count]).share()]
    if any(run.is_spent for _, run in shards) and not needed:
        merged.is_spent = not any(
            x.cause is Cause.NOT_RUN for _, run in shards for x in run.tests()
        )
    return merged, [f"{index}/{count}" for index in needed]

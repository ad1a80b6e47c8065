"""Runs one case while its calls are recorded, for `clcts repro`."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from clcts import system
from clcts.errors import JobProblem, UsageProblem
from clcts.harness.cl import sections
from clcts.records import (
    CACHE_MODES,
    FAILURES,
    TARGET_DOWN,
    CaseResult,
    Planned,
    Request,
    Status,
    is_output,
    suite_of,
)
from clcts.report.rerun import rerun_command
from clcts.repro.needs import older_languages
from clcts.repro.program import Reproduction, Subject, assemble, draft_of, parts_of
from clcts.repro.tidy import Draft

from .devices.discovery import Device
from .devices.drivers import driver_variables, with_variables
from .jobs import whole_skip
from .local import local_supervisors
from .plan.catalog import Catalog
from .plan.selection import select
from .plan.sweeps import divide_sweeps, pieces_of
from .reruns import Failed, shrink_case
from .target.link import ask_once
from .target.protocol import Reproduce
from .trial_run import PASSED, Command, last_line, shortest
from .worker.halt import Halt
from .worker.protocol import Recording

FEWEST_ELEMENTS = 8


def _command_elsewhere(device: Device) -> str:
    """A driver that was loaded directly is linked directly."""
    link = "-lOpenCL" if device.driver.library else f"-l:{Path(device.library).name}"
    return f"{system.command_line([*system.C_COMPILER, 'FILE', link])} && {system.BUILT_PROGRAM}"


def _commands_here(device: Device) -> list[Command]:
    """What builds and runs the program with this very driver."""
    if device.driver.library:
        build, variables = ["-lOpenCL"], {system.DRIVER_VARIABLE: device.library}
    else:
        build, variables = system.linked_directly(Path(device.library))
    return [
        Command([*system.C_COMPILER, "FILE", *build], {}),
        Command([system.BUILT_PROGRAM], variables),
    ]


class _Take(NamedTuple):
    case: CaseResult
    parts: dict[str, list[str]]

    def is_like(self, other: CaseResult) -> bool:
        """A recording has less data, so the damage may differ; but not the line that failed."""
        own, theirs = (
            x.symptom and (x.symptom.kind, x.symptom.call, x.symptom.detail, x.symptom.site)
            for x in (self.case, other)
        )
        return self.case.status is other.status and own == theirs


def _plainest(record: Callable[[int, bool, str], _Take], first: CaseResult, newest: str) -> _Take:
    """The recording that goes as the `first` run did, with the least data, the fewest kernels and
    the oldest language."""
    brevities = (3, 2, 1) if first.status is Status.FAIL else (0,)
    for brevity, is_lone in *((n, True) for n in brevities), (0, False):
        if (take := record(brevity, is_lone, newest)).is_like(first):
            break
    if any(f"-cl-std={newest}" in line for line in take.parts["body"]):
        for language in older_languages(newest, take.parts["need"]):
            if (older := record(brevity, is_lone, language)).is_like(take.case):
                return older
    return take


def reproduce(catalog: Catalog, request: Request, warn: Callable[[str], None]) -> Reproduction:
    """For the request's one case."""
    planned = request.plan[0]
    test = catalog[planned.id]
    label = (planned.only or list(test.matrix.labels()))[0]
    case_id, seed = test.id + label, request.seed
    device, (supervisor,) = local_supervisors(catalog, request, Halt(), warn)
    try:
        if skip := whole_skip(test, request, device):
            raise JobProblem(f"{case_id} does not run here: {skip.message}")
        attempts, settings = supervisor.attempts, supervisor.attempts.settings
        if request.exhaustive and test.sweeps:
            if len(request.steps or ()) != 1:
                raise UsageProblem("--exhaustive needs --steps with one piece, as a rerun line has")
            (piece,) = pieces_of(test, request, 0)
            settings = replace(settings, piece=piece)
        # A first run shows whether there is a sequence to shrink.
        outcome = attempts.attempt(test, [label], settings, close=True)
        attempts.retire()
        first = outcome.cases.get(0) or CaseResult("", Status.PASS)
        if first.status in (Status.FAIL, Status.CRASH) and outcome.steps and request.steps is None:
            shrink_case(
                attempts, Failed(test, label, settings, attempts.policy, first, outcome.steps[0])
            )
        steps = request.steps if first.steps is None else first.steps

        def record(brevity: int, is_lone: bool, language: str) -> _Take:
            elements = min(request.elements, FEWEST_ELEMENTS) if brevity > 2 else request.elements
            brief = replace(settings, steps=steps, brevity=brevity, elements=elements)
            attempts.policy = replace(attempts.policy, all_alone=is_lone)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                path = Path(scratch, "trace")
                recording = Recording(str(path), language)
                traced = attempts.attempt(test, [label], brief, close=True, recording=recording)
                supervisor.retire()
                parts = parts_of(path.read_text("utf-8") if path.exists() else "")
            return _Take(traced.cases.get(0) or CaseResult("", Status.PASS), parts)

        case, parts = _plainest(record, first, device.info.language)
    finally:
        supervisor.retire()
    if case.status not in (Status.PASS, *FAILURES):
        raise JobProblem("\n".join([f"{case_id} does not run here: {case.message}", *case.details]))
    if first.status in FAILURES and case.status is Status.PASS:
        warn(f"the case failed ({first.message}) and then passed, so the program may pass too")
    case = replace(case, id=case_id, seed=seed, steps=steps, avoided=request.avoid)
    variables = {
        k: v for k, v in driver_variables(request.environment).items() if not re.search(r"[/\\]", v)
    }
    files = {suite: Path(path).name for suite, path in request.files.items()}
    elsewhere = replace(request, icd=None, target=None, environment=variables, files=files)
    elsewhere.loader = request.loader and Path(request.loader).name
    elsewhere.compilation_cache_path, elsewhere.compilation_cache_mode = None, CACHE_MODES[0]
    elsewhere.compilation_program = elsewhere.spirv_validator = None
    subject = Subject(
        case=case,
        summary=test.summary,
        command=rerun_command(elsewhere, device.record(), case),
        platform=device.info.platform,
        device=device.info.name,
        driver_version=device.info.driver_version,
        index=device.index,
        timeout=request.timeout,
        command_elsewhere=_command_elsewhere(device),
        system=system.NAME,
        variables=variables,
        features=device.info.features,
    )
    draft, commands = draft_of(case, parts), _commands_here(device)

    def run(draft: Draft) -> str:
        return last_line(assemble(subject, draft), commands, with_variables(request.environment))

    # Each trial of a hang would take as long as the hang.
    said = run(draft) if case.status in FAILURES and not case.is_hang else ""
    if said == PASSED:
        warn(f"{case_id} failed, but its program passed when it was tried")
    elif said:
        draft = shortest(draft, said, run)
    command = " && ".join(system.command_line(*one) for one in commands)
    return Reproduction(assemble(subject, draft), subject, command)


def reproduce_anywhere(
    catalog: Catalog, request: Request, warn: Callable[[str], None]
) -> Reproduction:
    """On the request's target, if it has one."""
    if request.target:
        return ask_once(Reproduce, request, Reproduction, warn)
    return reproduce(catalog, request, warn)


def plan_of(catalog: Catalog, case: str) -> list[Planned]:
    """For a selector that must name one case."""
    plan = select(catalog, catalog.take_files([case]), strict=True).plan
    if broken := [planned.broken for planned in plan if planned.broken]:
        raise UsageProblem(broken[0])
    ids = [p.id + x for p in plan for x in p.only or catalog[p.id].matrix.labels()]
    if len(ids) > 1:
        raise UsageProblem(f"'{case}' is {len(ids)} cases; name one, such as {ids[0]}")
    return plan


def reproduce_again(
    catalog: Catalog, then: Request, case: CaseResult, warn: Callable[[str], None]
) -> Reproduction:
    """For a case that failed in the run of an earlier request. Raises unless it fails again."""
    if case.symptoms and all(map(is_output, case.symptoms)):
        raise JobProblem("a C program cannot check what the driver prints")
    if case.symptom and case.symptom.detail == TARGET_DOWN:
        raise JobProblem("its calls cannot be recorded on a target that goes down")
    request = replace(then, plan=plan_of(catalog, case.id), seed=case.seed, reseed=False)
    request.steps, request.avoid = case.steps, case.avoided
    request.exhaustive &= case.steps is not None
    divide_sweeps(catalog, request)
    made = reproduce_anywhere(catalog, request, warn)
    if made.subject.case.status is Status.PASS:
        raise JobProblem(f"{case.id} passes now")
    return made


def section_of(case: CaseResult, cause: str) -> str:
    """The one that the failed check cites. Otherwise that of the call or the query at fault, or of
    the built-in functions that the suite is about; empty if none is known."""
    for line in case.details:
        if cited := re.fullmatch(r'specification: "(.+)"', line):
            return cited[1]
    if named := re.search(r"\b(cl[A-Z]|CL_)\w+", cause):
        return sections.of_name(named[0])
    return sections.OF_SUITES.get(suite_of(case.id), "")

"""Runs one case while its calls are recorded, for `clcts repro`."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from clcts.errors import JobProblem, UsageProblem
from clcts.records import FAILURES, CaseResult, Request, Status
from clcts.report.rerun import rerun_command
from clcts.repro.program import Subject, assemble

from .devices.discovery import Device
from .devices.drivers import driver_variables
from .local import local_supervisors
from .plan.catalog import Catalog
from .plan.sweeps import pieces_of
from .supervisor import whole_skip
from .worker.halt import Halt


def _link_options(device: Device) -> str:
    """A driver that was loaded directly is linked directly."""
    if device.driver.library:
        return "-lOpenCL"
    return shlex.join([device.library, f"-Wl,-rpath,{Path(device.library).parent}"])


def reproduce(
    catalog: Catalog, request: Request, warn: Callable[[str], None]
) -> tuple[str, CaseResult]:
    """The C program for the request's one case, and how the case went."""
    planned = request.plan[0]
    test = catalog[planned.id]
    label = (planned.only or list(test.matrix.labels()))[0]
    case_id, seed = test.id + label, request.seed
    device, (supervisor,) = local_supervisors(catalog, request, Halt(), warn)
    try:
        if skip := whole_skip(test, request, device):
            raise JobProblem(f"{case_id} does not run here: {skip.message}")
        piece = None
        if request.exhaustive and test.sweeps:
            if len(request.steps or ()) != 1:
                raise UsageProblem("--exhaustive needs --steps with one piece, as a rerun line has")
            (piece,) = pieces_of(test, request, 0)
        # A first run shows whether there is a sequence to shrink.
        outcome = supervisor.attempt(test, [label], seed, close=True, piece=piece)
        supervisor.retire()
        first = outcome.cases.get(0) or CaseResult("", Status.PASS)
        if first.status in (Status.FAIL, Status.CRASH) and outcome.steps and request.steps is None:
            supervisor.shrink(test, label, seed, first, outcome.steps[0])
        for brevity in (3, 2, 1, 0) if first.status is Status.FAIL else (0,):
            with tempfile.TemporaryDirectory() as scratch:
                trace = Path(scratch, "trace")
                traced = supervisor.attempt(
                    test, [label], seed, close=True, steps=first.steps, trace=str(trace),
                    brevity=brevity, piece=piece,
                )  # fmt: skip
                recorded = trace.read_text() if trace.exists() else ""
            supervisor.retire()
            if 0 in traced.cases and traced.cases[0].symptom == first.symptom:
                break
    finally:
        supervisor.retire()
    case = traced.cases.get(0) or CaseResult("", Status.PASS)
    if case.status not in (Status.PASS, *FAILURES):
        raise JobProblem("\n".join([f"{case_id} does not run here: {case.message}", *case.details]))
    if first.status in FAILURES and case.status is Status.PASS:
        warn(f"the case failed ({first.message}) and then passed, so the program may pass too")
    steps = request.steps if first.steps is None else first.steps
    case = replace(case, id=case_id, seed=seed, steps=steps, avoided=request.avoid)
    subject = Subject(
        case=case,
        summary=test.summary,
        command=rerun_command(request, device.record(), case),
        platform=device.info.platform,
        device=device.info.name,
        driver_version=device.info.driver_version,
        library=device.library,
        index=device.index,
        timeout=request.timeout,
        link=_link_options(device),
        variables=driver_variables(request.environment),
    )
    return assemble(subject, recorded), case

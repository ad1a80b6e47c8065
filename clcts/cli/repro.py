"""`clcts repro`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from clcts import system
from clcts.errors import JobProblem, UsageProblem

from . import options
from .run import new_request


@click.command()
@options.case
@click.option(
    "--out", metavar="FILE.c|DIR", required=True, type=options.FILE, help="Where to write."
)
@options.one_case
def repro(case: str, out: Path, **given: Any) -> int:
    """Write a case as a standalone C program.

    Build it with `cc FILE.c -lOpenCL`. It exits 1 on the bug, and 0 once that is fixed.

    CASE may instead be a run's folder. Each likely cause then gets a program and a report in DIR.
    """
    from clcts.runner.store import journal

    if (Path(case) / journal.NAME).is_file() or (case.endswith((".json", ".jsonl"))):
        return _of_run(Path(case), out, given)
    return _of_case(case, out, given)


def _of_case(case: str, out: Path, given: dict[str, Any]) -> int:
    from clcts.records import Status
    from clcts.report.console import warn
    from clcts.runner.expectations.coverage import check_constructs
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.sweeps import divide_sweeps
    from clcts.runner.reproduce import plan_of, reproduce_anywhere

    catalog = Catalog()
    request = new_request(plan_of(catalog, case), jobs=1, files=catalog.files, **given)
    check_constructs("--avoid", request.avoid, catalog)
    divide_sweeps(catalog, request)
    made = reproduce_anywhere(catalog, request, warn)
    write_whole(out, made.program)
    result = made.subject.case
    outcome = f"ends here in {result.status.value}: {result.message}"
    print(f"Wrote {out}. The case {'passes here.' if result.status is Status.PASS else outcome}")
    where, name = ("on the target", out.name) if request.target else ("here", str(out))
    print(f"To run it {where}: {made.command.replace('FILE', system.command_line([name]), 1)}")
    return 0


def _of_run(folder: Path, out: Path, given: dict[str, Any]) -> int:
    """Each case runs as it did then, unless an option names another device or driver."""
    from dataclasses import replace

    from clcts.records import EXIT_ID, FAILURES
    from clcts.report.causes import groups_of
    from clcts.report.console import warn
    from clcts.repro.issue import issue
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.reproduce import reproduce_again, section_of
    from clcts.runner.store.folder import load_run

    source = click.get_current_context().get_parameter_source
    for name in given.keys() - {"device", "icd", "loader", "target"}:
        if source(name) is click.core.ParameterSource.COMMANDLINE:
            raise UsageProblem(f"--{name} is for one case; a run's cases go as they did then")
    run = load_run(folder)
    given["target"] = given["target"] or run.request.target
    here = new_request([], **given)
    then = replace(
        run.request, jobs=1, cluster=None, shard=None, in_process=False, fail_on_output=None
    )
    then.device = run.device.spec if run.device else then.device
    then.target = here.target
    if here.device or here.icd or here.loader:
        then.device, then.icd, then.loader = here.device, here.icd, here.loader
        then.environment = here.environment
    catalog = Catalog(then.files)
    tests = [test for test in run.tests() if test.id != EXIT_ID]
    groups = [x for x in groups_of(tests) if x.smallest.status in FAILURES]
    if not groups:
        print(f"{folder} has no unexpected failure of a case.")
    left = 0
    for number, group in enumerate(groups, 1):
        words = "-".join(re.findall("[a-z0-9]+", group.cause.lower()))
        name = f"{number:02}-{words[:50].strip('-')}"
        try:
            made = reproduce_again(catalog, then, group.smallest, warn)
        except (JobProblem, UsageProblem) as problem:
            warn(f"no program for cause {number}: {problem}")
            left += 1
            continue
        section = section_of(made.subject.case, group.cause)
        write_whole(out / f"{name}.c", made.program)
        write_whole(
            out / f"{name}.md", issue(group.cause, group.extent, made.subject, f"{name}.c", section)
        )
        print(f"Wrote {out / name}.c and .md: {group.title}", flush=True)
    return 3 if left else 0

"""`clcts list` and `clcts devices`."""

from __future__ import annotations

import json
from typing import Any

import click

from clcts.errors import JobProblem

from . import options
from .run import new_request

FORMAT_VERSION = 1  # of what --json prints


@click.command("list")
@options.selectors
@click.option("--cases", is_flag=True, help="Each case's id, one a line.")
@click.option("--quick", is_flag=True, help="Only the cases of a quick run.")
@options.touches
@options.tags
@options.as_json
def list_tests(
    selectors: tuple[str, ...],
    cases: bool,
    quick: bool,
    touches: list[str],
    tags: tuple[str, ...],
    as_json: bool,
) -> int:
    """Show tests, with their tags and summaries. Needs no driver."""
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.selection import select

    catalog = Catalog()
    named = catalog.take_files(selectors)
    plan = select(catalog, named, tags=tags or options.TAGS, quick=quick, touches=touches).plan
    rows = []
    for planned in plan:
        if planned.broken:
            click.echo(f"error: {planned.broken}", err=True)
            continue
        test = catalog[planned.id]
        row = {"id": test.id, "tag": test.tag.value, "summary": test.summary}
        counted = {"needs": test.needs, "case_count": len(planned.only or test.matrix)}
        ids = [test.id + label for label in planned.only or test.matrix.labels()] if cases else []
        rows.append((row, counted | ({"cases": ids} if cases else {}), ids))
    if as_json:
        tests = [row | more for row, more, _ in rows]
        print(json.dumps({"format_version": FORMAT_VERSION, "tests": tests}, indent=1))
    elif cases:
        print("\n".join(case_id for *_, ids in rows for case_id in ids))
    else:
        width = min(max((len(row["id"]) for row, *_ in rows), default=0), 52)
        print("\n".join(f"{r['id']:{width}}  {r['tag']:10}  {r['summary']}" for r, *_ in rows))
    return 3 if len(rows) < len(plan) else 0


@click.command()
@options.icd
@options.loader
@options.target
@options.timeout
@options.as_json
def devices(as_json: bool, **given: Any) -> int:
    """Show each device, and why any driver did not load."""
    from clcts.harness.cl.device import FEATURES
    from clcts.records import encode
    from clcts.report.console import warn
    from clcts.runner.devices.discovery import Inventory, inventory
    from clcts.runner.target.link import ask_once
    from clcts.runner.target.protocol import List

    request = new_request([], 0, **given)
    found = ask_once(List, request, Inventory, warn) if request.target else inventory(request)
    if as_json:
        listed = [{"spec": d.spec, "library": d.library, **encode(d.info)} for d in found.devices]
        document = {"devices": listed, "problems": found.problems}
        print(json.dumps({"format_version": FORMAT_VERSION, **document}, indent=1))
    if not found.devices:
        raise JobProblem(found.refusal)
    if as_json:
        return 0
    for device in found.devices:
        record = device.record()
        print(f"{record.spec}  {record.name}")
        print(f"  driver    {record.platform} {record.driver_version}")
        print(f"  library   {record.library}{' (pip)' if device.driver.from_pip else ''}")
        print(f"  version   {record.version}, {record.c_version}")
        print(f"  features  {' '.join(name for name in FEATURES if device.info.has(name))}")
    for line in found.problems:
        print(line)
    return 0

"""Commands on stored results: `diff`, `merge`, `report` and `baseline`."""

from __future__ import annotations

from pathlib import Path

import click

from . import options

SHOWN_CHANGES = 200

_folders = click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=options.FILE)
_HEADINGS = {"regression": "Regressions", "fix": "Fixes"}


@click.command()
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
def diff(old: Path, new: Path) -> int:
    """Show what changed. Exits 1 if anything got worse.

    Each side is a run's folder, or any file that --baseline takes.
    """
    from clcts.errors import UsageProblem
    from clcts.records import clean, suite_of
    from clcts.report.compare import KINDS, WORSE, compare, other_differences
    from clcts.report.console import warn
    from clcts.runner.expectations.baseline import (
        foreign_warning,
        is_foreign,
        maybe_unrun,
        read_baseline,
    )
    from clcts.runner.plan.catalog import Catalog

    catalog = Catalog()
    before, after = read_baseline(old, catalog), read_baseline(new, catalog)
    if before.device and after.device and before.device != after.device:
        warn(f"the results came from different devices or drivers: {before.device}; {after.device}")
    tested = set(map(suite_of, after.entries)) - set(catalog.suites)
    foreign = {
        n: None
        for n in before.entries
        if is_foreign(n, catalog) and suite_of(n) not in tested and n not in after.entries
    }
    if foreign and before.from_upstream:
        if len(foreign) == len(before.entries):
            raise UsageProblem(f"{old} has no entry about a test that clcts or {new} has")
        warn(foreign_warning(old, list(foreign)))
        before.entries = {k: v for k, v in before.entries.items() if k not in foreign}
    # Any other file without a pass, an empty one above all, may be one that was cut short.
    is_list = new.name == "failures.csv" or bool(before.only_failures and after.entries)
    changes = compare(before, after, maybe_unrun(before, catalog), is_list=is_list)
    if differences := other_differences(before, after):
        print("Besides their results, the two differ in:")
    for name, (first, second) in differences.items():
        print(clean(f"  {name}: {first} -> {second}", one_line=True))
    for kind in KINDS:
        mine = [change for change in changes if change.kind == kind]
        if mine:
            print(f"{_HEADINGS.get(kind, kind.capitalize())} ({len(mine)}):")
        for change in mine[:SHOWN_CHANGES]:
            was, now = (v.value if v else "absent" for v in (change.before, change.after))
            note = f" ({clean(change.note, one_line=True)})" if change.note else ""
            print(f"  {change.id}: {was} -> {now}{note}")
        if len(mine) > SHOWN_CHANGES:
            print(f"  ... and {len(mine) - SHOWN_CHANGES} more")
    worse = sum(change.kind in WORSE for change in changes)
    print(f"{worse} got worse." if worse else "Nothing got worse." if changes else "No change.")
    return int(bool(worse))


@click.command(cls=options.Replacing)
@_folders
@click.option("--out", metavar="DIR", required=True, type=options.FILE, help="The merged run.")
@options.force
def merge(folders: tuple[Path, ...], out: Path, force: bool) -> int:
    """Join shards. Exits as the whole run would, and 1 if tests are missing."""
    from clcts.errors import UsageProblem
    from clcts.report.console import Console
    from clcts.runner.store import merge as merging
    from clcts.runner.store.folder import Folder, load_run
    from clcts.runner.store.journal import Journal

    if out.resolve() in [folder.resolve() for folder in folders]:
        raise UsageProblem(f"--out {out} is one of the shards")
    run, missing = merging.merge([(folder, load_run(folder)) for folder in folders])
    target = Folder(out)
    target.refuse_if_used(force)
    target.set_aside()
    Journal.create(out, run)
    target.forget_replaced()
    target.write_reports(run)
    console = Console(verbosity=-1)
    if missing:
        console.warn(f"missing shards: {', '.join(missing)}")
    console.end(run)
    return run.exit_code()


@click.command()
@_folders
@click.option("--out", metavar="FILE.html", required=True, type=options.FILE, help="The page.")
def report(folders: tuple[Path, ...], out: Path) -> int:
    """Write one HTML page for a run, or for several side by side, oldest first."""
    from clcts.errors import UsageProblem
    from clcts.report import html
    from clcts.runner.files import write_whole
    from clcts.runner.store import journal
    from clcts.runner.store.folder import load_run

    if out.name == journal.NAME:
        raise UsageProblem(f"--out {out} is a run's journal")
    write_whole(out, html.render([(str(folder), load_run(folder)) for folder in folders]))
    print(f"Wrote {out}.")
    return 0


@click.command()
@_folders
@click.option("--out", metavar="FILE", required=True, type=options.FILE, help="The baseline.")
@click.option(
    "--only-new", is_flag=True, help="Add the tests that the file lacks; change no entry."
)
def baseline(folders: tuple[Path, ...], out: Path, only_new: bool) -> int:
    """Write or update a baseline from runs, keeping the file's comments.

    Give several runs of one driver, with other seeds, and it learns which cases vary.
    """
    from clcts.errors import UsageProblem
    from clcts.records import clean
    from clcts.report.console import warn
    from clcts.runner.expectations.baseline_writer import updated
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.store.folder import load_run

    runs = [load_run(folder) for folder in folders]
    if len(drivers := {run.device.identity for run in runs if run.device}) > 1:
        names = clean("; ".join(sorted(drivers)), one_line=True)
        raise UsageProblem(f"the runs are of different devices or drivers: {names}")
    if len(modes := {run.request.mode or "the default" for run in runs}) > 1:
        raise UsageProblem(f"the runs are in different modes: {'; '.join(sorted(modes))}")
    text, warnings = updated(out, runs, Catalog(), only_new)
    write_whole(out, text)
    for warning in warnings:
        warn(warning)
    print(f"Wrote {out}.")
    return 0

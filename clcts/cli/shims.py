"""`clcts shims`."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path

import click

from clcts.errors import JobProblem, UsageProblem

from . import options

MARK = "# Written by `clcts shims`."

# Python's -c puts the current folder first on the path; a shim must not import from there.
_START = (
    "import sys; sys.path = list(filter(None, sys.path)); import clcts.cli.drop_in as d; d.main()"
)


@click.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@click.option("--force", is_flag=True, help="Replace files that are not shims.")
def shims(folder: Path, force: bool) -> int:
    """Write programs at the paths of the Khronos binaries under DIR, which take their arguments."""
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog

    catalog = Catalog()
    suites = dict.fromkeys(t.suite for t in catalog.all_tests().values() if t.tag == "khronos")
    paths = {s.name: folder / s.binary for s in map(catalog.suite, suites) if not s.unfinished}
    for path in paths.values():
        if path.is_file() and not force:
            with path.open("rb") as file:
                if MARK.encode() not in file.read(100):
                    raise UsageProblem(f"{path} exists and is not a shim; --force replaces it")
    for suite, path in paths.items():
        command = shlex.join([sys.executable, "-c", _START, suite])
        write_whole(path, f'#!/bin/sh\n{MARK}\nexec {command} "$0" "$@"\n', mode=0o777)
        print(path)
    if catalog.broken:
        raise JobProblem("\n".join(catalog.broken.values()))
    return 0

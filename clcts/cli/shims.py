"""`clcts shims`."""

from __future__ import annotations

from pathlib import Path

import click

from clcts import system
from clcts.errors import JobProblem, UsageProblem

from . import options

MARK = "# Written by `clcts shims`."

_MARK_WITHIN = 2**18  # on Windows, after the code of an .exe
_START = "import clcts.cli.drop_in as d; d.main()"


@click.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@click.option("--force", is_flag=True, help="Replace files that are not shims.")
def shims(folder: Path, force: bool) -> int:
    """Write programs at the paths of the Khronos binaries under DIR, which take their arguments."""
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog

    catalog = Catalog()
    suites = dict.fromkeys(t.suite for t in catalog.all_tests().values() if t.tag == "khronos")
    paths = {
        s.name: folder / (s.binary + system.PROGRAM_ENDING)
        for s in map(catalog.suite, suites)
        if not s.unfinished
    }
    for path in paths.values():
        if path.is_file() and not force:
            with path.open("rb") as file:
                if MARK.encode() not in file.read(_MARK_WITHIN):
                    raise UsageProblem(f"{path} exists and is not a shim; --force replaces it")
    for suite, path in paths.items():
        write_whole(path, system.launcher(_START, suite, MARK), mode=0o777)
        print(path)
    if catalog.broken:
        raise JobProblem("\n".join(catalog.broken.values()))
    return 0

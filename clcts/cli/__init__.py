"""The command line. Commands parse, call and print; what they need is imported when they run."""

from __future__ import annotations

import sys
from functools import partial

import click

from clcts import __version__

from . import bisecting
from .entry import guarded
from .inspect import devices, list_tests
from .repro import repro
from .results import baseline, diff, merge, report
from .run import resume, run
from .serve import serve
from .shims import shims


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="clcts", message="%(prog)s %(version)s")
def cli() -> None:
    """Tests OpenCL drivers. Not a Khronos product: it grants no official conformance.

    Exit codes: 0 nothing unexpected, 1 a failure, 2 bad usage, 3 could not do the job,
    130 interrupted.
    """


for _command in (
    list_tests,
    devices,
    run,
    resume,
    diff,
    merge,
    report,
    baseline,
    repro,
    shims,
    serve,
):
    cli.add_command(_command)


def main() -> None:
    codes = bisecting.CODES if "--bisect" in sys.argv else {}
    # On Windows, click would take a selector's glob for one of files.
    main = partial(cli.main, prog_name="clcts", standalone_mode=False, windows_expand_args=False)
    guarded(main, codes=codes)

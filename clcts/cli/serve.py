"""`clcts serve`, which --target runs on the other machine."""

from __future__ import annotations

import os
import sys

import click

from clcts import __version__, system
from clcts.runner.target import HELLO


@click.command(hidden=True)
def serve() -> None:
    """Run cases for a clcts that has this machine as its --target."""
    from clcts.runner import serve

    system.make_raw(0)
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    sys.stdout.flush()
    outgoing.write(b"\n" + HELLO + f"{__version__} {system.boot_id()}\n".encode())
    outgoing.flush()

    # Nothing else may read or write these. Some transports mix the errors with the output.
    for descriptor in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    serve.serve(incoming, outgoing)
    system.end_with(0)

"""How a command starts and ends: messages and exit codes, never a traceback for bad input."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import NoReturn

import click

from clcts import system
from clcts.errors import Problem


def _outcome(command: Callable[[], object]) -> int:
    try:
        code = command()
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except Problem as problem:
        from clcts.records import clean

        print(f"error: {clean(str(problem))}", file=sys.stderr)
        return problem.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (KeyboardInterrupt, click.Abort):
        print("interrupted", file=sys.stderr)
        return 130
    except OSError as error:
        if not system.is_broken_pipe(error):
            print(f"error: {error}", file=sys.stderr)
        return 3
    except Exception:  # exit 1 would blame the driver
        traceback.print_exc()
        print("error: this is a fault in clcts, not in the driver", file=sys.stderr)
        return 3


def guarded(
    command: Callable[[], object], encoding: str | None = None, codes: Mapping[int, int] = {}
) -> NoReturn:
    """Runs a command and exits with its code, or with what `codes` has for it."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts sooner without its threads
    gc.set_threshold(200_000)  # the suites make many objects that last, and next to no cycles
    for number in system.stop_signals()[1:]:
        signal.signal(number, signal.default_int_handler)
    system.open_standard_streams()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    sys.stderr = system.unfailing(sys.stderr)
    code = _outcome(command)
    gc.freeze()  # or Python would go through them all as it exits
    system.leave(codes.get(code, code))

"""A suite whose cases do what the variable TOY says, such as `grid/a=1/*:fail one:crash`.

Each case that runs adds a line to the file TOY_LOG: its name, its process and some of its data.
"""

import ctypes
import os
import time
from fnmatch import fnmatch
from pathlib import Path

from clcts.harness import Failure, Suite, Tag, axes

suite = Suite("toy")

if os.environ.get("TOY") == "unimportable":
    raise ImportError("no such toy")

HOSTILE = '<script>alert(1)</script> [bold]"a",b ]]> \x1b[31m\x00\udcff'


def _act(t, name):
    log = Path(os.environ["TOY_LOG"])
    is_first = not log.exists() or f"{name} " not in log.read_text()
    with log.open("a") as file:
        file.write(f"{name} {os.getpid()} {t.random(8).tobytes().hex()}\n")
    rules = (rule.split(":") for rule in os.environ.get("TOY", "").split())
    action = next((action for pattern, action in rules if fnmatch(name, pattern)), "")
    if action == "crash":
        ctypes.string_at(0)
    elif action == "crash_at_exit":
        libc = ctypes.CDLL(None)
        libc.on_exit(libc.abort, None)
    elif action in ("hang", "slow"):
        time.sleep(3600 if action == "hang" else 0.15)
    elif action == "skip":
        t.skip("told to")
    elif action == "error":
        raise KeyError("a slip")
    elif action == "hostile":
        os.write(1, HOSTILE.encode(errors="surrogateescape"))
        raise Failure(HOSTILE, [HOSTILE])
    if action != "check_nothing":
        t.expect_that(action != "fail" and not (action == "flake" and is_first), "told to fail")


@suite.test(Tag.KHRONOS, cases=axes(a=(1, 2, 3), b="xy"))
def test_grid(t, a, b):
    """Six cases."""
    _act(t, f"grid/a={a}/b={b}")


@suite.test(Tag.KHRONOS, each=("one", "two", *(f"n{n}" for n in range(30))), name="test_{}")
def _lone(t, name):
    """One case."""
    _act(t, name)


@suite.test(cases=axes(n=(1, 2)), throwaway=True)
def test_apart(t, n):
    """A process for each case."""
    _act(t, f"apart/n={n}")

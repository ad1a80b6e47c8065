"""A suite whose cases do what the variable TOY says, such as `grid/a=1/*:fail one:crash`.

Each case that runs adds a line to the file TOY_LOG: its name, its process and some of its data.
"""

import ctypes
import os
import subprocess
import sys
import time
from fnmatch import fnmatch
from pathlib import Path

from clcts.harness import Error, Execution, Failure, Suite, Tag, axes

PURE_VIRTUAL = ctypes.c_char_p(b"Pure virtual function called!")

suite = Suite("toy")
wide = Suite("wide")
many = Suite("many")
deep = Suite("deep", unfinished=True)

if os.environ.get("TOY") == "unimportable":
    raise ImportError("no such toy")
if os.environ.get("TOY") == "unimportable_by_workers" and "run" not in sys.argv:
    raise ImportError("no toy for a worker")

HOSTILE = '<script>alert(1)</script> [bold]"a",b ]]> \x1b[31m\x00\udcff'


def _act(t, name):
    log = Path(os.environ["TOY_LOG"])
    is_first = not log.exists() or f"{name} " not in log.read_text()
    with log.open("a") as file:
        file.write(f"{name} {os.getpid()} {t.random(8).tobytes().hex()}\n")
    rules = (rule.split(":") for rule in os.environ.get("TOY", "").split())
    action = next((action for pattern, action in rules if fnmatch(name, pattern)), "")
    libc = ctypes.CDLL(None)
    if action == "crash":
        ctypes.string_at(0)
    elif action == "pure_virtual_at_exit":
        libc.on_exit(libc.abort, None)
        libc.__cxa_atexit(libc.perror, PURE_VIRTUAL, None)
    elif action == "crash_once_at_exit":
        if is_first:
            libc.on_exit(libc.abort, None)
    elif action.endswith("_at_exit"):
        libc.on_exit(libc.pause if "hang" in action else libc.abort, None)
    elif action == "lose_queue":
        t._api._bind("clFinish").function = lambda queue: Error.INVALID_COMMAND_QUEUE
        t.queue.finish()
    elif action == "fail_and_lose_queue":
        t.queue.finish()
        t._api._bind("clFinish").function = lambda queue: Error.INVALID_COMMAND_QUEUE
    elif action.endswith("print") or (action == "print_once" and is_first):
        os.write(2, b"ERROR: AddressSanitizer: heap-buffer-overflow\n")
        if action == "crash_and_print":
            libc.abort()
    elif action == "fail_and_damage":
        os.environ["TOY_DAMAGED"] = "1"
    elif action == "victim" and "TOY_DAMAGED" in os.environ:
        libc.abort()
    elif action == "refused_and_spoil_queue":
        t._api._bind("clEnqueueWriteBuffer").function = lambda *_: Error.INVALID_OPERATION
        t.context.buffer(0, 0)
    elif action == "write":
        t.buffer(holding=t.random(4))
    elif action == "refused":
        t.context.buffer(0, 0)
    elif action == "fail_and_overrun":
        memory = t.host(t.random(8))
        ctypes.memset(int(memory) + 8, 0, 1)
    elif action == "finish":
        t.queue.finish()
    elif action == "exit":
        libc.exit(0)
    elif action == "leak":
        raise MemoryError
    elif action == "helper":
        log.with_name("helper").write_text(f"{subprocess.Popen(['sleep', '600']).pid}\n")
        time.sleep(3600)
    elif action == "overdue":
        t.expect_called(t.context.user_event().on(Execution.COMPLETE), t.context)
    elif action in ("hang", "dawdle", "slow"):
        time.sleep({"hang": 3600, "dawdle": 7, "slow": 0.15}[action])
    elif action == "skip":
        t.skip("told to")
    elif action == "base_error":
        raise GeneratorExit
    elif "_then_" in action:
        error, end = action.split("_then_")
        ends = {"crash": libc.abort, "hang": libc.pause, "kill": lambda: libc.kill(os.getpid(), 9)}
        t.buffer(size=1)
        t._api._bind("clReleaseMemObject").function = lambda memory: ends[end]()
        if error == "error" or is_first:
            raise ValueError("negative dimensions")
    elif action == "error":
        raise KeyError("a slip")
    elif action == "hostile":
        os.write(1, HOSTILE.encode(errors="surrogateescape"))
        raise Failure(HOSTILE, [HOSTILE])
    if action != "check_nothing":
        fails = action.startswith("fail") or (action == "flake" and is_first)
        fails |= action == f"wrong_with_seed_{t._settings.seed}"
        fails |= action == "quiet_victim" and "TOY_DAMAGED" in os.environ
        t.expect_that(not fails, "told to fail")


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


@wide.test(each="abcd", name="test_row_{}", cases=axes(n=range(24)))
def _row(t, name, n):
    """More cases than may crash or hang."""
    _act(t, f"row_{name}/n={n}")


@many.test(each=range(50), name="test_many_{}", cases=axes(n=range(20)))
def _many(t, number, n):
    """A thousand cases in all."""
    _act(t, f"many_{number}/n={n}")


@deep.test(Tag.KHRONOS, cases=axes(n=(1, 2)), sweeps=True)
def test_sweep(t, n):
    """It acts for its sample, and for the first piece of each part."""
    piece = t.draws().piece
    if piece is None or piece % 128 == 0:
        _act(t, f"sweep/n={n}/piece={piece}")
    t.expect_that(piece is None or 0 <= piece < 8192, "the piece is out of range")

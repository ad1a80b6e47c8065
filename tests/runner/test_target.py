"""--target, with a shell for its command. tests/hosts has the real ssh and adb."""

import io
import json
import os
import re
import subprocess
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts import __version__, records
from clcts.errors import JobProblem
from clcts.records import CaseResult, Status, Verdict
from clcts.runner.target import MARK, protocol, wire
from clcts.runner.worker import kernel_log
from tests.support import lacking

MIXED = "grid/a=2/*:fail one:crash two:skip n1:hostile"
# Its boot id and its kernel's log are the files `boot` and `kmsg`. `link` has its server's process.
BOARD = """#!/bin/sh
[ ! -e down ] || exit 255
echo $$ >link
printf 'Welcome.\\n@clcts a banner without an end'
exec unshare --map-root-user --mount sh -ec 'mount --bind boot /proc/sys/kernel/random/boot_id
    mount --bind kmsg /dev/kmsg; eval "exec $0"' "$1"
"""
SUITE = '''
import os, time
from pathlib import Path
from clcts.harness import Suite, axes
from beside import log

suite = Suite("board")

@suite.test(cases=axes(n=range(4)))
def test_risky(t, n):
    """One case does what `plan` says, a word each time."""
    plan = Path("plan").read_text().split()
    log(f"in case {n}")
    t.expect_that(n or not Path("wrong").exists(), "told to be wrong")
    if (n == 2 or (n and Path("wrong").exists())) and plan:
        Path("plan").write_text(" ".join(plan[1:]))
        time.sleep(0.5)
        if plan[0] == "off":
            Path("down").touch()
        if plan[0] in ("restart", "off"):
            Path("boot").write_text(str(time.time()))
        if plan[0] in ("restart", "off", "cut", "freeze"):
            os.kill(int(Path("link").read_text()), 19 if plan[0] == "freeze" else 9)
            time.sleep(60)
        if plan[0] == "crash":
            os.abort()
        t.expect_that(False, "told to fail")
    t.expect_that(True, "nothing")

@suite.test(each="abc", name="test_{}")
def _slow(t, name):
    """It is under way when the other is."""
    time.sleep(0.7)
    t.expect_that(True, "nothing")
'''
BESIDE = """
def log(text):
    with open("kmsg", "a+") as file:
        file.seek(0)
        file.write(f"3,{len(file.readlines())},0,-;gpu: {text}\\n DEVICE=+pci\\n")
"""


@pytest.fixture
def board(toy):
    """Runs the suite above, and returns the log and the cases of `risky` that did not pass."""
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        lacking("user namespaces")
    for name, text in {"board": BOARD, "boot": "first", "kmsg": "", "b.py": SUITE}.items():
        toy.write(name, text)
    toy.write("beside.py", BESIDE)
    (toy.folder / "board").chmod(0o755)

    def run(plan, *words, code):
        toy.write("plan", plan)
        log = toy("run", "b.py", "--target", "./board", "--out", "o", "--force", *words, code=code)
        tests = toy.tests("o")
        assert [tests[name]["verdict"] for name in "abc"] == ["Pass"] * 3
        assert tests["risky"]["passed"] + len(tests["risky"]["cases"]) == 4
        return log, {case["id"][-3:]: case for case in tests["risky"]["cases"]}

    return run


@pytest.mark.slow
def test_a_target_gives_the_verdicts_and_rerun_lines_of_the_device_itself(toy):
    words = "run", "grid", "one", "two", "n1", "-j", 2
    toy(*words, "--out", "here", code=1, TOY=MIXED)
    log = toy(*words, "--out", "there", "--target", "sh -c", code=1, TOY=MIXED)
    assert toy.verdicts("there") == toy.verdicts("here")
    assert toy.read("there/failures.csv") == toy.read("here/failures.csv")
    assert "rerun: clcts run --seed 0 --target 'sh -c' --device cpu:0 toy/test_one" in log
    assert "\x1b" not in log


@pytest.mark.slow
def test_devices_and_repro_work_there_with_its_paths(bare, driver):
    (bare.folder / "home").mkdir()
    (bare.folder / "home" / "my driver.icd").write_text(driver)
    target = "--target", "env --chdir=home sh -c", "--icd", "my driver.icd"
    assert bare("devices", *target) == bare("devices", "--icd", driver)
    case = "buffers/test_buffer_read_int/width=1/flags=none"
    assert "To run it on the target" in bare("repro", case, "--out", "there.c", *target)
    bare("repro", case, "--out", "here.c", "--icd", driver)
    assert bare.read("there.c") == bare.read("here.c")
    assert "is not a file" in bare("run", case, *target[:2], "--icd", "./no.so", code=2)
    bare("run", case, *target[:2], "--icd", "./no.so", "--bisect", code=125)


@pytest.mark.slow
def test_a_terminal_between_the_two_disturbs_nothing(toy):
    toy.write("tty.py", "import pty, sys; pty.spawn(['sh', '-c', sys.argv[1]])")
    assert "PASSED 50 of 50" in toy("run", "many", "--target", "python -I tty.py")


@pytest.mark.slow
@pytest.mark.parametrize("plan", ["restart", "cut cut", "freeze"])
def test_a_lost_target_is_awaited_and_blames_no_case(board, plan):
    log, cases = board(plan, "-j", 2, "--timeout", 20, code=0)
    assert not cases
    assert log.count("lost the target") == len(plan.split())
    assert ("has restarted" in log) == (plan == "restart")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "words"), [("restart restart", "twice: it restarted"), ("cut cut cut", "3 times")]
)
def test_a_case_that_takes_the_target_down_is_a_crash(board, toy, plan, words):
    log, cases = board(plan, "-j", 2, code=1)
    assert [*cases] == ["n=2"]
    assert f"n=2 crashed: took the target down {words}" in log
    assert cases["n=2"]["kernel_log"] == ["gpu: in case 2"]
    toy("baseline", "o", "--out", "expected.csv")
    board(plan, "--baseline", "expected.csv", code=0)


@pytest.mark.slow
@pytest.mark.parametrize("plan", ["fail", "crash"])
def test_a_failing_case_has_the_kernels_lines_of_its_own_time(board, plan):
    log, cases = board(plan, "-j", 1, code=1)
    assert cases["n=2"]["kernel_log"] == ["gpu: in case 2"]
    assert "the kernel's log, while it ran:\n    gpu: in case 2\n" in log


@pytest.mark.slow
def test_fatal_cases_leave_the_others_their_results(board, toy):
    toy.write("wrong", "")
    log, cases = board("restart " * 6, "-j", 1, code=1)
    assert [case["status"] for _, case in sorted(cases.items())] == ["fail", *["crash"] * 3]
    assert "the target goes down (3 cases" in log


@pytest.mark.slow
def test_a_board_that_stays_down_counts_against_its_case_when_the_run_resumes(board, toy):
    toy.write("plan", "off off off")
    for words in ["run", "b.py", "--target", "./board", "--out", "o", "-j", 1], ["resume", "o"]:
        with toy.start(*words) as run:
            assert any("lost the target in board/test_risky/n=2" in line for line in run.stdout)
            run.terminate()
            assert run.wait(30) == 130
        assert "cannot reach" in toy("resume", "o", code=3)
        (toy.folder / "down").unlink()
    log = toy("resume", "o", "--target", "sh board", code=1)
    assert "n=2 crashed: took the target down twice" in log
    assert "--target 'sh board'" in log


EXITS = """
import ctypes, os, time
from pathlib import Path
from clcts.harness import Suite

suite = Suite("exits")

def down(*_):
    Path("boot").write_text(str(time.time()))
    os.kill(int(Path("link").read_text()), 9)
    time.sleep(60)

DOWN = ctypes.CFUNCTYPE(None)(down)

@suite.test()
def test_exit(t):
    "Its worker's exit takes the target down."
    ctypes.CDLL(None).on_exit(DOWN, None)
    t.expect_that(True, "nothing")

@suite.test(sweeps=True)
def test_sweep(t):
    "One piece does."
    t.expect_that(t.draws().piece != 3 or down(), "nothing")
"""


@pytest.mark.slow
@pytest.mark.parametrize("words", [[], ["--isolate"]])
def test_an_exit_that_takes_the_target_down_is_judged_as_an_exit(board, toy, words):
    words = "run", toy.write("e.py", EXITS) + "/test_exit", "--target", "./board", *words
    assert "--seed 7" in toy(*words, "--seed", 7, "--out", "o", code=1)
    assert toy.rows("o/results.csv") == {"exits/test_exit": "Pass", "driver/exit": "Crash"}
    toy(*words, "--baseline", "o")


@pytest.mark.slow
def test_the_rerun_line_of_a_fatal_sweep_has_its_piece(board, toy):
    words = toy.write("e.py", EXITS) + "/test_sweep", "--target", "./board", "--exhaustive"
    assert "--steps 4 --exhaustive" in toy("run", *words, "--steps", "3,4,5", code=1)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'ssh: No route to host' >&2; exit 255", "cannot reach .*\n.*No route to host"),
        ('PATH=/nowhere; eval "$1"; exit 255', "clcts does not start .* Install clcts"),
        ("echo @clcts-serves 9.9 boot", f"has clcts 9.9, not {__version__}"),
        ('clcts() { [ $1 = --version ] && echo clcts 0.2.0; }; eval "$1"', "has clcts 0.2.0"),
        (f"echo @clcts-serves {__version__} b; echo '@clcts [0,'; cat", "no message"),
    ],
)
def test_an_unfit_target_is_exit_3(bare, script, words):
    log = bare("devices", "--target", f"sh {bare.write('target', script)}", code=3)
    assert re.search(words, log)
    assert "Traceback" not in log


@pytest.mark.slow
def test_a_result_for_another_test_is_refused(toy):
    toy.write("swap", """sh -c "$1" | sed -u '/"Ran"/s/test_one/test_two/g'""")
    assert "is not one of toy/test_one" in toy("run", "one", "--target", "sh swap", code=3)


def received(data):
    return wire.Wire(io.BytesIO(data), io.BytesIO(), 10).receive(0, threading.Event())


def test_a_message_has_a_size_limit(monkeypatch):
    line = MARK + protocol.dumps(0, protocol.Warned("x" * 100)) + b"\r\n"
    assert received(line) == protocol.Warned("x" * 100)
    monkeypatch.setattr(wire, "LINE_LIMIT", 100)
    with pytest.raises(JobProblem, match="longer than the limit"):
        received(line)


def test_a_line_that_is_cut_off_is_a_lost_link():
    with pytest.raises(wire.LinkLost):
        received(MARK + b'[0, "Warned", {"teConnection to board closed.\n')


def test_text_from_a_target_is_made_safe_to_show():
    case = CaseResult("a/b", Status.FAIL, "\x1b[2J")
    sent = protocol.Ran(records.TestResult("a/b", "", Status.FAIL, Verdict.FAIL, cases=[case]))
    assert protocol.loads(protocol.dumps(0, sent))[1].result.cases[0].message == r"\x1b[2J"


ANY = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["result", "id", "text", "lines", "device"]), inner)
    ),
    max_leaves=6,
)


@given(ANY, st.sampled_from([*protocol._KINDS]) | ANY, ANY)
def test_any_line_is_a_message_or_a_value_error(channel, kind, fields):
    try:
        _, message = protocol.loads(json.dumps([channel, kind, fields]).encode())
    except ValueError:
        return
    assert type(message).__name__ == kind


def test_a_kernel_log_that_cannot_be_read_is_empty(monkeypatch):
    monkeypatch.setattr("clcts.system.posix._KERNEL_LOG", os.sep + "nowhere")
    assert kernel_log.KernelLog().new_lines() == []

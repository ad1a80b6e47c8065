"""What a user sees."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest

from clcts import __version__


def test_the_log_is_upstreams(toy):
    output = toy("run", "grid", "one", "two", "--seed", 42, code=1, TOY="two:skip grid/*y:fail")
    lines = output.splitlines()
    assert lines[0].startswith("Compute Device Name = ")
    assert {"Random seed: 42.", "one...", "one passed", "grid FAILED"} < set(lines)
    assert "two test not supported: told to" in lines
    assert " 3 of 6 cases went wrong: only b=y, at every a" in lines
    assert lines[-3:] == [
        "khronos: 1 passed, 1 failed, 1 skipped",
        "SKIPPED 1 of 3 tests.",
        "FAILED 1 of 2 tests.",
    ]


@pytest.mark.slow
def test_the_rerun_command_fails_alike(clcts, quirks):
    words = ("run", "buffer_fill_struct", "--seed", 7, "--elements", 999)
    output = clcts(*words, code=1, **quirks("fill_overruns"))
    command = re.search(r"rerun: (.*)", output)[1]
    again = clcts(*shlex.split(command), program=["env"], code=1, OCL_ICD_VENDORS=None)
    assert re.search(r" range=.* failed: .*outside the range.*", output)[0] in again


@pytest.mark.slow
def test_output_is_bounded_when_everything_fails(clcts, quirks):
    words = ("run", "buffer_write_u[il]*", "--elements", 64)
    assert len(clcts(*words, code=1, **quirks("read_skips_first_byte")).splitlines()) < 50


def test_a_terminal_gets_colour_and_a_bar_but_no_markup(toy):
    ours, theirs = pty.openpty()
    variables = {k: str(v) for k, v in toy.variables.items() if k != "NO_COLOR"}
    variables |= {"TERM": "xterm", "TOY": "one:hostile"}
    subprocess.run(["clcts", "run", "one"], stdout=theirs, env=variables, timeout=120)
    shown = os.read(ours, 65536).decode()
    assert "\x1b[1;31mone FAILED" in shown
    assert "0/1 tests, time left unknown" in shown
    assert '[bold]"a"' in shown


def test_list_needs_no_driver(bare):
    none = {"OCL_ICD_VENDORS": bare.folder}
    assert re.search(r"buffers/test_buffer_copy +khronos +A whole copy", bare("list", **none))
    assert len(bare("list", "buffer_read_int", "--cases", **none).split()) == 25
    assert (
        len(json.loads(bare("list", "events", "--tag", "khronos", "--json", **none))["tests"]) == 30
    )
    assert bare("--version", program=[sys.executable, "-m", "clcts"]) == f"clcts {__version__}\n"


def test_the_shell_completes_names(bare):
    typed = {"COMP_WORDS": "clcts run pipe_max_a", "COMP_CWORD": 2}
    assert "plain,pipe_max_args" in bare(_CLCTS_COMPLETE="bash_complete", **typed)


def test_the_rerun_command_has_the_drivers_own_variables(toy):
    output = toy("run", "one", code=1, TOY="one:fail", RUSTICL_ENABLE="a b", LP_CL=1)
    assert re.search(r"rerun: .*LP_CL=1 .*RUSTICL_ENABLE='a b' clcts run", output)


def test_a_lone_expected_failure_is_no_pass(toy):
    output = toy("run", "one", "--baseline", toy.write("b", "one,Fail"), TOY="one:fail")
    assert output.endswith("1 of 1 tests failed as expected.\nNothing unexpected happened.\n")


def test_a_slip_in_a_test_is_called_an_error(toy):
    output = toy("run", "one", code=3, TOY="one:error")
    assert "Error: toy/test_one" in output and "Missing" not in output

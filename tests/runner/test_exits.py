"""A driver's exit is checked like any other call, and nothing else excuses it."""

import signal

import psutil
import pytest

from tests.support import wait_until


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_a_run_stopped_in_the_drivers_exit_is_not_finished(toy, number):
    words = ("run", "one", "--out", "o", "--timeout", 3)
    with toy.start(*words, TOY="one:hang_at_exit") as process:
        wait_until(lambda: toy.toy_log() and '"closing"' in toy.read("o/journal.jsonl"))
        process.send_signal(number)
    if number == signal.SIGTERM:
        assert toy.results("o")["exit_code"] == process.returncode == 130
    assert "while the worker closed" in toy("resume", "o", code=1, TOY="one:hang_at_exit")


@pytest.mark.parametrize(
    ("option", "text", "behaviour"),
    [
        ("--baseline", "two,Fail", "one:crash_at_exit two:fail"),
        ("--baseline", "two,Crash", "one:crash_at_exit two:crash"),
        ("--baseline", "two,ExpectedFail", "two:fail_and_crash_at_exit"),
        ("--flakes", "two", "two:crash_at_exit"),
    ],
)
def test_what_excuses_a_case_does_not_excuse_the_exit(toy, option, text, behaviour):
    words = ("run", "one", "two", "-j", 1, option, toy.write("file", text))
    assert "while the worker closed" in toy(*words, code=1, TOY=behaviour)


@pytest.mark.slow
def test_a_crash_at_exit_can_be_expected_whichever_test_is_last(toy):
    toy("run", "one", "--out", "o", code=1, TOY="*:crash_at_exit")
    toy("baseline", "o", "--out", "b.csv")
    assert toy.read("b.csv").splitlines()[1:] == [
        "driver/exit,Crash,crash:exit:SIGABRT",
        "toy/test_one,Pass",
    ]
    toy("run", "one", "two", "-j", 1, "--baseline", "b.csv", TOY="*:crash_at_exit")
    toy("run", "one", "--baseline", "o/failures.csv", TOY="*:crash_at_exit")


def test_in_process_a_driver_that_exits_is_a_crash(toy):
    output = toy("run", "one", "two", "--in-process", "--out", "o", code=1, TOY="one:exit")
    assert "the driver called exit()" in output
    assert toy.rows("o/results.csv") == {"toy/test_one": "Crash", "toy/test_two": "Missing"}


def test_in_process_no_pass_is_stored_ahead_of_a_crash_at_exit(toy):
    toy("run", "one", "--in-process", "--out", "o", code=-signal.SIGABRT, TOY="one:crash_at_exit")
    assert not (toy.folder / "o" / "results.csv").exists()
    assert "Pass -> Missing" in toy("diff", toy.write("old.csv", "one,Pass"), "o", code=1)


@pytest.mark.parametrize("kill", ["-HUP {}", "-KILL -{}", "-KILL {}"])
def test_a_drivers_helper_ends_with_clcts(toy, kill):
    path = toy.folder / "helper"
    program = "setsid", "env", "--default-signal=HUP", "clcts"  # pytest may be under nohup
    with toy.start("run", "one", program=program, TOY="one:helper") as process:
        helper = psutil.Process(int(wait_until(lambda: path.exists() and path.read_text())))
        toy.shell(f"kill {kill.format(process.pid)}")
        process.communicate(timeout=30)
    wait_until(lambda: has_ended(helper))
    assert process.returncode == (130 if "HUP" in kill else -signal.SIGKILL)


@pytest.mark.slow
def test_resume_repeats_all_that_a_worker_ran_if_its_exit_was_cut_off(toy):
    words = ("run", "one", "two", "-j", 1, "--out", "o", "--timeout", 3)
    with toy.start(*words, TOY="one:hang_at_exit") as process:
        wait_until(lambda: toy.toy_log() and '"closing"' in toy.read("o/journal.jsonl"))
        process.terminate()
    assert toy.rows("o/results.csv") == {"toy/test_one": "Pass", "toy/test_two": "Missing"}
    assert "while the worker closed" in toy("resume", "o", code=1, TOY="one:hang_at_exit")


def test_a_crash_in_a_baseline_run_does_not_excuse_one_at_exit(toy):
    toy("run", "one", "--out", "o", code=1, TOY="one:crash")
    toy("run", "one", "--baseline", "o", code=1, TOY="one:crash_at_exit")


@pytest.mark.parametrize(("action", "code"), [("pure_virtual_at_exit", 0), ("crash_at_exit", 1)])
def test_a_known_bug_of_the_exit_excuses_no_other_crash_there(toy, intel, action, code):
    output = toy("run", "one", "--icd", intel, "--known-bugs", code=code, TOY=f"one:{action}")
    assert "while the worker closed" in output


@pytest.mark.parametrize("case", ["two", "apart/n=1"])
def test_an_exit_that_goes_wrong_by_chance_is_charged_to_no_case(toy, case):
    output = toy("run", case, "--out", "o", code=1, TOY="*:crash_once_at_exit")
    assert toy.rows("o/results.csv") == {f"toy/test_{case}": "Pass", "driver/exit": "Crash"}
    assert f"the worker had run toy/test_{case.partition('/')[0]}" in output
    assert "alone" not in output


@pytest.mark.slow
def test_an_exit_names_a_case_that_does_the_same_alone(toy):
    words = "run", "one", "two", "-j", 1, "--out", "o", "--force"
    assert "again after toy/test_two alone" in toy(*words, code=1, TOY="two:crash_at_exit")
    output = toy(*words, code=1, TOY="one:crash_at_exit")
    assert "alone" not in output and "-j 1 toy/test_one toy/test_two\n" in output
    assert output.count("two passed") == 1
    assert toy.read("o/failures.csv") == "driver/exit,Crash,toy/test_one toy/test_two\n"
    toy("run", "--test-list", "o/failures.csv", code=1, TOY="one:crash_at_exit")
    bare_line = toy.write("list", "driver/exit,Crash")
    assert "is no test" in toy("run", "--test-list", bare_line, code=2)
    assert '"driver_exit": "fail"' in toy.read("o/khronos/test_toy.json")
    for baseline in "o/failures.csv", "o/results.json", "o/khronos/test_toy.json":
        toy("run", "two", "--baseline", baseline, TOY="two:crash_at_exit")


@pytest.mark.parametrize(
    "case", ["pipe_wraps_around/way=plain/packet=uint", "pipe_query_functions"]
)
def test_a_bug_that_may_crash_does_not_excuse_every_exit(bare, intel, quirks, case):
    words = "run", "--icd", intel, "--known-bugs", case, "--out", "o"
    assert "after the plainest case" in bare(*words, code=1, **quirks("every_exit_aborts"))
    assert bare.rows("o/failures.csv") == {"driver/exit": "Crash"}

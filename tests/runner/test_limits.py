"""Crashes, hangs and the clock end a test or a run in bounded time, and lose nothing."""

import threading

import pytest

from clcts.records import Status
from clcts.runner.worker.process import Lost, Process
from clcts.runner.worker.protocol import Load


@pytest.mark.slow
def test_any_number_of_crashes_can_be_baselined_at_once(toy):
    crashes = {"TOY": "row_a/n=23:pass row_a/*:crash"}
    assert "gave up after 20" in toy("run", "row_a", "--out", "a", code=1, **crashes)
    toy("baseline", "a", "--out", "b.csv")
    toy("run", "row_a", "--baseline", "b.csv", "--out", "b", **crashes)
    assert toy.tests("b")["row_a"]["passed"] == 1
    assert "Missing -> Crash" in toy("diff", "a", "b")
    assert toy("diff", "a", "a") == "No change.\n"
    toy("run", "row_a/n=23", "--baseline", "b.csv", code=1, TOY="*:fail")


@pytest.mark.slow
def test_a_test_is_given_up_after_three_unexpected_hangs(toy):
    output = toy("run", "row_a", "--timeout", 0.3, "--out", "o", code=1, TOY="*:hang")
    assert "21 cases are missing" in output
    assert "3 unexpected hangs" in output


@pytest.mark.slow
@pytest.mark.parametrize("action", ["hang", "overdue"])
def test_hangs_are_bounded_even_when_excused(toy, action):
    words = ("run", "wide", "-j", 1, "--timeout", 0.3, "--flakes", toy.write("f", "row"))
    output = toy(*words, "--out", "o", code=1, TOY=f"*:{action}")
    assert "the driver has hung too often" in output
    tests = [name.partition("/")[0] for name, *_ in toy.toy_log()]
    assert (len(tests), tests.count("row_a")) == (40, 20)
    toy("resume", "o", code=1)
    assert toy.rows("o/results.csv")["wide/test_row_d"] == "Pass"


def test_a_callback_has_the_whole_timeout(toy):
    words = ("run", "one", "--timeout", 1, "--baseline", toy.write("b", "one,Fail"))
    assert "a callback was not called within 1 s" in toy(*words, TOY="one:overdue")


@pytest.mark.slow
def test_max_time_stops_a_run_that_resume_finishes(toy):
    words = ("run", "one", "two", "-j", 1, "--out", "o", "--timeout", 0, "--max-time", 2)
    output = toy(*words, code=1, TOY="two:hang")
    assert "--max-time has passed" in output
    assert "FAILED" not in output + toy.read("o/log.txt")
    assert toy.rows("o/results.csv")["toy/test_two"] == "Missing"
    toy("resume", "o", "--max-time", 0)
    assert toy.results("o")["exit_code"] == 0


def test_sending_to_a_stuck_worker_obeys_the_timeout(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(600)")
    process = Process({"PYTHONPATH": str(tmp_path)}, threading.Event())
    process.send(Load("x" * 2**20))
    with pytest.raises(Lost) as caught:
        process.receive(0.2)
    assert caught.value.status is Status.TIMEOUT


@pytest.mark.slow
@pytest.mark.parametrize("action", ["lose_queue", "fail_and_lose_queue"])
def test_no_case_runs_in_a_lost_context(toy, action):
    toy("run", "row_a", "--out", "o", code=1, TOY=f"*n=2[23]:finish *:{action}")
    assert list(toy.rows("o/failures.csv").values()) == ["Fail"] * 22
    assert toy.tests("o")["row_a"]["passed"] == 2


@pytest.mark.slow
def test_a_driver_that_loses_every_queue_is_given_up_on(toy, quirks):
    output = toy("run", "row_a", code=1, TOY="*:finish", **quirks("every_queue_is_lost"))
    assert "4 cases are missing: not run, as clcts gave up after 20 lost queues" in output

"""A driver that crashes, hangs or exits costs one case."""

import signal

import psutil
import pytest

from tests.support import wait_until

COPY = "buffers/test_buffer_copy_within/to=far/size=1/place=buffer"
FILL = "buffers/test_buffer_fill_edges/pattern=1/range=first/place=buffer"


@pytest.mark.parametrize(
    ("quirk", "case", "verdict", "words"),
    [
        ("copy_crashes_on_one_byte", COPY, "Crash", "SIGSEGV"),
        ("release_crashes_on_one_byte", "array_info_size/size=1", "Crash", "SIGABRT"),
        ("fill_exits", FILL, "Crash", "exited with status 0"),
        ("fill_hangs", FILL, "Timeout", "no answer within 3 s"),
    ],
)
@pytest.mark.slow
def test_a_real_driver_that_dies_costs_one_case(clcts, quirks, quirk, case, verdict, words):
    others = ("array_info_size/size=3", "buffer_map_twice")
    options = ("-j", 1, "--timeout", 3, "--out", "o")
    assert words in clcts("run", case, *others, *options, code=1, **quirks(quirk))
    (line,) = clcts.read("o/failures.csv").splitlines()
    assert line.endswith(f"{case},{verdict}")
    assert clcts.tests("o")["buffer_map_twice"]["passed"] == 20


@pytest.mark.slow
@pytest.mark.parametrize("quirk", ["listing_crashes", "listing_hangs"])
def test_a_driver_may_die_while_listing(bare, quirks, intel, pocl, quirk):
    output = bare("devices", "--timeout", 1, **quirks(quirk))
    assert "Portable Computing Language" in output
    assert "while listing devices" in output


def test_the_other_cases_go_on(toy):
    toy("run", "grid", "--out", "a", code=1, TOY="grid/*/b=y:crash")
    assert toy.tests("a")["grid"]["passed"] == 3


def test_processes_are_shared_unless_there_is_a_reason(toy):
    toy("run", "grid", "one", "apart", "-j", 1, code=1, TOY="grid/a=2/b=x:fail")
    process = {name: pid for name, pid, _ in reversed(toy.toy_log())}
    assert process["grid/a=1/b=x"] == process["grid/a=2/b=x"] == process["grid/a=2/b=y"]
    assert process["grid/a=2/b=y"] != process["one"]
    assert len({process[name] for name in ("one", "apart/n=1", "apart/n=2")}) == 3


def test_isolate_gives_each_test_a_process(toy):
    toy("run", "one", "two", "-j", 1, "--isolate")
    assert len({pid for _, pid, _ in toy.toy_log()}) == 2


@pytest.mark.parametrize(
    ("case", "owner"), [("apart/n=1", "toy/test_apart/n=1"), ("one", "driver/exit")]
)
def test_a_crash_at_exit_has_an_owner(toy, case, owner):
    toy("run", case, "--out", "o", code=1, TOY=f"{case}:crash_at_exit")
    assert toy.rows("o/failures.csv") == {owner: "Crash"}


@pytest.mark.parametrize("action", ["error", "check_nothing", "leak", "base_error"])
def test_a_fault_in_a_test_is_its_packages(toy, action):
    output = toy("run", "one", "two", "--out", "o", code=3, TOY=f"one:{action} two:fail")
    assert "a fault in the test, which is from the package clcts-toy" in output
    assert toy.tests("o")["one"]["status"] == "error"


@pytest.mark.slow
def test_a_crash_in_clean_up_outranks_an_exception_that_came_by_chance(toy):
    """Both come of a driver that overwrites the heap, with the shape of an array in it."""
    output = toy("run", "one", "--out", "o", code=1, TOY="one:one_error_then_crash")
    assert (
        "crashed: ValueError: negative dimensions; then, in clean-up: killed by SIGABRT" in output
    )
    assert 'raise ValueError("negative dimensions")' in output
    assert toy.read("o/failures.csv") == "toy/test_one,Crash\n"
    baseline = toy.write("b.csv", "two,Crash\n")
    assert "negative dimensions" in toy(
        "run", "two", "--baseline", baseline, TOY="two:one_error_then_crash"
    )


@pytest.mark.parametrize("action", ["error_then_crash", "one_error_then_kill"])
def test_an_expected_crash_excuses_no_fault_in_the_test(toy, action):
    baseline = toy.write("b.csv", "one,Crash\n")
    output = toy("run", "one", "--baseline", baseline, code=3, TOY=f"one:{action}")
    assert "a fault in the test, which is from the package clcts-toy" in output
    assert "then, in clean-up: killed by SIG" in output


def test_a_hang_in_clean_up_leaves_an_exception_an_error(toy):
    """The test may have stopped with commands that cannot end."""
    toy("run", "one", "--timeout", 2, "--out", "o", code=3, TOY="one:error_then_hang")
    (case,) = toy.tests("o")["one"]["cases"]
    assert case["status"] == "error"
    assert "no answer within 2 s in clReleaseMemObject" in case["message"]


def test_what_the_driver_prints_goes_with_its_test(clcts, quirks):
    output = clcts("run", FILL, "array_info_size", "--out", "o", **quirks("fill_chatters"))
    tests = clcts.tests("o")
    assert "driver says" in tests["buffer_fill_edges"]["output"]
    assert "driver warns" in tests["buffer_fill_edges"]["output"]
    assert not tests["array_info_size"]["output"]
    assert "FAILED" not in output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_a_signal(toy, number):
    with toy.start("run", "one", "two", "-j", 1, "--out", "o", TOY="two:hang") as process:
        wait_until(lambda: len(toy.toy_log()) == 2)
        worker = psutil.Process(int(toy.toy_log()[1][1]))
        process.send_signal(number)
        output, _ = process.communicate(timeout=30)
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    if number != signal.SIGKILL:
        assert process.returncode == 130
        for log in output, toy.read("o/log.txt"):
            assert "INTERRUPTED after 1 of 2 tests." in log
            assert "FAILED" not in log
        assert toy.verdicts("o") == {"toy/test_one": "Pass", "toy/test_two": "Missing"}


@pytest.mark.slow
def test_data_depends_on_the_seed_and_the_case_alone(toy):
    def data(*words):
        (toy.folder / "toy.log").unlink(missing_ok=True)
        toy("run", *words)
        return {name: data for name, _, data in toy.toy_log()}

    whole = data("toy", "--seed", 42, "-j", 1)
    assert len(set(whole.values())) == len(whole) == 40
    assert data("toy", "--seed", 42, "-j", 3) == whole
    assert data("grid/a=3/b=y", "--seed", 42, "--in-process").items() < whole.items()
    assert not set(data("toy", "--seed", 43).values()) & set(whole.values())


def test_repeat_draws_a_new_seed_only_if_random(toy):
    toy("run", "one", "--repeat", 3)
    toy("run", "two", "--repeat", 3, "--seed", "random")
    drawn = [{data for name, _, data in toy.toy_log() if name == test} for test in ("one", "two")]
    assert list(map(len, drawn)) == [1, 3]


def test_fail_fast_stops(toy):
    toy("run", "toy", "--fail-fast", "-j", 1, code=1, TOY="grid/a=1/b=y:fail")
    assert {name for name, *_ in toy.toy_log()} == {"grid/a=1/b=x", "grid/a=1/b=y"}


@pytest.mark.slow
def test_a_queue_that_is_lost_fails_no_later_case(toy):
    rules = "grid/a=1/*:fail grid/a=2/b=x:fail grid/a=2/b=y:lose_queue grid/a=3/*:finish"
    toy("run", "grid", "--out", "o", code=1, TOY=rules)
    assert "a=2/b=y failed: clFinish returned CL_INVALID_COMMAND_QUEUE" in toy.read("o/log.txt")
    assert toy.tests("o")["grid"]["passed"] == 2


def test_a_queue_lost_in_a_process_of_its_own_leaves_the_shared_worker(toy):
    baseline = toy.write("b.csv", "apart,Fail\n")
    rules = "one:crash_at_exit apart/n=1:lose_queue"
    output = toy("run", "one", "two", "apart", "-j", 1, "--baseline", baseline, code=1, TOY=rules)
    assert "while the worker closed" in output


def test_the_victim_of_an_earlier_failures_damage_is_not_blamed(toy):
    words = "run", "row_a/n=?", "--baseline", toy.write("b", "row_a,Fail"), "--out", "o"
    output = toy(*words, TOY="*n=8:victim *n=[0-6]:fail_and_damage")
    assert "n=8 had crash:no_call:SIGABRT after an earlier failure, and passed alone" in output
    test = toy.tests("o")["row_a"]
    assert (test["passed"], list(test["victims"])) == (3, ["wide/test_row_a/n=8"])

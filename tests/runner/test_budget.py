"""`--budget`: its order, its end, and what its files say."""

import re
from collections import Counter

import pytest

from clcts.records import suite_of
from clcts.runner.plan.order import turns_of
from clcts.runner.plan.selection import select
from tests.support import CATALOG


def cases_of(turns):
    labels = ((x.planned.id, x.labels or CATALOG[x.planned.id].matrix.labels()) for x in turns)
    return [name + label for name, own in labels for label in own]


def turns_for(*selectors, **options):
    return list(turns_of(CATALOG, select(CATALOG, selectors, **options).plan))


@pytest.fixture(scope="module")
def whole():
    return turns_for()


def test_the_order_has_each_selected_case_once(whole):
    plan = select(CATALOG, []).plan
    due = (one.id + x for one in plan for x in one.only or CATALOG[one.id].matrix.labels())
    assert Counter(cases_of(whole)) == Counter(due)


def test_every_suite_comes_before_any_has_a_second_turn(whole):
    suites = [suite_of(turn.planned.id) for turn in whole]
    assert set(suites[: len(set(suites))]) == set(suites)


def test_a_smaller_selection_keeps_the_order(whole):
    some = cases_of(
        turns_for("pipes", "buffers/test_buffer_read_int/width=4", "printf", quick=True)
    )
    assert len(some) > 50 and some == [*filter(set(some).__contains__, cases_of(whole))]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--budget", "0"], "above 0"),
        (["--budget", "soon"], "above 0"),
        (["--budget", "nan"], "above 0"),
        (["--budget", "9", "--exhaustive"], "use --max-time"),
        (["--budget", "9", "--repeat", "2"], "use --max-time"),
    ],
)
def test_a_bad_budget_is_refused(bare, words, message):
    assert message in bare("run", *words, code=2)


def test_a_budget_that_is_not_spent_runs_all_and_a_failure_is_red(toy):
    log = toy(
        "run", "toy/test_grid", "--budget", 600, "--out", "o", TOY="grid/a=3/b=x:fail", code=1
    )
    assert "reached 6 of 6 cases, in 1 of 1 tests" in log
    assert not toy.results("o")["budget"]["is_spent"]
    grid = toy.tests("o")["grid"]
    assert (grid["passed"], grid["only"]) == (5, None)
    assert [case["id"] for case in grid["cases"]] == ["toy/test_grid/a=3/b=x"]


@pytest.mark.slow
def test_a_spent_budget_is_green_and_says_how_far_it_got(toy):
    toy("run", "toy", "--out", "whole", TOY="grid/a=3/b=y:fail", code=1)
    toy("baseline", "whole", "--out", "base.csv")
    (toy.folder / "toy.log").unlink()
    stall = {"TOY": "grid/a=1/b=y:fine grid/*:hang"}
    words = "toy/test_grid", "toy/test_one", "--budget", 12, "--timeout", 600, "-j", 1
    log = toy("run", *words, "--baseline", "base.csv", "--out", "o", **stall)
    assert "reached 2 of 7 cases" in log and "FAILED" not in log
    assert re.search(r"toy/test_grid had run for \d+ s when the time was up", log)
    assert toy.results("o")["budget"]["is_spent"]
    assert toy.tests("o")["grid"]["only"] == ["/a=1/b=y"]
    assert "toy/test_grid" not in toy.rows("o/results.csv")
    assert "reached 2 of 7 cases" in toy.read("o/junit.xml")
    ran = len(toy.toy_log())
    toy("resume", "o")
    assert len(toy.toy_log()) == ran


@pytest.mark.slow
def test_a_budget_that_checks_nothing_is_not_green(toy):
    log = toy("run", "toy/test_one", "--budget", 3, TOY="one:hang", code=3)
    assert "The time was up before any case had passed." in log


@pytest.mark.slow
@pytest.mark.parametrize("mode", [(), ("--in-process",)])
def test_the_end_keeps_a_wrong_answer_from_the_batch_that_it_cuts_off(toy, mode):
    words = "wide/test_row_a", "--budget", 6, "-j", 1, "--out", "o", *mode
    toy("run", *words, TOY="row_a/n=10:fail row_a/n=20:hang", code=1)
    assert [case["id"] for case in toy.tests("o")["row_a"]["cases"]] == ["wide/test_row_a/n=10"]


@pytest.mark.slow
def test_a_turn_that_skips_does_not_stand_for_a_quick_test(toy):
    skips = {"TOY": "grid/a=1/*:skip"}
    toy("run", "toy/test_grid", "--out", "whole", **skips)
    toy("baseline", "whole", "--out", "base.csv")
    log = toy("run", "toy/test_grid", "--quick", "--budget", 600, "--baseline", "base.csv", **skips)
    assert "FAILED" not in log


@pytest.mark.slow
def test_an_exit_that_is_cut_off_loses_no_result_and_no_baseline_entry(toy):
    toy("run", "toy/test_one", "--out", "whole", TOY="one:crash_at_exit", code=1)
    toy("baseline", "whole", "--out", "base.csv")
    words = "toy/test_one", "toy/test_two", "--budget", 6, "-j", 1, "--out", "o"
    log = toy("run", *words, TOY="one:hang_at_exit")
    assert "its exit is unchecked" in log and "reached 2 of 2 cases" in log
    assert "reached 2 of 2 cases" in toy("resume", "o")
    toy("baseline", "o", "--out", "base.csv")
    assert "driver/exit,Crash" in toy.read("base.csv")

"""`--quick`: which cases it has, what it builds, and what it says of itself."""

import itertools
import json
import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import axes
from clcts.harness.cases.quick import Wanted
from clcts.records import Request, Run, Status
from clcts.report.console import Console
from clcts.report.pace import time_left
from clcts.runner.jobs import Job
from clcts.runner.local import FEW_JOBS, job_count, most_jobs_on
from clcts.runner.plan.selection import select
from tests.runner.test_own_bugs import document
from tests.support import CATALOG

SIZES = st.lists(st.integers(1, 7), max_size=4)


def matrix_of(sizes):
    return axes(**{name: range(size) for name, size in zip("abcd", sizes, strict=False)})


def together(labels, count):
    return {some for x in labels for some in itertools.combinations(x.split("/")[1:], count)}


@given(SIZES, st.integers(0, 60), st.integers(0, 99))
def test_a_spread_has_each_value_in_few_cases(sizes, count, turn):
    matrix = matrix_of(sizes)
    chosen = matrix.spread(count, turn)
    assert chosen == [label for label in matrix.labels() if label in chosen]
    assert together(chosen, 1) == together(matrix.labels(), 1)
    assert 1 <= len(chosen) <= max(count, 1, *sizes)


@given(SIZES, st.integers(0, 99))
def test_with_room_a_spread_has_each_pair(sizes, turn):
    matrix = matrix_of(sizes)
    assert together(matrix.spread(100, turn), 2) == together(matrix.labels(), 2)


def test_an_optional_value_is_not_repeated_for_nothing():
    kinds = {"half": SimpleNamespace(needs=["fp16"]), "float": SimpleNamespace()}
    chosen = axes(scalar=kinds, width=range(6)).spread(0)
    assert [label.startswith("/scalar=half") for label in chosen].count(True) == 1


def test_every_test_keeps_each_value_of_each_axis():
    plan = select(CATALOG, [], strict=True, quick=True).plan
    assert [planned.id for planned in plan] == list(CATALOG.all_tests())
    for planned in filter(lambda planned: planned.only, plan):
        every = CATALOG[planned.id].matrix.axes.items()
        assert together(planned.only, 1) == {(f"{k}={x}",) for k, axis in every for x in axis}


def test_selectors_narrow_the_quick_part_but_a_named_case_runs():
    def chosen(*selectors, **options):
        (planned,) = select(CATALOG, selectors, quick=True, **options).plan
        return planned.only

    test = CATALOG["math_brute_force/test_sin"]
    other = next(label for label in test.matrix.labels() if label not in test.quick)
    assert chosen(f"{test.id}/scalar=half") == [x for x in test.quick if "half" in x]
    assert chosen(test.id, exclude=[test.id + test.quick[0]]) == test.quick[1:]
    assert chosen(test.id + other) == [other]
    assert chosen(test.id + other.replace("=", "?")) == [other]


def test_a_kernel_is_wanted_if_it_agrees_with_a_case():
    wanted = Wanted(["/scalar=int/width=2/size=1", "/scalar=long/width=4/size=1"])
    assert "/form=x/scalar=int/width=2" in wanted
    assert "/scalar=int/width=4" not in wanted
    assert "/scalar=char/form=x" in wanted


@pytest.mark.parametrize(
    "name", ["integer_ops/test_integer_clz", "relationals/test_relational_bitselect"]
)
def test_a_quick_run_builds_less_for_the_same_case(clcts, quirks, name):
    test = CATALOG[name]
    case = test.id + next(x for x in test.quick if "half" not in x)
    logs = (clcts("run", case, *x, **quirks("sources_are_measured")) for x in (["--quick"], []))
    quick, whole = (sum(map(int, re.findall(r"(\d+) bytes of source", log))) for log in logs)
    assert 0 < quick < whole


def test_every_file_says_that_the_run_was_quick(toy):
    listed = toy("list", "grid", "--quick", "--cases").split()
    output = toy("run", "grid", "one", "--quick", "--seed", 5, "--out", "o")
    ran = [f"toy/test_{name}" for name, *_ in toy.toy_log()]
    assert len(listed) == 3
    assert sorted(ran) == sorted(toy.rows("o/results.csv")) == [*listed, "toy/test_one"]
    for text in output, *(toy.read(f"o/{x}") for x in ("log.txt", "junit.xml", "report.html")):
        assert re.search("(?i)quick.*only a fixed part", text)
    assert toy.results("o")["request"]["quick"]
    khronos = json.loads(toy.read("o/khronos/test_toy.json"))
    assert (khronos["args"], khronos["results"]["grid"]) == ("--quick", "pass")
    assert len(khronos["passed_in_part"]["grid"]) == 3
    assert "cannot be used together" in toy("run", "grid", "--quick", "--exhaustive", code=2)


def test_less_than_the_quick_part_is_no_pass(toy):
    toy("run", "grid", "--quick", "--skips", toy.write("skips", "a=1"), "--out", "o")
    assert json.loads(toy.read("o/khronos/test_toy.json"))["results"] == {"grid": "skip"}


@pytest.mark.slow
def test_a_quick_run_agrees_with_a_whole_one(toy):
    toy("run", "grid", "--out", "whole", code=1, TOY="grid/a=2/*:fail")
    toy("run", "grid", "--quick", "--baseline", "whole", "--out", "quick", TOY="grid/a=2/*:fail")
    assert "elements, quick" in toy("diff", "whole", "quick")
    assert "--quick toy/test_grid/a=2" in toy("run", "grid", "--quick", code=1, TOY="*2/*:fail")


def test_a_case_that_was_left_out_is_neither_fixed_nor_gone(toy):
    toy("run", "grid", "--quick", "--out", "quick")
    left_out = next(x for x in ("a=2/b=x", "a=2/b=y") if x not in toy.read("quick/results.csv"))
    toy("run", "grid", "--out", "whole", code=1, TOY=f"grid/{left_out}:fail")
    assert "No change." in toy("diff", "whole", "quick/khronos/test_toy.json")


def test_a_test_that_begins_to_skip_is_red_in_a_quick_run(toy):
    toy("run", "grid", "--quick", "--out", "o")
    toy.write("b", f"{next(iter(toy.rows('o/results.csv')))},Fail\ntoy/test_one,Pass\n")
    toy("baseline", "o", "--out", "b")
    assert "toy/test_grid,Pass" in toy.read("b")
    toy("run", "grid", "--quick", "--baseline", "b", code=1, TOY="grid/*:skip")


@pytest.mark.parametrize(
    ("options", "ends", "seconds"),
    [
        (["--quick"], ["timeout"], 5),
        pytest.param(["--quick"], ["timeout", "pass"], 5, marks=pytest.mark.slow),
        pytest.param(["--quick", "--timeout", "7"], ["timeout"], 7, marks=pytest.mark.slow),
        pytest.param([], ["timeout"], 15, marks=pytest.mark.slow),
    ],
)
def test_a_known_hang_is_not_waited_out(toy, options, ends, seconds):
    platform = json.loads(toy("devices", "--json"))["devices"][0]["platform"]
    cases = [f"toy/test_grid/a={a}/b=x" for a in (1, 2, 3)]
    bugs = toy.write("b", document(platform, cases=cases[1:2], ends=ends))
    output = toy("run", *cases, *options, "--known-bugs-file", bugs, TOY="grid/a=2/*:hang")
    assert f"timed out as expected: no answer within {seconds} s" in output
    assert len(toy.toy_log()) == 3


def test_the_time_left_follows_the_pace():
    assert time_left(30, 100, 300) == "up to 3 min left"
    assert time_left(300, 100, 300) == "7 to 30 min left"
    assert time_left(30, 1, 300) == time_left(0, 0, 0) == "time left unknown"


@pytest.mark.parametrize(("verbosity", "lines"), [(0, ["2/4 tests"]), (-1, [])])
def test_a_piped_log_that_waits_gives_the_pace_each_minute(monkeypatch, capsys, verbosity, lines):
    now, plan = 0, select(CATALOG, ["buffers"]).plan[:4]
    monkeypatch.setattr("clcts.report.console.monotonic", lambda: now)
    monkeypatch.setattr("clcts.system.unfailing", lambda stream: stream)
    console = Console(verbosity)
    console.begin(Run(Request(plan, "")), {(planned.id, 0): 1 for planned in plan})
    for planned in plan[1:]:
        now += 40
        console.result(Job(planned).result(Status.PASS))
    assert re.findall(r"(.*), .* min left", capsys.readouterr().err) == lines


@pytest.mark.parametrize(("selectors", "count"), [(["pipes", "buffers"], FEW_JOBS), ([], 16)])
def test_many_cores_are_used_only_for_much_work(monkeypatch, selectors, count):
    monkeypatch.setattr("clcts.system.cores", lambda: 16)
    monkeypatch.setattr("clcts.system.host_memory", lambda: 2**37)
    assert job_count(CATALOG, Request(select(CATALOG, selectors, quick=True).plan, "")) == count


@pytest.mark.parametrize(
    ("kind", "gibibytes", "asked", "most"),
    [
        ("cpu", 64, {}, 64),
        ("gpu", 64, {}, 10),
        ("gpu", 8, {}, 8),
        ("gpu", 1, {}, FEW_JOBS),
        ("gpu", 64, {"exhaustive": True}, 64),
        ("gpu", 1, {"jobs": 16}, 16),
    ],
)
def test_workers_do_not_crowd_a_device(kind, gibibytes, asked, most):
    device = SimpleNamespace(info=SimpleNamespace(kind=kind, global_memory=gibibytes * 2**30))
    assert most_jobs_on(device, Request([], "", **asked)) == most

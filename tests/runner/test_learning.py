"""Baselines are short, and learn from several runs which cases vary."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.errors import UsageProblem
from clcts.records import Status, Symptom, Verdict
from clcts.runner.expectations import quick_rows
from clcts.runner.expectations.baseline import from_lines
from clcts.runner.expectations.rows import expanded, joined_cases, joined_tests
from clcts.runner.expectations.variation import varying
from clcts.runner.store.folder import load_run
from tests.report.runs import made_up
from tests.support import CATALOG

FILL = CATALOG["buffers/test_buffer_fill_int"]
IDS = [FILL.id + label for label in FILL.matrix.labels()]


@given(st.sets(st.sampled_from(IDS), min_size=1), st.sampled_from(["", "width=4", "flags=none"]))
def test_joined_cases_stand_for_just_those_cases(some, whole):
    some |= {name for name in IDS if whole and whole in name.split("/")}
    cells = joined_cases(some, CATALOG)
    assert sorted(name for cell in cells for name in expanded(cell, CATALOG)) == sorted(some)


def test_a_value_of_an_axis_is_one_line():
    some = [name for name in IDS if "/width=4/" in name or "/width=8/" in name]
    assert list(joined_cases(some, CATALOG)) == [f"{FILL.id}/range=*/width=4+8/flags=*"]


def test_joined_tests_stand_for_just_those_tests():
    tests = sorted(CATALOG.tests_of("buffers"))
    (cell,) = joined_tests(tests)
    assert expanded(cell, CATALOG) == tests


@pytest.mark.slow
def test_a_short_baseline_still_tells_a_new_skip_and_a_fix(toy):
    rules = "row_a/n=1?:skip row_b/n=2?:fail"
    toy("run", "wide", "--out", "o", code=1, TOY=rules)
    toy("baseline", "o", "--out", "b")
    assert len(toy.read("b").splitlines()) == 6
    assert "No change." in toy("diff", "b", "o")
    toy("run", "wide", "--baseline", "b", TOY=rules)
    toy("run", "wide", "--baseline", "b", code=1, TOY=f"{rules} row_a/n=3:skip")
    toy("run", "wide", "--baseline", "b", code=1, TOY=f"row_b/n=21:pass {rules}")


def learn(toy, *nights):
    for number, rules in enumerate(nights):
        toy("run", "grid", "two", "--out", number, code=1, TOY=f"two:fail {rules}")
    toy("baseline", *range(len(nights)), "--out", "b")
    return lambda rules, code: toy(
        "run", "grid", "two", "--baseline", "b", code=code, TOY=f"two:fail {rules}"
    )


@pytest.mark.slow
def test_a_case_may_end_in_each_way_that_it_has(toy):
    night = learn(toy, "grid/a=1/b=x:fail", "grid/a=1/b=x:crash", "")
    assert "toy/test_grid/a=1/b=x,Pass/Fail/Crash,check:expect_that+crash:" in toy.read("b")
    for action in "pass", "fail", "crash":
        night(f"grid/a=1/b=x:{action}", 0)
    night("grid/a=1/b=x:refused", 1)
    night("grid/a=1/b=x:skip", 1)
    night("grid/a=2/b=x:fail", 1)
    assert "No change." in toy("diff", "b", 2)


@pytest.mark.slow
def test_a_failure_that_moves_may_strike_wherever_it_kept_to(toy):
    night = learn(toy, "grid/a=1/b=x:fail", "grid/a=2/b=x:fail")
    night("grid/a=3/b=x:fail", 0)
    night("", 0)
    night("grid/a=3/b=y:fail", 1)
    night("grid/a=3/b=x:refused", 1)


@pytest.mark.slow
def test_one_run_does_not_unlearn_it(toy):
    learn(toy, "grid/a=1/b=x:fail", "")
    before = toy.read("b")
    for run in 0, 1:
        toy("baseline", run, "--out", "b")
        assert "toy/test_grid/a=1/b=x,Pass/Fail,check:expect_that" in toy.read("b")
    assert set(before.splitlines()) == set(toy.read("b").splitlines())


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("toy/test_grid/a=1+/b=x,Fail", "is not the id"),
        ("toy/test_one,Pass/Maybe", "is not a status"),
        ("toy/test_grid" + "/a=1+2+3+4+5+6+7+8" * 9 + ",Fail", "more than 100000 cases"),
    ],
)
def test_a_bad_line_is_named(toy, line, complaint):
    assert complaint in toy("run", "one", "--baseline", toy.write("b", line), code=2)


def test_flakes_stay_flakes(toy):
    toy("run", "grid", "--out", 0, code=1, TOY="grid/a=1/b=x:flake")
    (toy.folder / "toy.log").unlink()
    toy("run", "grid", "--out", 1, code=1, TOY="grid/a=2/b=x:flake")
    toy("baseline", 0, 1, "--out", "b")
    assert {x: y for x, y in toy.rows("b").items() if "grid" in x} == {
        "toy/test_grid/a=1/b=x": "Flake",
        "toy/test_grid/a=2/b=x": "Flake",
    }


@pytest.mark.slow
def test_a_test_may_skip_whole_in_some_runs(toy):
    night = learn(toy, "", "grid/*:skip")
    night("", 0)
    night("grid/*:skip", 0)
    night("grid/a=1/b=x:fail", 1)


def test_a_looser_baseline_is_a_regression(toy):
    old, new = toy.write("a", "toy/test_one,Pass"), toy.write("b", "toy/test_one,Pass/Fail")
    assert "Pass -> Fail" in toy("diff", old, new, code=1)


def test_an_update_keeps_what_people_wrote_and_drops_what_has_vanished(toy):
    cases = [f"wide/test_row_a/n={n},Fail,check:expect_that" for n in range(5)]
    kept = ["# bug 11", *cases[:2], "# bug 22", *cases[2:4], f"{cases[4]},see bug 33"]
    kept.append("wide/test_row_b/n=0,Pass/Fail")
    toy.write("b", "\n".join([*kept, "wide/test_row_b/n=99,Pass/Fail"]))
    rules = "row_a/n=[0-4]:fail row_b/n=0:fail"
    toy("run", "wide", "--baseline", "b", "--out", "o", code=1, TOY=rules)
    toy("baseline", "o", "--out", "b")
    assert toy.read("b").splitlines()[1 : len(kept) + 1] == kept
    toy("run", "wide", "--baseline", "b", TOY=rules)


def test_a_line_may_have_spaces_and_its_statuses_first(toy):
    baseline = toy.write("b", "pass / FAIL,toy/test_grid/a=1 + 2/b=*")
    toy("run", "grid", "--baseline", baseline, TOY="grid/a=2/b=y:fail")


@pytest.mark.slow
@pytest.mark.parametrize("baseline", ["b", "o"])
def test_a_failure_that_goes_by_the_data_is_fixed_only_if_its_own_seed_passes(toy, baseline):
    rule = "one:wrong_with_seed_5"
    toy("run", "one", "--seed", 5, "--out", "o", code=1, TOY=rule)
    toy("baseline", "o", "--out", "b")
    words = "run", "one", "--seed", 6, "--baseline", baseline
    assert "failed as expected" in toy(*words, "--out", "later", TOY=rule)
    (test,) = load_run(toy.folder / "later").tests()
    assert (test.passed, [case.seed for case in test.cases]) == (0, [5])
    assert "the baseline says Fail" in toy(*words, code=1)
    toy("baseline", "later", "--out", "b")
    assert "; seed 5;" in toy.read("b")


def test_a_crash_beside_an_overflow_may_end_as_that_does():
    wrong = Symptom.of("check", "", "expect_texels", "wrong")
    crash = Symptom.of("crash", "clFinish", "killed by SIGSEGV")
    first, second = IDS[:2]
    runs = [made_up(["buffers"], {first: x, second: crash}.get) for x in (wrong, crash)]
    for case in (case for run in runs for test in run.tests() for case in test.cases):
        case.status = Status.CRASH if case.symptom is crash else Status.FAIL
    ways = varying(runs)[second]
    assert varying(runs)["driver/exit"].verdicts == {Verdict.PASS, Verdict.CRASH}
    assert ways.verdicts == {Verdict.FAIL, Verdict.CRASH}
    assert ways.symptoms == {wrong.text, crash.text, "check:expect_guards"}


def test_runs_that_agree_excuse_no_exit():
    wrong = Symptom.of("check", "", "expect_contents", "wrong")
    runs = [made_up(["buffers"], dict.fromkeys(IDS[:3], wrong).get) for _ in range(2)]
    for _, crashed, unrun in (x.cases for run in runs for x in run.results.values() if x.cases):
        crashed.status, unrun.status = Status.CRASH, Status.MISSING
        crashed.symptom, unrun.symptom = Symptom.of("crash", "clFinish", "SIGSEGV"), None
    assert list(varying(runs)) == [IDS[2]]


def test_a_line_for_quick_cases_lists_no_failure():
    with pytest.raises(UsageProblem, match="only say Pass or Skip"):
        from_lines("commonfns/test_mix/quick,Fail", Path("b"), CATALOG)


QUICK = [CATALOG[f"commonfns/test_{name}"] for name in ("clamp", "mix")]
QUICK_IDS = [test.id + label for test in QUICK for label in test.quick]
WAYS = st.sampled_from([Verdict.PASS, Verdict.SKIP, Verdict.FAIL])


@given(st.dictionaries(st.sampled_from(QUICK_IDS), WAYS), WAYS)
def test_the_lines_for_a_quick_run_stand_for_just_its_results(some, rest):
    entries = dict.fromkeys(QUICK_IDS, rest) | some
    lines, taken = quick_rows.rows(entries | {x.id: Verdict.MISSING for x in QUICK}, CATALOG)
    lines += [f"{name},{entries[name].value}" for name in entries.keys() - taken]
    read = from_lines("\n".join(lines), Path("b"), CATALOG)
    assert (read.entries, read.partial) == (entries, {test.id for test in QUICK})


@pytest.mark.slow
def test_a_quick_baseline_is_short_and_still_tells_a_new_skip(toy):
    toy("run", "grid", "--quick", "--out", "o")
    toy("baseline", "o", "--out", "b")
    toy.write("b", toy.read("b").rstrip() + "  # mine\n")
    toy("baseline", "o", "--out", "b")
    assert toy.read("b").splitlines()[1:] == ["# mine", "toy/test_grid/quick,Pass"]
    toy("run", "grid", "--quick", "--baseline", "b")
    toy("run", "grid", "--quick", "--baseline", "b", code=1, TOY="grid/a=1/*:skip")

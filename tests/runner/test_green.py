"""Green means that everything asked for ran, and nothing got worse."""

import json

import pytest

CASE = "toy/test_grid/a=1/b=x"


@pytest.mark.slow
def test_a_case_that_begins_to_skip_is_red_and_the_same_skip_again_is_not(toy):
    before, after = {"TOY": "grid/a=3/*:skip"}, {"TOY": "grid/a=3/*:skip grid/a=1/b=x:skip"}
    toy("run", "grid", "--out", "a", **before)
    toy("baseline", "a", "--out", "b.csv")
    for baseline in "a", "b.csv":
        toy("run", "grid", "--baseline", baseline, **before)
        toy("run", "grid", "--baseline", baseline, "--out", "b", "--force", code=1, **after)
        assert toy.rows("b/failures.csv") == {CASE: "Skip"}
    toy("baseline", "b", "--out", "b.csv")
    toy("run", "grid", "--baseline", "b.csv", **after)


@pytest.mark.slow
def test_a_baseline_that_does_not_list_skips_makes_no_claim_about_them(toy):
    old = toy.write("b.csv", "# device: any\ntoy/test_grid,Pass\n")
    toy("run", "grid", "--baseline", old, TOY="grid/a=3/*:skip")
    toy("run", "one", "--out", "a")
    assert "which cases of toy/test_grid skip" in toy("baseline", "a", "--out", old)
    toy("run", "grid", "--baseline", old, TOY="grid/a=3/*:skip")


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["one", "--icd", "libnothing.so"], 3),
        (["nothing"], 2),
        (["--seed", "x"], 2),
        (["--oops"], 2),
    ],
)
def test_a_run_that_cannot_start_leaves_no_green_file(toy, words, code):
    toy("run", "one", "--out", "o")
    journal = toy.read("o/journal.jsonl")
    toy("run", *words, "--out", "o", "--force", code=code)
    left = [path.name for path in (toy.folder / "o").rglob("*") if path.is_file()]
    assert left == ["journal.jsonl.replaced"]
    assert toy.read("o/journal.jsonl.replaced") == journal


def test_a_run_may_replace_its_own_baseline_but_a_merge_no_shard(toy):
    toy("run", "one", "--out", "o", code=1, TOY="one:fail")
    toy("run", "one", "--out", "o", "--force", "--baseline", "o", TOY="one:fail")
    toy("merge", "o", "--out", "o", "--force", code=2)
    assert toy.rows("o/results.csv") == {"toy/test_one": "ExpectedFail"}


@pytest.mark.slow
@pytest.mark.parametrize("words", [["grid/a=1/b=x"], ["grid", "--skips", "skips"]])
def test_no_file_calls_a_part_a_whole_pass(toy, words):
    toy.write("skips", "a=[23]\nb=y")
    assert "only part of the test" in toy("run", *words, "--out", "o")
    assert [name for name, word in toy.rows("o/results.csv").items() if word == "Pass"] == [CASE]
    khronos = json.loads(toy.read("o/khronos/test_toy.json"))
    assert khronos["results"] == {"grid": "skip"}
    assert khronos["passed_in_part"] == {"grid": ["a=1/b=x"]}
    assert "passed: a=1/b=x" in toy.read("o/junit.xml")
    toy("baseline", "o", "--out", "b.csv")
    assert toy.read("b.csv").splitlines()[1:] == ["toy/test_grid,Missing", f"{CASE},Pass"]
    toy("run", "grid", "--baseline", "b.csv", TOY="grid/a=2/*:skip")
    assert "Fixes" not in toy("diff", toy.write("f", "grid/a=2/b=x,Fail"), "o/results.csv", code=1)


def test_a_shard_says_that_it_is_one(toy):
    toy("run", "toy", "--shard", "1/9", "--out", "o")
    assert json.loads(toy.read("o/khronos/test_toy.json"))["args"] == "--shard 1/9"


def test_an_unmet_requirement_is_in_every_file(toy):
    toy("run", "one", "--out", "a")
    toy("run", "one", "--out", "b", "--require", "cl_no_such", code=1)
    row = "require/the_device_lacks_cl_no_such"
    assert toy.rows("b/failures.csv") == {row: "Fail"}
    for name in "", "/results.csv", "/khronos/test_toy.json":
        assert f"{row}: absent -> Fail" in toy("diff", "a", f"b{name}", code=1)


@pytest.mark.slow
def test_what_a_list_leaves_out_is_no_fix(toy):
    toy("run", "one", "--out", "a", code=1, TOY="one:fail")
    toy("run", "one", "--out", "b", "--baseline", "a", TOY="one:fail")
    for old in "a", "a/failures.csv":
        assert "Fixes" not in toy("diff", old, "b/failures.csv")
        assert "Vanished" in toy("diff", old, toy.write("empty.csv", ""), code=1)


def test_an_empty_list_runs_nothing(toy):
    toy("run", "one", "--out", "o")
    assert "nothing was run" in toy("run", "--test-list", "o/failures.csv", "--out", "o", "--force")
    assert len(toy.toy_log()) == 1
    assert toy.read("o/results.csv") == ""


def test_a_renamed_list_of_failures_shows_no_fix(toy):
    toy("run", "grid", "one", "--out", "a", code=1, TOY="grid/a=1/*:fail")
    some = toy.write("some.csv", "grid/a=1/b=x,Fail")
    assert "Fixes" not in toy("diff", "a", some, code=1)


def test_chosen_steps_are_no_whole_pass(clcts):
    clcts("run", "sub_buffers_read_write", "--steps", "none", "--out", "o")
    assert set(clcts.rows("o/results.csv").values()) == {"Skip"}
    assert '"pass"' not in clcts.read("o/khronos/test_buffers.json")


def test_a_folder_that_is_its_own_baseline_outlasts_a_night_without_a_driver(toy):
    toy("run", "one", "--out", "o")
    words = ("run", "one", "--baseline", "o", "--out", "o", "--force")
    toy(*words, "--icd", "libnothing.so", code=3)
    toy(*words, code=1, TOY="one:skip")

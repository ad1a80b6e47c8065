"""Known failures are green and new ones red, down to one case."""

import json

import pytest

CASE = "toy/test_grid/a=1/b=x"


@pytest.mark.parametrize(
    ("baseline", "behaviour", "failures"),
    [
        (f"{CASE},Fail", "grid/a=1/b=x:fail", ""),
        ("toy/test_grid,Fail", "grid/a=1/*:fail", ""),
        (f"{CASE},Flake", "grid/a=1/b=x:flake", ""),
        (f"{CASE},Fail", "grid/a=1/*:fail", "toy/test_grid/a=1/b=y,Fail\n"),
        (f"{CASE},Fail", "grid/a=1/b=x:crash", f"{CASE},Crash\n"),
        (f"{CASE},Fail", "", f"{CASE},UnexpectedImprovement(Pass)\n"),
        ("toy/test_one,Pass", "one:skip", "toy/test_one,Skip\n"),
        ("toy/test_one,Pass", "one:flake", "toy/test_one,Flake\n"),
        ("toy/test_one,Pass\ntoy/test_gone,Pass", "", "toy/test_gone,Missing\n"),
    ],
)
def test_an_entry_excuses_only_itself(toy, baseline, behaviour, failures):
    words = ("run", "toy", "--exclude", "apart", "--baseline", toy.write("b.csv", baseline))
    output = toy(*words, "--out", "o", code=int(bool(failures)), TOY=behaviour)
    assert toy.read("o/failures.csv") == failures
    assert ("FAILED" in output) == bool(failures)


def test_flakes_skips_and_lists(toy):
    files = {"flakes": "_one$", "skips": "a=[12]", "test-list": "one\ngrid"}
    words = [word for name, text in files.items() for word in (f"--{name}", toy.write(name, text))]
    toy("run", *words, "--out", "o", TOY="one:flake grid/a=1/*:crash")
    assert toy.verdicts("o")["toy/test_one"] == "KnownFlake"
    assert {name for name, *_ in toy.toy_log()} == {"one", "grid/a=3/b=x", "grid/a=3/b=y"}
    assert "selection is empty" in toy("run", "one", "--skips", "flakes", code=2)


@pytest.mark.slow
def test_a_run_becomes_a_baseline_that_keeps_its_comments(toy):
    toy("run", "grid", "one", "--out", "a", code=1, TOY="grid/a=1/b=x:fail")
    toy.write(
        "b.csv", f"# ticket 7\n{CASE},Crash  # theirs\ntoy/test_one,Fail\ntoy/test_two,Pass\n"
    )
    toy("baseline", "a", "--out", "b.csv")
    lines = toy.read("b.csv").splitlines()[1:]
    assert lines == [
        "# ticket 7",
        f"{CASE},Fail,check:expect_that  # theirs",
        "toy/test_one,Pass",
        "toy/test_two,Pass",
    ]
    for baseline in "a", "b.csv", "a/failures.csv", "a/results.json", "a/khronos/test_toy.json":
        toy("run", "grid", "one", "--baseline", baseline, TOY="grid/a=1/b=x:fail")


@pytest.mark.slow
def test_a_baseline_of_another_device_is_warned_of(toy, intel, pocl):
    toy("run", "one", "--out", "a", "--icd", intel)
    assert "another device" in toy("run", "one", "--baseline", "a", "--icd", pocl)
    assert "another device" not in toy("run", "one", "--baseline", "a", "--icd", intel)


def test_upstreams_pass_excuses_only_the_skips_that_it_hides(bare, pocl):
    def run(test, code):
        bare.write("k.json", json.dumps({"cmd": "./test_pipes", "results": {test: "pass"}}))
        return bare("run", test, "--icd", pocl, "--baseline", "k.json", code=code)

    assert "FAILED" not in run("pipe_subgroup_readwrite_int", 0)
    assert "the baseline says Pass" in run("pipe_readwrite_int", 1)


@pytest.mark.slow
def test_diff_names_each_kind_of_change(toy):
    toy("run", "grid", "one", "two", "n1", "--out", "old", code=1, TOY="one:fail")
    toy("run", "grid", "one", "two", "n2", "--out", "new", code=1, TOY="grid/a=1/b=x:fail two:skip")
    output = toy("diff", "old", "new", code=1)
    for heading, line in {
        "Regressions": f"{CASE}: Pass -> Fail",
        "Fixes": "toy/test_one: Fail -> Pass",
        "Vanished": "toy/test_n1: Pass -> absent",
        "Newly skipped": "toy/test_two: Pass -> Skip",
        "New": "toy/test_n2: absent -> Pass",
    }.items():
        assert f"{heading} (1):\n  {line}\n" in output
    assert toy("diff", "new", "new") == "No change.\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "behaviour"),
    [(["grid/a=2"], ""), (["grid", "--skips", "skips"], ""), (["grid"], "grid/a=1/b=x:skip")],
    ids=["not chosen", "listed in --skips", "skips itself"],
)
def test_a_case_that_did_not_run_is_not_fixed(toy, words, behaviour):
    toy.write("skips", "a=1/b=x")
    toy("run", "grid", "--out", "old", code=1, TOY="grid/a=1/b=x:fail")
    toy("run", *words, "--out", "new", TOY=behaviour)
    assert "Fixes" not in toy("diff", "old", "new", code=1)
    if not behaviour:
        kept = f"{CASE},Crash\ntoy/test_grid,Fail\n"
        toy("baseline", "new", "--out", toy.write("b.csv", f"toy/test_grid/a=2/b=x,Fail\n{kept}"))
        assert toy.read("b.csv").partition("\n")[2] == kept


def test_leaving_out_a_case_does_not_excuse_a_lost_feature(bare, pocl):
    words = ("run", "pipe_info", "--icd", pocl, "--baseline", bare.write("b", "pipe_info,Pass"))
    for more in ("--exclude", "pipe_info/of=odd"), ("--skips", bare.write("s", "of=512")):
        assert "does not support pipes" in bare(*words, *more, code=1)


@pytest.mark.slow
def test_a_runs_own_csv_files_agree_with_it(toy):
    words = ("run", "one", "two", "--baseline")
    toy(*words, toy.write("b.csv", "one,Crash"), "--out", "a", TOY="one:crash")
    toy(*words, "a/results.csv", TOY="one:crash")
    assert toy("diff", "a/results.csv", "a") == "No change.\n"
    toy.write("old.csv", "toy/test_one,Fail,0.1\ntoy/test_two,Fail,0.1\n")
    assert "Vanished" in toy("diff", "old.csv", toy.write("new.csv", "one,Fail,0.1\n"), code=1)
    toy("diff", toy.write("gap.csv", "one,Missing,0.0\n"), "gap.csv")

"""--exhaustive, and the worst errors that numeric tests record."""

import json
import re

import pytest

SWEEP = ("run", "deep", "--exhaustive")


def pieces(toy):
    return [name.rpartition("=")[2] for name, *_ in toy.toy_log() if "n=1" in name]


def test_a_shard_of_a_sweep_is_no_pass_of_the_whole(toy):
    output = toy(*SWEEP, "--shard", "1/32", "--out", "o")
    first, second = toy.tests("o")["sweep"]["parts"]
    assert sorted(pieces(toy)) == sorted(
        ["None", "None", *(str(128 * n - 128) for n in (first, second))]
    )
    assert f"sweep (part {second} of 64) passed" in output
    assert set(toy.rows("o/results.csv").values()) == {"Skip"}
    assert json.loads(toy.read("o/khronos/test_deep.json"))["results"] == {"sweep": "skip"}
    for name in "junit.xml", "report.html":
        assert f"nly part {first}, {second} of the sweep" in toy.read(f"o/{name}")


def test_without_the_option_only_the_sample_runs(toy):
    toy("run", "deep")
    assert pieces(toy) == ["None"]


@pytest.mark.slow
def test_shards_resume_and_merge_into_the_whole_sweep(toy):
    words = (*SWEEP, "-j", 2, "--exclude", "sweep/n=2")
    toy(*words, "--shard", "1/2", "--out", "a")
    toy(*words, "--shard", "2/2", "--out", "b", "--max-time", 2, code=1, TOY="*:slow")
    assert toy.tests("b")["sweep"]["verdict"] == "Missing"
    toy("merge", "a", "b", "--out", "early", code=1)
    toy("resume", "b", "--max-time", 0)
    toy("merge", "a", "b", "--out", "all")
    assert toy.tests("all")["sweep"]["parts"] == list(range(1, 65))
    assert set(pieces(toy)) == {"None", *(str(128 * n) for n in range(64))}
    assert toy.rows("all/results.csv")["deep/test_sweep/n=1"] == "Pass"


@pytest.mark.slow
def test_a_sweep_and_a_sample_do_not_merge(toy):
    toy(*SWEEP, "--shard", "1/64", "--out", "a")
    toy("run", "deep", "--out", "b")
    assert "different --exhaustive" in toy("merge", "a", "b", "--out", "m", code=2)


@pytest.mark.slow
def test_a_crash_in_a_piece_spares_the_other_case(toy):
    toy(*SWEEP, "--steps", "1,129,257", "--out", "o", code=1, TOY="sweep/n=1/piece=128:crash")
    (case,) = (test := toy.tests("o")["sweep"])["cases"]
    assert (case["status"], case["steps"], test["passed"]) == ("crash", [129], 1)
    assert "sweep/n=2/piece=256" in [name for name, *_ in toy.toy_log()]
    assert "count from 1 to 8192" in toy(*SWEEP, "--steps", 8193, code=2)


@pytest.mark.slow
def test_only_a_sweep_finds_one_wrong_input(clcts, quirks):
    case, wrong = "fabs/scalar=float/width=2", quirks("fabs_is_wrong_once")
    clcts("run", case, "--exhaustive", "--steps", "5,7", **wrong)
    output = clcts("run", case, "--exhaustive", "--steps", "5,6", code=1, **wrong)
    assert re.search(r"rerun: .* --steps 6 --exhaustive", output)
    assert "needs --steps" in clcts("repro", case, "--exhaustive", "--out", "bug.c", code=2)
    clcts("repro", case, "--exhaustive", "--steps", 6, "--out", "bug.c", **wrong)
    assert len(clcts.read("bug.c")) < 40_000
    clcts.shell("cc bug.c -lOpenCL -o bug && ./bug")
    assert "`fabs(x)` of float2 is -" in clcts.shell("./bug", code=1, **wrong)


@pytest.mark.slow
def test_the_worst_error_is_kept_whether_or_not_the_test_passes(bare, intel, quirks):
    words = ("run", "--icd", intel, "sin/scalar=float", "--elements", 1024)
    bare(*words, "--out", "good")
    bare(*words, "--out", "bad", code=1, **quirks("sin_is_five_ulps_off"))
    (good,), (bad,) = (bare.tests(out)["sin"]["worst"] for out in ("good", "bad"))
    assert 0.49 < good["ulps"] <= good["limit"] == 4 < bad["ulps"] < 12
    assert bad["case"] == "/scalar=float/width=8"
    assert 1 < float(bad["inputs"].split()[0]) < 2
    for name in "log.txt", "report.html":
        assert f"{bad['ulps']:g} ULP (limit 4)" in bare.read(f"bad/{name}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("acting", "verdict"), [("", "UnexpectedImprovement(Pass)"), ("*=4096:fail", "ExpectedFail")]
)
def test_a_listed_failure_is_fixed_only_if_every_part_passes(toy, acting, verdict):
    words = (
        *SWEEP,
        "--exclude",
        "sweep/n=2",
        "--baseline",
        toy.write("b.csv", "deep/test_sweep/n=1,Fail\n"),
    )
    toy(*words, "--shard", "1/64", "--out", "one", TOY=acting)
    toy("baseline", "one", "--out", "b.csv")
    assert "n=1,Fail" in toy.read("b.csv")
    toy(*words, "--out", "all", code=int(not acting), TOY=acting)
    assert toy.tests("all")["sweep"]["verdict"] == verdict

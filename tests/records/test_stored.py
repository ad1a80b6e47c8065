"""Stored results open whole, in every format."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts import records
from clcts.records import CaseResult, Cause, Status, Symptom, Verdict, encode, pack, unpack
from clcts.runner.expectations.baseline import read_baseline
from clcts.runner.store.folder import load_run
from tests.support import CATALOG, DATA

RESULT = records.TestResult(
    "s/test_t", "", Status.PASS, Verdict.PASS, axes={"a": [*"xyz"], "b": [*"1234"]}
)
KINDS = [
    CaseResult(
        "", Status.SKIP, "no pipes", verdict=Verdict.SKIP, cause=Cause.LACKING, lacking=["pipes"]
    ),
    CaseResult("", Status.SKIP, "too large", verdict=Verdict.SKIP, seed=7),
    CaseResult("", Status.SKIP, "too large", verdict=Verdict.SKIP, unexpected=True),
    CaseResult("", Status.FAIL, "wrong", ["why"], Verdict.FAIL),
]


@given(st.dictionaries(st.sampled_from(RESULT.case_ids()), st.sampled_from(KINDS)))
def test_skips_are_stored_as_ranges_and_come_back(kinds):
    cases = [replace(kind, id=name) for name, kind in sorted(kinds.items())]
    record = json.loads(json.dumps(pack(replace(RESULT, cases=cases))))
    assert len(record["cases"]) == sum(kind in KINDS[2:] for kind in kinds.values())
    assert sorted(unpack(record, 2).cases, key=lambda case: case.id) == cases


def test_a_range_beyond_the_matrix_is_damage():
    with pytest.raises(ValueError, match="no such cases"):
        unpack(pack(RESULT) | {"skipped": [{"message": "", "ranges": [[0, 10**12]]}]}, 2)


def test_format_1_gains_its_causes():
    cases = [
        CaseResult("s/test_t/a=x/b=1", Status.SKIP, "listed in --skips"),
        CaseResult("s/test_t/a=x/b=2", Status.MISSING, "not run after 3 crashes or timeouts"),
    ]
    result = unpack(encode(replace(RESULT, cases=cases, reason="not run")), 1)
    assert [r.cause for r in (*result.cases, result)] == [
        Cause.LISTED,
        Cause.GAVE_UP,
        Cause.NOT_RUN,
    ]


def test_format_2_has_its_exits_moved_out_of_the_cases():
    last = "s/test_t/a=z/b=4"
    ending = CaseResult(last, Status.CRASH, "killed by SIGABRT", verdict=Verdict.CRASH)
    ending.cause, ending.unexpected = Cause.EXIT, True
    red = replace(RESULT, status=Status.CRASH, verdict=Verdict.CRASH, unexpected=True)
    result = unpack(pack(replace(red, cases=[ending], passed=12)), 2)
    assert (result.verdict, result.unexpected, result.cases) == (Verdict.PASS, False, [])
    assert result.exits == [replace(ending, id="driver/exit", after=last)]


@pytest.mark.parametrize(
    ("symptom", "message", "text"),
    [
        (
            Symptom("error", "clFinish", "CL_INVALID_VALUE (-30)"),
            "",
            "error:clFinish:CL_INVALID_VALUE",
        ),
        (Symptom("check", detail="expect_contents"), "", "check:expect_contents"),
        (Symptom("check", detail="helper"), "", ""),
        (Symptom("check", detail="expect_refusal"), "it returned an error, but not NULL", ""),
        (Symptom("check", detail="expect_contents"), "wrong; then, in clean-up: refused", ""),
    ],
)
def test_format_2_gains_as_much_of_a_symptoms_text_as_is_sure(symptom, message, text):
    case = replace(KINDS[-1], id="s/test_t/a=x/b=1", message=message, symptom=symptom)
    assert unpack(pack(replace(RESULT, cases=[case])), 2).cases[0].symptom.text == text


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["journal.jsonl", "results.json"])
@pytest.mark.parametrize("folder", sorted(path.name for path in DATA.glob("format-*")))
def test_results_of_each_format_open_whole(bare, folder, name):
    stored, document = (
        DATA / folder / name,
        json.loads((DATA / folder / "results.json").read_text()),
    )
    assert holds([pack(test) for test in load_run(stored).tests()], document["tests"])
    bare("baseline", stored, "--out", "b.csv")
    run, rows = load_run(stored), bare.read("b.csv").splitlines()
    listed = read_baseline(bare.folder / "b.csv", CATALOG).entries
    failing = [c for test in run.tests() for c in test.cases if c.status is Status.FAIL]
    assert rows[0].endswith("baseline format 3")
    assert failing and all(listed[case.id] is Verdict.FAIL for case in failing)
    then = read_baseline(DATA / folder / "baseline.csv", CATALOG).entries
    assert all(then[case.id] is Verdict.FAIL for case in failing)
    bare("report", stored, "--out", "page.html")
    assert "bytes written outside the range" in bare.read("page.html")


def test_a_newer_format_is_refused_by_name(bare):
    bare.write("results.json", '{"format_version": 99}')
    assert "needs a newer clcts" in bare("report", ".", "--out", "page.html", code=2)
    bare.write("b.csv", "# device: any; baseline format 4")
    assert "needs a newer clcts" in bare("diff", "b.csv", "b.csv", code=2)

"""A team's own known bugs, and ranges of driver versions."""

import json
from dataclasses import replace
from fnmatch import fnmatchcase

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from clcts import records
from clcts.errors import UsageProblem
from clcts.records import (
    EXIT_ID,
    Bug,
    CaseResult,
    DeviceRecord,
    Expectations,
    Findings,
    Request,
    Status,
    Symptom,
    Verdict,
    is_between,
)
from clcts.report.causes import like_known_bugs
from clcts.runner.expectations.bug_files import read_bugs
from clcts.runner.expectations.bug_index import BugIndex
from clcts.runner.expectations.known_bugs import bugs_of
from clcts.runner.expectations.verdicts import Judge

POCL = "Portable Computing Language"
NUMBERS = st.lists(st.integers(0, 12), min_size=1, max_size=4)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["platform", "bugs", "title", "cases", "ends", "versions"]), inner
        )
    ),
)


def document(platform="P", **bug):
    bugs = [{"title": "a reason", "cases": ["toy/test_one"], **bug}]
    return json.dumps({"format_version": 1, "drivers": [{"platform": platform, "bugs": bugs}]})


def dotted(numbers):
    return ".".join(map(str, numbers))


@pytest.mark.slow
def test_they_are_expected_with_their_ticket_and_outlive_the_file(toy):
    toy("run", "one", "--out", "o")
    platform = toy.results("o")["device"]["platform"].upper()
    text = document(platform, cases=[" Toy/test_grid/*/b=y", "toy/test_one"], ticket="BUG-7")
    toy.write("bugs.json", "\ufeff" + text.replace(", ", ",\r\n"))
    words = ("run", "grid", "one", "--known-bugs-file", "bugs.json", "--out", "o", "--force")
    assert "a reason (BUG-7)" in toy(*words, TOY="grid/*y:fail one:crash")
    assert (
        toy.results("o")["request"]["expectations"]["own_bugs"][0]["bugs"][0]["ticket"] == "BUG-7"
    )
    assert "a known bug should fail it: a reason (BUG-7)" in toy(*words, code=1, TOY="grid/*y:fail")
    toy.write("bugs.json", document(platform, versions=["9999", ""]))
    toy(*words, code=1, TOY="one:fail")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "bugs.json:1: not valid"),
        ("[]", "format_version"),
        (document().replace(": 1,", ": 2,"), "format_version is 2"),
        (document(version="3"), "driver 1, bug 1: there is no field 'version'"),
        (document(versions=["7", "3"]), "no range"),
        (document(versions="3.1"), "a first and a last"),
        (document().replace('"title": "a reason", ', ""), "needs the field 'title'"),
        (document(title=" "), "needs a title"),
        (document(cases="toy/*"), "expected list"),
        (document(ends=["skip"]), "among pass, fail, crash, timeout"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    (path := tmp_path / "bugs.json").write_text(text)
    with pytest.raises(UsageProblem, match=cause):
        read_bugs(path)


@given(JSON)
def test_any_json_is_read_or_refused(tmp_path_factory, driver_entry):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps({"format_version": 1, "drivers": [driver_entry]}))
    try:
        assert read_bugs(path)[0].platform == driver_entry["platform"]
    except UsageProblem as problem:
        assert "driver 1" in str(problem)


@given(NUMBERS, NUMBERS, NUMBERS)
def test_a_range_has_both_ends_and_all_that_begins_as_the_last(first, version, last):
    expected = first <= version and version <= [*last, 99]
    assert (
        is_between(f"Build {dotted(version)}+debian-9", [dotted(first), dotted(last)]) == expected
    )
    assert is_between(dotted(version), ["", ""])


def device_of(platform, version, spec="cpu:0"):
    return DeviceRecord(spec, "", "", platform, "", "", version, "")


def test_in_another_version_of_its_range_a_confirmed_bug_may_pass():
    drivers = [Findings("", "P", "2.1", [Bug("a", ["toy"])], ["2", "3"])]
    found = [bugs_of(device_of("P", version), drivers) for version in ("2.1", "3.4", "4.0")]
    assert [[bug.may_pass for bug in bugs] for bugs in found] == [[False], [True], []]


def test_on_another_kind_of_host_our_bugs_may_pass():
    def must_fail(host):
        device = replace(device_of(POCL, "3.1+debian"), host=host)
        assert bugs_of(device)
        return any(not bug.may_pass for bug in bugs_of(device))

    hosts = "x86_64-linux-gnu", "", "aarch64-linux-gnu", "i386-linux-gnu", "win-amd64"
    assert list(map(must_fail, hosts)) == [True, True, False, False, False]


def test_a_red_run_is_told_of_a_neighbouring_version():
    device = DeviceRecord("cpu:0", "", "", POCL, "", "", "7.2", "")
    judge = Judge(Request([], "", expectations=Expectations(known_bugs=True)), device)
    symptom = Symptom.of("check", detail="expect_contents", damage="wrong")
    names = "generated/test_reduced_load_kept_across_store/build=optimised", "a/test_b"
    cases = [judge.case(CaseResult(x, Status.FAIL, symptom=symptom)) for x in names]
    assert all(case.unexpected for case in cases)
    (line,) = like_known_bugs([records.TestResult("", "", Status.FAIL, Verdict.FAIL, cases=cases)])
    assert line.startswith("1 of the 2 red cases match the known bugs of PoCL 7.1")


def judge_with(*bugs):
    expected = Expectations(own_bugs=[Findings("", "P", bugs=list(bugs))])
    return Judge(Request([], "", expectations=expected), DeviceRecord("", "", "", "P", *[""] * 4))


def test_any_entry_that_has_the_end_excuses_a_case():
    judge = judge_with(Bug("a", ["toy/test_grid/a=1"], [Status.CRASH]), Bug("b", ["toy/*/b=x"]))
    assert judge.case(CaseResult("toy/test_grid/a=1/b=x", Status.FAIL)).known_bug == "b"


def test_a_crash_at_exit_needs_an_entry_of_its_own():
    for patterns, is_red in ((["toy/test_one"], True), ([EXIT_ID], False)):
        case = CaseResult(EXIT_ID, Status.CRASH, after="toy/test_one")
        assert judge_with(Bug("a", patterns)).exit(case, "", [case.after]).unexpected == is_red


PIECES = st.sampled_from(["toy", "test_grid", "a=1", "b=x", "/", "/", "*", "?", "[ab]", "[/]"])


@given(st.lists(st.lists(PIECES, min_size=1, max_size=7).map("".join), max_size=9))
@example(["toy/test_grid/a=1", "toy/test_grid/a=", "*/b=x", "toy/*/a=1/*", "t?y", "toy/test_gri"])
def test_the_index_finds_just_the_bugs_whose_globs_match(patterns):
    name, bugs = "toy/test_grid/a=1/b=x", [Bug("a", [pattern]) for pattern in patterns]
    index = BugIndex(bugs)
    assert index.of(name) == [x for x in bugs if fnmatchcase(f"{name}/", f"{x.cases[0]}/*")]
    assert index.touches("toy/test_grid") or not index.of(name)

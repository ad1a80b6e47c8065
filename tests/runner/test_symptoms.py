"""What excuses one failure excuses no other in the same case."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import Failure
from clcts.records import Symptom, is_among, is_named, others_than
from clcts.runner.worker.symptoms import symptom_of

FAILS, REFUSED = "check:expect_that", "error:clCreateBuffer:CL_INVALID_BUFFER_SIZE"
SANITIZER = "--fail-on-output", "Sanitizer"
TGAMMA = "math_brute_force/test_tgamma/scalar=float/width=1"


@pytest.fixture
def expecting(toy, devices):
    """The arguments that run `one`, with a known bug that has these fields."""
    platform = next(
        d["platform"] for d in devices if d["library"] == toy.variables["OCL_ICD_VENDORS"]
    )

    def words(driver={}, **fields):  # noqa: B006
        bugs = [{"title": "a reason", "cases": ["toy/test_one"], **fields}]
        document = {
            "format_version": 1,
            "drivers": [{"platform": platform, "bugs": bugs, **driver}],
        }
        return "run", "one", "--known-bugs-file", toy.write("bugs.json", json.dumps(document))

    return words


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (("error", "clFinish", "CL_INVALID_VALUE (-30)"), "error:clFinish:CL_INVALID_VALUE"),
        (("check", "", "expect_info", "CL_MEM_HOST_PTR"), "check:expect_info:CL_MEM_HOST_PTR"),
        (("check", "", "expect_within", "nan: sin(x)"), "check:expect_within:nan:sin_x"),
        (
            ("build", "clBuildProgram", "undefined symbol _Z_foo"),
            "build:clBuildProgram:undefined_symbol",
        ),
        (("crash", "clFinish", "killed by SIGSEGV"), "crash:clFinish:SIGSEGV"),
        (("crash", "", "the process exited with status 2"), "crash:no_call:exited_2"),
        (("timeout", "clBuildProgram"), "timeout:clBuildProgram"),
    ],
)
def test_the_text_of_each_kind(parts, text):
    assert Symptom.of(*parts).text == text


@given(st.sampled_from(["check", "error", "build", "output", "crash"]), st.text(), st.text())
def test_any_text_is_a_safe_cell_that_matches_itself(kind, detail, damage):
    text = Symptom.of(kind, "clFinish", detail, damage).text
    assert re.fullmatch(r"[A-Za-z0-9_:]+", text)
    assert is_among(text, [text]) and is_among(text, [kind.upper()])
    assert not others_than([text], [text])
    assert not is_among(text, ["timeout"])


@pytest.mark.parametrize(
    ("now", "listed", "is_excused"),
    [
        ("check:expect_within:nan", "check:expect_within", True),
        ("check:expect_within", "check:expect_within:nan", True),
        ("check:expect_within:wrong", "check:expect_within:nan", False),
        ("check:expect_within_more", "check:expect_within", False),
        ("crash:clFinish:SIGSEGV", "crash:clFlush:SIGABRT", True),
        ("crash:clFinish:SIGABRT output:overflow", "crash:clFinish:SIGABRT", False),
        ("check:expect_equal output:overflow", "", False),
        ("output:overflow", "", False),
        ("crash:clFinish:SIGSEGV", "check:expect_that", False),
    ],
)
def test_a_baseline_is_compared_by_what_both_sides_have(now, listed, is_excused):
    assert (not others_than(now.split(), listed.split())) == is_excused


@pytest.mark.parametrize(
    ("fields", "behaviour", "code"),
    [
        ({"symptoms": ["error:clCreate*:cl_invalid_buffer_size"]}, "refused", 0),
        ({"symptoms": [FAILS]}, "refused", 1),
        ({"symptoms": [FAILS]}, "fail_and_overrun", 1),
        ({"symptoms": [FAILS], "most_ulps": 5}, "fail", 1),
        ({"says": "heap-buffer"}, "fail_and_print", 0),
        ({"says": "something else"}, "fail_and_print", 1),
    ],
)
def test_a_known_bug_excuses_only_its_own_symptom(toy, expecting, fields, behaviour, code):
    output = toy(*expecting(**fields), code=code, TOY=f"one:{behaviour}")
    assert ("confirmed driver bug: a reason" in output) == (not code)
    assert bool(re.search(r"symptom: \w+:.*; but its known bug has ", output)) == bool(code)


def test_a_bug_of_one_kind_of_device_is_not_expected_of_another(toy, expecting):
    toy(*expecting({"kind": "CPU"}), TOY="one:fail")
    toy(*expecting({"kind": "gpu"}), code=1, TOY="one:fail")


@pytest.mark.slow
def test_a_bug_that_may_pass_and_did_is_named(toy, expecting):
    words = expecting(ends=["pass", "fail"])
    assert "Not seen, so perhaps fixed: a reason" in toy(*words)
    assert "perhaps fixed" not in toy(*words, TOY="one:fail")
    assert "perhaps fixed" not in toy(*words, "two", TOY="one:skip")
    assert "perhaps fixed" not in toy(*words, "two", "--skips", toy.write("skips", "test_one"))
    assert "perhaps fixed" not in toy(*expecting(ends=["pass", "fail"], cases=["toy/test_two"]))


@pytest.mark.slow
def test_a_baseline_excuses_only_the_symptom_that_it_had(toy):
    toy("run", "one", "--out", "old", code=1, TOY="one:fail")
    toy("baseline", "old", "--out", "b.csv")
    assert toy.read("b.csv").splitlines()[1:] == [f"toy/test_one,Fail,{FAILS}"]
    for baseline in "old", "b.csv":
        words = "run", "one", "--baseline", baseline, "--out", "new", "--force"
        toy(*words, TOY="one:fail")
        output = toy(*words, code=1, TOY="one:refused")
        assert f"symptom: {REFUSED}; but the baseline has {FAILS}" in output
        changes = toy("diff", baseline, "new", code=1)
        assert (
            f"Regressions (1):\n  toy/test_one: Fail -> Fail (was {FAILS}; is {REFUSED})" in changes
        )
    toy("baseline", "new", "--out", "b.csv")
    assert toy.read("b.csv").splitlines()[1:] == [f"toy/test_one,Fail,{REFUSED}"]


@pytest.mark.parametrize(
    ("option", "text", "behaviour"),
    [
        ("--baseline", "one,Fail", "fail_and_print"),
        ("--baseline", f"one,Fail,{FAILS}", "print"),
        ("--baseline", "one,Crash", "crash_and_print"),
        ("--flakes", "one", "fail_and_print"),
        ("--baseline", "one,Fail", "print"),
        ("--baseline", "one,Flake", "print"),
        ("--flakes", "one", "print"),
    ],
)
def test_an_expected_failure_does_not_swallow_a_report(toy, option, text, behaviour):
    words = "run", "one", option, toy.write("file", text), *SANITIZER
    assert "the driver printed: ERROR" in toy(*words, code=1, TOY=f"one:{behaviour}")


@pytest.mark.parametrize(
    "line",
    [
        "==7==ERROR: AddressSanitizer: {} on address 0x602000000011 at pc 0x4f2b1c",
        "Validation Error: [ VUID-{}-00912 ] Object 0: handle = 0x55d0",
    ],
)
def test_reports_of_different_faults_have_different_symptoms(line):
    faults = "heap-buffer-overflow", "heap-use-after-free", "stack-buffer-overflow"
    assert len({Symptom.of("output", "", line.format(fault)).text for fault in faults}) == 3


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        (f"{FAILS}+output:addresssanitizer", FAILS),
        ("error:clCreateBuffer", REFUSED),
        ("error:clCreate*", "error:clCreate*"),
    ],
)
def test_an_updated_baseline_excuses_no_more_than_the_run_had(toy, listed, written):
    toy("run", "one", "--out", "o", code=1, TOY="one:refused" if "error" in listed else "one:fail")
    toy("baseline", "o", "--out", toy.write("b.csv", f"toy/test_one,Fail,{listed}"))
    assert toy.read("b.csv").splitlines()[1:] == [f"toy/test_one,Fail,{written}"]


@pytest.mark.parametrize(
    ("cell", "code"), [("error: wrong on gen9", 0), ("ticket:12", 0), ("chek:expect_that", 2)]
)
def test_a_remark_is_no_symptom_and_a_misspelt_symptom_no_remark(toy, cell, code):
    toy("run", "one", "--baseline", toy.write("b", f"one,Fail,{cell}"), code=code, TOY="one:fail")


@pytest.mark.slow
def test_a_report_that_comes_and_goes_can_be_in_a_baseline(toy):
    toy("run", "one", *SANITIZER, "--out", "o", code=1, TOY="one:print_once")
    toy("baseline", "o", "--out", "b.csv")
    assert "toy/test_one,Flake,output:addresssanitizer_heap_buffer_overflow" in toy.read("b.csv")
    toy.write("toy.log", "")
    toy("run", "one", *SANITIZER, "--baseline", "b.csv", TOY="one:print_once")


@pytest.mark.parametrize("text", ["check:expect_called:overdue", "check:expect_info:CL_A:size"])
def test_a_bugs_symptom_does_not_stand_for_one_that_adds_a_marker(text):
    assert not is_named(text, [text.rpartition(":")[0]])
    assert is_named(text, [text]) and is_named(text, ["check"])


def test_stray_bytes_after_a_build_log_do_not_change_its_symptom():
    failure = Failure("refused")
    failure.call, failure.log = "clLinkProgram", "Unknown link options: \\xc0\n\\x9fO\\x85"
    assert symptom_of(failure).text == "build:clLinkProgram:unknown_link_options"


@pytest.mark.slow
def test_each_of_several_patterns_fails_a_case(toy):
    other = "--fail-on-output", "data race"
    for words in (*SANITIZER, *other), (*other, *SANITIZER):
        toy("run", "one", *words, code=1, TOY="one:print")


@pytest.mark.slow
def test_a_report_is_expected_only_by_name(toy, expecting):
    toy(*expecting(ends=["pass", "fail"]), *SANITIZER, code=1, TOY="one:print")
    toy(*expecting(symptoms=[FAILS, "output:*"]), *SANITIZER, TOY="one:fail_and_print")
    toy("run", "one", *SANITIZER, "--out", "old", code=1, TOY="one:fail_and_print")
    toy("run", "one", *SANITIZER, "--baseline", "old", TOY="one:fail_and_print")


@pytest.mark.parametrize(
    ("fault", "symptom"),
    [
        ("nothing_builds", "build:clBuildProgram:"),
        ("launches_are_refused", "error:clEnqueueNDRangeKernel:CL_OUT_OF_RESOURCES"),
        ("launch_does_nothing", "check:expect_within:unwritten"),
        ("tgamma_is_garbage", "check:expect_within:wrong"),
    ],
)
@pytest.mark.slow
def test_an_inaccurate_tgamma_excuses_nothing_else(bare, known_pocl, quirks, fault, symptom):
    output = bare("run", "--icd", known_pocl, "--known-bugs", TGAMMA, code=1, **quirks(fault))
    assert f"symptom: {symptom}" in output
    assert "onfirmed driver bug" not in output


@pytest.mark.parametrize("option", ["--baseline", "--known-bugs-file"])
def test_the_rerun_line_of_an_unexpected_pass_is_red(toy, expecting, option):
    words = expecting() if "bugs" in option else ("run", "one", option, toy.write("b", "one,Fail"))
    line = re.search(r"rerun: (.*)", toy(*words, code=1))[1]
    assert "passed unexpectedly" in toy.shell(f"cd / && {line}", code=1)


@pytest.mark.slow
def test_a_timeout_that_is_given_is_not_cut_for_a_known_hang(toy, expecting):
    words = *expecting(ends=["pass", "timeout"]), "--quick"
    assert "no answer within 5 s" in toy(*words, TOY="one:dawdle")
    assert "PASSED" in toy(*words, "--timeout", 60, TOY="one:dawdle")


def test_patterns_that_match_no_id_get_a_warning(toy, expecting):
    words = expecting(cases=["toy/test_one", "toy/test_grid/*/b=z", "toy/one", "pipes/*_info"])
    skips = toy.write("skips", "^toy/test_two$\ntest_gird\n^pipes/")
    output = toy(*words, "--skips", skips, TOY="one:fail")
    assert "skips: no id of clcts matches 'test_gird'\n" in output
    assert "bugs.json: no id of clcts matches 'toy/test_grid/*/b=z', 'toy/one'\n" in output


@pytest.mark.slow
def test_a_file_of_many_ids_is_read_up_to_its_limit(toy, expecting):
    cases = [f"wide/test_row_{'ab*'[n % 3]}/n={n}" for n in range(40_000)]
    words = expecting(cases=cases, ends=["pass", "fail"])
    assert "matches 'wide/test_row_a/n=24'" in toy(*words, "wide", TOY="row_c/n=2:fail")
    toy(*words, "wide", code=1, TOY="row_c/n=3:fail")
    assert "limit of 16 MiB" in toy(*expecting(cases=cases * 20), code=2)


def test_a_foreign_id_may_hold_any_text(toy):
    names = "program@execute@demo@add two ints", "api@clGetDeviceIDs #2", "a@vload char, 2"
    text = "".join(f"{name},Fail\n" for name in (*names, "toy/test_one"))
    output = toy("run", "one", "--baseline", toy.write("b", text), TOY="one:fail")
    assert "ignoring 3 entries" in output

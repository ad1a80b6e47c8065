"""Groups of failures, and what a diff says of them."""

import zlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clcts.harness import DriverError, Error
from clcts.records import CaseResult, Status, Symptom
from clcts.report.causes import groups_of
from clcts.report.compare import compare, other_differences, results_of
from clcts.report.signatures import signature_of
from clcts.runner.worker.symptoms import last_words, symptom_of

from .runs import made_up

WRONG = Symptom.of("check", "", "expect_within")
REFUSED = Symptom.of("error", "clEnqueueFillBuffer", "CL_INVALID_VALUE (-30)")


def having(*parts, symptom=WRONG):
    return lambda name: symptom if set(parts) <= set(name.split("/")) else None


def test_overlapping_faults_are_told_apart_by_their_axes():
    faults = (
        having("width=3"),
        having("scalar=double"),
        having("test_buffer_fill_int", symptom=REFUSED),
    )
    run = made_up(
        ["math_brute_force", "commonfns", "buffers"],
        lambda name: next(filter(None, (fault(name) for fault in faults)), None),
    )
    groups = groups_of(run.tests())
    assert {group.traits for group in groups} == {"width=3", "scalar=double", ""}
    assert len(groups) == 3 and groups[-1].cause.startswith("clEnqueueFillBuffer returns")
    smallest = next(x for x in groups if x.traits == "scalar=double").smallest.id
    assert {part for part in smallest.split("/") if part.startswith("width=")} <= {"width=1"}


def test_a_fault_of_two_widths_is_one_group():
    run = made_up(["commonfns"], lambda name: having("width=8")(name) or having("width=16")(name))
    assert [group.traits for group in groups_of(run.tests())] == ["width=8 or 16"]


@settings(max_examples=15)
@given(st.integers(1, 50), st.integers(0, 99))
def test_every_red_case_is_in_one_group_and_the_largest_leads(rarity, salt):
    def symptom(name):
        number = zlib.crc32(name.encode(), salt)
        return (WRONG, REFUSED)[number >> 20 & 1] if number % rarity == 0 else None

    tests = made_up(["commonfns", "geometrics"], symptom).tests()
    groups = groups_of(tests)
    grouped = [case.id for group in groups for case in group.cases]
    assert sorted(grouped) == sorted(case.id for test in tests for case in test.cases)
    assert [len(x.cases) for x in groups] == sorted((len(x.cases) for x in groups), reverse=True)


def test_one_complaint_of_a_compiler_is_one_symptom():
    def complaint(log):
        error = DriverError("clBuildProgram", Error.BUILD_PROGRAM_FAILURE)
        error.log = log
        try:
            raise error
        except DriverError:
            return symptom_of(error)

    first = complaint("started\n/tmp/a1.cl:3:9: error: call to 'sin' is ambiguous\n")
    assert first == complaint("error: <kernel>:70:1: call to 'cos' is ambiguous")
    assert first != complaint("<kernel>:3:9: error: expected ';'")
    assert complaint("error: \x1bc\a").detail.isprintable()


def changes(old, new):
    return compare(results_of(old), results_of(new))


def test_a_red_case_that_fails_in_another_way_is_a_regression():
    old, same, new = (
        made_up(["geometrics"], having("test_geom_cross", symptom=x))
        for x in (WRONG, WRONG, REFUSED)
    )
    assert not changes(old, same)
    assert {change.kind for change in changes(old, new)} == {"regression"}
    assert "was check:expect_within; is error:" in changes(old, new)[0].note


@pytest.mark.parametrize(
    ("old", "kind"),
    [
        ({"version": "0", "selection": ""}, "new"),
        ({}, "new"),
        ({"selection": "commonfns"}, "regression"),
        ({"version": "0", "selection": "commonfns"}, "regression"),
        ({"shard": (1, 1)}, "regression"),
    ],
)
def test_a_failing_test_is_new_if_the_older_clcts_lacked_it(old, kind):
    before = made_up(["commonfns"], having("nothing"), **old)
    after = made_up(["commonfns", "geometrics"], having("test_geom_cross"))
    assert {change.kind for change in changes(before, after) if "cross" in change.id} == {kind}


def test_so_is_a_case_of_a_value_that_an_axis_gained():
    before, after = (
        made_up(["commonfns"], having("nothing")),
        made_up(["commonfns"], having("width=3")),
    )
    assert {change.kind for change in changes(before, after)} == {"regression"}
    for test in before.results.values():
        test.axes = {name: [x for x in axis if x != "3"] for name, axis in test.axes.items()}
    assert {change.kind for change in changes(before, after)} == {"new"}


def test_what_else_differs():
    old, new = made_up([], None), made_up([], None, "2", "pipes", seed=5, large=True)
    assert [*other_differences(results_of(old), results_of(new))] == [
        "seed",
        "depth",
        "selection",
        "clcts",
    ]


@pytest.mark.slow
def test_new_tests_are_taken_in_without_a_regression(toy):
    toy("run", "one", "--out", "old")
    toy("baseline", "old", "--out", "base.csv")
    toy("run", "one", "two", "--seed", 1, "--out", "new", code=1, TOY="one:fail two:fail")
    assert "seed: 0 -> 1\n  selection: one -> one two" in toy("diff", "old", "new", code=1)
    assert "such as toy/test_one," in toy("baseline", "new", "--out", "base.csv", "--only-new")
    assert toy.read("base.csv").splitlines()[1:] == [
        "toy/test_one,Pass",
        "toy/test_two,Fail,check:expect_that",
    ]
    assert "lists no pass" in toy(
        "baseline", "new", "--out", "new/failures.csv", "--only-new", code=2
    )


@pytest.mark.parametrize(
    ("symptom", "message", "title"),
    [
        (WRONG, "`tgamma(x)` of float4: lane 1 is 2", "tgamma(float) is wrong"),
        (
            Symptom.of("check", "", "expect_within", "zero_sign:r"),
            "`fract(x, p)` of half, as it returns: lane 0 is 0",
            "fract(half) gives zeros of the wrong sign",
        ),
        (
            replace(
                Symptom.of("check", "", "expect_guards", "after"), command="clEnqueueCopyImage"
            ),
            "bytes written outside the range",
            "clEnqueueCopyImage writes outside the buffer",
        ),
        (
            Symptom.of("check", "", "expect_info", "CL_MEM_SIZE"),
            "",
            "CL_MEM_SIZE is answered wrongly",
        ),
        (
            replace(
                Symptom.of("crash", "clBuildProgram", "killed by SIGABRT"),
                said=last_words("LLVM ERROR: Cannot emit physreg copy\nStack dump:\n"),
            ),
            "",
            "the compiler aborts: Cannot emit physreg copy",
        ),
        (Symptom.of("timeout", "clBuildProgram"), "", "a build takes longer than --timeout"),
    ],
)
def test_a_title_is_in_the_users_words(symptom, message, title):
    assert (
        signature_of(CaseResult("s/test_t", Status.FAIL, message, symptom=symptom)).title == title
    )


def _named(tests, names):
    """Each test's cases are about these functions in turn."""
    for test in tests:
        for number, case in enumerate(test.cases):
            case.message = f"`{names[number % len(names)]}(x)` of float: lane 0 is 1"
    return tests


def test_the_forms_of_one_function_are_one_group():
    tests = made_up(["geometrics"], having("test_geom_cross")).tests()
    forms = ["convert_uint_sat", "convert_uint4_sat_rtz", "convert_uint16_sat"]
    assert len(groups_of(_named(tests, forms))) == 1
    assert len(groups_of(_named(tests, ["exp2", "exp10"]))) == 2


def test_functions_that_are_wrong_in_only_one_test_are_one_group():
    tests = made_up(["geometrics"], having("test_geom_dot")).tests()
    (group,) = groups_of(_named(tests, ["erf", "pow", "log"]))
    assert group.cause == "erf, pow, log go wrong"


def test_unnamed_wrong_data_joins_only_its_own_test():
    unnamed = Symptom.of("check", "", "expect_contents", "wrong")
    tests = made_up(["geometrics"], having(symptom=unnamed)).tests()
    red = [test for test in tests if len(test.cases) > 1][:4]
    red[0].cases[0].symptom = replace(unnamed, command="clEnqueueFillBuffer")
    assert len(groups_of(red)) == len(red) == 4


def test_aborts_with_different_assertions_are_different_groups():
    def abort(name):
        said = last_words(f"python: a.h:5: f(): Assertion `{name.split('/')[1]}' failed.\n")
        return replace(Symptom.of("crash", "clBuildProgram", "killed by SIGABRT"), said=said)

    tests = made_up(["geometrics"], abort).tests()
    assert len(groups_of(tests)) == len(tests)


def test_crashes_without_a_reason_go_with_the_wrong_data_of_their_test():
    wrong = replace(Symptom.of("check", "", "expect_equal", "outside"), command="clEnqueueFill")
    ways = [wrong, *(Symptom.of("crash", call, "killed by SIGSEGV") for call in "abc")]
    tests = made_up(["geometrics"], lambda name: ways[zlib.crc32(name.encode()) % 4]).tests()
    (group,) = groups_of([test for test in tests if wrong in [x.symptom for x in test.cases]])
    assert group.cause == "clEnqueueFill writes outside its range, and the process dies"

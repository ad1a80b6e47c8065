"""Each argument of upstream's programs has its effect, is refused, or is said to be ignored."""

import pytest

from clcts.errors import UsageProblem
from clcts.harness import Suite, Tag, axes
from clcts.runner.plan.commands import cases_of, program_tests
from clcts.runner.plan.selection import spelled_out
from clcts.runner.plan.words import parse
from tests.support import CATALOG

MATH, STREAMS = "math_brute_force", "images_kernel_read_write"


def parsed(line):
    name, *words = line.split()
    return parse(words, CATALOG.suite(name))


def planned(line):
    return cases_of(CATALOG, CATALOG.suite(line.split()[0]), parsed(line))


def ids(line):
    cases, _ = planned(line)
    return {name + x for name, labels in cases.items() for x in spelled_out(CATALOG[name], labels)}


def values(line, axis):
    parts = (part.partition("=") for case in ids(line) for part in case.split("/"))
    return {value for name, _, value in parts if name == axis}


@pytest.mark.parametrize(
    ("line", "axis", "left"),
    [
        (f"{MATH} sin -1 -2", "width", "2"),
        (f"{MATH} sin -1", "width", "1"),
        (f"{MATH} sin -d16", "width", "16"),
        (f"{MATH} sin -s1", "width", "1"),
        (f"{MATH} sin -w[64]4", "width", "4"),
        (f"{MATH} sin -dg", "scalar", "float float_relaxed"),
        (f"{MATH} sin -f", "scalar", "half double float_relaxed"),
        (f"{MATH} sin -rd -d", "scalar", "half float double"),
        ("half roundTrip -dt", "scalar", "float"),
        ("conversions -w uint_uchar", "target", "uint"),
        ("conversions -m uint_uchar float_rte_int", "source", "uchar int"),
        ("conversions -dh 0 110", "source", "uchar char ushort short uint int float ulong long"),
        ("conversions 1040", "rounding", "default rte rtz rtp rtn"),
        ("conversions 7 2", "rounding", "rtp rtn"),
        ("allocations multiple single", "objects", "single"),
        ("c11_atomics atomic_load -noGlobalVariables", "place", "global local declared generic"),
        ("c11_atomics svm_atomic_load -noGenericAddressSpace", "place", "global"),
        ("thread_dimensions quick_2d* -n 100", "size", "1x1 1x16 16x1 16x16"),
    ],
)
def test_words_choose_cases(line, axis, left):
    assert values(line, axis) == set(left.split())


def test_a_conversion_by_name_and_by_number():
    case = "conversions/test_conversions/source=float/target=uchar_sat/rounding=rte/width=3"
    assert ids("conversions uchar_sat_rte_float -3") == ids("conversions 76 1 -3") == {case}
    assert ids("conversions 0") == ids("conversions")


def test_math_functions_by_number():
    """Upstream runs one more than the count, and does not number its test of edge cases."""
    tests = {name.partition("/test_")[2] for name in planned(f"{MATH} 8 2")[0]}
    assert tests == {"atanpi", "atan2", "atan2pi", "math_edge_cases"}
    numbered = CATALOG.suite(MATH).words["{}"].numbered
    assert {x.partition("/")[2] for x in numbered} ^ {*program_tests(CATALOG, MATH)} == {
        "math_edge_cases"
    }


@pytest.mark.parametrize(
    ("line", "settings"),
    [
        ("contractions -s1234", {"seed": 1234}),
        ("contractions -s7 randomize", {"seed": 7}),
        ("contractions randomize", {"seed": None}),
        ("allocations single 5 all", {"repeat": 5}),
        ("buffers 5", {"elements": 5}),
        ("buffers -t 2", {"threads": 2}),
        ("buffers --num-worker-threads 4 -m", {"jobs": 4}),
        ("conversions -a", {"exhaustive": None}),
        ("conversions -aa", {}),
        (f"{MATH} -s", {"fail_fast": None}),
    ],
)
def test_words_set_options(line, settings):
    assert {name: word.number for name, word in parsed(line).settings.items()} == settings


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("buffers -w", "-w"),
        ("buffers 0", "0"),
        ("select -4", "-4"),
        ("spirv_new --skip-spirv-version-check", "--skip-spirv-version-check"),
        ("allocations 50%", "50%"),
        ("allocations do_not_execute", "do_not_execute"),
        ("device_execution -kernelName x", "-kernelName x"),
        ("c11_atomics -maxDeviceThreads 8", "-maxDeviceThreads 8"),
        (f"{STREAMS} 2D CL_MEM_USE_HOST_PTR", "CL_MEM_USE_HOST_PTR"),
        ("images_clgetinfo 2D debug_trace", "debug_trace"),
        (f"{MATH} -1 -2", "-1"),
        ("half -[16]", "-[16]"),
    ],
)
def test_an_ignored_word_is_named(line, word):
    (note,) = planned(line)[1]
    assert note.startswith(f"{word} is ignored: ")


def test_a_test_that_is_left_without_a_case_is_named():
    assert planned(f"{MATH} sin half_cos -f")[1] == ["these arguments leave no case of half_cos"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("non_uniform_work_group -strict", "-strict is not supported"),
        ("contractions -s1z", "-z is not supported"),
        ("contractions -s12x", "-s12x"),
        ("half -4", "-4"),
        (f"{MATH} -32x", "-32x"),
        (f"{MATH} 1 2 3", "third number"),
        ("conversions 1045", "the last is 1044"),
        ("conversions float_sat_int", "float_sat_int"),
        ("conversions -d double_int", "no test to run"),
        ("buffers -t", "needs a value"),
        ("buffers -t two", "whole number"),
        ("buffers -W", "-W"),
        ("buffers --compilation-cache-mode sometimes", "force-read"),
        ("api --invalid-object-scenarios=nullptr,valid_object_wrong_type", "wrong type"),
        ("thread_dimensions -n 0", "-n 0"),
        (f"{STREAMS} rounding", "write_rounding"),
        (f"{STREAMS} use_pitches local_samplers", "both local_samplers and use_pitches"),
    ],
)
def test_a_refused_word_is_named(line, cause):
    with pytest.raises(UsageProblem, match=cause):
        planned(line)


@pytest.mark.parametrize(
    ("line", "recorded"),
    [
        ("allocations single 5 all", "5 single"),
        (f"{MATH} exp -w -1", "--wimpy -1"),
        (f"{MATH} -d4 3 1", "-d4 1 3"),
        ("conversions -m -t 2 uint_uchar 0 9", "--disable-threadpool -t 2 uint_uchar"),
        ("buffers cpu 100 randomize", ""),
        ("c11_atomics -noGlobalVariables -w", "--wimpy"),
        (
            f"{STREAMS} 2D CL_R NEAREST --num-worker-threads 2",
            "--num-worker-threads 2 CL_R NEAREST",
        ),
    ],
)
def test_the_result_file_has_what_upstream_writes(line, recorded):
    assert " ".join(sorted(parsed(line).recorded)) == recorded


def test_another_packages_words(monkeypatch):
    suite = Suite(
        "mine",
        words={"-m": ["*/size=2"], "-t NAME": [], "1[0-9]": []},
        choices=[{"": ["*/edge=x"], "any_edge": []}],
    )
    suite.test(Tag.KHRONOS, name="test_it", cases=axes(size=(1, 2), edge="xy"))(lambda t: None)
    monkeypatch.setitem(CATALOG._tests, "mine", {"mine/test_it": suite.tests["test_it"]})
    cases, notes = cases_of(CATALOG, suite, parse(["-m", "-t", "x", "12"], suite))
    assert cases == {"mine/test_it": {"/size=2/edge=x"}}
    assert [note.partition(" is ignored")[0] for note in notes] == ["-t x", "12"]
    cases, notes = cases_of(CATALOG, suite, parse(["-m", "any_edge"], suite))
    assert (cases, notes) == ({"mine/test_it": {"/size=2/edge=x", "/size=2/edge=y"}}, [])

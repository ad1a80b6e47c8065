"""The shims behave as the Khronos binaries do."""

import json
from functools import partial

import pytest


@pytest.fixture
def shim(toy):
    toy("shims", "bin")
    return partial(toy, program=["bin/toy/test_toy"])


@pytest.mark.slow
def test_closing_lines_and_status(shim):
    assert shim("one").endswith("PASSED test.\n")
    assert shim("n1*", "-w", "pid0", "id0", "cpu", "100").endswith("PASSED 11 of 11 tests.\n")
    assert shim("one", code=1, TOY="one:crash").endswith("FAILED test.\n")
    assert "Random seed: 0." not in shim("one", "--num-worker-threads", 2, "randomize")
    assert "\tone\n" in shim("--list")
    assert "apart" not in shim("--help")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("one gpu", "gpu"),
        ("nothing", "nothing"),
        ("9999999999", "too large"),
        ("--num-worker-threads 100000", "too large"),
        ("--compilation-mode spir", "--compilation-mode"),
    ],
)
def test_any_error_is_exit_1(shim, words, cause):
    assert cause in shim(*words.split(), code=1)


def test_the_result_file_and_ascii(toy, shim):
    variables = {"CL_CONFORMANCE_RESULTS_FILENAME": "r.json", "TOY": "one:hostile two:skip"}
    assert shim("one", "two", "n1", "-w", code=1, **variables).isascii()
    assert json.loads(toy.read("r.json")) == {
        "cmd": "bin/toy/test_toy",
        "args": "--wimpy",
        "results": {"one": "fail", "two": "skip", "n1": "pass"},
    }


def test_a_real_binary_is_not_overwritten(bare):
    (bare.folder / "pipes").mkdir()
    bare.write("pipes/test_pipes", "built for an hour")
    assert "not a shim" in bare("shims", ".", code=2)
    assert bare.read("pipes/test_pipes") == "built for an hour"


@pytest.mark.parametrize(
    ("line", "closing"),
    [
        ("allocations/test_allocations single 2 buffer 10% do_not_execute", "Round 2 of 2"),
        ("thread_dimensions/test_thread_dimensions quick_1d* -n 1", "PASSED 2 of 2 tests."),
        ("multiple_device_context/test_multiples context_multiple_*", "PASSED test."),
        ("contractions/test_contractions -s1234 contractions_float_0", "Random seed: 1234."),
        ("conversions/test_conversions -w -m -4 uint_uchar", "Note: -w is ignored: "),
        ("math_brute_force/test_bruteforce --help", "-16"),
        ("SVM/test_svm --list", "svm_migrate"),
    ],
)
def test_upstreams_own_words(clcts, line, closing):
    clcts("shims", ".")
    program, *words = line.split()
    assert closing in clcts(*words, program=[f"./{program}"])


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("images/clGetInfo/test_cl_get_info 1D", ""),
        pytest.param(
            "conversions/test_conversions -a1 uchar_uchar -t 1",
            "-a1 -t 1 uchar_uchar",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_the_cases_that_the_words_choose_are_a_pass(clcts, line, args):
    clcts("shims", ".")
    program, *words = line.split()
    clcts(*words, program=[f"./{program}"], CL_CONFORMANCE_RESULTS_FILENAME="r.json")
    results = json.loads(clcts.read("r.json"))
    assert (results["args"], [*results["results"].values()]) == (args, ["pass"])

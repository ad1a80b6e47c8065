"""The harness's general features, through a suite of another package on a real driver."""

import json
import re
import signal
from types import SimpleNamespace

import pytest

from clcts.harness import Source
from clcts.harness.cl.trace import Trace
from clcts.harness.objects.builds import KEPT_PROGRAMS, Builds
from clcts.harness.objects.host import HostBlock
from clcts.harness.objects.program import Kernel
from tests.repro.test_programs import COMPILE
from tests.support import TOY, Clcts

WORKING = ("arguments", "programs", "call_makes_any_object", "extension", "scope")
ROWS = "basic/test_vload_vstore_rows"


@pytest.fixture
def probe(tmp_path, intel):
    return Clcts(tmp_path, OCL_ICD_VENDORS=intel, PYTHONPATH=TOY)


def test_they_pass_and_leave_no_reference(probe, quirks):
    names = [f"probe/{name}" for name in (*WORKING, "sources")]
    assert "PASSED 6 of 6" in probe("run", *names)
    output = probe(
        "run", "probe/scope", "probe/arguments", "--in-process", **quirks("count_references")
    )
    assert re.findall(r"(-?\d+) held", output)[-1] == "0"


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKING)
def test_each_becomes_a_c_program(probe, name):
    probe("repro", f"probe/{name}", "--out", "bug.c")
    probe(program=COMPILE)
    assert probe(program=["./a.out"]).endswith("PASS\n")


def test_progress_restarts_the_timeout(toy):
    toy("run", "probe/long", "--timeout", 1)


def test_a_misuse_is_not_blamed_on_the_driver(probe):
    probe("run", "probe/misuse", "--out", "o", code=3)
    (test,) = probe.tests("o").values()
    found = {
        case["id"].partition("=")[2]: (case["status"], case["message"]) for case in test["cases"]
    }
    assert [found[slip][0] for slip in ("no_call", "too_wide")] == ["error", "error"]
    assert found["other_call_fails"] == (
        "fail",
        "clCreateBuffer returned CL_INVALID_BUFFER_SIZE (-61)",
    )
    assert "CL_INVALID_VALUE (-30), expected CL_INVALID_EVENT" in found["wrong_error"][1]
    assert "the loader would answer" in test["skipped"][0]["message"]


def test_a_null_handle_reaches_a_driver_that_is_loaded_directly(probe, intel):
    output = probe("run", "probe/misuse/slip=null_first", "--loader", intel, code=1)
    assert "returned CL_INVALID_MEM_OBJECT" in output
    assert f"--loader {intel}" in output


def test_a_kernel_that_took_a_pointer_is_not_shared():
    program = SimpleNamespace(kernel=lambda name: Kernel.__new__(Kernel))
    api = SimpleNamespace(trace=Trace(), call=lambda *arguments: None)
    builds, source = Builds(api, lambda owner, source: program), Source("")
    (first := builds.kernel(source, "k")).api = api
    first.set_argument(0, 7)
    assert builds.kernel(source, "k") is first
    first.set_argument(0, HostBlock(api.trace, 16, 16).memory())
    assert builds.kernel(source, "k") is not first


def test_a_sequence_leaves_no_queue_of_its_own_to_the_next_case(probe):
    cases = (f"test_image_sequence/queues=three/kind=image{n}" for n in ("2d", "3d", "1d"))
    probe("run", *cases, "-j", 1, "--out", "o")
    (test,) = probe.tests("o").values()
    assert (test["passed"], test["victims"]) == (3, {})


def test_the_cache_of_programs_is_bounded():
    made = []
    builds = Builds(
        SimpleNamespace(trace=Trace()), lambda owner, source: made.append(source) or owner
    )
    for text in [*map(str, range(KEPT_PROGRAMS + 1)), "1", "0"]:
        builds.program(Source(text))
        builds.trim()
    assert [source.text for source in made[KEPT_PROGRAMS + 1 :]] == ["0"]


@pytest.mark.parametrize(
    ("quirk", "case", "verdict"),
    [
        ("one_kernel_does_not_build", "scalar=short/width=3", "Fail"),
        ("one_kernel_crashes_build", "scalar=short/width=3", "Crash"),
        ("large_program_does_not_build", "scalar=char/width=2", "Fail"),
        ("large_program_crashes_build", "scalar=char/width=2", "Crash"),
    ],
)
@pytest.mark.slow
def test_a_build_that_goes_wrong_costs_one_case(probe, quirks, quirk, case, verdict):
    probe(
        "run", f"{ROWS}/scalar=char", f"{ROWS}/scalar=short", "--out", "o", code=1, **quirks(quirk)
    )
    assert probe.rows("o/failures.csv") == {f"{ROWS}/{case}": verdict}
    if quirk.startswith("one"):
        probe("run", f"{ROWS}/scalar=short/width=4", **quirks(quirk))


@pytest.mark.parametrize("kind", ["formulas", "operations"])
@pytest.mark.parametrize(
    ("flaw", "verdict"),
    [
        ("refused", "Fail"),
        pytest.param("crashes_build", "Crash", marks=pytest.mark.slow),
        pytest.param("crashes_launch", "Crash", marks=pytest.mark.slow),
    ],
)
def test_a_case_that_spoils_a_shared_kernel_fails_alone(probe, quirks, kind, flaw, verdict):
    test = f"probe/test_{kind}_{flaw}"
    probe("run", test, "--out", "o", code=1, **quirks("one_kernel_crashes_build"))
    assert probe.rows("o/failures.csv") == {f"{test}/kernel=1/member=2": verdict}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quirk", "test", "spoilt"),
    [
        ("one_format_does_not_build", "printf/test_length_specifier", "scalar=uchar/"),
        (
            "one_collective_does_not_build",
            "subgroups/test_subgroup_functions_core/*/group=64",
            "function=reduce_max_",
        ),
    ],
)
def test_so_does_one_of_our_own_shared_kernels(probe, quirks, quirk, test, spoilt):
    probe("run", test, "--out", "o", code=1, **quirks(quirk))
    (result,) = probe.results("o")["tests"]
    assert result["passed"]
    assert all(spoilt in case for case in probe.rows("o/failures.csv"))


def test_a_source_has_needs(probe):
    output = probe("run", "probe/needs")
    assert "the device lacks cl_no_such_extension" in output
    assert "PASSED 1 of 1" in output


@pytest.mark.slow
def test_a_group_that_hangs_only_when_whole_costs_a_case(probe, quirks):
    words = "run", f"{ROWS}/scalar=char", "--timeout", 3, "--out", "o"
    probe(*words, code=1, **quirks("large_program_hangs_build"))
    assert probe.rows("o/failures.csv") == {f"{ROWS}/scalar=char/width=2": "Timeout"}


@pytest.mark.slow
def test_a_group_that_is_only_slow_to_build_fails_no_case(probe, quirks):
    probe("run", f"{ROWS}/scalar=char", "--timeout", 5, **quirks("large_program_builds_slowly"))


@pytest.mark.parametrize("how", ["--skips", "--known-bugs-file"])
def test_a_suspect_kernel_stays_out_of_its_group(probe, quirks, how):
    """In this one process, a group that had the kernel would be the end of the run."""
    bug = {"title": "a hang", "cases": [f"{ROWS}/scalar=short/width=3"], "ends": ["timeout"]}
    drivers = [{"platform": "Intel(R) OpenCL", "bugs": [bug]}]
    known = json.dumps({"format_version": 1, "drivers": drivers})
    file = probe.write("file", "scalar=short/width=3" if how == "--skips" else known)
    words = "run", f"{ROWS}/scalar=short/width=4", "--in-process"
    probe(*words, code=-signal.SIGSEGV, **quirks("one_kernel_crashes_build"))
    probe(*words, how, file, **quirks("one_kernel_crashes_build"))


@pytest.mark.slow
def test_upstreams_spellings_and_words(toy):
    assert "bin/Probes/test_cl_probe" in toy("shims", "bin")
    shim = {"program": ["bin/Probes/test_cl_probe"], "CL_CONFORMANCE_RESULTS_FILENAME": "r.json"}
    assert "2Darray FAILED" in toy("2Darray", code=1, **shim)
    assert "2Darray passed" in toy("2D*", "small", "CL_X", "-q", "--path", "a b", **shim)
    results = json.loads(toy.read("r.json"))
    assert (results["args"], results["results"]) == (
        "--path a b -q CL_X small",
        {"2Darray": "pass"},
    )

    clvk = {"test-results": {"The Probe (small)": {"results": {"2Darray": "fail"}}}}
    toy(
        "run", "probe/2darray", "--baseline", toy.write("clvk.json", json.dumps(clvk)), "--out", "o"
    )
    toy("run", "probe/2darray", "--baseline", "o/khronos/test_cl_probe.json")


def test_a_baseline_may_name_more_of_a_suite_that_is_only_begun(toy):
    baseline = toy.write("b", "deep/test_sweep,Pass\ndeep/test_to_come,Pass")
    assert "lacks so far (deep)" in toy("run", "deep", "--baseline", baseline)

"""Each kind of host gives the same inputs and verdicts, and survives a crash and a hang."""

import re
import sys
import time

import pytest

from tests.hosts.support import HERE, MISHAPS, Rig

# Every family of suites. The first that need a driver's build are the slow ones under emulation.
CASES = [
    "buffers/test_buffer_read_int/width=4/flags=use_host_ptr",
    "api/test_get_platform_info",
    "events/test_callbacks/command=copy",
    "compiler/test_preprocessor_include",
    "atomics/test_atomic_add/overload=atomic_global_int",
    "printf/test_int/style=plus/values=zero",
    "math_brute_force/test_asin/scalar=float/width=1",
    "math_brute_force/test_asin/scalar=double/width=1",
    "images_kernel_read_write/test_2d/use=small_linear/format=rgba_float",
    "generated/test_integers/build=optimised/kernel=1",
]
pytestmark = pytest.mark.hosts


@pytest.fixture(
    params=[
        pytest.param(name, marks=pytest.mark.xdist_group(group))
        for name, group in [("aarch64", "linux"), ("i386", "linux"), ("windows", "windows")]
    ]
)
def rig(request, tmp_path):
    return Rig(request.param, tmp_path)


def test_a_seed_gives_the_same_inputs(rig):
    assert rig.python(HERE / "inputs.py").split() == (HERE / "inputs.txt").read_text().split()


def test_the_references_are_as_accurate(rig, bare):
    words = HERE / "references.py", 256
    assert rig.python(*words).split() == bare(*words, program=[sys.executable]).split()


def test_some_cases_of_every_family_pass(rig):
    # Of the two drivers, only Intel's has SPIR-V, and command buffers of a revision that we test.
    more = ["spirv_new/test_op_fadd_float4_regular", "cl_khr_command_buffer/test_single_ndrange"]
    more += ["c11_atomics/test_svm_atomic_fetch_add/scalar=long/place=global"]
    cases = CASES + more * (rig.name == "windows")
    rig.clcts("run", *cases, "--quick", "--timeout", 300, "--out", "o", "-j", 1)
    tests = rig.tests("o").values()
    assert sum(test["passed"] for test in tests) >= len(cases)
    assert not any(test["cases"] for test in tests)


def test_a_crash_shows_the_drivers_frame(rig):
    log = rig.clcts("run", f"{MISHAPS}/test_crash", "--out", "o", code=1)
    assert re.search(r"native frames:\n +(lib)?opencl", log, re.IGNORECASE)
    assert rig.tests("o")["crash"]["passed"] == 2
    assert rig.symptoms("o") == {"crash": "crash:clFinish:SIGSEGV"}


def test_a_hang_ends_with_all_that_it_started(rig):
    seconds = 20 if rig.name == "aarch64" else 5  # the driver must list its devices in that time
    rig.clcts("run", f"{MISHAPS}/test_hang", "--timeout", seconds, "--out", "o", code=1)
    assert rig.symptoms("o") == {"hang": "timeout:no_call"}
    before = rig.read("helper.log")
    time.sleep(1)
    assert rig.read("helper.log") == before

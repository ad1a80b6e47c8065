"""Command buffers as a mode, the revisions of extensions, and those that no test exercises."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clcts
from clcts.harness.cl.signatures import signature, signature_for
from clcts.runner.devices.exercised import EXERCISED, untested
from tests.support import CATALOG, model_device

SUBMIT = "--submit", "command-buffer"
FILL = "buffers/test_buffer_fill_int"
EXTENSION = "cl_khr_command_buffer"
revisions = st.lists(st.integers(0, 11), min_size=3, max_size=3)


@given(revisions, revisions)
def test_a_revision_is_met_by_itself_and_by_later_ones(own, least):
    device = model_device([EXTENSION], revisions={EXTENSION: own})
    feature = "{}@{}.{}.{}".format(EXTENSION, *least)
    assert device.has(feature) == (own >= least)
    assert device.lacks([feature]) == f"the device's {feature.replace('@', ' is older than ')}" * (
        own < least
    )
    assert model_device().lacks([feature]) == f"the device lacks {EXTENSION}"


def test_an_old_call_is_known_by_its_count_of_arguments():
    newest = signature("clCommandFillBufferKHR")
    old = signature_for(newest.name, range(len(newest.parameters) - 1))
    assert [name for name in newest.parameters if name not in old.parameters] == ["properties"]
    assert signature_for(newest.name, newest.parameters) == newest


def test_what_a_test_needs_counts_as_exercised():
    needs = {need.partition("@")[0] for test in CATALOG.all_tests().values() for need in test.needs}
    assert untested(sorted(needs)) == []


def test_nothing_counts_that_no_source_names():
    root = Path(clcts.__file__).parent
    files = [x for part in ("suites", "models", "harness") for x in (root / part).rglob("*.py")]
    text = "".join(path.read_text() for path in files if path.name != "facts.py")
    tails = (re.sub(r"cl\w*?_(khr|ext|intel)_(subgroups?_)?", "", name) for name in EXERCISED)
    assert [tail for tail in tails if tail.removesuffix("_hints") not in text] == []


def test_a_run_names_the_extensions_that_no_test_exercises(clcts):
    output = clcts("run", f"{FILL}/range=0/width=1/flags=none", "--out", "o")
    names = clcts.results("o")["device"]["untested"]
    assert "cl_intel_sigmoid" in names and "cl_khr_fp64" not in names
    assert f"no test of clcts exercises: {', '.join(names)}." in output
    assert ", ".join(names) in clcts.read("o/report.html")


def test_a_fault_in_a_recorded_fill_shows_only_where_fills_are_recorded(clcts, quirks):
    fault = quirks("recorded_fill_ignores_offset")
    clcts("run", FILL, "--quick", **fault)
    output = clcts("run", FILL, "--quick", *SUBMIT, code=1, **fault)
    assert re.search(r"rerun: .*--submit command-buffer", output)


@pytest.mark.slow
def test_a_case_that_has_no_use_for_the_mode_skips(clcts):
    tests = "get_platform_info", FILL
    clcts("run", *tests, "--quick", "--known-bugs", *SUBMIT, "--out", "o")
    statuses = {name: test["status"] for name, test in clcts.tests("o").items()}
    assert (statuses["buffer_fill_int"], statuses["get_platform_info"]) == ("pass", "skip")
    assert (
        "no command that a command buffer can hold"
        in clcts.tests("o")["get_platform_info"]["reason"]
    )
    clcts("baseline", "o", "--out", "b.csv")
    assert "; mode command-buffer; " in clcts.read("b.csv").splitlines()[0]


@pytest.mark.slow
def test_pocl_3_1_reads_a_recorded_kernels_arguments_late(bare, known_pocl):
    words = "run", "--icd", known_pocl, f"{EXTENSION}/test_set_kernel_arg_after_finalize"
    assert "confirmed driver bug: a recorded launch takes" in bare(*words, code=1)
    assert "PASSED" in bare("run", "--icd", known_pocl, f"{EXTENSION}/test_fill_buffer")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("supply", "selector"),
    [
        ("semaphores", "cl_khr_semaphore"),
        ("device_addresses", "cl_ext_buffer_device_address"),
        ("cxx", "cl_ext_cxx_for_opencl"),
        ("updates_are_chained", f"{EXTENSION}_mutable_dispatch/test_mutable_command*"),
    ],
)
def test_what_intel_lacks_runs_through_the_layer(bare, intel, quirks, supply, selector):
    output = bare("run", "--icd", intel, selector, **quirks(supply))
    assert "SKIPPED" not in output and "PASSED" in output

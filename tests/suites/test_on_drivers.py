"""The suites themselves, on real drivers."""

import json
import math
import re
import shutil
import subprocess

import pytest

from clcts.harness import uints
from clcts.runner.expectations.bug_index import BugIndex, covers
from clcts.runner.expectations.coverage import check_bugs
from clcts.runner.expectations.known_bugs import all_findings
from clcts.suites.pipes.opencl_cxx import MODES
from clcts.suites.pipes.spirv import pipe_module
from tests.support import CATALOG, DATA, NUMERIC, lacking
from tools import findings as tables

TESTS = CATALOG.all_tests()
BUGS = [bug for findings in all_findings() for bug in findings.bugs]
KERNEL_LANGUAGE = (
    *("atomics", "basic", "c11_atomics", "device_execution", "generated", "generic_address_space"),
    *("non_uniform_work_group", "printf", "subgroups", "vectors", "workgroups"),
)
# These have samples of their own.
SAMPLED = (*NUMERIC, "images*")
# The first four hang. The rest take long to build, and share their code with tests that run.
SLOW_ON_INTEL = (
    "block_sub_groups",
    "enqueue_sub_group_count",
    "enqueue_max_sub_group_size",
    "enqueue_as_specified",
    "spirv_new/test_std_[a-r]*",
    "generated/*/kernel=[123]",
    "c11_atomics/*_fetch_[osx]*",
    "c11_atomics/*_fetch_max",
    "c11_atomics/*_weak",
    "subgroup_functions_non_uniform_arithmetic",
    "subgroup_functions_extended_types",
    "*_named_spaces",
)
INTEL_SKIPS = (
    "add --large|the loader would answer|sub-group pipe built-ins|PipeStorage|affinity domain"
    "|change a queue's properties|no built-in kernels"
    "|device (has a compiler|has a linker|supports pipes|can run native)"
    r"|lacks cl_\w+_(command_queue|msaa_sharing|memory_objects|priority_hints|pci_bus_info)"
    r"|lacks cl_khr_(subgroups|\w*async_\w+|work_group_uniform_arithmetic|device_enqueue_local_arg)"
    "|no independent forward progress|a known bug or --avoid leaves out"
    r"|lacks cl_khr_(semaphore|expect_assume|spirv_no_integer)|lacks cl_ext_(cxx|buffer_device)"
    r"|does not list SPIR-V 1\.[56]|is older than 0\.9\.5|no other device|a launch has a handle"
    "|lacks cl_khr_mipmap_image|lacks cl_ext_image_(raw10|requirements)"
    "|command buffers (take every|require nothing)|supports every flag|can record such a kernel"
)


def case_ids():
    return [test.id + label for test in TESTS.values() for label in test.matrix.labels()]


def test_the_khronos_tests_have_upstreams_names():
    names = (DATA / "khronos-names.txt").read_text().splitlines()[1:]
    finished = [test for test in TESTS.values() if not CATALOG.suite(test.suite).unfinished]
    assert sorted(f"{t.suite}/test_{t.upstream}" for t in finished if t.tag == "khronos") == names


def test_ids_are_safe_and_every_test_has_a_summary():
    assert all(re.fullmatch(r"[a-z0-9_/=]+", name) for name in case_ids())
    assert all(test.summary.endswith(".") for test in TESTS.values())


def test_every_known_bug_has_a_section_and_no_dead_pattern():
    assert all(bug.section for bug in BUGS)
    assert check_bugs(DATA, all_findings(), CATALOG, math.inf) == []


def test_every_known_bug_is_of_one_kind_of_device_and_has_its_symptoms():
    assert all(findings.kind for findings in all_findings())
    assert [bug.title for bug in BUGS if not bug.symptoms] == []


def test_a_known_bug_that_may_pass_says_with_what_it_varies():
    assert [bug.title for bug in BUGS if bug.may_pass and not bug.varies] == []


def test_a_known_bug_is_shown_by_one_of_its_cases():
    for bug in BUGS:
        is_shown = any(covers(pattern, bug.shown_by) for pattern in bug.cases)
        assert is_shown or (bug.may_pass and not bug.shown_by), bug.title


def test_no_known_bug_has_a_random_kernel():
    index, tests = BugIndex(BUGS), [test for test in TESTS.values() if test.constructs]
    names = [test.id + label for test in tests for label in test.matrix.labels()]
    assert names and [name for name in names if index.of(name)] == []


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_the_tables_in_the_docs_are_up_to_date(page):
    assert page.read_text() == tables.updated(page, CATALOG), "run `python -m tools.findings`"


@pytest.mark.slow
def test_intel_has_its_known_bugs_and_no_others(bare, intel):
    words = ("--strict", "--known-bugs", "--seed", 42, "--out", "o")
    left_out = [word for name in (*SLOW_ON_INTEL, *SAMPLED) for word in ("--exclude", name)]
    output = bare("run", "--icd", intel, *words, *left_out)
    assert not re.search(r"\bFAILED", output)
    tests = bare.tests("o")
    for name in "pipe_survives_refused_write", "pipe_wraps_around", "pipe_subgroup_builtins":
        assert tests[name]["verdict"] == "ExpectedFail"
    reasons = {test["reason"] for test in tests.values() if test["status"] == "skip"}
    assert [reason for reason in reasons if not re.search(INTEL_SKIPS, reason)] == []


def test_a_known_bug_fails_unless_expected(bare, intel):
    output = bare("run", "--icd", intel, "pipe_survives_refused_write", code=1)
    assert "confirmed driver bug: a refused write_pipe" in output


@pytest.mark.slow
def test_pocl_has_its_known_bugs_and_no_others(bare, known_pocl):
    # These wait for the whole of --timeout. The first may, as it touches gigabytes of new memory.
    slow = (
        "min_max_mem_alloc_size",
        "*failed_event_errors",
        "callback_*error*",
        "callback_status/on=user_event/status=running",
    )
    hangs = [word for name in (*slow, *KERNEL_LANGUAGE, *SAMPLED) for word in ("--exclude", name)]
    words = ("--strict", "--known-bugs", "--elements", 1009, "--timeout", 30, *hangs, "--out", "o")
    bare("run", "--icd", known_pocl, *words)
    results = json.loads(bare.read("o/khronos/test_buffers.json"))["results"]
    unrun = {name for name, word in results.items() if word != "pass" and "immutable" not in name}
    # A known bug may strike the exit of a worker, depending on timing.
    assert unrun - {"driver_exit"} == {"buffer_read_half", "buffer_write_half"}


@pytest.mark.slow
def test_a_sample_of_the_kernel_language_on_pocl(bare, known_pocl):
    """PoCL compiles each kernel again for each local size, so the whole is too slow here."""
    sample = (
        "work_item_functions_out_of_range_hardcoded/*/shape=1d",
        "barrier_control_flow/wait=local/*/group=37",
        "explicit_s2v",
        "vec_align_packed_struct_arr",
        "atomics/test_atomic_min",
        "c11_atomics/test_atomic_fetch_add/scalar=int",
        "printf/test_string",
        "reduced_*/build=opt_disable",
    )
    output = bare("run", "--icd", known_pocl, *sample, "--known-bugs")
    assert "barrier that nobody reaches" in output


@pytest.mark.slow
def test_a_sample_of_the_numeric_suites_on_intel(bare, intel):
    """Each kind of kernel and of model; the whole takes minutes."""
    functions = ["sin", "tgamma", "pown", "fma", "fract", "remquo", "ilogb", "isless", "mad"]
    sample = (
        *(f"math_brute_force/test_{name}" for name in functions),
        *(f"{name}_edge_cases" for name in ("sin", "pown", "fract", "half_exp2", "nextafter")),
        "test_conversions/source=float/target=[uh][ia]*",
        "test_conversions/source=long/target=[fc]*",
        "integer_ops/test_short_*",
        "integer_mad_sat",
        "extended_bit_ops_extract",
        "unary_ops_full",
        "vstorea_half_rtn",
        "vload_half",
        "shuffle_*/scalar=float/source=8",
        "commonfns/*step",
        "geom_cross",
        "geom_normalize*",
        "pragma_scope",
    )
    output = bare("run", "--icd", intel, *sample, "--known-bugs", "--seed", 42)
    assert "mad_sat is wrong for vectors of int and uint" in output


@pytest.mark.slow
def test_a_sample_of_the_numeric_suites_on_pocl(bare, known_pocl):
    sample = ("math_brute_force/test_cos", "cospi_edge_cases", "sqrt_cr", "roundtrip")
    output = bare("run", "--icd", known_pocl, *sample, "--known-bugs")
    assert "wrong in small lanes that are beside large ones" in output


@pytest.mark.slow
def test_one_element_is_enough(clcts):
    chosen = ("buffer_*_int", "buffer_*copy", "mem_*_flags", "pipe*", "--exclude", "pipe_*[re]")
    assert "PASSED" in clcts(
        "run", *chosen, "--exclude", "mem_host_flags", "--elements", 1, "--known-bugs"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("supply", "selectors", "count"),
    [
        ("subgroups", ["pipe_subgroup*"], 14),
        ("immutable", ["*immutable*", "negative_enqueue_map_image", "negative_imagearray*"], 32),
        ("async_copies", ["async_copy_*al[23]d", "*copy_fence*aliased_local/scalar=int"], 6),
    ],
)
def test_what_no_driver_offers_runs_through_the_layer(
    bare, intel, quirks, supply, selectors, count
):
    """Beside upstream's, these select an order test and the immutable cases of some copies."""
    output = bare("run", "--icd", intel, *selectors, **quirks(supply))
    assert "SKIPPED" not in output
    assert f"PASSED {count} of {count} tests." in output


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("bits", [32, 64])
def test_the_generated_spirv_is_valid(mode, bits):
    validator = shutil.which("spirv-val") or lacking("spirv-val")
    module = pipe_module(mode, bits, None, ("write", "read"), stripped=False)
    done = subprocess.run([validator, "-"], input=module.tobytes(), capture_output=True)
    assert done.returncode == 0, done.stderr
    assert uints([2 << 16 | 17, 18]).tobytes() not in module.tobytes()  # OpCapability Groups

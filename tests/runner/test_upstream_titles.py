"""clvk's reference files and golden.json, in which several runs may speak of one test."""

import json

import pytest

from clcts.records import Verdict
from clcts.report.compare import ResultSet, compare
from clcts.runner.expectations.baseline import read_baseline
from tests.support import CATALOG

FILL = "images_clfillimage/test_2d"


def clvk(name, **words):
    """With the 2D test's result under each title."""
    titles = {
        "plain": f"Images ({name})",
        "pitch": f"Images ({name} pitch)",
        "max": f"Images ({name} max size)",
        "linear": f"Images ({name} CL_FILTER_LINEAR)",
    }
    return {"test-results": {titles[k]: {"results": {"2D": word}} for k, word in words.items()}}


@pytest.fixture
def read(tmp_path):
    def read(document):
        (tmp_path / "file.json").write_text(json.dumps(document))
        return read_baseline(tmp_path / "file.json", CATALOG)

    return read


def excused(results, test):
    """The values of the first axis for which a failure is expected."""
    entries, labels = results.entries, CATALOG[test].matrix.labels()
    failing = (x for x in labels if entries.get(test + x, entries[test]) is Verdict.FAIL)
    return {label.split("/")[1].partition("=")[2] for label in failing}


@pytest.mark.parametrize(
    ("title", "suite"),
    [
        ("Images (clFillImage pitch)", "images_clfillimage"),
        ("Images (clCopyImage small)", "images_clcopyimage"),
        ("Images (Samplerless max size)", "images_samplerlessreads"),
        ("Images (Kernel Methods)", "images_kernel_image_methods"),
        ("Images (Kernel CL_FILTER_LINEAR max size)", "images_kernel_read_write"),
        ("Mipmaps (Kernel)", "images_kernel_read_write"),
        ("Mipmaps (clReadWriteImage)", "images_clreadwriteimage"),
        ("Allocations (total maximum)", "allocations"),
        ("Device execution", "device_execution"),
        ("Non-uniform work-group", "non_uniform_work_group"),
        ("Mem (Host Flags)", "mem_host_flags"),
    ],
)
def test_titles(read, title, suite):
    document = {"test-results": {title: {"results": {"2D": "pass"}}}}
    assert read(document).entries == {f"{suite}/test_2d": Verdict.PASS}


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        ({"pitch": "fail"}, "pitches"),
        ({"plain": "pass", "pitch": "fail", "max": "pass"}, "pitches"),
        ({"plain": "fail", "pitch": "pass", "max": "skip"}, "plain small mipmaps"),
        ({"plain": "fail", "pitch": "fail"}, "plain pitches small max mipmaps"),
        ({"plain": "skip", "pitch": "pass"}, ""),
    ],
)
def test_a_failure_excuses_only_its_own_run(read, words, runs):
    assert excused(read(clvk("clFillImage", **words)), FILL) == set(runs.split())


def test_what_a_passing_run_shares_is_not_excused(read):
    results = read(clvk("Kernel", plain="pass", linear="fail"))
    uses = excused(results, "images_kernel_read_write/test_2d")
    assert uses
    assert all("linear" in use for use in uses)


@pytest.mark.parametrize(
    ("runs", "objects"),
    [
        ({"5 single": "pass", "5 multiple": "fail"}, "multiple"),
        ({"5 single": "fail"}, "single multiple"),
        ({"": "pass", "--wimpy": "fail"}, "single multiple"),
        ({"single": "pass", "--unknown": "fail"}, "single multiple"),
    ],
)
def test_golden_goes_by_arguments(read, runs, objects):
    results = read({"test_allocations": {key: {"buffer": word} for key, word in runs.items()}})
    assert excused(results, "allocations/test_buffer") == set(objects.split())


@pytest.mark.parametrize(("run", "kinds"), [("pitches", []), ("plain", ["regression"])])
def test_a_diff_sees_a_failure_in_the_run_that_passed(read, run, kinds):
    old = read(clvk("clFillImage", plain="pass", pitch="fail"))
    new = ResultSet({f"{FILL}/run={run}/format=r_float": Verdict.FAIL}, lists_skips=True)
    assert [change.kind for change in compare(old, new)] == kinds


@pytest.mark.parametrize(("failing", "code"), [("large", 0), ("small", 1)])
def test_a_run_is_red_only_for_the_title_that_passed(toy, failing, code):
    """The probe fails in its large cases."""
    words = {size: "fail" if size == failing else "pass" for size in ("small", "large")}
    titles = {f"Probing ({x})": {"results": {"2Darray": word}} for x, word in words.items()}
    name = toy.write("clvk.json", json.dumps({"test-results": titles}))
    toy("run", "probe/2darray", "--baseline", name, code=code)

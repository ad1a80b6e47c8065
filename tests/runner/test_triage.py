"""From a red run to its cause: crash sites, groups, output that fails a case, and bisection."""

import re
import shutil
import subprocess

import pytest

from tests import layer
from tests.support import OCLGRIND, lacking

KERNEL_CASE = "arraycopy/flags=copy_host_ptr/by=kernel"
FILLS = [f"buffer_fill_edges/pattern={size}/range=first/place=buffer" for size in (1, 2, 4)]


def test_a_crash_names_its_call_and_what_was_pending(clcts, quirks):
    output = clcts("run", KERNEL_CASE, "--elements", 64, code=1, **quirks("read_aborts"))
    for pattern in (
        r"killed by SIGABRT in clEnqueueReadBuffer",
        r"last output:\n(    .*\n)*    a last word",
        r"in flight: clEnqueueReadBuffer\(.*buffer=<buffer of 256 bytes>.* size=256,",
        r"not known to have finished: 1\n.*clEnqueueNDRangeKernel\(.*<kernel twice>.*=\{64\}",
        r"native frames:\n(    libc.*\n)+    layer-\w+\.so\(",
    ):
        assert re.search(pattern, output), output


@pytest.mark.slow
def test_a_hang_names_its_call(clcts, quirks):
    clcts("run", FILLS[0], "--timeout", 3, "--out", "o", code=1, **quirks("fill_hangs"))
    (case,) = clcts.tests("o")["buffer_fill_edges"]["cases"]
    assert re.search(r"in flight: clEnqueueFillBuffer\(.*pattern_size=1,", case["details"][0])
    assert case["symptom"]["site"].startswith("layer-")


@pytest.mark.slow
def test_three_faults_read_as_three_causes(clcts, quirks):
    chosen = "vload_vstore_rows", "buffer_copy_within/*/place=buffer", "buffer_info/query=offset"
    faults = quirks("vstore3_stores_four", "copy_crashes_on_one_byte", "query_offset_zero")
    output = clcts("run", *chosen, "-q", code=1, **faults)
    groups = re.findall(r"^\d\. (.*)\n.*\n +rerun: (.*)", output, re.MULTILINE)
    titles = "\n".join(title for title, _ in groups)
    assert len(groups) == 3 and len(output.splitlines()) < 24
    assert "test_vload_vstore_rows; only width=3)" in titles
    assert re.search(r"SIGSEGV in clEnqueueCopyBuffer at layer-.*; only size=1", titles)
    assert "is answered wrongly" in titles
    assert "FAILED 1 of 1" in clcts.shell(groups[0][1], code=1)


@pytest.mark.slow
def test_output_fails_the_case_that_printed_it(clcts, quirks):
    words = ("run", FILLS[0], "array_info_size/size=1", "--out", "o", "--fail-on-output")
    output = clcts(*words, "driver (warns|errs)", code=1, **quirks("fill_chatters"))
    assert list(clcts.rows("o/failures.csv")) == [f"buffers/test_{FILLS[0]}"]
    assert "the driver printed: " in output and "--fail-on-output 'driver (warns|errs)'" in output
    clcts(*words, "nothing like it", "--force", **quirks("fill_chatters"))


def test_output_as_the_driver_loads_is_charged_to_no_case(bare, pocl):
    words = ("run", "--icd", pocl, *FILLS, "--fail-on-output", "POCL_DEBUG")
    output = bare(*words, code=3, POCL_DEBUG="warn")
    assert "before any case has run" in output and "INTERRUPTED" not in output


@pytest.mark.parametrize("words", [["("], [".*"], ["x", "--in-process"]])
def test_a_pattern_that_cannot_work_is_refused(bare, words):
    assert "--fail-on-output" in bare("run", "buffers", "--fail-on-output", *words, code=2)


@pytest.mark.slow
def test_an_oclgrind_report_fails_its_case(bare, quirks):
    words = ("run", "--icd", OCLGRIND, "arraycopy", "--elements", 8, "--out", "o", "--force")
    if not OCLGRIND.exists():
        lacking("oclgrind")
    fault = quirks("kernel_reads_past_its_buffer")
    bare(*words, **fault)
    bare(*words, "--fail-on-output", "^Invalid (read|write)", code=1, **fault)
    assert {name.rpartition("/")[2] for name in bare.rows("o/failures.csv")} == {"by=kernel"}


@pytest.mark.slow
def test_a_sanitizer_report_fails_its_case(bare, pocl):
    runtime = subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()
    variables = {
        "OPENCL_LAYERS": layer.library("-fsanitize=address", "-fsanitize-recover=address"),
        "CLCTS_QUIRKS": "fill_overflows_own_array",
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0:halt_on_error=0",
    }
    words = ("run", "--icd", pocl, *FILLS, "--out", "o", "--fail-on-output", "ERROR: \\w+Sanitizer")
    output = bare(*words, code=1, **variables)
    assert "heap-buffer-overflow" in output and "ASAN_OPTIONS=detect_leaks=0" in output
    assert bare.rows("o/failures.csv") == {f"buffers/test_{FILLS[1]}": "Fail"}


@pytest.mark.parametrize(
    ("words", "behaviour", "code"),
    [
        ("one", "", 0),
        ("one", "one:crash", 1),
        ("one", "one:skip", 125),
        ("one --require cl_no_such_extension", "", 125),
        ("one --icd build/absent.so", "", 125),
        ("one --device absent", "", 125),
        ("no_such_test", "", 128),
        ("one --no-such-option", "", 128),
    ],
)
def test_the_exit_codes_of_bisect(toy, words, behaviour, code):
    toy("run", "--bisect", *words.split(), code=code, TOY=behaviour)


@pytest.mark.slow
def test_git_bisect_finds_the_commit_of_a_fault(clcts, quirks):
    """Each commit has the layer's objects, and a file that may switch a fault on or not compile."""
    git = f"{shutil.which('git') or lacking('git')} -c user.name=test -c user.email=test@invalid"
    sources = " ".join(map(str, layer.HERE.glob("*.c")))
    clcts.shell(f"cc -c -fPIC -w {sources} && {git} init -q")
    switch = "__attribute__((constructor)) static void on(void) {{ ON({}) = 1; }}".format
    states = ["", "", "@", "", "", switch("fill_overruns"), switch("fill_overruns"), "@"]
    for number, text in enumerate([*states, switch("fill_overruns")]):
        clcts.write("driver.c", f'#include "{layer.HERE}/layer.h"\n{text} /* {number} */\n')
        clcts.shell(f"{git} add driver.c && {git} commit -qm 'change {number}'")
    clcts.write(
        "step.sh",
        "rm -f layer.so; cc -shared -fPIC -w driver.c *.o -o layer.so\n"
        f"OPENCL_LAYERS=$PWD/layer.so clcts run --bisect -q {FILLS[0]}\n",
    )
    output = clcts.shell(f"{git} bisect start HEAD HEAD~8 && {git} bisect run sh step.sh")
    assert re.search(r"is the first bad commit.*?change 5", output, re.DOTALL)
    clcts.shell(f"{git} checkout -q $({git} log --all --format=%h --grep 'change 7')")
    assert "does not load" in clcts.shell("sh step.sh", code=125)

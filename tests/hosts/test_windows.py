"""Every command on Windows, with Intel's runtime under Wine."""

import json
import re
import signal
import time

import psutil
import pytest

from clcts.repro import layout, program
from tests.hosts.support import HERE, MISHAPS, Rig
from tests.support import wait_until

pytestmark = [pytest.mark.hosts, pytest.mark.xdist_group("windows")]

CASE = "buffers/test_buffer_read_int/width=1/flags=none"
GCC = "gcc", "-pthread", "-Wall", "-Werror", "-Wno-unused"


@pytest.fixture
def windows(tmp_path):
    return Rig("windows", tmp_path)


def stays_as_it_is(windows, name):
    before = windows.read(name)
    time.sleep(0.5)
    return windows.read(name) == before


def test_each_way_to_die_is_a_crash(windows):
    names = (f"{MISHAPS}/test_{name}" for name in ("crash_in_kernel", "abort", "exit"))
    log = windows.clcts("run", *names, "--out", "o", code=1)
    symptoms = windows.symptoms("o")
    assert symptoms.pop("crash_in_kernel").endswith(":SIGSEGV")
    assert symptoms == {"abort": "crash:no_call:SIGABRT", "exit": "crash:no_call:exited_0"}
    assert "the driver aborts: n > 0" in log
    assert "starting debugger" not in log  # which is where Wine would open a dialog


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes(windows, number):
    """Wine makes Ctrl-C of a SIGINT."""
    words = "clcts", "run", f"{MISHAPS}/test_pass", f"{MISHAPS}/test_hang", "--timeout", 8, "-j", 1
    with windows.start(*words, "--out", "o", program=windows.prefix) as run:
        wait_until((windows.folder / "helper.log").exists)
        assert "another clcts is using" in windows.clcts("resume", "o", code=2)
        for process in psutil.process_iter(["cmdline"]):
            line = " ".join(process.info["cmdline"] or ())
            if re.search(r"conda.python.exe .*clcts.exe run .*test_hang --timeout 8", line):
                process.send_signal(number)
        log = run.communicate(timeout=60)[0]
    assert number == signal.SIGKILL or (run.returncode == 130 and "INTERRUPTED" in log)
    wait_until(lambda: stays_as_it_is(windows, "helper.log"), 10)
    windows.clcts("resume", "o", "--max-time", 1, code=1)
    assert windows.tests("o")["pass"]["passed"] == 3


def test_stored_results_serve_every_command_on_both_systems(windows, bare):
    (windows.folder / "buffers_notes").touch()  # which a glob must not be taken to mean
    for shard in 1, 2:
        words = "buffer?/test_buffer_read_int", f"{MISHAPS}/test_exit", "--shard", f"{shard}/2"
        with windows.start("clcts", "run", *words, "--out", shard, program=windows.prefix) as run:
            run.communicate()
    windows.clcts("merge", 1, 2, "--out", "all é", code=1)
    windows.clcts("baseline", "all é", "--out", "expected.csv")
    windows.clcts("report", "all é", "--out", "report.html")
    assert "Regressions" not in windows.clcts("diff", "all é", "all é")
    windows.clcts("run", CASE, "--out", 1, "--force")
    bare("baseline", "all é", "--out", "from_linux.csv")
    assert bare.read("from_linux.csv") == bare.read("expected.csv")
    assert "mishaps/test_exit,Crash" in bare.read("expected.csv")


def test_a_driver_can_be_named_and_loaded_in_each_way(windows):
    (device,) = json.loads(windows.clcts("devices", "--json"))["devices"]
    for words in (
        ["--icd", device["library"], "--loader", "system"],
        ["--in-process"],
        ["--compilation-mode", "binary"],
        ["--target", "cmd /c"],
    ):
        assert "PASSED 1 of 1" in windows.clcts("run", CASE, *words)
    assert "is no ICD" in windows.clcts("devices", "--icd", "kernel32.dll", code=3)


def test_windows_serves_as_a_target(windows):
    log = windows(
        "run", CASE, MISHAPS / "test_crash", "--target", f"{HERE}/rig windows cmd /c", code=1
    )
    assert "n=1 crashed: killed by SIGSEGV in clFinish" in log
    assert "buffer_read_int passed" in log


def test_a_shim_is_an_exe(windows):
    windows.clcts("shims", "cts")
    windows.clcts("shims", "cts")
    shim = "cts/buffers/test_buffers.exe"
    log = windows.run(shim, "buffer_read_half", CL_CONFORMANCE_RESULTS_FILENAME="r.json")
    assert "PASSED test." in log
    assert json.loads(windows.read("r.json"))["results"] == {"buffer_read_half": "pass"}


@pytest.mark.parametrize(
    ("case", "code", "said"),
    [
        ("compiler/test_preprocessor_include", 0, "PASS"),
        ("printf/test_float_limits/values=infinity/style=width", 1, "FAIL: printf"),
        ("spirv_new/test_core_specconstantop/op=sconvert", 1, "FAIL: the process ended"),
    ],
)
def test_a_c_file_builds_and_shows_what_the_case_does(windows, case, code, said):
    windows.clcts("repro", case, "--out", "bug.c")
    assert not re.search(r"(?i)\b[a-z]:\\+(?!\\|Users\\+Public)", windows.read("bug.c"))
    windows.run(*GCC, "bug.c", "-lOpenCL")
    assert windows.run("a.exe", code=code).splitlines()[-1].startswith(said)


def test_every_helper_of_a_c_file_builds(windows):
    texts = (path.read_text() for path in layout._FOLDER.glob("*.c"))
    names = " ".join(name for text in texts for name in layout._MARKER.findall(text))
    above, below = layout.helpers(names, "windows")
    settings = {"PLATFORM_NAME": '""', "DEVICE_NAME": '""', "DEVICE_INDEX": 0, "TIMEOUT_SECONDS": 1}
    lines = [*program._OPENINGS["windows"], *(f"#define {k} {x}" for k, x in settings.items())]
    windows.write("all.c", "\n".join([*lines, above, below, "int main(void) { return 0; }"]))
    windows.run(*GCC, "all.c", "-lOpenCL")

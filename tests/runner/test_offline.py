"""--compilation-mode, as a team uses it."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from clcts.harness.cases.settings import Compilation
from clcts.harness.cl.outcomes import NotCompiled
from clcts.harness.offline.compilers import find_compiler
from clcts.harness.offline.tools import Tools
from tests.support import Clcts, lacking

SUITE = '''
import os
from pathlib import Path

from clcts.harness import UINT, Info, KernelSet, Suite, Tag

suite = Suite("mine")
SCALE = KernelSet(
    "kernel void $name(global uint *x, global uint *y) { y[0] = x[0] * BY * $factor; }",
    options="-D BY=2",
    factor=(3, 5, 7),
)


@suite.test(Tag.KHRONOS, cases=SCALE.axes)
def test_scale(t, factor):
    """Multiplies."""
    x = t.array(UINT, 1)
    t.compute(t.kernel(*SCALE[factor]), [x], x * 2 * factor, 1)
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    Path("children").write_text(str(len(children)))


@suite.test()
def test_source(t):
    """Gives the driver source."""
    t.expect_info(t.context.program("kernel void k() {}"), Info.PROGRAM_NUM_DEVICES, 1)
'''
# It compiles with clang, unless the source has the text in REFUSED or SPOILT.
COMPILER = """
import json, os, sys
from pathlib import Path
from clcts.harness.cases.settings import Compilation
from clcts.harness.offline.compilers import Job, find_compiler
from clcts.harness.offline.tools import Tools
from tests.support import model_device

mode, source, output, device = (word.partition("=")[2] for word in sys.argv[1:5])
text = Path(source).read_text()
with open("calls", "a") as calls:
    print(json.dumps([sys.argv[1:], Path(device).read_text()]), file=calls)
if os.environ.get("REFUSED", "nothing") in text:
    sys.exit("kernel.cl:1:2: error: it is [too] hard")
job = Job(Path(source), " ".join(sys.argv[6:]), Path(output), model_device(["spirv_1_2"]), None, ())
find_compiler(Compilation("spir-v")).compile(job, Tools())
if os.environ.get("SPOILT", "nothing") in text:
    Path(output).write_bytes(Path(output).read_bytes()[:-4])
"""
BINARY, SPIRV = (("--compilation-mode", mode) for mode in ("binary", "spir-v"))
CACHE = "--compilation-cache-path", "a cache"


@pytest.fixture
def team(tmp_path, intel):
    (tmp_path / "mine.py").write_text(SUITE)
    return Clcts(tmp_path, OCL_ICD_VENDORS=intel)


@pytest.fixture
def clang():
    if not (find_compiler(Compilation("spir-v")) and shutil.which("spirv-val")):
        lacking("clang with llvm-spirv, and spirv-val")


@pytest.fixture
def own(team, clang):
    """The options for the team's own compiler."""
    team.write("my compiler.py", COMPILER)
    team.variables["PYTHONPATH"] = Path(__file__).parents[2]
    return *SPIRV, "--compilation-program", f"{shlex.quote(sys.executable)} 'my compiler.py'"


NO_TOOLS = {"PATH": Path(sys.executable).parent}


def test_a_binary_is_built_in_another_process_and_source_skips(team):
    output = team("run", "mine.py", *BINARY, "--out", "o")
    assert "Mode: --compilation-mode binary." in output
    assert team.read("children") == "1"
    assert team.rows("o/results.csv") == {"mine/test_scale": "Pass", "mine/test_source": "Skip"}
    assert "--compilation-mode binary" in json.loads(team.read("o/khronos/test_mine.json"))["args"]


@pytest.mark.slow
def test_a_crash_of_the_drivers_compiler_is_the_drivers_and_spares_the_neighbours(team, quirks):
    test = "basic/test_vload_vstore_rows"
    verdicts = []
    for mode in (), BINARY:
        words = "run", f"{test}/scalar=short", *mode, "--out", "o", "--force"
        team(*words, code=1, **quirks("one_kernel_crashes_build"))
        (result,) = team.results("o")["tests"]
        verdicts.append([(case["id"], case["symptom"]["text"]) for case in result["cases"]])
    assert verdicts == [[(f"{test}/scalar=short/width=3", "crash:clBuildProgram:SIGSEGV")]] * 2


@pytest.mark.slow
def test_a_filled_cache_needs_no_compiler(team, clang):
    output = team("run", "mine.py", *SPIRV, code=3, **NO_TOOLS)
    assert "apt install clang-15 llvm-spirv-15" in output
    team("run", "mine.py", *SPIRV, *CACHE)
    assert "PASSED 1 of 1" in team("run", "mine.py", *SPIRV, *CACHE, "--seed", "9", **NO_TOOLS)
    output = team("run", "commonfns/test_sign/scalar=float", *SPIRV, *CACHE, code=3, **NO_TOOLS)
    assert "6: the cache lacks its kernel" in output


@pytest.mark.slow
def test_a_filled_cache_serves_a_device_without_a_compiler(team, quirks):
    assert "has no compiler" in team("run", "mine.py", *BINARY, code=3, **quirks("no_compiler"))
    team("run", "mine.py", *BINARY, *CACHE)
    assert "PASSED 1 of 1" in team("run", "mine.py", *BINARY, *CACHE, **quirks("no_compiler"))
    assert team.read("children") == "0"
    # The cache is keyed by the device.
    reading = "--compilation-cache-mode", "force-read"
    output = team("run", "mine.py", *BINARY, *CACHE, *reading, code=3, **quirks("hostile_name"))
    assert "has nothing for this device" in output


@pytest.mark.slow
def test_yesterdays_binary_does_not_hide_todays_compiler_bug(team, quirks):
    words = "run", "half/test_vload_half/space=constant/width=4", *BINARY, *CACHE
    team(*words)
    team(*words, code=1, **quirks("vload_half_flushes"))


@pytest.mark.slow
def test_the_teams_compiler_gets_upstreams_arguments_and_keys_the_cache(team, own):
    team("run", "mine.py", *own, *CACHE)
    arguments, device = json.loads(team.read("calls").splitlines()[-1])
    names = [word.partition("=")[0] for word in arguments]
    assert names[:5] == ["--mode", "--source", "--output", "--cl-device-info", "--"]
    assert (arguments[0], arguments[-2:]) == ("--mode=spir-v", ["-D", "BY=2"])
    assert "CL_DEVICE_ADDRESS_BITS=64\n" in device and 'CL_DEVICE_IL_VERSION="SPIR-V_1.0' in device

    def compiles(*more):
        """Besides the plainest kernel, with which a run begins."""
        team.write("calls", "")
        team("run", "mine.py", *own, *CACHE, *more)
        return len(team.read("calls").splitlines()) > 1

    assert not compiles()
    assert compiles("--compilation-cache-mode", "overwrite")
    team.write("my compiler.py", f"{COMPILER}\n# mended\n")
    assert compiles()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variable", "said"),
    [("REFUSED", "the compiler failed: it is [too] hard"), ("SPOILT", "the validator failed")],
)
def test_a_tools_failure_is_no_verdict_and_no_pass(team, own, variable, said):
    output = team("run", "mine.py", *own, "--out", "o", **{variable: "* 5;"})
    assert "NOT COMPILED: 1 case has no verdict" in output and said in output
    rows = team.rows("o/results.csv")
    assert "mine/test_scale" not in rows
    assert [rows[f"mine/test_scale/factor={n}"] for n in (3, 5, 7)] == ["Pass", "Skip", "Pass"]
    assert json.loads(team.read("o/khronos/test_mine.json"))["results"] == {"scale": "skip"}
    assert "even for the plainest" in team("run", "mine.py", *own, code=3, **{variable: "kernel"})


@pytest.mark.slow
def test_dumped_sources_can_be_compiled_elsewhere(team, clang):
    dumping = "--compilation-cache-mode", "dump-cl-files"
    team("run", "mine.py", *CACHE, *dumping)
    compiler = find_compiler(Compilation("spir-v"))
    for source in (team.folder / CACHE[1]).rglob("*.cl"):
        options = source.with_suffix(".options").read_text().replace("3.1", "3.0").split()
        code = source.with_suffix(".bc")
        words = "-c", "-emit-llvm", "--target=spir64", *options, source, "-o", code
        subprocess.run([compiler.path, *words], check=True)
        subprocess.run([compiler.translator, code, "-o", code.with_suffix(".spv64")], check=True)
    reading = "--compilation-cache-mode", "force-read"
    assert "PASSED 1 of 1" in team("run", "mine.py", *SPIRV, *CACHE, *reading)


@pytest.mark.slow
def test_a_mode_is_part_of_a_runs_identity(team):
    for name, shard, mode in ("online", "1/2", ()), ("binary", "2/2", BINARY):
        team("run", "mine.py", "commonfns/test_sign/*/width=1", *mode, "--out", name)
        team(
            "run",
            "commonfns/test_[dmr]*/scalar=float/width=1",
            *mode,
            "--shard",
            shard,
            "--out",
            f"{name}-shard",
        )
    assert "different modes" in team("merge", "online-shard", "binary-shard", "--out", "m", code=2)
    assert "mode: the default -> binary" in team("diff", "online", "binary", code=1)
    assert "different modes" in team("baseline", "online", "binary", "--out", "b.csv", code=2)
    team("baseline", "binary", "--out", "b.csv")
    assert "; mode binary; " in team.read("b.csv").splitlines()[0]
    assert "is of the mode binary" in team("baseline", "online", "--out", "b.csv", code=2)
    assert "another mode: binary" in team("run", "mine.py", "--baseline", "b.csv")
    assert "another mode" not in team("run", "mine.py", *BINARY, "--baseline", "b.csv")


@pytest.mark.slow
def test_a_shim_and_a_list_take_upstreams_flags(team):
    flags = "--compilation-mode binary --compilation-cache-path ."
    team("shims", "bin")
    output = team.shell(f"bin/commonfns/test_commonfns sign {flags}")
    assert "Mode: --compilation-mode binary." in output and "PASSED test." in output
    assert list(team.folder.glob("clcts-cache-1/driver/*/*.bin"))
    team.write("list.csv", f"Common,commonfns/test_commonfns sign {flags}\n")
    assert "Mode: --compilation-mode binary." in team("run", "--test-list", "list.csv")
    assert "and the run spir-v" in team("run", "--test-list", "list.csv", *SPIRV, code=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "mode", "fault", "shown"),
    [
        (
            "half/test_vload_half/space=constant/width=4",
            BINARY,
            "vload_half_flushes",
            "load_binary",
        ),
        ("commonfns/test_sign/scalar=float/width=1", SPIRV, "launch_does_nothing", "sign(x)"),
        ("spirv_new/test_core_smod/scalar=ushort/width=3", (), "spirv_smod_is_srem", "OpSMod"),
    ],
)
def test_a_failure_reruns_and_reproduces_in_its_mode(team, quirks, clang, case, mode, fault, shown):
    output = team("run", case, *mode, code=1, **quirks(fault))
    assert " ".join(mode) in next(line for line in output.splitlines() if "rerun:" in line)
    team("repro", case, *mode, "--out", "bug.c", **quirks(fault))
    assert shown in team.read("bug.c")
    team.shell("cc bug.c -o bug -lOpenCL")
    team.shell("./bug", code=1, **quirks(fault))
    team.shell("./bug")


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["--compilation-cache-mode", "overwrite"], 2, "needs an offline --compilation-mode"),
        ([*SPIRV, "--compilation-program", "'cc"], 2, "No closing quotation"),
        ([*BINARY, "--compilation-program", "no-such-cc"], 3, "there is no program no-such-cc"),
        ([*BINARY, "--compilation-cache-path", "mine.py"], 3, "mine.py: Not a directory"),
    ],
)
def test_options_that_cannot_work(team, words, code, said):
    assert said in team("run", "mine.py", *words, code=code)


@pytest.mark.slow
def test_a_cache_serves_no_other_compiler_and_mends_its_damage(team, clang):
    team("run", "mine.py", *SPIRV, *CACHE)
    output = team("run", "mine.py", *SPIRV, *CACHE, "--compilation-program", "/no/such", code=3)
    assert "there is no program /no/such" in output
    (module,) = team.folder.glob("a cache/*/*/*/*.spv64")
    module.write_bytes((whole := module.read_bytes())[:100])
    team("run", "mine.py", *SPIRV, *CACHE)
    assert module.read_bytes() == whole


@pytest.mark.slow
def test_junk_from_a_compiler_and_a_cache_that_is_a_file_are_not_the_drivers(team):
    team.write("junk.sh", 'echo junk > "${3#--output=}"')
    output = team("run", "mine.py", *BINARY, "--compilation-program", "sh junk.sh", code=3)
    assert "refuses a binary that it did not build" in output
    team.write("clcts-cache-1", "")
    assert "File exists" in team("run", "mine.py", *BINARY, CACHE[0], ".", code=3)


@pytest.mark.slow
def test_a_compiler_that_hangs_ends_with_its_children(tmp_path):
    with pytest.raises(NotCompiled, match="took over"):
        Tools(1).run("compiler", ["sh", "-c", f"sleep 99 & echo $! > '{tmp_path}/id'; wait"])
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "id").read_text()))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE

"""--target through a real sshd and a real adbd."""

import tempfile
from pathlib import Path

import pytest

from tests.support import Clcts

pytestmark = pytest.mark.hosts

HERE = Path(__file__).parent
WORDS = f"buffers/test_buffer_read_* {HERE}/mishaps.py/test_crash --quick -j 2"
# Every process of the daemon's is killed once some results are in, and then it starts again.
NIGHT = f"""
set -f
clcts run {WORDS} --out here >here.log
[ $0 = adb ] || $TARGET id -u >user
clcts run {WORDS} --out there --target "$TARGET" &
until [ "$(grep -sc '^{{"result"' there/journal.jsonl)" -ge 3 ] 2>/dev/null; do
    kill -0 $! && sleep 0.02 || exit 9
done
kill -KILL $(cat daemon.pid) $(pgrep -x sshd)
wait $!
"""


@pytest.mark.parametrize("kind", ["ssh", "adb"])
def test_a_run_survives_its_daemon(kind, pocl):
    with tempfile.TemporaryDirectory() as folder:  # which another user can enter
        clcts = Clcts(Path(folder), OCL_ICD_VENDORS=pocl)
        program = HERE / "rig", "tools", HERE / "daemons.sh"
        log = clcts(kind, "sh", "-c", NIGHT, kind, program=program, code=1)
        assert log.count("lost the target") == 1
        assert "the target is back" in log
        assert clcts.rows("there/results.csv") == clcts.rows("here/results.csv")
        assert clcts.verdicts("there") == clcts.verdicts("here")
        assert "n=1 crashed: killed by SIGSEGV in clFinish" in log
        assert kind == "adb" or clcts.read("user").split()[-1] != "0"

"""A run that is cut off at any moment can be finished."""

import json
import random
import shutil
import time
from collections import Counter
from pathlib import Path

import pytest

from clcts.runner.store import journal
from tests.support import wait_until

MIXED = "grid/a=2/*:fail one:crash two:skip"


def records(toy, out="o"):
    *lines, _ = toy.read(f"{out}/journal.jsonl").split("\n")
    return [json.loads(line) for line in lines]


def rewrite(toy, kept):
    toy.write("o/journal.jsonl", "".join(json.dumps(record) + "\n" for record in kept))


@pytest.mark.slow
def test_twenty_kills_change_no_verdict_and_repeat_no_finished_test(toy):
    toy("run", "toy", "--out", "plain", code=1, TOY=MIXED)
    rng, words = random.Random(5), ("run", "toy", "--out", "o", "-j", 1)
    folder = toy.folder / "o"

    def finished():
        return set(journal.read(folder).run.results) if (folder / journal.NAME).exists() else set()

    def has_reached(count):
        return lambda: (folder / journal.NAME).exists() and len(finished()) >= count

    for _ in range(20):
        done, before, more = finished(), len(toy.toy_log()), rng.randint(0, 1)
        with toy.start(*words, TOY=f"{MIXED} n*:slow") as process:
            wait_until(has_reached(len(done) + more))
            time.sleep(rng.uniform(0, 0.2 if more else 0.7))
            assert process.poll() is None
            process.kill()
        ran = {f"0 toy/test_{name.split('/')[0]}" for name, *_ in toy.toy_log()[before:]}
        assert not ran & done
        words = ("resume", "o")
    assert len(finished()) > 5
    toy("resume", "o", code=1, TOY=MIXED)
    assert toy.verdicts("o") == toy.verdicts("plain")


def test_a_journal_cut_at_any_byte_reads(toy, tmp_path):
    toy("run", "one", "two", "--out", "o")
    whole = (tmp_path / "o" / journal.NAME).read_bytes()
    for size in range(whole.index(b"\n") + 1, len(whole), 7):
        (tmp_path / journal.NAME).write_bytes(whole[:size])
        lines = whole[:size].split(b"\n")[:-1]
        run = journal.read(tmp_path).run
        finished = sum(line.startswith(b'{"result"') for line in lines)
        assert len(run.results) + len(run.withheld) == finished


def test_a_full_disk_loses_nothing(toy):
    limited = ("sh", "-c", 'ulimit -f 16; exec clcts "$@"', "sh")
    assert "clcts resume o" in toy("run", "toy", "--out", "o", program=limited, code=3)
    assert not (toy.folder / "o" / "results.json").exists()
    toy("resume", "o")
    assert set(toy.verdicts("o").values()) == {"Pass"}
    assert sum(n - 1 for n in Counter(name for name, *_ in toy.toy_log()).values()) < 10


def test_a_test_may_take_the_machine_down_twice(toy):
    toy("run", "one", "--out", "o")
    head = records(toy)[:2]
    down = [{"start": "toy/test_one", "round": 0, "boot": boot} for boot in ("first", "second")]
    rewrite(toy, head + down[:1])
    toy("resume", "o")
    rewrite(toy, head + down)
    assert "went down twice" in toy("resume", "o", code=1)
    assert toy.verdicts("o") == {"toy/test_one": "Crash"}
    assert len(toy.toy_log()) == 2


def test_resume_refuses_another_clcts(toy):
    toy("run", "one", "--out", "o")
    header, *rest = records(toy)
    header["request"]["clcts_version"] = "0.0.1"
    rewrite(toy, [header, *rest])
    assert "0.0.1" in toy("resume", "o", code=2)


def test_resume_refuses_a_rebuilt_driver_of_the_same_version(toy, pocl):
    library = shutil.copy(pocl, toy.folder / "libmine.so")
    (toy.folder / "pocl").symlink_to(Path(pocl).with_name("pocl"))  # its devices
    toy("run", "one", "--out", "o", "--icd", library)
    with library.open("ab") as file:
        file.write(b"rebuilt")
    assert "the driver has changed" in toy("resume", "o", code=2)


@pytest.mark.slow
def test_two_runs_cannot_share_a_folder(toy):
    with toy.start("run", "one", "--out", "o", TOY="one:hang") as process:
        wait_until(toy.toy_log)
        try:
            assert "another clcts" in toy("run", "two", "--out", "o", "--force", code=2)
        finally:
            process.kill()
    assert "already holds a run" in toy("run", "two", "--out", "o", code=2)
    toy("run", "two", "--out", "o", "--force")
    assert list(toy.tests("o")) == ["two"]

"""Shards and a cluster give the verdicts of one plain run."""

import json
import socket
from contextlib import ExitStack

import pytest

from tests.support import wait_until

MIXED = "grid/a=2/*:fail one:crash two:skip"


def test_three_shards_merge_into_the_plain_run(toy):
    toy("run", "toy", "--out", "plain", code=1, TOY=MIXED)
    for index in 1, 2, 3:
        with toy.start("run", "toy", "--shard", f"{index}/3", "--out", index, TOY=MIXED) as shard:
            shard.communicate()
    assert sum(len(toy.tests(index)) for index in (1, 2, 3)) == len(toy.tests("plain"))
    toy("merge", 3, 1, 2, "--out", "all", code=1)
    assert toy.verdicts("all") == toy.verdicts("plain")
    assert "missing shards: 2/3" in toy("merge", 1, 3, "--out", "some", code=1)
    assert "both shard 1" in toy("merge", 1, 1, "--out", "twice", code=2)


@pytest.mark.parametrize(
    ("words", "difference"),
    [
        (["--seed", 1], "seeds"),
        (["--known-bugs"], "expectations"),
        (["--elements", 9], "--elements"),
        (["--exclude", "n1"], "selections"),
    ],
)
def test_unlike_shards_are_refused(toy, words, difference):
    toy("run", "toy", "--shard", "1/2", "--out", "a")
    toy("run", "toy", "--shard", "2/2", "--out", "b", *words)
    assert f"different {difference}" in toy("merge", "a", "b", "--out", "m", code=2)


def test_shards_of_unlike_drivers_are_refused(toy, intel, pocl):
    toy("run", "toy", "--shard", "1/2", "--out", "a", "--icd", intel)
    toy("run", "toy", "--shard", "2/2", "--out", "b", "--icd", pocl)
    assert "different drivers" in toy("merge", "a", "b", "--out", "m", code=2)


def test_a_cluster_survives_a_lost_worker_and_passes_over_an_unfit_one(toy):
    toy("run", "toy", "--out", "plain", code=1, TOY=MIXED)
    with ExitStack() as stack:

        def dask(*words, **variables):
            local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            command = ("sh", "-c", 'exec dask "$@" >>dask.log 2>&1', "sh")
            process = stack.enter_context(toy.start(*words, *local, program=command, **variables))
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", 0, "--scheduler-file", "s.json")
        path = toy.folder / "s.json"
        wait_until(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
        address = json.loads(path.read_text())["address"]
        worker = ("worker", address, "--no-nanny", "--nthreads", 1)
        doomed = dask(*worker, TOY="*:hang", TOY_LOG=toy.folder / "doomed.log")
        dask(*worker, TOY=MIXED)
        dask(*worker, OCL_ICD_VENDORS=toy.folder)
        wait_until(lambda: toy.read("dask.log").count("Registered to") == 3)

        run = stack.enter_context(toy.start("run", "toy", "--cluster", address, "--out", "o"))
        stack.callback(run.kill)
        wait_until((toy.folder / "doomed.log").exists)
        doomed.kill()
        output, _ = run.communicate(timeout=120)
    assert "not using worker" in output
    assert "lost worker" in output
    assert toy.verdicts("o") == toy.verdicts("plain")


def test_an_unreachable_scheduler_is_exit_3(bare):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert "cannot reach" in bare("run", "buffers", "--cluster", address, code=3)

"""Shards and a cluster give the verdicts of one plain run."""

import json
import socket
from contextlib import ExitStack

import pytest

from tests.support import wait_until

MIXED = "grid/a=2/*:fail one:crash two:skip"


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "difference"),
    [
        (["--seed", 1], "seeds"),
        (["--known-bugs"], "expectations"),
        (["--quick"], "--quick"),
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


class Cluster:
    """A Dask scheduler on loopback, and its workers."""

    def __init__(self, toy, stack, name):
        self.toy, self.stack, self.log = toy, stack, f"{name}.log"
        self.start("scheduler", "--port", 0, "--scheduler-file", f"{name}.json")
        path = toy.folder / f"{name}.json"
        wait_until(lambda: path.exists() and path.read_text().rstrip().endswith("}"))
        self.address = json.loads(path.read_text())["address"]

    def start(self, *words, **variables):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = ("sh", "-c", f'exec dask "$@" >>{self.log} 2>&1', "sh")
        process = self.toy.start(*words, *local, program=command, **variables)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def worker(self, **variables):
        before = self.toy.read(self.log).count("Registered to")
        process = self.start("worker", self.address, "--no-nanny", "--nthreads", 1, **variables)
        wait_until(lambda: self.toy.read(self.log).count("Registered to") > before)
        return process


@pytest.mark.slow
def test_a_cluster_survives_a_lost_worker_and_passes_over_an_unfit_one(toy):
    toy("run", "toy", "--out", "plain", code=1, TOY=MIXED)
    with ExitStack() as stack:
        cluster = Cluster(toy, stack, "only")
        doomed = cluster.worker(TOY="*:hang", TOY_LOG=toy.folder / "doomed.log")
        cluster.worker(TOY=MIXED)
        cluster.worker(OCL_ICD_VENDORS=toy.folder)

        run = toy.start("run", "toy", "--cluster", cluster.address, "--out", "o")
        stack.callback(stack.enter_context(run).kill)
        wait_until((toy.folder / "doomed.log").exists)
        doomed.kill()
        output, _ = run.communicate(timeout=120)
    assert "not using worker" in output
    assert "lost worker" in output
    assert toy.verdicts("o") == toy.verdicts("plain")


@pytest.mark.slow
def test_a_cluster_run_resumes_at_a_new_address(toy):
    with ExitStack() as stack:
        first = Cluster(toy, stack, "first")
        first.worker(TOY="two:hang")
        with toy.start("run", "one", "two", "--cluster", first.address, "--out", "o") as run:
            wait_until(lambda: len(toy.toy_log()) == 2)
            run.kill()
        second = Cluster(toy, stack, "second")
        second.worker(TOY="two:fail")
        assert second.address in toy("resume", "o", "--cluster", second.address, code=1)
    assert toy.rows("o/results.csv") == {"toy/test_one": "Pass", "toy/test_two": "Fail"}


@pytest.mark.slow
def test_an_unreachable_scheduler_is_exit_3(bare):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        assert "cannot reach" in bare("run", "buffers", "--cluster", address, code=3)

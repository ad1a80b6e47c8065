"""Supervisors on the workers of a Dask cluster."""

from __future__ import annotations

import json
import logging
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from clcts import __version__
from clcts.errors import JobProblem, UsageProblem
from clcts.records import DeviceRecord, Request, TestResult, clean, decode, encode
from clcts.runner.jobs import Job
from clcts.runner.scheduler import MachineLost
from clcts.runner.worker.halt import Halt
from clcts.runner.worker.process import Stopped

CONNECT_SECONDS = 5


def _remote_call() -> Callable[..., str]:
    """A local function travels by value, so neither the scheduler nor an unsuitable worker needs
    clcts in order to receive it."""
    version = __version__

    def call(name: str, *arguments: str) -> str:
        import json

        try:
            import clcts

            if clcts.__version__ != version:
                return json.dumps({"problem": f"it has clcts {clcts.__version__}, not {version}"})
            from clcts.runner.cluster import host
        except ImportError as error:
            return json.dumps({"problem": f"it cannot import clcts: {error}"})
        return host.answer(name, *arguments)

    return call


class _Cluster:
    def __init__(self, client: Any, stop: Halt) -> None:
        self.client = client
        self.run_id = uuid.uuid4().hex
        self.halt = stop
        self._call = _remote_call()

    def workers(self) -> dict[str, int]:
        """The number of threads at each address."""
        try:
            return dict(self.client.nthreads())
        except OSError as error:
            raise JobProblem(f"the Dask scheduler was lost: {error}") from None

    def submit(self, address: str, name: str, *arguments: str) -> Any:
        return self.client.submit(
            self._call, name, self.run_id, *arguments, workers=[address], pure=False
        )

    def wait(self, address: str, future: Any) -> Any:
        """A task pinned to a lost worker would wait for ever, so the worker is watched too."""
        from distributed import KilledWorker

        while not self.halt.is_set():
            try:
                return json.loads(future.result(timeout=0.5))
            except (KilledWorker, CancelledError):
                break
            except Exception as error:
                if type(error).__name__ != "TimeoutError":
                    return {"problem": f"{type(error).__name__}: {error}"}
                if address not in self.workers():
                    break
        with suppress(Exception):
            future.cancel()
        raise Stopped if self.halt.is_set() else MachineLost

    def release(self) -> None:
        with suppress(Exception):
            self.client.run(self._call, "release", self.run_id, callback_timeout=CONNECT_SECONDS)


class RemoteSupervisor:
    def __init__(self, cluster: _Cluster, address: str, number: int, warn: Callable[[str], None]):
        self._cluster = cluster
        self._address = address
        self._number = str(number)
        self._warn = warn

    def _ask(self, name: str, *arguments: str) -> TestResult | None:
        try:
            future = self._cluster.submit(self._address, name, self._number, *arguments)
            reply = self._cluster.wait(self._address, future)
        except MachineLost:
            reply = {"problem": "it is gone"}
        if "problem" in reply:
            self._warn(clean(f"lost worker {self._address}: {reply['problem']}"))
            raise MachineLost
        return reply["result"] and decode(TestResult, reply["result"])

    def run(self, job: Job) -> TestResult:
        result = self._ask("run", json.dumps(encode(job)))
        assert result
        self._cluster.halt.note_hangs(int(result.costs.get("hangs", 0)))
        return result

    def close(self) -> TestResult | None:
        with suppress(MachineLost):
            return self._ask("close")
        return None

    def retire(self) -> None:
        """The processes on every worker are ended together, when the cluster is let go."""


def _connect(address: str) -> Any:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise UsageProblem('--cluster needs Dask: pip install ".[cluster]" in a clone') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask.config.set({"distributed.comm.timeouts.connect": f"{CONNECT_SECONDS}s"})
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise JobProblem(f"cannot reach the Dask scheduler at {address}: {error}") from None


@contextmanager
def cluster_supervisors(
    request: Request, wanted: DeviceRecord | None, stop: Halt, warn: Callable[[str], None]
) -> Iterator[tuple[DeviceRecord, list[RemoteSupervisor]]]:
    """Each worker chooses its device as `run` would. Those that agree with `wanted`, or else with
    the most others, get the work."""
    cluster = _Cluster(_connect(request.cluster or ""), stop)
    try:
        threads, text = cluster.workers(), json.dumps(encode(request))
        futures = {address: cluster.submit(address, "open", text) for address in sorted(threads)}
        offers: dict[str, tuple[DeviceRecord, int]] = {}
        refusals = {}
        for address, future in futures.items():
            try:
                reply = cluster.wait(address, future)
            except MachineLost:
                reply = {"problem": "it is gone"}
            if "problem" in reply:
                refusals[address] = reply["problem"].partition("\n")[0]
            else:
                offers[address] = decode(DeviceRecord, reply["device"]), reply["supervisors"]
        votes = Counter(record.identity for record, _ in offers.values())
        if not votes:
            lines = [f"  {address}: {why}" for address, why in refusals.items()]
            heading = "no cluster worker can run this:" if lines else "the cluster has no workers"
            raise JobProblem(clean("\n".join([heading, *lines])))
        identity = votes.most_common(1)[0][0]
        if wanted and wanted.identity in votes:
            identity = wanted.identity
        supervisors, chosen = [], []
        for address, (record, count) in offers.items():
            if record.identity != identity:
                refusals[address] = f"it has {record.identity}"
                continue
            chosen.append(record)
            supervisors += [
                RemoteSupervisor(cluster, address, n, warn)
                for n in range(min(count, threads[address]))
            ]
        for address, why in refusals.items():
            warn(clean(f"not using worker {address}: {why}"))
        yield chosen[0], supervisors
    finally:
        cluster.release()
        with suppress(Exception):
            cluster.client.close(timeout=CONNECT_SECONDS)

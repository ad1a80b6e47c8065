"""The journal: one line of JSON for each thing that happens, on disk before the run goes on."""

from __future__ import annotations

import json
import os
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clcts.errors import JobProblem, UsageProblem
from clcts.records import (
    FORMAT_VERSION,
    DeviceRecord,
    Request,
    Run,
    Stop,
    TestResult,
    decode,
    encode,
    pack,
    result_key,
    unpack,
)
from clcts.runner.files import write_whole
from clcts.system import boot_id

NAME = "journal.jsonl"


@dataclass
class Fall:
    """The target was lost in this `boot`, during the job with this `key`. `case` is the last that
    was seen running, in that `piece` of a sweep. It `is_sure` if nothing else can have been."""

    key: str
    boot: str
    case: str
    piece: int | None
    is_sure: bool
    kernel_log: list[str]


@dataclass
class History:
    """`boots` has, for each test without a result, the boots in which it was cut off by the
    machine's end. `unclosed` has the earlier tests of each worker whose exit was cut off, by its
    last. `length` is where the last whole line ends."""

    run: Run
    boots: dict[str, list[str]] = field(default_factory=dict)
    unclosed: dict[str, set[str]] = field(default_factory=dict)
    length: int = 0
    falls: list[Fall] = field(default_factory=list)


def check_format(record: Any, path: Path) -> None:
    version = record.get("format_version") if isinstance(record, dict) else None
    if not isinstance(version, int):
        raise UsageProblem(f"{path} is not a file of clcts results")
    if version > FORMAT_VERSION:
        raise UsageProblem(f"{path} has format {version}, which needs a newer clcts")


def read(folder: Path, name: str = NAME) -> History:
    """A torn last line is ignored. Damage anywhere else is an error."""
    path = folder / name
    try:
        *lines, _ = path.read_bytes().split(b"\n")
    except OSError as error:
        raise UsageProblem(f"{folder} holds no run: cannot read {NAME}: {error.strerror}") from None
    history = None
    started: dict[str, list[str]] = {}
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            if history and number == len(lines):
                break
            raise UsageProblem(f"{path}:{number}: the journal is damaged") from None
        try:
            if history is None:
                check_format(record, path)
                request = decode(Request, record["request"])
                history = History(Run(request, started=decode(str, record["started"])))
                version = record["format_version"]
            else:
                _apply(record, version, history, started)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageProblem(f"{path}:{number}: the journal is damaged: {error}") from None
        history.length += len(line) + 1
    if history is None:
        raise UsageProblem(f"{path} is empty")
    history.boots = {key: boots for key, boots in started.items() if key not in history.run.results}
    return history


def _apply(
    record: dict[str, Any], version: int, history: History, started: dict[str, list[str]]
) -> None:
    run = history.run
    if "device" in record:
        run.device = decode(DeviceRecord, record["device"])
        run.request.cluster = (
            decode(str, record.get("cluster") or run.request.cluster or "") or None
        )
        run.request.target = decode(str, record.get("target") or run.request.target or "") or None
        run.stopped = Stop.NONE
    elif "closing" in record:
        run.withhold(record["closing"])
        history.unclosed.setdefault(record["closing"], set()).update(record.get("after", ()))
    elif "closed" in record:
        run.restore(record["closed"])
        history.unclosed.pop(record["closed"], None)
    elif "fall" in record:
        history.falls.append(decode(Fall, record["fall"]))
    elif "stopped" in record:
        run.stopped = Stop(record["stopped"])
    elif "spent" in record:
        run.spend()
        history.unclosed.clear()
    elif "result" in record:
        run.add(result := unpack(record["result"], version))
        for keys in history.unclosed.values():
            keys.discard(result.key)
    elif "start" in record:
        key = result_key(record["start"], record["round"], record.get("part", 0))
        started.setdefault(key, []).append(record["boot"])
    elif "alive" in record:  # this boot outlived the tests that were started in it
        for boots in started.values():
            boots[:] = [boot for boot in boots if boot != record["alive"]]


class Journal:
    """Appends from any thread. After a failed write it writes no more, as the line may be torn."""

    def __init__(self, folder: Path, length: int) -> None:
        self._path = folder / NAME
        self._lock = threading.Lock()
        self._problem: JobProblem | None = None
        self._boot = boot_id()
        try:
            self._file = self._path.open("ab", buffering=0)
            self._file.truncate(length)
        except OSError as error:
            raise JobProblem(f"cannot write {self._path}: {error.strerror}") from None

    @classmethod
    def create(cls, folder: Path, run: Run) -> Journal:
        """Writes all that `run` holds so far, whole or not at all."""
        header = {"format_version": FORMAT_VERSION, "started": run.started}
        records: list[dict[str, Any]] = [header | {"request": run.request}]
        records += [{"device": run.device}] if run.device else []
        records += [{"result": pack(result)} for result in run.in_order()]
        records += [{"spent": True}] if run.is_spent else []
        text = "".join(json.dumps(encode(record)) + "\n" for record in records)
        write_whole(folder / NAME, text)
        return cls(folder, len(text))

    def _append(self, record: dict[str, Any]) -> None:
        data = (json.dumps(encode(record)) + "\n").encode()
        with self._lock:
            if self._problem:
                raise self._problem
            try:
                while data:
                    data = data[self._file.write(data) :]
                os.fsync(self._file)
            except OSError as error:
                self._problem = JobProblem(
                    f"cannot write {self._path}: {error.strerror}. What finished is kept;"
                    f" `clcts resume {self._path.parent}` goes on from there."
                )
                raise self._problem from None

    def close(self) -> None:
        self._file.close()

    def device(self, device: DeviceRecord, request: Request) -> None:
        """Begins the run, or a later part of it."""
        self._append({"device": device, "cluster": request.cluster, "target": request.target})

    def closing(self, key: str, after: list[str]) -> None:
        self._append({"closing": key, "after": after})

    def closed(self, key: str) -> None:
        self._append({"closed": key})

    def fall(self, fall: Fall) -> None:
        self._append({"fall": fall})

    def stopped(self, why: Stop) -> None:
        if why:
            self._append({"stopped": why})

    def spent(self) -> None:
        self._append({"spent": True})

    def start(self, test_id: str, round: int, part: int) -> None:
        self._append({"start": test_id, "round": round, "part": part, "boot": self._boot})

    def result(self, result: TestResult) -> None:
        self._append({"result": pack(result)})

    def alive(self) -> None:
        """Notes that no test started so far has taken this boot down."""
        self._append({"alive": self._boot})

"""What runs inside a Dask worker. It loads no driver: it keeps supervisors, as a local run does."""

from __future__ import annotations

import json
import math
import threading
from dataclasses import dataclass, field
from typing import Any

from clcts.errors import Problem
from clcts.records import Request, decode, encode
from clcts.runner.jobs import Job
from clcts.runner.local import as_guest, local_supervisors
from clcts.runner.supervisor import Supervisor
from clcts.runner.worker.halt import Halt

IDLE_SECONDS = 600


@dataclass
class _Guest:
    """One client's run. If the client vanishes, its processes end after `IDLE_SECONDS`."""

    supervisors: list[Supervisor]
    stop: Halt
    busy: set[int] = field(default_factory=set)
    timer: threading.Timer | None = None

    def retire_idle(self) -> None:
        with _lock:
            for number, supervisor in enumerate(self.supervisors):
                if number not in self.busy:
                    supervisor.retire()

    def mark(self, number: int, busy: bool) -> None:
        with _lock:
            (self.busy.add if busy else self.busy.discard)(number)
            if self.timer:
                self.timer.cancel()
            self.timer = threading.Timer(IDLE_SECONDS, self.retire_idle)
            self.timer.daemon = True
            self.timer.start()


_guests: dict[str, _Guest] = {}
_lock = threading.Lock()


def answer(name: str, run_id: str, *arguments: str) -> str:
    try:
        if name == "open":
            return json.dumps(encode(_open(run_id, decode(Request, json.loads(arguments[0])))))
        if name == "release":
            if guest := _guests.pop(run_id, None):
                guest.stop.set()
                guest.retire_idle()
            return "{}"
        return json.dumps(encode(_use(_guests[run_id], int(arguments[0]), *arguments[1:])))
    except Problem as problem:
        return json.dumps({"problem": str(problem)})


def _open(run_id: str, request: Request) -> dict[str, Any]:
    catalog, request = as_guest(request)
    stop = Halt(most_hangs=math.inf)  # the client counts them
    device, supervisors = local_supervisors(catalog, request, stop, lambda warning: None)
    _guests[run_id] = _Guest(supervisors, stop)
    _guests[run_id].mark(0, busy=False)
    return {"device": device.record(request.require, hashed=True), "supervisors": len(supervisors)}


def _use(guest: _Guest, number: int, job: str = "") -> dict[str, Any]:
    supervisor = guest.supervisors[number]
    guest.mark(number, busy=True)
    try:
        return {
            "result": supervisor.run(decode(Job, json.loads(job))) if job else supervisor.close()
        }
    finally:
        guest.mark(number, busy=False)
        if guest.stop.is_set():
            guest.retire_idle()

"""results.json."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from clcts.records import (
    FORMAT_VERSION,
    DeviceRecord,
    Request,
    Run,
    Stop,
    decode,
    encode,
    pack,
    unpack,
)

NAME = "results.json"


def render(run: Run) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "clcts_version": run.request.clcts_version,
        "arguments": run.request.arguments,
        "seed": run.request.seed,
        "started": run.started,
        "exit_code": run.exit_code(),
        "device": run.device,
        "stopped": run.stopped,
        "budget": run.reach(),
        "tests": [pack(test) for test in run.tests()],
        "request": run.request,
    }
    return json.dumps(encode(document), separators=(",", ":")) + "\n"


def parse(document: Any) -> Run:
    """The file has each test's rounds joined, so the run comes back as one round."""
    request = replace(decode(Request, document["request"]), repeat=1)
    device = document["device"] and decode(DeviceRecord, document["device"])
    run = Run(request, device, decode(str, document["started"]))
    run.stopped = Stop(document.get("stopped", ""))
    run.is_spent = bool(document.get("budget") and decode(bool, document["budget"]["is_spent"]))
    for test in document["tests"]:
        run.add(replace(unpack(test, document["format_version"]), round=0))
    return run

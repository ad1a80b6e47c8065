"""The messages between a worker and its parent: lines of JSON, each tagged with its kind."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TypeAlias, get_args

from clcts.harness import DeviceInfo
from clcts.harness.cases.settings import BuildPolicy, Settings
from clcts.records import CaseResult, Status, WorstError, decode, encode


@dataclass
class Load:
    """Load this driver and no other, through `loader` or else pyopencl's. Without a `library` the
    loader is itself the driver. The reply is a `Listing`."""

    library: str
    loader: str = ""


@dataclass
class Recording:
    """The calls are to be written to this file, and `language` stands in for the device's newest.
    The worker must be a new one."""

    path: str
    language: str


@dataclass
class Batch:
    """Run cases of one test. The replies are `Steps` and `Ended`, then one `Done`.

    `cases` are ranges of places in the test's matrix. Replies count the batch's own cases from 0.
    `stop` ends the batch at its first failure. `clcts repro` gives a `recording`. With `examine`, a
    crash sends `Examined`, as do so many seconds. With `reads_log`, a case that goes wrong gets
    the kernel's lines. `observer` names a function that gives a `Trace`, as `module:name`.
    """

    device: int
    location: str
    test: str
    cases: list[list[int]]
    settings: Settings
    policy: BuildPolicy
    stop: bool = True
    recording: Recording | None = None
    examine: int = 0
    reads_log: bool = False
    observer: str = ""


@dataclass
class Close:
    """Release the contexts, reply as to a batch of one case, and exit."""


@dataclass
class Ready:
    """The worker has started, and has loaded no driver yet."""


@dataclass
class ListedDevice:
    platform: int
    info: DeviceInfo


@dataclass
class Listing:
    """The driver's file and devices; or else a `problem`, which gives a case that `status`. One
    that `ends_run` is not the driver's, and another driver would have it too."""

    library: str = ""
    platforms: int = 0
    devices: list[ListedDevice] = field(default_factory=list)
    problem: str = ""
    status: Status = Status.CRASH
    ends_run: bool = False


@dataclass
class Steps:
    """The case is a sequence of these steps."""

    case: int
    texts: list[str]


@dataclass
class Ended:
    """The case did not pass. A case that passes sends nothing."""

    case: int
    result: CaseResult


@dataclass
class Examined:
    """The worker's last message: the call in flight, the driver's innermost frame, and in `lines`
    all that is known. It `is_late` if the time ran out, and nothing crashed."""

    call: str
    site: str
    lines: list[str]
    is_late: bool


@dataclass
class Done:
    """`group` is a group of kernels that the last case could build only in parts. With
    `lost_queue` that case ended in a queue that could not finish, as after a fault on a GPU."""

    ran: int
    costs: dict[str, float] = field(default_factory=dict)
    group: int = 0
    worst: list[WorstError] = field(default_factory=list)
    lost_queue: bool = False


Message: TypeAlias = Load | Batch | Close | Ready | Listing | Steps | Ended | Examined | Done
_KINDS: dict[str, type[Message]] = {kind.__name__: kind for kind in get_args(Message)}


def dumps(message: Message) -> bytes:
    return json.dumps([type(message).__name__, encode(message)]).encode() + b"\n"


def loads(line: bytes) -> Message:
    kind, fields = json.loads(line)
    return decode(_KINDS[kind], fields)

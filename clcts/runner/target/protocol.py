"""The messages between a workstation and `clcts serve`. Each goes on a numbered channel, on which
one question is open at a time."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, TypeAlias, get_args

from clcts.records import DeviceRecord, Request, TestResult, clean, decode, encode
from clcts.repro.program import Reproduction
from clcts.runner.devices.discovery import Inventory
from clcts.runner.jobs import Job


@dataclass
class Visit:
    """A request, with the text of each suite that is one file, and of the modules beside it that
    it has imported. `sources` has those by the suite, and then by their paths within its folder."""

    request: Request
    sources: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class List:
    """The answer is an `Inventory`."""

    visit: Visit


@dataclass
class Reproduce:
    """The answer is a `Reproduction`."""

    visit: Visit


@dataclass
class Open:
    """Choose the device. The answer is `Opened`, and each supervisor then has a channel. On that a
    `Job`, and at last `Close`, is answered by `Ran`."""

    visit: Visit


@dataclass
class Opened:
    device: DeviceRecord
    supervisors: int


@dataclass
class Close:
    """End the supervisor's last worker."""


@dataclass
class Ran:
    result: TestResult | None


@dataclass
class At:
    """This case has been seen running. In a job that goes `singly` each case is named before it
    starts, and waits for `Go`. A worker's exit is named as a case is."""

    case: str
    piece: int | None


@dataclass
class Go:
    """The workstation knows which case comes next."""


@dataclass
class Logged:
    """New lines of the kernel's log, in a job that goes `singly`."""

    lines: list[str]


@dataclass
class Warned:
    text: str


@dataclass
class Refused:
    """In place of any answer."""

    text: str
    is_usage: bool = False


@dataclass
class Beat:
    """The sender has had nothing to say for a while, and is still there."""


Question: TypeAlias = List | Reproduce | Open | Job | Close
Answer: TypeAlias = Inventory | Reproduction | Opened | Ran | Refused
Message: TypeAlias = Question | Answer | At | Go | Logged | Warned | Beat
_KINDS: dict[str, type[Message]] = {kind.__name__: kind for kind in get_args(Message)}


def dumps(channel: int, message: Message) -> bytes:
    return json.dumps([channel, type(message).__name__, encode(message)]).encode()


def _shown_safely(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_shown_safely, value))
    if isinstance(value, dict):
        return {clean(key): _shown_safely(item) for key, item in value.items()}
    return clean(value) if isinstance(value, str) else value


def loads(line: bytes) -> tuple[int, Message]:
    """Raises ValueError if it is no message. What a target may send has its text cleaned."""
    try:
        channel, name, fields = json.loads(line, parse_constant=int)
        kind = _KINDS[name]
        is_question = kind in get_args(Question)
        return decode(int, channel), decode(kind, fields if is_question else _shown_safely(fields))
    except (TypeError, KeyError, RecursionError) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from None

"""Ownership: whatever a case makes is given back, newest first, however the case ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from types import TracebackType
from typing import Protocol, TypeVar

from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import Handle
from clcts.harness.cl.outcomes import DriverError, Failure

_Self = TypeVar("_Self", bound="Resource")


class Releasable(Protocol):
    def release(self) -> None: ...


@dataclass
class Kept:
    """Keeps something alive for as long as its owner holds this."""

    thing: object

    def release(self) -> None:
        self.thing = None


class Owner:
    """A stack of things to release, with what must happen first for that to be defined."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.items: list[Releasable] = []
        self.gates: list[Callable[[], None]] = []
        self.queues: list[Callable[[], None]] = []
        self.device_bytes = 0

    def open_gates(self) -> None:
        """Sets the user events that are unset. No other object may be released before that."""
        while self.gates:
            self.gates.pop()()

    def unwind(self, keep: int = 0) -> None:
        """Lets all work end and releases all but the oldest `keep` items.

        Goes on past errors, then raises the first.
        """
        releases = [item.release for item in reversed(self.items[keep:])]
        errors = []
        for action in [*reversed(self.gates), *self.queues, *releases]:
            try:
                action()
            except Failure as error:
                errors.append(error)
        self.gates.clear()
        del self.items[keep:]
        if errors:
            raise errors[0]


class Fate:
    """Whether a context has had a command terminated, after which it promises nothing."""

    terminated = False


class Resource(Handle):
    """One reference to an OpenCL object. `release` may be called early, and again."""

    release_call = ""

    def __init__(self, owner: Owner, fate: Fate) -> None:
        super().__init__()
        self.owner = owner
        self.api = owner.api
        self.fate = fate
        self.released = False

    def create(self, name: str, *arguments: object) -> None:
        self.api.create(self, name, *arguments)
        self.owner.items.append(self)

    def release(self) -> None:
        if self.released or not self._as_parameter_:
            return
        self.released = True
        if self.c_type != "cl_event":
            self.owner.open_gates()
        self._release()

    def _release(self) -> None:
        if not self.fate.terminated:
            self.api.call(self.release_call, self)
            return
        self.api.trace.ignore_error()
        try:
            self.api.call(self.release_call, self)
        except DriverError:
            return  # the specification leaves this context's behaviour to the driver

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.release()

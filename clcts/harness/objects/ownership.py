"""Ownership: whatever a case makes is given back, newest first, however the case ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import TracebackType
from typing import Protocol, TypeVar

from clcts.harness.cl import facts
from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import Handle
from clcts.harness.cl.outcomes import DriverError, Failure
from clcts.harness.cl.signatures import signature

_Self = TypeVar("_Self", bound="Resource")


class Releasable(Protocol):
    def release(self) -> None: ...


@dataclass
class Kept:
    """Keeps something alive for as long as its owner holds this."""

    thing: object

    def release(self) -> None:
        self.thing = None


class Gate(Protocol):
    """Something that commands may be waiting for, and that only the host can give."""

    @property
    def is_closed(self) -> bool: ...
    def settle(self) -> None: ...


def _is_command_buffer(item: Releasable) -> bool:
    """One does not retain its kernels' arguments, so it must be released before they are."""
    return getattr(item, "c_type", "") == "cl_command_buffer_khr"


class Owner:
    """A stack of things to release, with what must happen first for that to be defined.

    `forced` says that the harness has opened a gate ahead of the test, so that nothing can be
    expected to be held any more. `users` are the harness's own command buffers. They go
    before any other object does.
    """

    def __init__(self, api: Api) -> None:
        self.api = api
        self.items: list[Releasable] = []
        self.gates: list[Gate] = []
        self.queues: list[Callable[[], None]] = []
        self.users: list[Releasable] = []
        self.device_bytes = 0
        self.forced = False

    def open_gates(self) -> None:
        """Sets the user events that are unset. No other object may be released before that."""
        for gate in reversed(self.gates):
            self.forced |= gate.is_closed
            gate.settle()

    def release_users(self) -> None:
        users, self.users = self.users, []
        for user in users:
            user.release()

    def unwind(self, keep: int = 0, keep_gates: int = 0) -> None:
        """Opens all but the oldest `keep_gates`, lets all work end, and releases all but the oldest
        `keep` items. Goes on past errors, then raises the first.

        While an older gate is closed, work cannot end and nothing may be released, so the items
        stay.
        """
        actions = [gate.settle for gate in reversed(self.gates[keep_gates:])]
        del self.gates[keep_gates:]
        if not any(gate.is_closed for gate in self.gates):
            items = sorted(self.items[keep:], key=_is_command_buffer)
            actions += [*self.queues, *(item.release for item in reversed(items))]
            del self.items[keep:]
        errors = []
        for action in actions:
            try:
                action()
            except Failure as error:
                errors.append(error)
        if errors:
            raise errors[0]


class ContextState:
    """Whether a context has had a command terminated, after which it promises nothing."""

    terminated = False


class Resource(Handle):
    """One reference to an OpenCL object. `release` may be called early, and again."""

    release_call = ""

    def __init__(self, owner: Owner, state: ContextState) -> None:
        super().__init__()
        self.owner = owner
        self.api = owner.api
        self.state = state
        self.released = False

    def create(self, name: str, *arguments: object) -> None:
        try:
            self.api.create(self, name, *arguments)
        finally:
            if self._as_parameter_:
                self.owner.items.append(self)

    def retained(self) -> Resource:
        """Takes one more reference, which the result gives back."""
        self.api.call(self.release_call.replace("Release", "Retain"), self)
        reference = _Reference(self)
        self.owner.items.append(reference)
        return reference

    def release(self) -> None:
        if self.released or not self._as_parameter_:
            return
        self.released = True
        if self.c_type != "cl_event" and self.api.deferred is None:
            self.owner.open_gates()
            self.owner.release_users()
        self._release()

    def _release(self) -> None:
        if not self.state.terminated:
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


class _Reference(Resource):
    def __init__(self, subject: Resource) -> None:
        super().__init__(subject.owner, subject.state)
        self._as_parameter_, self.c_type = int(subject), subject.c_type
        self._subject = subject

    def _release(self) -> None:
        self.api.call(self._subject.release_call, self._subject)


@cache
def of_type(c_type: str) -> type[Resource]:
    """A bare resource of a type such as `cl_semaphore_khr`, released by the call that takes one."""
    for name in facts.COMMANDS:
        if name.startswith("clRelease") and list(signature(name).parameters.values()) == [c_type]:
            members = {"c_type": c_type, "release_call": name}
            return type(c_type.removeprefix("cl_"), (Resource,), members)
    raise ValueError(f"nothing releases a {c_type}")

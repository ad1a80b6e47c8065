"""The hook through which `clcts repro` and tools/coverage see what a case does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from .arguments import Handle
from .device import DeviceInfo

_NOTHING = nullcontext()


class Call(NamedTuple):
    name: str
    arguments: Sequence[object]


class Trace:
    """Told of each call, host-memory change and check just before it happens. Ignores them."""

    is_on = False

    def case(self, case_id: str, device: DeviceInfo) -> AbstractContextManager[None]:
        """Goes around a case and its clean-up."""
        return _NOTHING

    def shared(self, key: object) -> AbstractContextManager[None]:
        """Goes around the making or finding of something that cases share, such as a program."""
        return _NOTHING

    def member(self, group: object, own: Callable[[], object]) -> None:
        """Of the `Source` of a group, the case uses only what its `own` has."""

    def call(self, name: str, arguments: Sequence[object], result: Handle | None) -> None:
        """An OpenCL call. `result` will hold the pointer that it returns."""

    def returned(self, code: int) -> None:
        """The status of the latest call."""

    def stop(self) -> None:
        """The case has failed. What follows would not happen on a driver that is right."""

    def expect_error(self, code: int | None, also: Sequence[int] = ()) -> None:
        """The next call must return this error, or one of `also`; with None, any."""

    def ignore_error(self) -> None:
        """The next call may return anything."""

    def inside(self, callback: Handle, calls: Sequence[Call]) -> None:
        """The calls that a callback is to make."""

    def mark(self) -> None:
        """A place that `rewind` may go back to."""

    def rewind(self) -> None:
        """Forgets all since the mark, a failure included."""

    def step(self, name: str, *arguments: object, result: object = None) -> None:
        """Host-side work or a check, by the name of the C function that does the same."""

    def drew(self, key: int, size: int, keep: int, force: int) -> None:
        """Seeded data was made: see `data.stream`."""

    def comment(self, text: str) -> None:
        """A remark for the reader."""

    def opaque_check(self, what: str, passed: bool) -> None:
        """A check that only Python can make."""

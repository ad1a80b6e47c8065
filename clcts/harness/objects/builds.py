"""The programs that a context keeps from case to case."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from clcts.harness.cl.api import Api
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.outcomes import Failure
from clcts.harness.cl.watchdog import GROUP

from .kernel_set import Member, joined
from .ownership import Owner
from .program import Kernel, Program, Source

KEPT_PROGRAMS = 64

Trial: TypeAlias = Callable[[Program], None]


@dataclass
class _Built:
    """`owner` holds the program and its kernels."""

    owner: Owner
    program: Program | Failure
    kernels: dict[str, Kernel] = field(default_factory=dict)


class Builds:
    """Builds each `Source` the first time, whether or not that succeeds.

    `make` builds one for an owner. A kernel of a set is built with its group.
    """

    def __init__(
        self, api: Api, info: DeviceInfo, make: Callable[[Owner, Source], Program]
    ) -> None:
        self._api = api
        self._info = info
        self._make = make
        self._built: dict[Source, _Built] = {}
        self._units: dict[tuple[Member, object, object], Source] = {}

    def kernel(
        self, source: Source, name: str, owner: Owner | None = None, trial: Trial | None = None
    ) -> Kernel:
        """With an `owner` it is a new kernel object, for that one. A `trial` launches a group's
        program, for a driver that finishes compiling only then, and counts as part of its build."""
        built = self._build(self._unit(source, trial) if isinstance(source, Member) else source)
        if isinstance(built.program, Failure):
            raise built.program.with_traceback(None)
        if owner:
            return built.program.kernel(name, owner)
        if name not in built.kernels:
            built.kernels[name] = built.program.kernel(name)
        return built.kernels[name]

    def _build(self, source: Source, trial: Trial | None = None) -> _Built:
        if not (built := self._built.pop(source, None)):
            owner = Owner(self._api)
            try:
                built = _Built(owner, program := self._make(owner, source))
                if trial:
                    trial(program)
            except Failure as failure:
                built = _Built(owner, failure)
        self._built[source] = built  # the latest used is last
        return built

    def _unit(self, member: Member, trial: Trial | None) -> Source:
        """The largest part of its group that builds, or else the kernel alone."""

        def fails(members: Sequence[Member]) -> bool:
            return isinstance(self._build(joined(tuple(members)), trial).program, Failure)

        watchdog, trace = self._api.watchdog, self._api.trace
        wanted, alone = watchdog.wanted, watchdog.alone
        if self._units.get((member, wanted, alone)) in self._built:
            return self._units[member, wanted, alone]
        self._info.need(member.needs)
        if member.label in alone:
            return joined((member,))
        part = [x for x in member.group() if not (self._info.lacks(x.needs) or x.label in alone)]
        if wanted and member.label in wanted:
            part = [other for other in part if other.label in wanted]
        key = zlib.crc32(joined(tuple(part)).text.encode()) | 1
        if key in watchdog.apart or len(part) == 1 or trace.is_lone:
            return joined((member,))
        # If the compiler crashes or hangs from here on, the parent finds out whose fault that is.
        watchdog.shared[GROUP] = key
        if watchdog.probing:
            for other in part:
                fails([other])
                watchdog.beat()
            part = [member]
        trace.mark()
        only_together = was_split = False
        while len(part) > 1 and fails(part) and not only_together:
            halves = part[: len(part) // 2], part[len(part) // 2 :]
            own, rest = halves if member in halves[0] else halves[::-1]
            only_together = not (fails(own) or fails(rest))
            part, was_split = part if only_together else own, True
            watchdog.beat()
        unit = joined(tuple(part))
        if was_split:  # a C program needs only the build that counts, so that one is made again
            self._forget(unit)
            trace.rewind()
        if not only_together:
            watchdog.shared[GROUP], self._units[member, wanted, alone] = 0, unit
        return unit

    def _forget(self, source: Source) -> None:
        if built := self._built.pop(source, None):
            built.owner.unwind()

    def trim(self, keep: int = KEPT_PROGRAMS) -> None:
        """Releases those that were used longest ago. Only for between cases."""
        while len(self._built) > keep:
            self._forget(next(iter(self._built)))

    def release(self) -> None:
        self.trim(0)

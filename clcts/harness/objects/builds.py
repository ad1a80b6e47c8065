"""The programs that a context keeps from case to case."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from clcts.harness.cl.api import Api
from clcts.harness.cl.outcomes import Failure, NotCompiled

from .ownership import Owner
from .program import Kernel, Program, Source

KEPT_PROGRAMS = 64

FirstLaunch: TypeAlias = Callable[[Kernel], None]


@dataclass
class _Built:
    """`owner` holds the program and its kernels."""

    owner: Owner
    program: Program | Failure | NotCompiled
    kernels: dict[str, Kernel | Failure] = field(default_factory=dict)


class Builds:
    """Builds each `Source` the first time, whether or not that succeeds. `make` builds one for an
    owner, and `count` says how often it has."""

    def __init__(self, api: Api, make: Callable[[Owner, Source], Program]) -> None:
        self._api = api
        self._make = make
        self._built: dict[Source, _Built] = {}
        self.count = 0

    def has(self, source: Source, name: str) -> bool:
        """Whether this kernel is ready for use."""
        return source in self._built and isinstance(self._built[source].kernels.get(name), Kernel)

    def program(self, source: Source) -> Program:
        with self._api.trace.shared(source):
            built = self._built.pop(source, None) or self._build(source)
        self._built[source] = built  # the latest used is last
        if isinstance(built.program, BaseException):
            raise built.program.with_traceback(None)
        return built.program

    def _build(self, source: Source) -> _Built:
        owner = Owner(self._api)
        self.count += 1
        try:
            return _Built(owner, self._make(owner, source))
        except (Failure, NotCompiled) as failure:
            return _Built(owner, failure)

    def kernel(self, source: Source, name: str, first_launch: FirstLaunch | None = None) -> Kernel:
        """A kernel that cases share. If its `first_launch` fails, so does each later use. One that
        took a pointer is replaced, or a driver that then refuses a buffer would fail any case."""
        program, kernels = self.program(source), self._built[source].kernels
        with self._api.trace.shared((source, name)):
            if name not in kernels:
                kernels[name] = made = program.kernel(name)
                try:
                    if first_launch:
                        first_launch(made)
                except Failure as failure:
                    kernels[name] = failure
            elif isinstance(old := kernels[name], Kernel) and old.took_pointer:
                kernels[name] = program.kernel(name)
        if isinstance(kernel := kernels[name], Failure):
            raise kernel.with_traceback(None)
        return kernel

    def forget(self, source: Source) -> None:
        if built := self._built.pop(source, None):
            built.owner.unwind()

    def trim(self, keep: int = KEPT_PROGRAMS) -> None:
        """Releases those that were used longest ago. Only for between cases."""
        while len(self._built) > keep:
            self.forget(next(iter(self._built)))

    def release(self) -> None:
        self.trim(0)

"""Arithmetic on long arrays of aimed operands. Many cases share one kernel, and all the widths of
an operation share its operands and its reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from clcts.harness.cases.matrix import axes
from clcts.harness.fixture import Fixture
from clcts.harness.objects.batching import Groups
from clcts.harness.objects.program import NEWEST

from .kernel import Operation, member_of
from .launch import Launch, group_size, items_that_fit, launch_idle
from .work import SHARED_AXES, Work, worked_out

__all__ = ["Operation", "Operations"]


class Operations:
    """`make` gets a value of each axis by name, and returns that case's `Operation`.

    Cases that agree on the axes named in `apart` share a kernel if they can, and a program has
    `per_build` kernels. If that does not build, only the cases fail that do not build alone. Cases
    in a row that differ only in `width` or `space` share their operands, so those axes had best
    come last.
    """

    _latest: ClassVar[Work | None] = None
    _language: ClassVar[str] = NEWEST
    _member_of = staticmethod(member_of)

    def __init__(
        self,
        make: Callable[..., Operation],
        *,
        apart: Sequence[str] = (),
        per_build: int = 1,
        **values: Iterable[object],
    ) -> None:
        self.axes = axes(**values)
        self._make = make
        self._groups = Groups(
            self.axes,
            lambda **case: self._member_of(make(**case)),
            apart=apart,
            most=per_build,
            language=self._language,
        )
        self._operations: dict[int, Operation] = {}

    def check(self, t: Fixture, *case: object, **changes: object) -> None:
        """Runs the case that has these values. `changes` replace fields of its `Operation` that are
        not part of the kernel, such as `model`."""
        place = self._groups.place(*case)
        t.need(*self._groups.member(place).needs)
        if place not in self._operations:
            self._operations[place] = self._make(**self._groups.values(place))
        operation = self._operations[place]
        if changes:
            operation = replace(operation, **changes)  # type: ignore[arg-type]
        kernel = self._groups.kernel(t.context, place, partial(launch_idle, t, operation))
        work, group = self._work(t, operation), group_size(t, operation, kernel, t.is_sweeping)
        items = range(len(work.poisons()[0]) // next(iter(operation.results.values())).width)
        step = items_that_fit(operation, t.device, group)
        if step < 1:
            t.skip("the device has too little memory")
        launch = Launch(t, kernel, place, operation, work, group, len(items))
        items = items[: t.bounded(len(items))]
        for first in items[::step]:
            t.narrowing(launch, items[first : first + step], group)

    def _work(self, t: Fixture, operation: Operation) -> Work:
        across = SHARED_AXES[operation.own_inputs :]
        draws = t.draws(*across, scale=operation.scale, volume=operation.volume)
        key, latest = (self, draws.key, draws.count, t.device), Operations._latest
        drawn = latest.drawn if latest and latest.key == key else None
        with t.context.api.trace.shared(draws.key):
            is_own = operation.own_model or operation.is_mixed
            if latest and drawn and not (is_own or latest.is_own):
                return latest
            Operations._latest = latest = None  # frees its memory first
            with t.modelling():
                Operations._latest = worked_out(operation, key, drawn, draws, t.device)
        return Operations._latest

"""Arithmetic on long arrays of aimed operands. Many cases share one kernel, and all the widths of
an operation share its operands and its reference."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from clcts.harness.cases.matrix import axes, needs_of
from clcts.harness.fixture import Fixture
from clcts.harness.objects.kernel_set import Member, joined
from clcts.harness.objects.program import NEWEST

from .kernel import NAME, Operation, head_of, lines_of
from .launch import Launch, group_size, items_that_fit, launch_idle
from .work import SHARED_AXES, Work, worked_out

__all__ = ["Operation", "Operations"]


class Operations:
    """`make` gets a value of each axis by name, and returns that case's `Operation`.

    Cases that agree on the axes named in `apart` share a kernel if they can. If that does not
    build, only the cases fail that do not build alone. Cases in a row that differ only in `width`
    or `space` share their operands, so those axes had best come last.
    """

    _latest: ClassVar[Work | None] = None

    def __init__(
        self,
        make: Callable[..., Operation],
        *,
        apart: Sequence[str] = (),
        **values: Iterable[object],
    ) -> None:
        self.axes = axes(**values)
        self._make, self._apart = make, apart
        self._built: dict[tuple[int, ...], tuple[Operation, Member]] = {}

    @cached_property
    def _values(self) -> dict[str, list[object]]:
        return {name: list(axis.values()) for name, axis in self.axes.axes.items()}

    def _member(self, indices: tuple[int, ...]) -> tuple[Operation, Member]:
        """That of the case with these places on the axes."""
        if indices not in self._built:
            case = [axis[n] for axis, n in zip(self._values.values(), indices, strict=True)]
            place = int(np.ravel_multi_index(indices, list(map(len, self._values.values()))))
            operation = self._make(**dict(zip(self._values, case, strict=True)))
            elements = [*operation.operands, *operation.results.values()]
            lines = "".join(f"        {line}\n" for line in lines_of(operation))
            member = Member(
                "",
                operation.options,
                NEWEST,
                NAME,
                tuple(dict.fromkeys(needs_of([*case, operation, *elements]))),
                head_of(operation),
                f"    if (part == {place}) {{\n{lines}    }}",
                {"place": place},
                partial(self._group, indices),
                "}\n",
                self.axes.label(place),
            )
            self._built[indices] = operation, replace(member, text=joined((member,)).text)
        return self._built[indices]

    def _group(self, indices: tuple[int, ...]) -> list[Member]:
        named = zip(self._values.items(), indices, strict=True)
        choices = ([n] if name in self._apart else range(len(axis)) for (name, axis), n in named)
        own, others = self._member(indices)[1], map(self._member, itertools.product(*choices))
        return [x for _, x in others if (x.prelude, x.options) == (own.prelude, own.options)]

    def check(self, t: Fixture, *case: object, **changes: object) -> None:
        """Runs the case that has these values. `changes` replace fields of its `Operation` that are
        not part of the kernel, such as `model`."""
        operation, member = self._member(tuple(map(list.index, self._values.values(), case)))
        t.need(*member.needs)
        operation = replace(operation, **changes)  # type: ignore[arg-type]
        trial = partial(launch_idle, t, operation)
        kernel = t.context.builds.kernel(member, member.name, trial=trial)
        work, group = self._work(t, operation), group_size(t, operation, kernel)
        items = range(len(work.allowed[0]) // next(iter(operation.results.values())).width)
        step = items_that_fit(operation, t.device, group)
        if step < 1:
            t.skip("the device has too little memory")
        launch = Launch(t, kernel, member.values["place"], operation, work, group, len(items))
        for first in items[::step]:
            t.narrowing(launch, items[first : first + step], group)

    def _work(self, t: Fixture, operation: Operation) -> Work:
        across = SHARED_AXES[operation.own_inputs :]
        draws = t.draws(*across, scale=operation.scale, volume=operation.volume)
        key, latest = (self, draws.key, draws.count, t.device), Operations._latest
        drawn = latest.drawn if latest and latest.key == key else None
        if latest and drawn and not (operation.own_model or operation.is_mixed or latest.is_own):
            return latest
        Operations._latest = latest = None  # frees its memory first
        with t.modelling():
            Operations._latest = worked_out(operation, key, drawn, draws, t.device)
        return Operations._latest

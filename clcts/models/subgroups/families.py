"""Functions of sub-groups that share kernels, and the check of each overload."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clcts.harness import Element, Fixture, exactly
from clcts.harness.support import GridSizes, Groups

from .functions import Function
from .layout import SHAPES, statements, survey

# A shape, and whether only some items are active.
LAUNCHES = {"64": (SHAPES["64"], False), "101": (SHAPES["101"], False)} | {
    f"some_of_{label}": (SHAPES[label], True) for label in ("64", "partial", "12x5")
}
# Upstream gives the other predicates only 0 and 1.
ANY_TRUTH_UPSTREAM = ("all_nonzero", "any_nonzero", "ballot_nonzero")


@dataclass(frozen=True)
class Overload:
    function: Function
    element: Element

    @property
    def label(self) -> str:
        is_generic = len(self.function.types) > 1
        return self.function.name + (f"_{self.element.label}" if is_generic else "")

    @property
    def needs(self) -> tuple[str, ...]:
        return self.element.needs


class Family:
    """Functions that share a kernel for each type. Unless they `diverge`, all items call them."""

    def __init__(
        self, functions: Iterable[Function], diverge: bool = True, prelude: str = ""
    ) -> None:
        self._functions, self._diverge, self._prelude = list(functions), diverge, prelude
        self._types = dict.fromkeys(kind for one in self._functions for kind in one.types)
        pairs = itertools.product(self._types, self._functions)
        every = [Overload(one, kind) for kind, one in pairs if kind in one.types]
        self.with_any_truth = [one for one in every if one.label.endswith("_nonzero")]
        self.overloads = [one for one in every if not one.label.endswith("_nonzero")]
        self.overloads += [one for one in self.with_any_truth if one.label in ANY_TRUTH_UPSTREAM]

    def narrowed(self, element: Element) -> Family:
        """The same kernel for this type, to be built without the others."""
        fitting = (one for one in self._functions if element in one.types)
        return Family(
            (replace(one, types=(element,)) for one in fitting), self._diverge, self._prelude
        )

    @cached_property
    def _kernels(self) -> Groups:
        def make(element: Element, call: str) -> list[str]:
            fitting = (one for one in self._functions if one.call == call and element in one.types)
            function = next(fitting, None)
            return function.statements if function else []

        calls = dict(enumerate(dict.fromkeys(function.call for function in self._functions)))
        return statements(
            make,
            apart=["element"],
            diverges=self._diverge,
            prelude=self._prelude,
            element=list(self._types),
            call=calls,
        )

    def check(self, t: Fixture, overload: Overload, shape: GridSizes, some: bool = False) -> None:
        """With `some`, only some of a sub-group's items call the function."""
        function, element = overload.function, overload.element
        # Some drivers crash on these, and then have only a small program to build again.
        family = self.narrowed(element) if overload in self.with_any_truth else self
        layout = survey(t, shape, family._kernels, element, function.call)
        layout = layout.diverging(t) if some else layout
        for nth, (size, call) in enumerate(function.calls.items()):
            if size > layout.widest:
                break
            model = function.model(t, element, layout, **{"cluster": size} if size else {})
            x, active = model.x.reshape(len(layout.teams), -1), layout.teams.active[:, None]
            result = np.where(active, model.result.reshape(x.shape).astype(x.dtype), x)
            undefined = active & np.reshape(model.undefined, (-1, 1))
            undefined = undefined | (np.arange(element.lanes) == (3 if element.padding else -1))
            k = layout.teams.lane if model.k is None else model.k
            layout.expect(t, x, k, exactly(result, undefined), call, nth)

"""A test's cases, declared as the product of named axes."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from clcts.harness.cl.enums import MemFlags

from .quick import covering

_LABEL = re.compile(r"[a-z0-9_]+")

# The flags with which creation takes a host pointer.
TAKES_HOST = MemFlags.USE_HOST_PTR | MemFlags.COPY_HOST_PTR

# The five ways in which upstream's buffer tests give a buffer its storage.
HOST_FLAGS = {
    "alloc_host_ptr": MemFlags.ALLOC_HOST_PTR,
    "alloc_copy_host_ptr": MemFlags.ALLOC_HOST_PTR | MemFlags.COPY_HOST_PTR,
    "use_host_ptr": MemFlags.USE_HOST_PTR,
    "copy_host_ptr": MemFlags.COPY_HOST_PTR,
    "none": MemFlags.NONE,
}


@cache
def check_name(name: str) -> str:
    """Ids must be safe in a shell, a CSV file and a glob."""
    if not _LABEL.fullmatch(name):
        raise ValueError(f"{name!r} cannot be part of an id: use a-z, 0-9 and _")
    return name


def labelled(values: Iterable[object]) -> dict[str, object]:
    """Names values: a mapping by its keys, anything else by its `label` or as it prints."""
    if isinstance(values, Mapping):
        pairs = list(values.items())
    else:
        pairs = [(getattr(value, "label", value), value) for value in values]
    named = {check_name(str(label).lower()): value for label, value in pairs}
    if not named or len(named) != len(pairs):
        raise ValueError("an axis needs at least one value, and a different label for each")
    return named


@dataclass(frozen=True)
class Matrix:
    axes: dict[str, dict[str, object]]

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def labels(self, shown: Collection[str] | None = None) -> Iterator[str]:
        """Each case's part of its id, such as `/width=4/flags=none`; empty without axes. It has
        only the axes that are `shown`, by default all."""
        parts = [
            [f"/{name}={label}" if shown is None or name in shown else "" for label in axis]
            for name, axis in self.axes.items()
        ]
        return map("".join, itertools.product(*parts))

    def label(self, place: int) -> str:
        """That of the case at this place in `labels`."""
        label = ""
        for name, values in reversed(self._values.items()):
            place, index = divmod(place, len(values))
            label = f"/{name}={values[index]}{label}"
        return label

    def place(self, label: str) -> int:
        place = 0
        for values, part in zip(self._values.values(), label.split("/")[1:], strict=True):
            place = place * len(values) + values.index(part.partition("=")[2])
        return place

    @cached_property
    def _values(self) -> dict[str, list[str]]:
        return {name: list(axis) for name, axis in self.axes.items()}

    def spread(self, count: int, turn: int = 0) -> list[str]:
        """The labels of a few cases, in order: enough for each value to appear, and up to `count`
        for the sake of more pairs. Each `turn` moves the longest axis on, to give other pairs."""
        sizes = list(map(len, self.axes.values()))
        longest = sizes.index(max(sizes)) if sizes else None
        rarities = tuple(
            tuple(number != longest and bool(needs_of([x])) for x in axis.values())
            for number, axis in enumerate(self.axes.values())
        )
        rows = sorted(
            tuple((x + turn) % sizes[n] if n == longest else x for n, x in enumerate(row))
            for row in covering(rarities, count)
        )
        parts = [[f"/{name}={label}" for label in axis] for name, axis in self.axes.items()]
        return ["".join(map(list.__getitem__, parts, row)) for row in rows]

    def has(self, label: str) -> bool:
        parts = [part.partition("=") for part in label.split("/")[1:]]
        names = [name for name, _, _ in parts]
        return names == list(self.axes) and all(
            value in self.axes[name] for name, _, value in parts
        )

    def arguments(self, label: str) -> dict[str, object]:
        pairs = (part.split("=") for part in label.split("/")[1:])
        return {name: self.axes[name][value] for name, value in pairs}


def axes(**values: Iterable[object]) -> Matrix:
    """One case for each combination. The test gets each value under its axis's name."""
    return Matrix({check_name(name): labelled(axis) for name, axis in values.items()})


def needs_of(values: Iterable[object]) -> tuple[str, ...]:
    """The features that parameter values ask for through a `needs` attribute."""
    return tuple(need for value in values for need in getattr(value, "needs", ()))

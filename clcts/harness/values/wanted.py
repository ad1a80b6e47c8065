"""Which of the kernels that are built together a quick run has any use for."""

from __future__ import annotations

from collections.abc import Iterable


def _named(label: str) -> dict[str, str]:
    return dict(part.split("=") for part in label.split("/")[1:])


class Wanted:
    """A kernel is wanted if, on the axes that both have, it agrees with one of some cases. Both go
    by labels such as `/scalar=int/width=4`, and the cases all have the same axes.
    One such axis rules nothing out: a quick run has each value, or else other tests use it.

    That is a guess, so a kernel that is asked for all the same gets its whole group.
    """

    def __init__(self, labels: Iterable[str]) -> None:
        self._cases = list(map(_named, labels))
        self._seen: dict[tuple[str, ...], set[tuple[str, ...]]] = {}

    def __contains__(self, label: object) -> bool:
        shared = {name: x for name, x in _named(str(label)).items() if name in self._cases[0]}
        if len(shared) < 2:
            return True
        if (names := tuple(shared)) not in self._seen:
            self._seen[names] = {tuple(case[name] for name in names) for case in self._cases}
        return tuple(shared.values()) in self._seen[names]

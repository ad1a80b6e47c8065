"""Which cases a quick run has, and which kernels it builds for them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import cache


@cache
def covering(rarities: tuple[tuple[bool, ...], ...], count: int) -> list[tuple[int, ...]]:
    """A few rows of a product, in which each value appears, and many pairs of values. An axis says
    which of its values are rare: those come again only for the sake of a new pair.

    There are up to `count` rows, but enough for the longest axis, and no more once all pairs
    are there.
    """
    sizes = list(map(len, rarities))
    if len(sizes) < 2:
        return list(itertools.product(*map(range, sizes)))
    order = sorted(range(len(sizes)), key=lambda axis: -sizes[axis])
    longest = sizes[order[0]]
    uses = [[0] * size for size in sizes]
    # The values that each value has not yet met, on each shorter axis.
    unmet = {
        (long, value, short): set(range(sizes[short]))
        for long, short in itertools.combinations(order, 2)
        for value in range(sizes[long])
    }
    rows: dict[tuple[int, ...], None] = {}
    for number in range(max(count, longest)):
        row = {order[0]: number % longest}
        for axis in order[1:]:
            wanted = [unmet[other, value, axis] for other, value in row.items()]
            scores = [
                (used > 0, -sum(value in some for some in wanted), rarities[axis][value], used)
                for value, used in enumerate(uses[axis])
            ]
            row[axis] = chosen = scores.index(min(scores))
            uses[axis][chosen] += 1
            for some in wanted:
                some.discard(chosen)
        rows[tuple(row[axis] for axis in range(len(sizes)))] = None
        if not any(unmet.values()):
            break
    return list(rows)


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

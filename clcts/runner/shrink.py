"""Finds the few steps of a failing sequence that matter."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

SECONDS = 30


def shrink(steps: Sequence[int], fails: Callable[[list[int]], bool]) -> list[int]:
    """Drops runs of steps, ever shorter and the latest first, for as long as the rest fails.

    Unless the time runs out, no single step of the result can be dropped.
    """
    kept, size = list(steps), max(len(steps) // 2, 1)
    deadline = time.monotonic() + SECONDS
    while kept:
        before = len(kept)
        for start in reversed(range(0, len(kept), size)):
            if time.monotonic() > deadline:
                return kept
            rest = kept[:start] + kept[start + size :]
            if fails(rest):
                kept = rest
        if size == 1 and len(kept) == before:
            break
        size = max(min(size, len(kept)) // 2, 1)
    return kept

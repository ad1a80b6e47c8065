"""Finds the few steps of a failing sequence that matter."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence

SECONDS = 30
# Where each trial builds a kernel, 30 s are too few. So the search may go on for this many trials.
TRIALS, MOST_SECONDS = 60, 120


def shrink(
    steps: Sequence[int], fails: Callable[[list[int]], bool], seconds: float = math.inf
) -> list[int]:
    """Drops runs of steps, ever shorter and the latest first, for as long as the rest fails.

    Unless the time runs out, no single step of the result can be dropped.
    """
    kept, size = list(steps), max(len(steps) // 2, 1)
    began, passing, trials = time.monotonic(), set[tuple[int, ...]](), 0
    while kept:
        before = len(kept)
        for start in reversed(range(0, len(kept), size)):
            if time.monotonic() - began > min(
                MOST_SECONDS if trials < TRIALS else SECONDS, seconds
            ):
                return kept
            rest = kept[:start] + kept[start + size :]
            if tuple(rest) in passing:
                continue
            trials += 1
            if fails(rest):
                kept = rest
            else:
                passing.add(tuple(rest))
        if size == 1 and len(kept) == before:
            break
        size = max(min(size, len(kept)) // 2, 1)
    return kept

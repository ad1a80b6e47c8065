"""Compares packets whole, as multisets: a pipe keeps no order between work-items."""

from __future__ import annotations

from collections import Counter

import numpy as np

from clcts.harness.cl.outcomes import Failure
from clcts.harness.values.data import Bytes, stream


def compare(what: str, got: Bytes, sent: Bytes) -> None:
    """Raises unless the rows of `got` are the rows of `sent` in some order."""
    if got.shape == sent.shape and np.array_equal(_by_hash(got), _by_hash(sent)):
        return
    arrived, wanted = _count(got), _count(sent)
    if arrived != wanted:  # else two different packets had one hash
        raise _explain(what, arrived, wanted)


def _by_hash(rows: Bytes) -> Bytes:
    """The rows in an order that depends on their contents; far quicker than sorting the rows."""
    size = rows.shape[1]
    lane = next(lane for lane in (8, 4, 2, 1) if size % lane == 0)
    words = np.ascontiguousarray(rows).view(f"u{lane}")
    if size == lane:
        return np.sort(words, axis=0).view(np.uint8)
    weights = stream(0, 8 * words.shape[1]).view(np.uint64) | np.uint64(1)
    return np.take(rows, np.argsort(words @ weights), axis=0)


def _count(rows: Bytes) -> Counter[bytes]:
    return Counter(np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel().tolist())


def _explain(what: str, arrived: Counter[bytes], wanted: Counter[bytes]) -> Failure:
    missing, extra = wanted - arrived, arrived - wanted
    strange = [packet for packet in extra if packet not in wanted]
    corrupt = sum(extra[packet] for packet in strange)
    counts = {
        "lost": max(missing.total() - corrupt, 0),
        "doubled": extra.total() - corrupt,
        "corrupt": corrupt,
    }
    damage = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    details = []
    if strange and sorted(strange[0]) in map(sorted, list(missing)[:65536]):
        damage += " (lanes swapped: a packet has the right bytes in another order)"
    if missing:
        details.append(f"missing    {next(iter(missing))[:32].hex(' ')}")
    if extra:
        details.append(f"unexpected {next(iter(strange or extra))[:32].hex(' ')}")
    return Failure(f"{what}: of {wanted.total()} packets, {damage}", details)

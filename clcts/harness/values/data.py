"""Seeded test data. It is cheap to make, and a C program can make the same."""

from __future__ import annotations

import hashlib
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Array: TypeAlias = NDArray[Any]

BLOCK_WORDS = 1 << 15
_WORD = (1 << 64) - 1
_GAMMA, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def mix(number: int) -> int:
    """The SplitMix64 output for a counter."""
    word = (number + 1) * _GAMMA & _WORD
    word = (word ^ word >> 30) * _FIRST & _WORD
    word = (word ^ word >> 27) * _SECOND & _WORD
    return word ^ word >> 31


@cache
def _pool() -> NDArray[np.uint64]:
    words: NDArray[np.uint64] = np.arange(1, 2 * BLOCK_WORDS + 1, dtype=np.uint64)
    words *= np.uint64(_GAMMA)
    words = (words ^ words >> np.uint64(30)) * np.uint64(_FIRST)
    words = (words ^ words >> np.uint64(27)) * np.uint64(_SECOND)
    words ^= words >> np.uint64(31)
    return words


def case_key(seed: int, case_id: str) -> int:
    digest = hashlib.blake2b(f"{seed} {case_id}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def stream(key: int, size: int, keep: int = _WORD, force: int = 0) -> Bytes:
    """`size` bytes that depend only on `key`.

    Block b takes `salt = mix(key + b)`, and its word i is `mix(salt % BLOCK_WORDS + i) + salt`.
    The inner `mix` is a table, so the data costs one addition a word.
    """
    words = np.empty(-(-size // 8), np.uint64)
    pool = _pool()
    for block, first in enumerate(range(0, len(words), BLOCK_WORDS)):
        salt = mix(key + block)
        part = words[first : first + BLOCK_WORDS]
        start = salt % BLOCK_WORDS
        np.add(pool[start : start + len(part)], np.uint64(salt), out=part)
        if force:
            part &= np.uint64(keep)
            part |= np.uint64(force)
    return words.view(np.uint8)[:size]


def uints(values: object) -> Bytes:
    """Numbers as the bytes of an array of `uint`."""
    numbers = np.asarray(values)
    if numbers.size and not -(2**31) <= numbers.min() <= numbers.max() < 2**32:
        raise OverflowError(f"{numbers.min()} to {numbers.max()} do not all fit in 32 bits")
    return numbers.astype(np.uint32).reshape(-1).view(np.uint8)


def as_bytes(array: Array) -> Bytes:
    """What a driver is given for an array of any type and shape."""
    if array.ndim == 1 and array.dtype == np.uint8:
        return array
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def repeated(pattern: Bytes, size: int) -> Bytes:
    """`pattern` over and over, as a fill leaves it."""
    return np.frombuffer(pattern.tobytes() * (size // len(pattern)), np.uint8)

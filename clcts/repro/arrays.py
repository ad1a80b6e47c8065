"""Describes an array briefly, as pieces of seeded data, repeated patterns and literal bytes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clcts.harness.values.data import Bytes, stream

LEAST_RUN = 24
# Pieces that are shorter than this on average are better written as one literal.
SHORT = 100
_MOST_SHORT = 200
PERIODS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128)


@dataclass
class Draw:
    """One call for seeded data."""

    key: int
    size: int
    keep: int
    force: int

    @cached_property
    def data(self) -> Bytes:
        return stream(self.key, self.size, self.keep, self.force)

    @cached_property
    def signature(self) -> bytes:
        return _signature(self.data)


@dataclass
class Piece:
    """`size` bytes at `at`: of `draw` from `start` on, each XORed with `salt`; or else `pattern`,
    repeated as far as needed."""

    at: int
    size: int
    draw: Draw | None = None
    start: int = 0
    salt: int = 0
    pattern: bytes = b""


def _signature(data: Bytes) -> bytes:
    """The same for data whose every byte was XORed with one value, as poison and kernels do."""
    return (data[1:] ^ data[:-1]).tobytes()


def _agreeing(first: Bytes, second: Bytes, salt: int = 0) -> int:
    """How many bytes agree from the start. It does not look far past the first that differs."""
    size, done, step = min(len(first), len(second)), 0, 64
    while done < size:
        end = min(done + step, size)
        differs = (first[done:end] ^ second[done:end]) != salt
        if differs.any():
            return done + int(differs.argmax())
        done, step = end, step * 8
    return size


class Describer:
    def __init__(self) -> None:
        self.draws: list[Draw] = []

    def pieces(self, data: Bytes) -> list[Piece]:
        found: list[Piece] = []
        at = literal_from = 0
        while at < len(data):
            if not self.draws and len(found) > _MOST_SHORT and at < SHORT * len(found):
                return [_literal(data, 0, len(data))]  # to describe it all would take minutes
            piece = self._seeded(data, at, found) or _repeating(data, at)
            if piece is None:
                at += 1 + (at - literal_from) // 16  # unknown data is searched ever more coarsely
                continue
            if literal_from < at:
                found.append(_literal(data, literal_from, at))
            found.append(piece)
            at = literal_from = at + piece.size
        if literal_from < len(data):
            found.append(_literal(data, literal_from, len(data)))
        return found

    def _seeded(self, data: Bytes, at: int, earlier: list[Piece]) -> Piece | None:
        def match(draw: Draw, start: int) -> Piece | None:
            if not 0 <= start < draw.size:
                return None
            salt = int(data[at] ^ draw.data[start])
            size = _agreeing(data[at:], draw.data[start:], salt)
            return Piece(at, size, draw, start, salt) if size >= LEAST_RUN else None

        # Data usually goes on from where an earlier piece left off.
        for piece in reversed(earlier[-8:]):
            if piece.draw and (found := match(piece.draw, piece.start + at - piece.at)):
                return found
        probe = _signature(data[at : at + LEAST_RUN])
        if len(probe) < LEAST_RUN - 1 or len(set(probe)) < 4:
            return None
        for draw in reversed(self.draws):
            if found := match(draw, draw.signature.find(probe)):
                return found
        return None


def _repeating(data: Bytes, at: int) -> Piece | None:
    for period in PERIODS:
        again = _agreeing(data[at:], data[at + period :])
        if again >= max(LEAST_RUN, period):
            return Piece(at, period + again, pattern=data[at : at + period].tobytes())
    return None


def _literal(data: Bytes, start: int, end: int) -> Piece:
    return Piece(start, end - start, pattern=np.ascontiguousarray(data[start:end]).tobytes())

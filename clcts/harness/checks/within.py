"""The one check with a tolerance."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clcts.harness.cl.arguments import Symbol
from clcts.harness.cl.outcomes import WrongLane
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.data import Array, as_bytes
from clcts.harness.values.numeric.allowed import Allowed, ordered, spelled

from . import diagnosis
from .base import Checking, Measured

_BLOCK = 256


def _given(inputs: Sequence[Array], lane: int, lanes: int) -> str:
    rows = (x[lane * len(x) // lanes] for x in inputs)
    return "; ".join(", ".join(map(spelled, np.ravel(row))) for row in rows)


def _error(allowed: Allowed, value: Array) -> list[str]:
    """The reference and the error of a lone lane."""
    if not (accuracy := allowed.accuracy):
        return []
    error, text = accuracy.errors(value)[0], f"exact: {accuracy.exact.text(0)}"
    if error == 0 and value[0] == 0:
        return [f"{text}; the zero has the wrong sign"]
    if not 0 <= error < np.inf:
        return [text]
    return [f"{text}; the error is {error:.6g} ULP, and the limit {accuracy.limit_at(0):g}"]


def _as_plain_range(block: Allowed) -> list[str]:
    """The ends of a lone lane's one interval, if C's own comparisons can judge it."""
    low, high = block.low.ravel(), block.high.ravel()
    if len(block) != 1 or block.nan[0] or len({*ordered(low)}) > 1 or len({*ordered(high)}) > 1:
        return []
    if block.dtype.kind != "f":
        return [str(end[0]) for end in (low, high)] if block.dtype.itemsize < 8 else []
    minds_a_sign = (low[0] == 0 and not np.signbit(low[0])) or (
        high[0] == 0 and np.signbit(high[0])
    )
    is_plain = (
        block.dtype.itemsize > 2 and np.isfinite([low[0], high[0]]).all() and not minds_a_sign
    )
    return [repr(float(end[0])) for end in (low, high)] if is_plain else []


class WithinChecks(Checking):
    def _expect_within(
        self,
        got: HostMemory,
        allowed: Allowed,
        what: str,
        inputs: Sequence[Array],
        width: int,
        measured: str,
        formula: str,
    ) -> None:
        if len(got) != len(allowed) * allowed.dtype.itemsize:
            raise ValueError(f"{len(got)} bytes cannot be {len(allowed)} of {allowed.dtype}")
        values = got.data.view(allowed.dtype)
        if measured:
            self._measure(values, allowed, inputs, measured)
        suspects = np.flatnonzero(~allowed.holds(values))
        # The C program gets the first lanes that passed beyond doubt.
        certain = min([_BLOCK, len(allowed), *suspects[:1]])
        if len(suspects) and allowed.wider:
            suspects = suspects[~allowed.wider(suspects).holds(values[suspects])]
        for place, lane in enumerate(suspects.tolist()):
            one = self._final(allowed, lane)
            if not one.holds(values[lane : lane + 1])[0]:
                self._trace_block(got, one, lane, what)
                where = f"{lane % width} of vector {lane // width}" if width > 1 else lane
                wrong = WrongLane(
                    f"{what}: lane {where} is {spelled(values[lane])}"
                    + (f" for {_given(inputs, lane, len(values))}" if inputs else ""),
                    [
                        f"allowed: {one.text(0)}",
                        *_error(one, values[lane : lane + 1]),
                        f"up to {len(suspects) - place} of {len(values)} lanes are wrong",
                    ],
                )
                wrong.share = (lane + 0.5) / len(values)
                damage, wrong.ulps = diagnosis.of_lanes(values, allowed, suspects[place:])
                wrong.damage = f"{damage}:{formula}" if formula else damage
                raise wrong
        if self._trace.is_on and allowed.wider:
            self._trace_block(got, allowed.wider(np.arange(max(certain, 1))), 0, what)
        else:
            self._trace_block(got, allowed[:certain], 0, what)

    @staticmethod
    def _final(allowed: Allowed, lane: int) -> Allowed:
        if allowed.exactly:
            return allowed.exactly(lane)
        return allowed.wider(np.array([lane])) if allowed.wider else allowed[lane : lane + 1]

    def _measure(self, values: Array, allowed: Allowed, inputs: Sequence[Array], name: str) -> None:
        if accuracy := allowed.accuracy:
            errors = accuracy.errors(values)
            if errors[lane := int(errors.argmax())] >= 0:
                given = _given(inputs, lane, len(values))
                self.measured.append(
                    Measured(name, float(errors[lane]), accuracy.limit_at(lane), given)
                )

    def _trace_block(self, got: HostMemory, block: Allowed, first: int, what: str) -> None:
        size, kind = block.dtype.itemsize, block.dtype.kind
        if ends := _as_plain_range(block):
            c_type = {"f": "float" if size == 4 else "double", "i": "int{}_t", "u": "uint{}_t"}[
                kind
            ]
            words = (Symbol(word, 0) for word in (c_type.format(8 * size), *ends))
            return self._check("EXPECT_BETWEEN", what, next(words), got[first * size :], *words)
        bounds = as_bytes(ordered(np.stack([block.low, block.high])))
        nans = as_bytes(block.nan.astype(np.uint8))
        self._check("expect_within", what, got, first, size, kind, bounds, nans)

"""The one check with a tolerance."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clcts.harness.cl.outcomes import Failure
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.allowed import Allowed, ordered, spelled
from clcts.harness.values.data import Array, as_bytes

from .base import Checking

_BLOCK = 256


class WithinChecks(Checking):
    def _expect_within(
        self, got: HostMemory, allowed: Allowed, what: str, inputs: Sequence[Array]
    ) -> None:
        if len(got) != len(allowed) * allowed.dtype.itemsize:
            raise ValueError(f"{len(got)} bytes cannot be {len(allowed)} of {allowed.dtype}")
        values = got.data.view(allowed.dtype)
        suspects = np.flatnonzero(~allowed.holds(values)).tolist()
        for place, lane in enumerate(suspects):
            one = allowed.exactly(lane) if allowed.exactly else allowed[lane : lane + 1]
            if not one.holds(values[lane : lane + 1])[0]:
                self._trace_block(got, one, lane, what)
                rows = (x[lane * len(x) // len(values)] for x in inputs)
                given = "; ".join(", ".join(map(spelled, np.ravel(row))) for row in rows)
                raise Failure(
                    f"{what}: lane {lane} is {spelled(values[lane])}"
                    + f" for {given}" * bool(inputs),
                    [
                        f"allowed: {one.text(0)}",
                        f"up to {len(suspects) - place} of {len(values)} lanes are wrong",
                    ],
                )
        # The C program gets the first lanes that passed beyond doubt.
        self._trace_block(got, allowed[: min([_BLOCK, *suspects])], 0, what)

    def _trace_block(self, got: HostMemory, block: Allowed, first: int, what: str) -> None:
        size, kind = block.dtype.itemsize, block.dtype.kind
        bounds = as_bytes(ordered(np.stack([block.low, block.high])))
        nans = as_bytes(block.nan.astype(np.uint8))
        self._check("expect_within", what, got, first, size, kind, bounds, nans)

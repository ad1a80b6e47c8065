"""Checks that data is exactly what it should be."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clcts.harness.cl.arguments import Numbers
from clcts.harness.cl.outcomes import Failure, named
from clcts.harness.objects.host import HostMemory
from clcts.harness.values.data import Array, Bytes, as_bytes
from clcts.harness.values.elements import Element
from clcts.system import memcmp

from . import diagnosis, packets
from .base import Checking


def _mask(element: Element) -> Bytes:
    mask = np.full(element.size, 0xFF, np.uint8)
    mask[list(element.padding)] = 0
    return mask


class ExactChecks(Checking):
    @named
    def expect_equal(
        self,
        got: HostMemory,
        expected: Array,
        what: str = "the data",
        *,
        before: Array | None = None,
        span: slice | None = None,
        element: Element | None = None,
    ) -> None:
        """Bit for bit. `before` and `span`, the range meant to change, sharpen the diagnosis.
        The padding of `element`, such as the fourth lane of a 3-vector, is not compared."""
        if not isinstance(got, HostMemory):
            raise TypeError("`got` must be host memory, such as `t.read` or a map gives")
        if len(got) != expected.nbytes:
            raise ValueError(f"{len(got)} bytes cannot be compared with {expected.nbytes}")
        model = np.ascontiguousarray(as_bytes(expected))
        if element and element.padding:
            mask = _mask(element)
            self._trace.step("copy_padding", got, model, element.size, mask.tobytes())
            model = model.reshape(-1, element.size) & mask
            model = (model | got.data.reshape(model.shape) & ~mask).reshape(-1)
            self._check("expect_equal", what, got, as_bytes(expected))
        else:
            self._check("expect_equal", what, got, model)
        if memcmp()(got, model.__array_interface__["data"][0], len(got)):
            seen = got.data.copy()  # a driver that is late may still be writing
            if np.array_equal(seen, model):
                why = f"{what}: the bytes arrived late, while they were being compared"
                raise Failure(why, damage="late")
            failure = diagnosis.explain(
                what, seen, model, None if before is None else as_bytes(before), span
            )
            failure.details += diagnosis.first_element(seen, model, expected)
            raise failure

    @named
    def expect_count(self, numbers: HostMemory, value: int, count: int, what: str) -> None:
        """Exactly `count` of the `uint`s in `numbers` equal `value`."""
        self._check("expect_count", what, numbers, len(numbers) // 4, value, count)
        found = np.count_nonzero(numbers.data.view(np.uint32) == value)
        if found != count:
            raise Failure(f"{what}: {found}, expected {count}")

    @named
    def expect_numbers(self, got: HostMemory, expected: Sequence[int], what: str) -> None:
        """The `uint`s in `got` are these."""
        self._check("expect_numbers", what, got, len(expected), Numbers("cl_uint", *expected))
        found = got.data.view(np.uint32).tolist()
        if found != list(expected):
            raise Failure(f"{what}: got {found}, expected {list(expected)}")

    @named
    def expect_packets(
        self,
        got: HostMemory,
        sent: Array,
        packet: Element,
        what: str = "the packets read",
        *,
        accepted: HostMemory | None = None,
        received: HostMemory | None = None,
    ) -> None:
        """The same packets in any order, padding apart.

        `accepted` and `received` hold a `uint` for each packet of `sent` and of `got`; only those
        with 0 take part.
        """
        mask, sent = _mask(packet), as_bytes(sent)
        self._check(
            "expect_packets", what, got, received, len(got) // packet.size, sent, accepted,
            packet.size, mask.tobytes() if packet.padding else None,
        )  # fmt: skip

        def rows(data: Bytes, statuses: HostMemory | None) -> Bytes:
            table = data.reshape(-1, packet.size)
            if statuses is not None:
                table = table[statuses.data.view(np.uint32) == 0]
            return table & mask if packet.padding else table

        packets.compare(what, rows(got.data, received), rows(sent, accepted))

    @named
    def expect_address(self, got: HostMemory, expected: HostMemory, what: str) -> None:
        self._check("expect_address", what, got, expected)
        if int(got) != int(expected):
            raise Failure(f"{what} is {int(got):#x}, expected {int(expected):#x}")

    @named
    def expect_that(self, holds: bool, otherwise: str) -> None:
        """Any other condition. `clcts repro` cannot write this one in C."""
        self.count += 1
        self._trace.opaque_check(otherwise, holds)
        if not holds:
            raise Failure(otherwise)

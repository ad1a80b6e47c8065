"""Runs an operation on its operands, and checks the results."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness.cl.arguments import Local
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Info, MemFlags
from clcts.harness.fixture import Fixture
from clcts.harness.objects.batching import NO_PART
from clcts.harness.objects.host import GUARD_BYTE
from clcts.harness.objects.program import Kernel
from clcts.harness.values.data import Array, as_bytes
from clcts.harness.values.elements import Element

from .kernel import Operation, starts_of
from .work import SHARED_AXES, Work

# A prime, so that a compiler that packs work-items into vectors has some left over. It is always
# the same, since some drivers compile a kernel again for each.
GROUP_ITEMS = 67
_ALIGNMENT = 128
_GUARD_SIZE = 16


def items_that_fit(operation: Operation, device: DeviceInfo, group: int) -> int:
    """In one launch of whole work-groups."""
    read, written = (starts_of(x)[-1] for x in (operation.operands, operation.results.values()))
    readable = device.max_constant_size if operation.source == "constant" else device.max_allocation
    most = min(readable // read, device.max_allocation // max(written, operation.spare))
    return (most // _ALIGNMENT * _ALIGNMENT - _GUARD_SIZE) // group * group


def group_size(t: Fixture, operation: Operation, kernel: Kernel) -> int:
    group = min(GROUP_ITEMS, kernel.max_group_size(t.device_id), t.device.max_group_size)
    if not operation.shared:
        return group
    local: int = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE)
    return min(group, local // 2 // operation.shared)


def launch_idle(t: Fixture, operation: Operation, kernel: Kernel) -> None:
    group = group_size(t, operation, kernel)
    shared = [Local(operation.shared)] if operation.shared else []
    t.queue.launch(kernel, [None, None, None, 0, NO_PART, *shared], (group, 2), local=(group, 1))
    t.queue.finish()


def _laid_out(
    columns: Sequence[Array], elements: Iterable[Element], items: int, pitch: int
) -> Array:
    """Each column begins again until it has so many `items`. The gaps are guards."""
    starts = starts_of(elements)
    data = np.empty(pitch * starts[-1], np.uint8)
    for column, (start, end) in zip(columns, itertools.pairwise(starts), strict=True):
        whole, used = data[pitch * start : pitch * end], items * (end - start)
        given = as_bytes(column)
        whole[: len(given)], whole[used:] = given, GUARD_BYTE
        whole[len(given) : used] = np.resize(given[: used - len(given)], used - len(given))
    return data


@dataclass
class Launch:
    t: Fixture
    kernel: Kernel
    part: int
    operation: Operation
    work: Work
    group: int
    total: int

    def _window(self, length: int, items: range) -> slice:
        each = length // self.total
        return slice(items.start * each, items.stop * each)

    def __call__(self, items: range) -> None:
        t, operation, results = self.t, self.operation, self.operation.results
        inputs = [x[self._window(len(x), items)] for x in self.work.inputs]
        allowed = [x[self._window(len(x), items)] for x in self.work.allowed]
        rows = -(-len(items) // self.group)
        count = rows * self.group
        pitch = count + _GUARD_SIZE + -(count + _GUARD_SIZE) % _ALIGNMENT
        columns = [
            x.reshape(len(items), -1)[:, : kind.width]
            for x, kind in zip(inputs, operation.operands, strict=True)
        ]
        poison = _laid_out([x.poison() for x in allowed], results.values(), count, pitch)
        copied = MemFlags.COPY_HOST_PTR
        source = t.buffer(copied, holding=_laid_out(columns, operation.operands, count, pitch))
        target = t.buffer(copied, holding=poison)
        spare = t.buffer(size=count * operation.spare) if operation.spare else None
        shared = [Local(self.group * operation.shared)] if operation.shared else []

        arguments = [source, target, spare, pitch, self.part, *shared]
        t.queue.launch(self.kernel, arguments, (self.group, rows), local=(self.group, 1))

        widest = max(operation.operands, key=lambda operand: operand.width)
        with t.context.api.scaffolding():
            t.queue.read(target, got := t.host(poison))
        for n, (text, start) in enumerate(zip(results, starts_of(results.values()), strict=False)):
            kind, what = results[text], f"`{operation.call or text}` of {widest.c_name}"
            if operation.call:
                what += ", as it returns" if n == 0 else f", in `{text}`"
            values = got[pitch * start :][: len(items) * kind.packed_size]
            is_whole = len(items) == self.total and not t.is_recorded
            if not (is_whole and np.array_equal(values.data, self.work.passed.get(n, ()))):
                name = " ".join([*t.id_across(*SHARED_AXES).split("/")[2:], text])
                t.expect_within(
                    values,
                    allowed[n],
                    what,
                    inputs=inputs,
                    width=kind.width,
                    measured=name if operation.measures else "",
                    formula=text if len(results) > 1 else "",
                )
                self.work.passed[n] = values.data if is_whole else np.empty(0)
            end = pitch * start + count * kind.packed_size
            guard = slice(end, end + _GUARD_SIZE)
            t.expect_equal(got[guard], poison[guard], f"what follows the results of {what}")

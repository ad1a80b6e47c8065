"""Runs an operation on its operands, and checks the results."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from clcts.harness.cl.arguments import Local
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Info, MemFlags
from clcts.harness.cl.outcomes import WrongLane
from clcts.harness.fixture import Fixture
from clcts.harness.objects.batching import NO_PART
from clcts.harness.objects.host import GUARD_BYTE, HostMemory
from clcts.harness.objects.program import Kernel
from clcts.harness.values.data import Array, as_bytes
from clcts.harness.values.elements import Element
from clcts.harness.values.numeric.allowed import Allowed
from clcts.harness.values.numeric.draws import WHOLE_VECTORS
from clcts.system import memcmp

from .kernel import Operation, starts_of
from .work import SHARED_AXES, Work

# A prime, so that a compiler that packs work-items into vectors has some left over. It is always
# the same, since some drivers compile a kernel again for each.
GROUP_ITEMS = 67
# A sweep follows a sample, and can spare the leftovers.
SWEEP_GROUP_ITEMS = 256
_WIDEST = 16
# Widths may have a few algorithms between them.
_KEPT_RESULTS = 3
# These lanes always go to the model, and those whose error is nearly the worst.
_FIRST_LANES, _NEARLY = 16, 1 - 2.0**-16
_ALIGNMENT = 128
_GUARD_SIZE = 16


def items_that_fit(operation: Operation, device: DeviceInfo, group: int) -> int:
    """In one launch of whole work-groups."""
    read, written = (starts_of(x)[-1] for x in (operation.operands, operation.results.values()))
    readable = device.max_constant_size if operation.source == "constant" else device.max_allocation
    most = min(readable // read, device.max_allocation // max(written, operation.spare))
    return (most // _ALIGNMENT * _ALIGNMENT - _GUARD_SIZE) // group * group


def group_size(t: Fixture, operation: Operation, kernel: Kernel, sweeps: bool = False) -> int:
    wanted = SWEEP_GROUP_ITEMS if sweeps else GROUP_ITEMS
    group = min(wanted, kernel.max_group_size(t.device_id), t.device.max_group_size)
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
        whole, given = data[pitch * start : pitch * end], as_bytes(column)
        used = max(items * (end - start), len(given))
        whole[: len(given)], whole[used:] = given, GUARD_BYTE
        whole[len(given) : used] = np.resize(given[: used - len(given)], used - len(given))
    return data


def _is_among(values: HostMemory, others: Iterable[HostMemory]) -> bool:
    return any(len(x) == len(values) and not memcmp()(x, values, len(x)) for x in others)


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
        is_whole = len(items) == self.total and not t.is_recorded
        rows = -(-len(items) // self.group)
        count = rows * self.group
        pitch = self._shared_pitch() if is_whole else 0
        if pitch:
            operands, poison = self._shared_data(items, pitch)
        else:
            pitch = count + _GUARD_SIZE + -(count + _GUARD_SIZE) % _ALIGNMENT
            laid, poison = self._data(items, count, pitch)
            operands = t.host(laid)
        # On a CPU device a sweep would spend most of its time in copies.
        flags = MemFlags.USE_HOST_PTR if t.is_sweeping else MemFlags.COPY_HOST_PTR
        t.fit(len(operands))
        source = t.context.buffer(flags, len(operands), operands)
        t.fit(poison.nbytes)
        target = t.context.buffer(flags, poison.nbytes, got := t.host(poison))
        spare = t.buffer(size=count * operation.spare) if operation.spare else None
        shared = [Local(self.group * operation.shared)] if operation.shared else []

        arguments = [source, target, spare, pitch, self.part, *shared]
        t.queue.launch(self.kernel, arguments, (self.group, rows), local=(self.group, 1))

        widest = max(operation.operands, key=lambda operand: operand.width)
        with t.context.api.scaffolding():
            t.queue.read(target, got)
        for n, (text, start) in enumerate(zip(results, starts_of(results.values()), strict=False)):
            kind, what = results[text], f"`{operation.call or text}` of {widest.c_name}"
            if operation.call:
                what += ", as it returns" if n == 0 else f", in `{text}`"
            values = got[pitch * start :][: len(items) * kind.packed_size]
            passed = self.work.passed.setdefault(n, []) if is_whole else []
            if not _is_among(values, passed):
                if not (is_whole and self._passes_screen(n, text, values)):
                    self._expect_all(n, text, what, values, items)
                passed[:] = [values, *passed][:_KEPT_RESULTS]
            end = pitch * start + count * kind.packed_size
            guard = slice(end, end + _GUARD_SIZE)
            t.expect_equal(got[guard], poison[guard], f"what follows the results of {what}")

    def _data(self, items: range, count: int, pitch: int) -> tuple[Array, Array]:
        """The operands of `count` work-items, and the poison for their results."""
        operation, work = self.operation, self.work
        columns = [
            x[self._window(len(x), items)].reshape(len(items), -1)[:, : kind.width]
            for x, kind in zip(work.inputs, operation.operands, strict=True)
        ]
        poisons = [x[self._window(len(x), items)] for x in work.poisons()]
        operands = _laid_out(columns, operation.operands, count, pitch)
        return operands, _laid_out(poisons, operation.results.values(), 0, pitch)

    def _shared_pitch(self) -> int:
        """One with which every width has the same layout, or 0."""
        operation, width = self.operation, self.operation.width
        kinds = *operation.operands, *operation.results.values()
        if self.work.is_own or operation.source != "global" or any(x.width != width for x in kinds):
            return 0
        lanes = self.total * width + (self.group + _GUARD_SIZE) * _WIDEST
        pitch = (lanes + -lanes % (_ALIGNMENT * WHOLE_VECTORS)) // width
        return pitch if pitch <= items_that_fit(operation, self.t.device, self.group) else 0

    def _shared_data(self, items: range, pitch: int) -> tuple[HostMemory, Array]:
        key = pitch * self.operation.width
        if key not in self.work.laid:
            operands, poison = self._data(items, pitch, pitch)
            self.work.laid[key] = self.t.lasting_host(operands), poison
        return self.work.laid[key]

    def _expect_all(self, n: int, text: str, what: str, got: HostMemory, items: range) -> None:
        with self.t.modelling():
            allowed = self.work.allowed[n]
        inputs = [x[self._window(len(x), items)] for x in self.work.inputs]
        self._expect(text, what, got, allowed[self._window(len(allowed), items)], inputs)

    def _expect(
        self, text: str, what: str, got: HostMemory, allowed: Allowed, inputs: Sequence[Array]
    ) -> None:
        t, operation = self.t, self.operation
        name = " ".join([*t.id_across(*SHARED_AXES).split("/")[2:], text])
        t.expect_within(
            got,
            allowed,
            what,
            inputs=inputs,
            width=operation.results[text].width,
            measured=name if operation.measures else "",
            formula=text if len(operation.results) > 1 else "",
        )

    def _passes_screen(self, n: int, text: str, got: HostMemory) -> bool:
        """The model judges the lanes in doubt, and those that may have the worst error. A failure
        is left to be told from all the lanes."""
        t, work = self.t, self.work
        if not work.screens:
            return False
        values = got.data.view(work.screens[n].nearest.dtype)
        errors, measured = work.screens[n].errors(values), len(t.measured)

        def judge(is_chosen: Array) -> float:
            is_chosen[:_FIRST_LANES] = True
            lanes = np.flatnonzero(is_chosen)
            inputs = [x[lanes] for x in work.inputs]
            self._expect(text, text, t.host(values[lanes]), work.allowed_at(lanes)[n], inputs)
            return max((ulps for _, ulps, *_ in t.measured[measured:]), default=0)

        most = float(errors.max())
        most = most if most < np.inf else float(errors.max(where=errors < np.inf, initial=0))
        bar = most * _NEARLY if self.operation.measures else most
        try:
            worst = judge(errors > bar)
            if self.operation.measures and worst < bar:  # those lanes did not count
                judge(errors > worst * _NEARLY)
        except WrongLane:
            del t.measured[measured:]
            return False
        return True

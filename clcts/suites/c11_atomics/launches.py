"""Launches of one function's kernel, with its cells shared in different ways."""

import itertools
from dataclasses import replace

import numpy as np

from clcts.harness import (
    Allowed,
    Argument,
    Array,
    Buffer,
    Element,
    Fixture,
    HostMemory,
    Local,
    MemFlags,
    Updates,
)

from .kernels import (
    CROWD,
    FLAG,
    GENERIC,
    GLOBAL,
    GROUP,
    PROGRAM_GROUPS,
    SPURIOUS,
    Offer,
    Place,
    kernels,
    keys_of,
    sized,
)

ATOMIC_SVM = MemFlags.SVM_FINE_GRAIN_BUFFER | MemFlags.SVM_ATOMICS
_HOST_OPERATIONS = {"load": "exchange"}


def operation_of(key: str) -> str:
    return key.removeprefix("fetch_") if key.startswith(("fetch", "load")) else "exchange"


class Launches:
    """`space` is where the cells are here, which a generic pointer leaves open. With
    `svm` they are in memory that the host shares, and every other launch gets a buffer
    made on that."""

    def __init__(
        self,
        t: Fixture,
        key: str,
        scalar: Element,
        place: Place,
        space: str,
        *,
        svm: bool = False,
        thorough: bool = False,
        expected: str = "private",
    ) -> None:
        offer = Offer.of(t, thorough, expected)
        if not offer.has(key, scalar, place):
            t.skip("the device lacks this part of cl_ext_float_atomics")
        self.forms = offer.forms(key, scalar, place)
        self.t, self.key, self.svm = t, key, svm
        self.in_buffer = place in (GLOBAL, GENERIC) and space == "global"
        self.bank = len(self.forms) * GROUP
        t.need_local_memory(2 * self.bank * scalar.size)
        self.kernel = t.kernel(*kernels(key, offer)[scalar, place])
        self.group = t.group_size(self.kernel, dividing=GROUP)
        self.crowd = t.group_size(self.kernel, dividing=CROWD)
        self.has_crowd = self.crowd > GROUP and any(x.reach != "sub_group" for x in self.forms)
        self._by_buffer = itertools.cycle([place is GLOBAL, place is not GLOBAL])
        self.is_flag = scalar == FLAG
        self.scalar = sized(t, scalar)

    def plan(self, sharing: str) -> Updates:
        """`sharing` is `alone`, `group`, `crowd` or `all`. No form's cells are shared beyond its
        scope."""
        t, keys = self.t, keys_of(self.key)
        operation, each = operation_of(keys[0]), len(keys)
        groups = max(t.elements // 256, 4) if sharing == "all" else PROGRAM_GROUPS
        group, forms = self.group, self.forms
        if sharing == "crowd":
            group, sharing = self.crowd, "group"
            forms = [form for form in forms if form.reach != "sub_group"]
        items = np.arange(groups * group)
        own, lane = items // group * self.bank, items % group
        ways = {"alone": own + lane, "group": own + lane % 2 * 2, "all": np.zeros_like(own)}
        widest = {"sub_group": "alone", "work_group": "group" if sharing == "all" else sharing}
        cells = np.stack(
            [ways[widest.get(form.reach, sharing)] + n * GROUP for n, form in enumerate(forms)]
        ).repeat(each, axis=0)
        terms = int(np.bincount(cells.ravel()).max()) * (1 + self.svm) + 1
        initial = t.operands(self.scalar, groups * self.bank, operation, terms)
        operands = t.operands(self.scalar, cells.shape, operation, terms)
        if self.is_flag:
            initial = (initial % 3 == 0).astype(np.uint32)
            operands[:] = self.key != "flag_clear"
        if each == 2:  # the second undoes the first
            operands[1::2] = ~operands[::2] if operation == "or" else operands[::2]
        names = [form.call(f"atomic_{key}", "...") for form in forms for key in keys]
        return Updates(initial, names, [*map(operation_of, keys)] * len(forms), cells, operands)

    def cells(self, initial: Array) -> Buffer | HostMemory:
        if not self.svm:
            return self.t.buffer(MemFlags.COPY_HOST_PTR, holding=initial)
        memory = self.t.context.svm(ATOMIC_SVM, initial.nbytes).memory
        memory.store(initial)
        return memory

    def launch(
        self, cells: Buffer | HostMemory, plan: Updates, olds: Array, tries: int = 0
    ) -> tuple[Buffer, Buffer]:
        """Gives the buffers of results and of failed compares. A compare starts from `olds`."""
        t, size = self.t, self.scalar.size
        groups = len(plan.initial) // self.bank  # each has a bank of cells
        if isinstance(cells, HostMemory) and next(self._by_buffer):
            cells = t.context.buffer(MemFlags.USE_HOST_PTR, len(cells), cells)
        which = (plan.cells if self.in_buffer else plan.cells % self.bank).astype(np.uint32)
        arrays = which, plan.operands, olds, np.full_like(which, 2**32 - 1)
        buffers = [t.buffer(MemFlags.COPY_HOST_PTR, holding=array) for array in arrays]
        arguments: list[Argument] = [cells, Local(self.bank * size), int(not self.in_buffer)]
        arguments += [*buffers, Local(GROUP * size), tries or 1000 + 4 * which.shape[1]]
        t.queue.launch(self.kernel, arguments, which.shape[1], local=which.shape[1] // groups)
        return buffers[2], buffers[3]

    def finals(self, cells: Buffer | HostMemory, initial: Array) -> HostMemory:
        if isinstance(cells, Buffer):
            return self.t.read(cells, initial)
        self.t.queue.finish()
        return cells

    def check(self, plan: Updates) -> None:
        """For a function that returns what it found. In SVM the host makes updates meanwhile."""
        t, cells = self.t, self.cells(plan.initial)
        found = plan.initial[plan.cells]
        olds, misses = self.launch(cells, plan, np.roll(found, 1) + (2 if self.is_flag else 0))
        wide = [n for n, name in enumerate(plan.names) if "memory_scope_all" in name]
        if isinstance(cells, HostMemory) and wide:
            plan = self._with_host(plan, wide)
            seen = t.poisoned(plan.initial[plan.cells])
            t.queue.flush()
            t.update_cells(cells, plan, seen[found.nbytes :])
            t.queue.read(olds, seen[: found.nbytes])
        else:
            seen = t.read(olds, found)
        finals = self.finals(cells, plan.initial)
        if self.key.endswith("strong"):
            none = np.zeros(found.shape, np.uint32)
            what = f"the count of failed compares, or {SPURIOUS} if one failed for equal values"
            t.expect_within(misses, Allowed.between(none, none + (SPURIOUS - 1)), what)
        if self.is_flag:  # one that is set may hold any number but 0
            model = plan.final()
            t.expect_within(finals, Allowed.between(model, model * (2**32 - 1)), "the flags")
            finals, by_host = t.host(model), seen[found.nbytes :]
            if (by_host.data.view(np.uint32) > 1).any():
                by_host.store(np.minimum(by_host.data.view(np.uint32), 1))
        t.expect_history(plan, seen, finals)

    def _with_host(self, plan: Updates, rows: list[int]) -> Updates:
        columns = np.arange(plan.cells.shape[1])
        picked = np.resize(rows, len(columns)), columns
        operation = _HOST_OPERATIONS.get(plan.operations[0], plan.operations[0])
        return Updates(
            plan.initial,
            [*plan.names, "the host"],
            [*plan.operations, operation],
            np.vstack([plan.cells, plan.cells[picked]]),
            np.vstack([plan.operands, plan.operands[picked][::-1]]),
        )

    def check_stores(self, plan: Updates) -> None:
        """Each cell ends with one of the values that were stored in it."""
        t, cells = self.t, self.cells(plan.initial)
        self.launch(cells, plan, plan.operands)
        options = np.tile(plan.final(), (self.group, 1))
        options[np.arange(plan.cells.shape[1]) % self.group, plan.cells] = plan.operands
        allowed = Allowed(options, options, np.zeros(len(plan.initial), bool))
        t.expect_within(
            self.finals(cells, plan.initial), allowed, f"the cells after atomic_{self.key}"
        )

    def check_compares(self) -> None:
        """Half of the values that are expected are wrong, each in one bit."""
        t, plan = self.t, self.plan("alone")
        found, bits = plan.initial[plan.cells], f"u{self.scalar.size}"
        places = np.arange(found.size, dtype=np.uint64).reshape(found.shape)
        wrong = (places % 2 << places // 2 % (8 * self.scalar.size)).astype(bits)
        cells = self.cells(plan.initial)
        olds, misses = self.launch(cells, plan, (found.view(bits) ^ wrong).view(found.dtype), 1)
        least = (wrong != 0).astype(np.uint32)
        missed = t.read(misses, least)
        most = np.maximum(least, self.key.endswith("weak"))
        t.expect_within(missed, Allowed.between(least, most), "whether the compare failed")
        t.expect_contents(olds, found, "the expected value, after the compare")
        is_missed = missed.data.view(np.uint32).reshape(found.shape) != 0
        model = replace(plan, operands=np.where(is_missed, found, plan.operands)).final()
        t.expect_equal(self.finals(cells, model), model, "the cells after one compare")

"""Flags as locks around plain data. A work-item that finds one taken goes on, and never waits."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from clcts.harness import UINT, Argument, Fixture, Info, KernelSet, Local

from .kernels import CROWD
from .launches import ATOMIC_SVM
from .ordering import why_not


@dataclass(frozen=True)
class Lock:
    """Memory is ordered by the flag's own functions, or else by `fences` beside relaxed ones."""

    space: str
    scope: str
    fences: bool

    @property
    def label(self) -> str:
        return f"lock_{self.space}_{self.scope}{'_fences' if self.fences else ''}"

    def why_not(self, t: Fixture) -> str:
        return why_not(t, "release" if self.fences else "release_op", self.scope)


LOCKS = [
    Lock(space, scope, fences)
    for space, scopes in (
        ("local", ["work_group"]),
        ("global", ["work_group", "device", "all_svm_devices"]),
    )
    for scope in scopes
    for fences in (False, True)
]


def _text(lock: Lock) -> str:
    """There is a seat for each guest, with a lock of its own. A guest passes a seat only if another
    has it or is about to take it, so each finds one."""
    space, scope, is_local = lock.space, f"memory_scope_{lock.scope}", lock.space == "local"
    orders = f"memory_order_acquire, {scope}", f"memory_order_release, {scope}"
    relaxed, fence = f"memory_order_relaxed, {scope}", f"CLK_{space.upper()}_MEM_FENCE"
    take, give = (relaxed, relaxed) if lock.fences else orders
    enter, leave = (f"atomic_work_item_fence({fence}, {x});" if lock.fences else "" for x in orders)
    first, count = "0", "get_local_size(0)" if lock.scope == "work_group" else "get_global_size(0)"
    if lock.scope == "work_group" and not is_local:
        first = "i - me"
    clear = f"seats[me] = 0, atomic_flag_clear_explicit(locks + me, {relaxed}), barrier({fence});"
    return f"""
kernel void $name(global const uint *guests, {space} atomic_flag *locks, {space} uint *seats,
                  global uint *out)
{{
    uint i = get_global_id(0), me = get_local_id(0), guest = guests[i];
    {clear if is_local else ""}
    for (uint k = {first}, end = k + {count}; guest && k < end; k++) {{
        if (atomic_flag_test_and_set_explicit(locks + k, {take}))
            continue;
        {enter}
        if (!seats[k])
            seats[k] = guest, guest = 0;
        {leave}
        atomic_flag_clear_explicit(locks + k, {give});
    }}
    {f"barrier({fence}), out[i] = seats[me];" if is_local else ""}
}}"""


@cache
def _kernels(offered: tuple[Lock, ...]) -> KernelSet:
    return KernelSet(_text, lock=offered)


def check_lock(t: Fixture, lock: Lock, svm: bool) -> None:
    """With `svm` the flags are in memory that the host shares."""
    if why := lock.why_not(t):
        t.skip(why)
    kernel = t.kernel(*_kernels(tuple(x for x in LOCKS if not x.why_not(t)))[lock])
    room = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE)
    group = t.group_size(kernel, dividing=CROWD, most=t.bounded(room // 16))
    guests = t.array(UINT, 4 * group) | 1
    none = np.zeros_like(guests)
    seats = t.buffer(holding=none)
    shared: list[Argument] = [t.buffer(holding=none), seats]
    if lock.space == "local":
        shared = [Local(4 * group)] * 2
    elif svm:
        shared[0] = locks = t.context.svm(ATOMIC_SVM, none.nbytes).memory
        locks.store(none)
    t.queue.launch(kernel, [t.buffer(holding=guests), *shared, seats], len(guests), local=group)
    t.expect_packets(t.read(seats, guests), guests, UINT, "the numbers stored under the locks")

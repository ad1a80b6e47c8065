"""A pointer means the same to the host and to every device."""

import numpy as np

from clcts.harness import (
    POINTER_SIZE,
    UINT,
    Argument,
    Array,
    Error,
    Fixture,
    Handles,
    HostMemory,
    Info,
    MapFlags,
    MemFlags,
    Numbers,
    Source,
    Tag,
    axes,
    uints,
)
from clcts.harness.support import sections

from . import suite
from .sharing import ALLOCATED, AS_BUFFER, BYTES, COARSE, FINE, GRAINS, SYSTEM, Grain, Shared

HOPS = 32
NODE = 2 * POINTER_SIZE
PARTIES = axes(
    builder=("host", "device", "other_device"), checker=("host", "device", "other_device")
)

# There are two arrays of nodes, and each node points into the other array.
LISTS = Source(
    f"""
typedef struct node {{ global struct node *next; uintptr_t value; }} node;

kernel void tie(global node *left, global node *right, uint skip,
                __attribute__((nosvm)) global const uint *next)
{{
    size_t i = get_global_id(0);
    left[i].next = right + skip + next[i];
    right[skip + i].next = left + next[get_global_size(0) + i];
}}

kernel void walk(global node *left, global node *right, global uint *count, global uint *sums)
{{
    global node *at = left + get_global_id(0);
    uint sum = 0;
    for (int hop = 0; hop < {HOPS}; hop++, at = at->next)
        sum = sum * 31 + (uint)at->value;
    sums[get_global_id(0)] = sum;
    atomic_inc(count);
}}
"""
)


class Lists:
    """The two arrays are `halves` of one allocation, its `sub_buffers`, or two `allocations`."""

    def __init__(self, t: Fixture, grain: Grain, layout: str) -> None:
        self._t = t
        unit = max(t.context.info.alignment // NODE, 1)
        self.count = count = -(-t.elements // unit) * unit
        self.next = t.array(UINT, (2, count), between=(0, count))
        self.model = np.stack([self.next * NODE, t.array(UINT, (2, count))], axis=2).astype(
            np.uintp
        )
        loose = self.model.copy()
        loose[..., 0] = 0
        parts = list(loose) if layout == "allocations" else [loose]
        self.shared = [Shared(t, grain, part) for part in parts]
        for buffer in filter(None, (part.buffer for part in self.shared)):
            t.expect_info(buffer, Info.MEM_USES_SVM_POINTER, True)
        spans = [slice(0, count * NODE), slice(-count * NODE, None)]
        first, last = self.shared[0], self.shared[-1]
        self.sides: list[HostMemory] = [first.memory[spans[0]], last.memory[spans[1]]]
        self.skip = count if layout == "halves" else 0
        self.arguments: list[Argument] = [first.argument, last.argument]
        if first.buffer and layout == "sub_buffers":
            starts = (0, count * NODE)
            self.arguments = [first.buffer.sub_buffer(slice(x, x + count * NODE)) for x in starts]

    def _on_host(self, sign: int) -> None:
        """Makes the pointers from the model's offsets, or turns them back and compares."""
        for n, side in enumerate(self.sides):
            with self.shared[n % len(self.shared)].on_host(MapFlags.READ | MapFlags.WRITE):
                if sign > 0:
                    side.store(self.model[n])
                side.add_address(self.sides[1 - n], NODE, sign)
                if sign < 0:
                    self._t.expect_equal(side, self.model[n], "the nodes, with pointers as offsets")

    def build(self, party: str) -> None:
        t, queue = self._t, self._t.context.queues[party == "other_device"]
        if party == "host":
            self._on_host(1)
            return
        successors = t.buffer(MemFlags.COPY_HOST_PTR, holding=self.next)
        queue.launch(
            t.fresh_kernel(LISTS, "tie"), [*self.arguments, self.skip, successors], self.count
        )
        queue.finish()

    def check(self, party: str) -> None:
        t, queue = self._t, self._t.context.queues[party == "other_device"]
        if party == "host":
            self._on_host(-1)
            return
        at, sums = np.arange(self.count), np.zeros(self.count, np.uint32)
        for hop in range(HOPS):
            sums = sums * 31 + self.model[hop % 2, at, 1].astype(np.uint32)
            at = self.next[hop % 2, at]
        out = t.buffer(MemFlags.COPY_HOST_PTR, unlike=sums)
        walks = Shared(t, self.shared[0].grain, uints([5]))
        arguments = [*self.arguments, walks.argument, out]
        queue.launch(t.fresh_kernel(LISTS, "walk"), arguments, self.count)
        t.expect_contents(out, sums, "the sums along the lists", queue=queue)
        t.expect_info(out, Info.MEM_USES_SVM_POINTER, False)
        walks.expect(uints([5 + self.count]), "the count that the kernel's atomics kept")


WAYS = {
    "shared_address_space_coarse_grain_old_api": (AS_BUFFER, "halves"),
    "shared_address_space_coarse_grain_new_api": (COARSE, "halves"),
    "shared_address_space_fine_grain_buffers": (FINE, "halves"),
    "shared_address_space_fine_grain": (SYSTEM, "halves"),
    "cross_buffer_pointers_coarse_grain": (AS_BUFFER, "allocations"),
    "shared_sub_buffers": (AS_BUFFER, "sub_buffers"),
}


def _share(t: Fixture, grain: Grain, layout: str, builder: str, checker: str) -> None:
    if "other_device" in (builder, checker):
        t.context = t.two_devices()
    t.need("svm", *grain.needs)
    lists = Lists(t, grain, layout)
    lists.build(builder)
    lists.check(checker)


@suite.test(Tag.KHRONOS, each=WAYS, cases=PARTIES, effort=10)
def test_svm(t: Fixture, way: tuple[Grain, str], builder: str, checker: str) -> None:
    """Lists that the host or a device ties together can be followed by any of them."""
    _share(t, *way, builder, checker)


@suite.test(cases=axes(grain=GRAINS, builder=("host", "device"), checker=("host", "device")))
def test_pointers_between_allocations(t: Fixture, grain: Grain, builder: str, checker: str) -> None:
    """Lists across two allocations that kernels are given as pointers can be followed."""
    _share(t, grain, "allocations", builder, checker)


def _pass_pointers(t: Fixture, grain: Grain, kernel: str, offsets: range) -> None:
    data = t.random(offsets.stop + 4)
    source, target = Shared(t, grain, data), Shared(t, grain, ~data)
    model = ~data
    for offset in offsets:
        other = (offset * 5 + 3) % offsets.stop
        t.queue.launch(t.kernel(BYTES, kernel), [source.memory[offset:], target.memory[other:]], 1)
        model[other] = data[offset]
    target.expect(model)


@suite.test(Tag.KHRONOS)
def test_svm_pointer_passing(t: Fixture) -> None:
    """A kernel may be given a pointer to any byte of an allocation, even if that is a buffer's."""
    for grain in COARSE, AS_BUFFER:
        _pass_pointers(t, grain, "move", range(256))


@suite.test(cases=axes(grain=GRAINS, space={"global": "move", "constant": "move_constant"}))
def test_pointer_arguments(t: Fixture, grain: Grain, space: str) -> None:
    """An argument may point into any kind of shared memory, and as a pointer to constant memory."""
    _pass_pointers(t, grain, space, range(0, 256, 17))


@suite.test(cases=axes(grain=ALLOCATED, first=("pointer", "buffer")))
def test_argument_changes_kind(t: Fixture, grain: Grain, first: str) -> None:
    """An argument may be a pointer in one launch, and a buffer in the next."""
    data, kernel = t.random(300), t.fresh_kernel(BYTES, "step_on")
    shared, buffer = Shared(t, grain, data), t.buffer(holding=data)
    turns = [shared.memory, buffer][:: 1 if first == "pointer" else -1]
    for argument in turns * 2:
        t.queue.launch(kernel, [argument, 7], len(data))
    shared.expect((data * 3 + 7) * 3 + 7)
    t.expect_contents(buffer, (data * 3 + 7) * 3 + 7)


def _step_through(t: Fixture, grain: Grain, count: int, listed: str) -> None:
    """The kernel finds the allocations in a table."""
    kernel = t.fresh_kernel(BYTES, "step_through")
    models: list[Array] = [t.random(257) for _ in range(count)]
    parts = [Shared(t, grain, model) for model in models]
    table = Shared(t, COARSE, np.zeros(count, np.uintp))
    with table.on_host(MapFlags.READ | MapFlags.WRITE) as memory:
        for n, part in enumerate(parts):
            memory[n * POINTER_SIZE :][:POINTER_SIZE].add_address(part.memory)

    def declare(pointers: list[HostMemory]) -> None:
        value = Handles(pointers, "void *") if pointers else None
        name, size = Info.KERNEL_EXEC_INFO_SVM_PTRS, len(pointers) * POINTER_SIZE
        t.call("clSetKernelExecInfo", kernel, name, size, value)

    if listed == "replaced":
        declare([Shared(t, grain, t.random(64)).memory])
    elif listed == "after_none":
        declare([Shared(t, grain, t.random(64)).memory])
        # The texts up to 3.0.16 refuse a null value.
        also = [] if t.device.has("opencl_3_1") else [Error.INVALID_VALUE]
        with t.expect_error(
            Error.SUCCESS, "clSetKernelExecInfo", sections.KERNEL_ARGUMENTS, also=also
        ):
            declare([])
    elif listed == "allowed":
        name = Info.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
        t.call("clSetKernelExecInfo", kernel, name, 4, Numbers("cl_uint", True))
    if grain is not SYSTEM:
        declare([part.memory[(100 if listed == "inner" else 0) :] for part in parts])
    t.queue.launch(kernel, [table.memory, count, 9], 257)
    for n, part in enumerate(parts):
        part.expect(models[n] * 3 + np.uint8(9 + n), f"allocation {n}")


@suite.test(Tag.KHRONOS, cases=axes(listed=("starts", "after_none")))
def test_svm_set_kernel_exec_info_svm_ptrs(t: Fixture, listed: str) -> None:
    """A kernel reaches allocations that are no arguments, once they are declared."""
    _step_through(t, COARSE, 3, listed)


@suite.test(
    cases=axes(grain=ALLOCATED, count=(1, 40), listed=("starts", "inner", "replaced", "after_none"))
)
def test_declared_pointers(t: Fixture, grain: Grain, count: int, listed: str) -> None:
    """Any pointer into an allocation declares it, and each list replaces the last."""
    _step_through(t, grain, count, listed)


@suite.test(cases=axes(listed=("by_default", "allowed")), needs=SYSTEM.needs)
def test_undeclared_system_pointers(t: Fixture, listed: str) -> None:
    """The host's own memory needs no declaration."""
    _step_through(t, SYSTEM, 3, listed)

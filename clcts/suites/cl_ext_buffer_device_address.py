"""Buffers that keep one address on each device."""

from clcts.harness import (
    UINT,
    Arguments,
    Buffer,
    Control,
    Error,
    Fixture,
    HostMemory,
    Info,
    Kernel,
    MapFlags,
    MemFlags,
    MigrationFlags,
    Numbers,
    Rule,
    Source,
    Suite,
    Tag,
    Value,
    asking,
    axes,
    uints,
)
from clcts.harness.support import sections

EXTENSION = "cl_ext_buffer_device_address"
SET_POINTER = "clSetKernelArgDevicePointerEXT"
WORDS = 61

suite = Suite(
    EXTENSION,
    needs=["opencl_3_0", "int64", f"{EXTENSION}@1.0.0"],
    binary=f"extensions/{EXTENSION}/test_{EXTENSION}",
)

KERNELS = Source("""
kernel void is_at(global const uint *pointer, ulong address, global uint *out)
{
    *out = (ulong)pointer == address;
}

kernel void turn(global uint *data, uint key)
{
    data[get_global_id(0)] = data[get_global_id(0)] * 3 + key;
}

kernel void turn_each(global const ulong *table, uint count, uint key)
{
    for (uint n = 0; n < count; n++) {
        global uint *word = (global uint *)table[n] + get_global_id(0);
        *word = *word * 3 + key + n;
    }
}

kernel void misfits(global uint *data, local uint *room, ulong number) {}
""")


class Pinned:
    """A buffer with an address, and its model. `answer` has an address for each device."""

    def __init__(
        self, t: Fixture, flags: MemFlags = MemFlags.COPY_HOST_PTR, host: HostMemory | None = None
    ) -> None:
        self._t, self.model = t, t.array(UINT, WORDS).copy()
        listed = Numbers("cl_ulong", Value.MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1, 0)
        given = host or (t.host(self.model) if flags else None)
        self.buffer: Buffer = t.call(
            "clCreateBufferWithProperties", t.context, listed, flags, self.model.nbytes, given
        )
        self.answer = self.ask()
        if host or not flags:
            t.queue.write(self.buffer, t.host(self.model))
            t.queue.finish()

    def ask(self) -> HostMemory:
        t = self._t
        answer, size = t.output(8 * len(t.context.devices)), t.output()
        t.call(
            "clGetMemObjectInfo",
            self.buffer,
            Info.MEM_DEVICE_ADDRESS_EXT,
            len(answer),
            answer,
            size,
        )
        t.expect_number("the size of CL_MEM_DEVICE_ADDRESS_EXT", t.number(size), len(answer))
        return answer

    def address(self, device: int = 0) -> int:
        return self._t.number(self.answer[8 * device : 8 * device + 8])

    def expect_seen(self, device: int = 0) -> None:
        t, out = self._t, self._t.buffer(unlike=uints([1]))
        arguments = self.buffer, Numbers("cl_ulong", self.address(device)), out
        t.context.queues[device].launch(t.kernel(KERNELS, "is_at"), arguments, 1)
        t.expect_contents(
            out, uints([1]), "whether a kernel sees that address", queue=t.context.queues[device]
        )

    def turn_inside(self, device: int = 0) -> None:
        """Through a pointer into it."""
        t, first, key = self._t, self._t.rng.randrange(1, WORDS - 9), self._t.rng.getrandbits(32)
        kernel, queue = t.fresh_kernel(KERNELS, "turn"), t.context.queues[device]
        t.call(SET_POINTER, kernel, 0, 0)  # a pointer need not be valid until it is used
        t.call(SET_POINTER, kernel, 0, self.address(device) + 4 * first)
        kernel.set_argument(1, key)
        _declare(t, kernel, [self], device)
        queue.launch(kernel, [], 8)
        self.model[first : first + 8] = self.model[first : first + 8] * 3 + key
        t.expect_contents(self.buffer, self.model, queue=queue)


def _declare(t: Fixture, kernel: Kernel, used: list[Pinned], device: int) -> None:
    listed = Numbers("cl_ulong", *(one.address(device) for one in used))
    t.call(
        "clSetKernelExecInfo", kernel, Info.KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, listed.size, listed
    )


def _turn_through_table(t: Fixture, used: list[Pinned], device: int = 0) -> None:
    queue, table, key = (
        t.context.queues[device],
        t.buffer(size=8 * len(used)),
        t.rng.getrandbits(31),
    )
    for n, one in enumerate(used):
        queue.write(table, one.answer[8 * device : 8 * device + 8], 8 * n)
        one.model = one.model * 3 + (key + n)
    _declare(t, kernel := t.fresh_kernel(KERNELS, "turn_each"), used, device)
    queue.launch(kernel, [table, len(used), key], WORDS)
    for one in used:
        t.expect_contents(one.buffer, one.model, queue=queue)


STORAGE = {"plain": MemFlags.NONE, "copy": MemFlags.COPY_HOST_PTR, "use": MemFlags.USE_HOST_PTR}


@suite.test(Tag.KHRONOS, cases=axes(storage=STORAGE, buffers=(1, 24)))
def test_private_address(t: Fixture, storage: MemFlags, buffers: int) -> None:
    """A kernel sees the address that is reported, and reads and writes through it."""
    used = [Pinned(t, storage) for _ in range(buffers)]
    used[-1].expect_seen()
    _turn_through_table(t, used)
    used[0].turn_inside()


@suite.test(Tag.KHRONOS)
def test_private_address_multi_device(t: Fixture) -> None:
    """Each device has its address, and sees there what the other wrote."""
    t.context = t.two_devices()
    t.need(EXTENSION)
    pinned = Pinned(t)
    for device in 0, 1, 0:
        pinned.expect_seen(device)
        _turn_through_table(t, [pinned], device)
        pinned.turn_inside(device)


@suite.test(cases=axes(after=("map", "migration", "other_buffers")))
def test_address_is_fixed(t: Fixture, after: str) -> None:
    """A buffer keeps its address for as long as it lives."""
    pinned = Pinned(t)
    pinned.turn_inside()
    if after == "map":
        with t.queue.map(pinned.buffer, MapFlags.WRITE, slice(0, 4 * WORDS)) as mapping:
            pinned.model = ~pinned.model
            mapping.memory.store(pinned.model)
    elif after == "migration":
        t.queue.migrate([pinned.buffer], MigrationFlags.HOST)
    else:
        with t.scope():
            _turn_through_table(t, [Pinned(t) for _ in range(8)])
    t.expect_number("the address", t.number(pinned.ask()[:8]), pinned.address())
    pinned.expect_seen()
    _turn_through_table(t, [pinned])


@suite.test(needs=["svm"])
def test_address_of_shared_memory(t: Fixture) -> None:
    """A buffer that lies in shared memory has the address of that."""
    shared = t.context.svm(MemFlags.READ_WRITE, 4 * WORDS).memory
    pinned = Pinned(t, MemFlags.USE_HOST_PTR, shared)
    t.expect_number("the address", pinned.address(), shared)
    pinned.turn_inside()


def _pointing(t: Fixture) -> Arguments:
    return {"kernel": t.fresh_kernel(KERNELS, "misfits"), "arg_value": Pinned(t).address()}


POINTER = Control(SET_POINTER, sections.KERNEL_ARGUMENTS, _pointing)
QUERY = Control(
    "clGetMemObjectInfo",
    sections.MEMORY_QUERIES,
    lambda t: asking(t, Info.MEM_DEVICE_ADDRESS_EXT, memobj=Pinned(t).buffer),
)
REFUSALS = {
    "plain_buffer": (
        QUERY,
        Rule(Error.INVALID_OPERATION, lambda t, _: {"memobj": t.buffer(size=8)}),
    ),
    "null_kernel": (POINTER, Rule(Error.INVALID_KERNEL, {"kernel": None})),
    **{
        name: (POINTER, Rule(Error.INVALID_ARG_INDEX, {"arg_index": index}))
        for index, name in enumerate(("local_argument", "plain_argument", "no_argument"), 1)
    },
}


@suite.test(Tag.KHRONOS, cases=axes(rule=REFUSALS))
def test_negative_private_address(t: Fixture, rule: tuple[Control, Rule]) -> None:
    """Only such a buffer has an address, and only a pointer to global memory takes one."""
    rule[0].expect_refusal(t, rule[1])

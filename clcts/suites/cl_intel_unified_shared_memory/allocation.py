"""Allocations, their queries, and what their calls refuse."""

from functools import partial

from clcts.harness import (
    ENQUEUE_RULES,
    QUERY_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    Handle,
    HostMemory,
    Info,
    Numbers,
    Rule,
    Value,
    asking,
    axes,
    invalid,
)
from clcts.harness.support import AllocFlags, sections

from . import suite
from .commands import KERNELS
from .kinds import ACCESS, ALLOCATED, DEVICE, HOST, SHARED, Kind, Unified

FLAGS = Value.MEM_ALLOC_FLAGS_INTEL
_PLACEMENTS = AllocFlags.INITIAL_PLACEMENT_DEVICE_INTEL, AllocFlags.INITIAL_PLACEMENT_HOST_INTEL


def _largest_type(t: Fixture) -> int:
    return 128 if t.device.has("int64") else 64


def _expect_answers(
    t: Fixture,
    pointer: Handle,
    kind: Value,
    base: HostMemory | None,
    device: Handle | None,
    flags: int = 0,
) -> None:
    ask = partial(t.expect_info, t.context, argument=pointer)
    ask(Info.MEM_ALLOC_TYPE_INTEL, kind)
    ask(Info.MEM_ALLOC_BASE_PTR_INTEL, base)
    ask(Info.MEM_ALLOC_SIZE_INTEL, len(base) if base else 0)
    ask(Info.MEM_ALLOC_DEVICE_INTEL, device)
    t.call("clGetMemAllocInfoINTEL", t.context, pointer, FLAGS, 8, answer := t.output(8), None)
    t.expect_number("CL_MEM_ALLOC_FLAGS_INTEL", t.number(answer), flags)


def _expect_known(t: Fixture, kind: Kind, memory: HostMemory, flags: int = 0) -> None:
    device = t.device_id if kind.has_device else None
    for at in 0, len(memory) // 2, len(memory) - 1:
        _expect_answers(t, memory[at:], Value[f"MEM_TYPE_{kind.word}_INTEL"], memory, device, flags)


@suite.test()
def test_device_memory_is_offered(t: Fixture) -> None:
    """Every device with the extension has access to allocations of its own."""
    able = t.query(t.device_id, Info.DEVICE_DEVICE_MEM_CAPABILITIES_INTEL)
    t.expect_answers(able & ACCESS, "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL lacks access")


@suite.test(cases=axes(kind=ALLOCATED, size=(1, 100, 4096, 1_000_003), alignment=(0, 1, 8, 64)))
def test_allocation(t: Fixture, kind: Kind, size: int, alignment: int) -> None:
    """Allocations are aligned and apart, and each byte of one tells of it."""
    made = [Unified(t, kind, size, kind.allocate(t, size, alignment)) for _ in range(3)]
    for one in made:
        t.expect_aligned(one.memory, alignment or _largest_type(t), "the allocation")
        one.verify()
    _expect_known(t, kind, made[1].memory)


_COMBINED = AllocFlags.WRITE_COMBINED_INTEL
_FLAGGED = {f"{kind.label}_combined": (kind, _COMBINED) for kind in ALLOCATED[:3]} | {
    "shared_on_device": (SHARED, _PLACEMENTS[0]),
    "shared_on_host": (SHARED, _PLACEMENTS[1]),
}


@suite.test(cases=axes(allocation=_FLAGGED))
def test_flags(t: Fixture, allocation: tuple[Kind, AllocFlags]) -> None:
    """An allocation with flags works, and tells them."""
    kind, flags = allocation
    one = Unified(t, kind, 999, kind.allocate(t, 999, flags=flags))
    one.verify()
    _expect_known(t, kind, one.memory, flags)


@suite.test(cases=axes(pointer=("host", "freed")))
def test_unknown_pointer(t: Fixture, pointer: str) -> None:
    """A pointer into no allocation has the unknown type, and no base, size or device."""
    made, plain = DEVICE.allocate(t, 64), t.host(t.random(64))
    if pointer == "freed":
        made.release()
    _expect_answers(t, made if made.released else plain, Value.MEM_TYPE_UNKNOWN_INTEL, None, None)


@suite.test(cases=axes(call={"plain": "clMemFreeINTEL", "blocking": "clMemBlockingFreeINTEL"}))
def test_free_null(t: Fixture, call: str) -> None:
    """To free NULL does nothing."""
    one = Unified(t, DEVICE, 64)
    t.call(call, t.context, None)
    one.verify()


def _allocating(kind: Kind, t: Fixture) -> Arguments:
    kind.need(t)
    return {
        "context": t.context,
        "size": 64,
        **dict(zip(["device"], kind.devices(t), strict=False)),
    }


def _with(*listed: int) -> Rule:
    return Rule(Error.INVALID_PROPERTY, {"properties": Numbers("cl_ulong", *listed, 0)})


NULL_CONTEXT = {"null_context": Rule(Error.INVALID_CONTEXT, {"context": None})}
_ALLOCATION_RULES = NULL_CONTEXT | {
    "no_size": Rule(Error.INVALID_BUFFER_SIZE, {"size": 0}),
    "too_large": Rule(
        Error.INVALID_BUFFER_SIZE, lambda t, _: {"size": t.device.max_allocation + 1}
    ),
    "odd_alignment": invalid(alignment=24),
    "wide_alignment": invalid(alignment=256),
    "unknown_property": _with(0x7FFF, 1),
    "unknown_flag": _with(FLAGS, 1 << 40),
    "repeated_property": _with(FLAGS, _COMBINED, FLAGS, _COMBINED),
}
_FOREIGN = {"foreign_device": Rule(Error.INVALID_DEVICE, lambda t, _: {"device": t.other_device()})}
_PLACED = {"placement": _with(FLAGS, _PLACEMENTS[0])}
for _kind, _own in (
    (HOST, _PLACED),
    (DEVICE, _PLACED | _FOREIGN | {"null_device": Rule(Error.INVALID_DEVICE, {"device": None})}),
    (SHARED, _FOREIGN | {"both_placements": _with(FLAGS, _PLACEMENTS[0] | _PLACEMENTS[1])}),
):
    Control(_kind.call, sections.USM, partial(_allocating, _kind)).test(
        suite, f"test_{_kind.label}_allocation_errors", _ALLOCATION_RULES | _own
    )


def _memory(t: Fixture) -> HostMemory:
    return DEVICE.allocate(t, 1024).memory


def _finish(t: Fixture, valid: Arguments) -> None:
    t.queue.finish()


for _name, _call in ("free", "clMemFreeINTEL"), ("blocking_free", "clMemBlockingFreeINTEL"):
    Control(_call, sections.USM, lambda t: {"context": t.context}).test(
        suite,
        f"test_{_name}_errors",
        NULL_CONTEXT
        | {"inside": Rule(Error.INVALID_VALUE, lambda t, _: {"ptr": _memory(t)[128:]})},
    )
Control(
    "clGetMemAllocInfoINTEL",
    sections.USM,
    lambda t: asking(t, Info.MEM_ALLOC_SIZE_INTEL, context=t.context, ptr=_memory(t)),
).test(suite, "test_query_errors", NULL_CONTEXT | QUERY_RULES)
Control(
    "clSetKernelArgMemPointerINTEL",
    sections.USM,
    lambda t: {"kernel": t.fresh_kernel(KERNELS, "count"), "arg_value": _memory(t)},
).test(
    suite,
    "test_argument_errors",
    {
        "null_kernel": Rule(Error.INVALID_KERNEL, {"kernel": None}),
        "past_the_last": Rule(Error.INVALID_ARG_INDEX, {"arg_index": 1}),
    },
)
Control(
    "clEnqueueMemFillINTEL",
    sections.USM,
    lambda t: {
        "command_queue": t.queue,
        "dst_ptr": _memory(t),
        "pattern": t.host(t.random(256)),
        "pattern_size": 4,
        "size": 768,
    },
    _finish,
).test(
    suite,
    "test_fill_errors",
    ENQUEUE_RULES
    | {
        "null_target": invalid(dst_ptr=None),
        "misaligned": Rule(Error.INVALID_VALUE, lambda t, valid: {"dst_ptr": valid["dst_ptr"][2:]}),
        "null_pattern": invalid(pattern=None),
        "odd_pattern": invalid(pattern_size=3),
        "long_pattern": invalid(pattern_size=256),
        "uneven_size": invalid(size=6),
    },
)
Control(
    "clEnqueueMemcpyINTEL",
    sections.USM,
    lambda t: {"command_queue": t.queue, "dst_ptr": _memory(t), "src_ptr": _memory(t), "size": 64},
    _finish,
).test(
    suite,
    "test_copy_errors",
    ENQUEUE_RULES
    | {
        "null_target": invalid(dst_ptr=None),
        "null_source": invalid(src_ptr=None),
        "overlap": Rule(
            Error.MEM_COPY_OVERLAP, lambda t, valid: {"dst_ptr": valid["src_ptr"][63:]}
        ),
    },
)

"""Buffers and sub-buffers that must not be made."""

from collections.abc import Callable
from dataclasses import replace

from clcts.harness import (
    SIZE_MAX,
    Buffer,
    Control,
    Error,
    Fixture,
    MemFlags,
    Numbers,
    Rule,
    Tag,
    Value,
    axes,
    invalid,
    sizes,
)
from clcts.harness.support import sections

from . import suite
from .immutable import EXTENSION

F = MemFlags
SIZE = 4096

CLASHING_FLAGS = {
    "read_write_and_read_only": F.READ_WRITE | F.READ_ONLY,
    "read_write_and_write_only": F.READ_WRITE | F.WRITE_ONLY,
    "read_only_and_write_only": F.READ_ONLY | F.WRITE_ONLY,
    "host_read_only_and_write_only": F.HOST_READ_ONLY | F.HOST_WRITE_ONLY,
    "host_read_only_and_no_access": F.HOST_READ_ONLY | F.HOST_NO_ACCESS,
    "host_write_only_and_no_access": F.HOST_WRITE_ONLY | F.HOST_NO_ACCESS,
    "use_and_alloc": F.USE_HOST_PTR | F.ALLOC_HOST_PTR,
    "use_and_copy": F.USE_HOST_PTR | F.COPY_HOST_PTR,
}

# The parent's flags, and flags that a sub-buffer of it may not have.
DENIED = {
    "use_host_ptr": (F.NONE, F.USE_HOST_PTR),
    "alloc_host_ptr": (F.NONE, F.ALLOC_HOST_PTR),
    "copy_host_ptr": (F.NONE, F.COPY_HOST_PTR),
    "read_write_of_write_only": (F.WRITE_ONLY, F.READ_WRITE),
    "read_only_of_write_only": (F.WRITE_ONLY, F.READ_ONLY),
    "read_write_of_read_only": (F.READ_ONLY, F.READ_WRITE),
    "write_only_of_read_only": (F.READ_ONLY, F.WRITE_ONLY),
    "host_read_of_host_write": (F.HOST_WRITE_ONLY, F.HOST_READ_ONLY),
    "host_write_of_host_read": (F.HOST_READ_ONLY, F.HOST_WRITE_ONLY),
    "host_read_of_no_access": (F.HOST_NO_ACCESS, F.HOST_READ_ONLY),
    "host_write_of_no_access": (F.HOST_NO_ACCESS, F.HOST_WRITE_ONLY),
}
WRITABLE = {
    "read_write": F.READ_WRITE,
    "write_only": F.WRITE_ONLY,
    "host_write_only": F.HOST_WRITE_ONLY,
}


def _with_host(code: Error, flags: MemFlags) -> Rule:
    return Rule(code, lambda t, valid: {"flags": flags, "host_ptr": t.host(t.random(SIZE))})


CREATE = Control(
    "clCreateBuffer", sections.CREATING_BUFFERS, lambda t: {"context": t.context, "size": SIZE}
)
BUFFER_RULES = {
    "size_zero": Rule(Error.INVALID_BUFFER_SIZE, {"size": 0}),
    "size_above_limit": Rule(
        Error.INVALID_BUFFER_SIZE,
        lambda t, valid: {"size": t.device.max_allocation + 1},
        needs=("opencl_3_0",),  # earlier texts only allow the error
    ),
    "pointer_without_flag": _with_host(Error.INVALID_HOST_PTR, F.NONE),
    "use_without_pointer": Rule(Error.INVALID_HOST_PTR, {"flags": F.USE_HOST_PTR}),
    "copy_without_pointer": Rule(Error.INVALID_HOST_PTR, {"flags": F.COPY_HOST_PTR}),
    **{
        label: _with_host(Error.INVALID_VALUE, x) if F.USE_HOST_PTR in x else invalid(flags=x)
        for label, x in CLASHING_FLAGS.items()
    },
}
CREATE.test(suite, "test_create_buffer_errors", BUFFER_RULES)


@suite.test(Tag.VALIDATION, needs=["opencl_3_0"])
def test_create_buffer_property_errors(t: Fixture) -> None:
    """clCreateBufferWithProperties refuses a property that does not exist."""
    control = replace(CREATE, call="clCreateBufferWithProperties")
    rule = Rule(Error.INVALID_PROPERTY, {"properties": Numbers("cl_ulong", 0x7FFF_FFF0, 1, 0)})
    control.given(properties=Numbers("cl_ulong", 0)).expect_refusal(t, rule)


def _part_of(parent: Buffer, origin: int, size: int) -> Control:
    region = {
        "buffer_create_type": Value.BUFFER_CREATE_TYPE_REGION,
        "buffer_create_info": sizes(origin, size),
    }
    return Control(
        "clCreateSubBuffer", sections.CREATING_BUFFERS, lambda t: {"buffer": parent, **region}
    )


def _region(code: Error, region: Callable[[int], tuple[int, int]], *also: Error) -> Rule:
    """`region` gives an origin and a size for an alignment, of which the parent has four."""
    return Rule(
        code, lambda t, valid: {"buffer_create_info": sizes(*region(t.device.alignment))}, also=also
    )


SUB_BUFFER_RULES = {
    "null_region": invalid(buffer_create_info=None),
    "unknown_type": invalid(buffer_create_type=0x7FFF),
    "past_end": _region(Error.INVALID_VALUE, lambda step: (step, 3 * step + 1)),
    "size_wraps": _region(Error.INVALID_VALUE, lambda step: (step, SIZE_MAX - step + 2)),
    # An empty region is also a value that is not valid for the type.
    "size_zero": _region(Error.INVALID_BUFFER_SIZE, lambda step: (step, 0), Error.INVALID_VALUE),
    "origin_one": _region(Error.MISALIGNED_SUB_BUFFER_OFFSET, lambda step: (1, step)),
    "origin_half_aligned": _region(
        Error.MISALIGNED_SUB_BUFFER_OFFSET, lambda step: (step // 2, step)
    ),
    "parent_is_sub_buffer": Rule(
        Error.INVALID_MEM_OBJECT,
        lambda t, valid: {"buffer": valid["buffer"].sub_buffer(slice(0, 3 * t.device.alignment))},
    ),
    **{label: invalid(flags=denied) for label, (_, denied) in DENIED.items()},
}


@suite.test(Tag.VALIDATION, cases=axes(rule=list(SUB_BUFFER_RULES)))
def test_create_sub_buffer_errors(t: Fixture, rule: str) -> None:
    """clCreateSubBuffer refuses bad regions, parents and flags."""
    step, flags = t.device.alignment, DENIED[rule][0] if rule in DENIED else F.NONE
    _part_of(t.buffer(flags, size=4 * step), step, step).expect_refusal(t, SUB_BUFFER_RULES[rule])


IMMUTABLE = F.IMMUTABLE_EXT | F.COPY_HOST_PTR
IMMUTABLE_RULES = {"no_host_data": invalid(flags=F.IMMUTABLE_EXT, host_ptr=None)} | {
    label: invalid(flags=IMMUTABLE | flags) for label, flags in WRITABLE.items()
}


@suite.test(Tag.VALIDATION, cases=axes(rule=IMMUTABLE_RULES), needs=EXTENSION)
def test_create_immutable_buffer_errors(t: Fixture, rule: Rule) -> None:
    """An immutable buffer needs host data, and no flag that allows writing."""
    CREATE.given(flags=IMMUTABLE, host_ptr=t.host(t.random(SIZE))).expect_refusal(t, rule)


@suite.test(Tag.VALIDATION, cases=axes(flags=WRITABLE), needs=EXTENSION)
def test_create_immutable_sub_buffer_errors(t: Fixture, flags: MemFlags) -> None:
    """A sub-buffer of an immutable buffer may have no flag that allows writing."""
    parent = t.buffer(IMMUTABLE, holding=t.random(64))
    _part_of(parent, 0, 32).expect_refusal(t, invalid(flags=flags))

"""Buffers and sub-buffers that must not be made."""

from clcts.harness import SIZE_MAX, Error, Fixture, MemFlags, Numbers, Tag, Value, axes, sizes

from . import suite
from .immutable import EXTENSION
from .sections import CREATION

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
BUFFER_RULES = {
    "size_zero": Error.INVALID_BUFFER_SIZE,
    "size_above_limit": Error.INVALID_BUFFER_SIZE,
    "pointer_without_flag": Error.INVALID_HOST_PTR,
    "use_without_pointer": Error.INVALID_HOST_PTR,
    "copy_without_pointer": Error.INVALID_HOST_PTR,
    **dict.fromkeys(CLASHING_FLAGS, Error.INVALID_VALUE),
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
SUB_BUFFER_RULES = {
    "null_region": Error.INVALID_VALUE,
    "unknown_type": Error.INVALID_VALUE,
    "past_end": Error.INVALID_VALUE,
    "size_wraps": Error.INVALID_VALUE,
    "size_zero": Error.INVALID_BUFFER_SIZE,
    "origin_one": Error.MISALIGNED_SUB_BUFFER_OFFSET,
    "origin_half_aligned": Error.MISALIGNED_SUB_BUFFER_OFFSET,
    "parent_is_sub_buffer": Error.INVALID_MEM_OBJECT,
    **dict.fromkeys(DENIED, Error.INVALID_VALUE),
}
WRITABLE = {
    "read_write": F.READ_WRITE,
    "write_only": F.WRITE_ONLY,
    "host_write_only": F.HOST_WRITE_ONLY,
}


@suite.test(Tag.VALIDATION, cases=axes(rule=list(BUFFER_RULES)))
def test_create_buffer_errors(t: Fixture, rule: str) -> None:
    """clCreateBuffer refuses bad sizes, pointers and flags."""
    if rule == "size_above_limit":
        t.need("opencl_3_0")  # earlier texts only allow the error
    host = t.host(t.random(SIZE))
    control = {"context": t.context, "flags": F.NONE, "size": SIZE, "host_ptr": None}
    changes: dict[str, dict[str, object]] = {
        "size_zero": {"size": 0},
        "size_above_limit": {"size": t.device.max_allocation + 1},
        "pointer_without_flag": {"host_ptr": host},
        "use_without_pointer": {"flags": F.USE_HOST_PTR},
        "copy_without_pointer": {"flags": F.COPY_HOST_PTR},
        **{
            label: {"flags": flags, "host_ptr": host if F.USE_HOST_PTR in flags else None}
            for label, flags in CLASHING_FLAGS.items()
        },
    }
    t.expect_refusal("clCreateBuffer", control, changes[rule], BUFFER_RULES[rule], CREATION)


@suite.test(Tag.VALIDATION, needs=["opencl_3_0"])
def test_create_buffer_property_errors(t: Fixture) -> None:
    """clCreateBufferWithProperties refuses a property that does not exist."""
    control = {
        "context": t.context,
        "properties": Numbers("cl_ulong", 0),
        "flags": F.NONE,
        "size": SIZE,
        "host_ptr": None,
    }
    broken = {"properties": Numbers("cl_ulong", 0x7FFF_FFF0, 1, 0)}
    call = "clCreateBufferWithProperties"
    t.expect_refusal(call, control, broken, Error.INVALID_PROPERTY, CREATION)


@suite.test(Tag.VALIDATION, cases=axes(rule=list(SUB_BUFFER_RULES)))
def test_create_sub_buffer_errors(t: Fixture, rule: str) -> None:
    """clCreateSubBuffer refuses bad regions, parents and flags."""
    step = t.device.alignment
    parent_flags, denied = DENIED.get(rule, (F.NONE, F.NONE))
    parent = t.buffer(parent_flags, size=4 * step)
    control = {
        "buffer": parent,
        "flags": F.NONE,
        "type": Value.BUFFER_CREATE_TYPE_REGION,
        "region": sizes(step, step),
    }
    changes: dict[str, dict[str, object]] = {
        "null_region": {"region": None},
        "unknown_type": {"type": 0x7FFF},
        "past_end": {"region": sizes(step, 3 * step + 1)},
        "size_wraps": {"region": sizes(step, SIZE_MAX - step + 2)},
        "size_zero": {"region": sizes(step, 0)},
        "origin_one": {"region": sizes(1, step)},
        "origin_half_aligned": {"region": sizes(step // 2, step)},
        "parent_is_sub_buffer": {"buffer": parent.sub_buffer(slice(0, 3 * step))},
    }
    broken = changes.get(rule, {"flags": denied})
    # An empty region is also a value that is not valid for the type.
    code, also = SUB_BUFFER_RULES[rule], [Error.INVALID_VALUE] if rule == "size_zero" else []
    t.expect_refusal("clCreateSubBuffer", control, broken, code, CREATION, also=also)


@suite.test(Tag.VALIDATION, cases=axes(rule=("no_host_data", *WRITABLE)), needs=EXTENSION)
def test_create_immutable_buffer_errors(t: Fixture, rule: str) -> None:
    """An immutable buffer needs host data, and no flag that allows writing."""
    flags = F.IMMUTABLE_EXT | F.COPY_HOST_PTR
    control = {"context": t.context, "flags": flags, "size": 64, "host_ptr": t.host(t.random(64))}
    broken: dict[str, object] = {"flags": F.IMMUTABLE_EXT, "host_ptr": None}
    if rule in WRITABLE:
        broken = {"flags": flags | WRITABLE[rule]}
    t.expect_refusal("clCreateBuffer", control, broken, Error.INVALID_VALUE, CREATION)


@suite.test(Tag.VALIDATION, cases=axes(flags=WRITABLE), needs=EXTENSION)
def test_create_immutable_sub_buffer_errors(t: Fixture, flags: MemFlags) -> None:
    """A sub-buffer of an immutable buffer may have no flag that allows writing."""
    control = {
        "buffer": t.buffer(F.IMMUTABLE_EXT | F.COPY_HOST_PTR, holding=t.random(64)),
        "flags": F.NONE,
        "type": Value.BUFFER_CREATE_TYPE_REGION,
        "region": sizes(0, 32),
    }
    t.expect_refusal("clCreateSubBuffer", control, {"flags": flags}, Error.INVALID_VALUE, CREATION)

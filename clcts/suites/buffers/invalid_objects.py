"""Calls given the wrong objects, or objects that forbid them."""

from clcts.harness import POINTER_SIZE, Error, Fixture, Handles, Info, MapFlags, MemFlags, Tag, axes

from . import suite
from .controls import (
    CALLS,
    COPY,
    COPY_RECT,
    FILL,
    MAP,
    MIGRATE,
    READ,
    READ_RECT,
    SIZE,
    WRITE,
    WRITE_RECT,
    Arguments,
    Call,
)
from .immutable import EXTENSION
from .sections import QUERIES, RELEASING

OBJECT_RULES = {
    "null_buffer": Error.INVALID_MEM_OBJECT,
    "foreign_buffer": Error.INVALID_CONTEXT,
    "foreign_event": Error.INVALID_CONTEXT,
    "wait_list_missing": Error.INVALID_EVENT_WAIT_LIST,
    "wait_count_zero": Error.INVALID_EVENT_WAIT_LIST,
}

Use = tuple[Call, Arguments]

READING: dict[str, Use] = {"read": (READ, {}), "read_rect": (READ_RECT, {}), "map_read": (MAP, {})}
WRITING: dict[str, Use] = {
    "write": (WRITE, {}),
    "write_rect": (WRITE_RECT, {}),
    "map_write": (MAP, {"flags": MapFlags.WRITE}),
    "map_invalidate": (MAP, {"flags": MapFlags.WRITE_INVALIDATE_REGION}),
}
ON_DEVICE: dict[str, Use] = {call.label: (call, {}) for call in (COPY, COPY_RECT, FILL)}
EXCLUDED = {
    f"{label}_of_{name}": (use, flags)
    for name, flags, uses in (
        ("write_only", MemFlags.HOST_WRITE_ONLY, READING),
        ("read_only", MemFlags.HOST_READ_ONLY, WRITING),
        ("no_access", MemFlags.HOST_NO_ACCESS, READING | WRITING),
    )
    for label, use in uses.items()
}


@suite.test(
    Tag.VALIDATION, each=CALLS, name="test_{}_object_errors", cases=axes(rule=[*OBJECT_RULES])
)
def _object_errors(t: Fixture, call: Call, rule: str) -> None:
    """A null buffer, a buffer or event of another context, or a bad wait list is refused."""
    control = call.control(t)
    owner = t.new_context() if rule.startswith("foreign") else t.context
    done = owner.queue.marker()
    done.wait()
    buffer = None if rule == "null_buffer" else owner.buffer(MemFlags.NONE, SIZE)
    other = {"objects": Handles([buffer], "cl_mem")} if call is MIGRATE else {"buffer": buffer}
    changes: dict[str, Arguments] = {
        "foreign_event": {"waits": 1, "wait_list": Handles([done])},
        "wait_list_missing": {"waits": 1},
        "wait_count_zero": {"wait_list": Handles([done])},
    }
    t.expect_refusal(call.name, control, changes.get(rule, other), OBJECT_RULES[rule], call.section)


@suite.test(Tag.VALIDATION, cases=axes(call=(READ, WRITE, READ_RECT, WRITE_RECT, MAP)))
def test_failed_event_errors(t: Fixture, call: Call) -> None:
    """A blocking call whose wait list holds a failed event returns at once, with an error."""
    t.context = t.new_context()
    control = call.control(t)
    good = t.context.user_event()
    good.set()
    with t.scope():
        t.call(call.name, *(control | {"waits": 1, "wait_list": Handles([good])}).values())

    bad = t.context.user_event()
    bad.fail(-1)
    with t.expect_error(Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, call.name, call.section):
        t.call(call.name, *(control | {"waits": 1, "wait_list": Handles([bad])}).values())


def _forbidden(t: Fixture, use: Use, flags: MemFlags) -> None:
    call, arguments = use
    data = t.random(SIZE)
    locked = t.buffer(flags | MemFlags.COPY_HOST_PTR, holding=data)
    control = call.control(t) | arguments
    t.expect_refusal(call.name, control, {"buffer": locked}, Error.INVALID_OPERATION, call.section)

    seen = t.buffer(unlike=data)
    t.queue.copy(locked, seen)
    t.expect_contents(seen, data, "the buffer, after the refused call")


@suite.test(Tag.VALIDATION, cases=axes(rule=EXCLUDED))
def test_host_access_errors(t: Fixture, rule: tuple[Use, MemFlags]) -> None:
    """What a host-access flag excludes gives CL_INVALID_OPERATION, and changes nothing."""
    _forbidden(t, *rule)


@suite.test(Tag.VALIDATION, cases=axes(call=WRITING | ON_DEVICE), needs=EXTENSION)
def test_immutable_write_errors(t: Fixture, call: Use) -> None:
    """Any write to an immutable buffer gives CL_INVALID_OPERATION, and changes nothing."""
    _forbidden(t, call, MemFlags.IMMUTABLE_EXT)


@suite.test(
    Tag.VALIDATION,
    cases=axes(rule={"unknown_name": {"name": 0x7FFF}, "too_small": {"size": POINTER_SIZE - 1}}),
)
def test_buffer_info_errors(t: Fixture, rule: Arguments) -> None:
    """clGetMemObjectInfo refuses an unknown name, and too small a destination."""
    control = {
        "buffer": t.buffer(size=SIZE),
        "name": Info.MEM_SIZE,
        "size": POINTER_SIZE,
        "value": t.host(t.random(POINTER_SIZE)),
        "size_ret": None,
    }
    t.expect_refusal("clGetMemObjectInfo", control, rule, Error.INVALID_VALUE, QUERIES)


@suite.test(Tag.VALIDATION)
def test_destructor_errors(t: Fixture) -> None:
    """A null destructor callback gives CL_INVALID_VALUE."""
    buffer, call = t.buffer(size=SIZE), "clSetMemObjectDestructorCallback"
    buffer.on_destroy()
    with t.expect_error(Error.INVALID_VALUE, call, RELEASING):
        t.call(call, buffer, None, None)

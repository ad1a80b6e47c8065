"""Calls given the wrong objects, or objects that forbid them."""

from clcts.harness import (
    ENQUEUE_RULES,
    POINTER_SIZE,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    MapFlags,
    MemFlags,
    Rule,
    Tag,
    asking,
    axes,
    invalid,
)
from clcts.harness.support import sections

from . import suite
from .controls import CALLS, MAP, SIZE, aimed_at, calls
from .immutable import EXTENSION

READING = calls("read", "read_rect") | {"map_read": MAP}
WRITING = calls("write", "write_rect") | {
    "map_write": MAP.given(map_flags=MapFlags.WRITE),
    "map_invalidate": MAP.given(map_flags=MapFlags.WRITE_INVALIDATE_REGION),
}
EXCLUDED = {
    f"{label}_of_{name}": (use, flags)
    for name, flags, uses in (
        ("write_only", MemFlags.HOST_WRITE_ONLY, READING),
        ("read_only", MemFlags.HOST_READ_ONLY, WRITING),
        ("no_access", MemFlags.HOST_NO_ACCESS, READING | WRITING),
    )
    for label, use in uses.items()
}


def _object_rules(control: Control) -> dict[str, Rule]:
    def foreign(t: Fixture, valid: Arguments) -> Arguments:
        return aimed_at(control, t.foreign_context().buffer(MemFlags.NONE, SIZE))

    waits = "foreign_event", "wait_list_missing", "wait_count_zero"
    return {
        "null_buffer": Rule(Error.INVALID_MEM_OBJECT, aimed_at(control, None)),
        "foreign_buffer": Rule(Error.INVALID_CONTEXT, foreign),
        **{name: ENQUEUE_RULES[name] for name in waits},
    }


for _label, _control in CALLS.items():
    _control.test(suite, f"test_{_label}_object_errors", _object_rules(_control))


@suite.test(
    Tag.VALIDATION, cases=axes(call=calls("read", "write", "read_rect", "write_rect", "map"))
)
def test_failed_event_errors(t: Fixture, call: Control) -> None:
    """A blocking call whose wait list holds a failed event returns at once, with an error."""
    t.context = t.new_context()
    good = t.context.user_event()
    good.set()

    def failed(t: Fixture, valid: Arguments) -> Arguments:
        bad = t.context.user_event()
        bad.fail(-1)
        return {"event_wait_list": Handles([bad])}

    control = call.given(num_events_in_wait_list=1, event_wait_list=Handles([good]))
    control.expect_refusal(t, Rule(Error.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, failed))


def _forbidden(t: Fixture, control: Control, flags: MemFlags) -> None:
    data = t.random(SIZE)
    locked = t.buffer(flags | MemFlags.COPY_HOST_PTR, holding=data)
    control.expect_refusal(t, Rule(Error.INVALID_OPERATION, aimed_at(control, locked)))

    seen = t.buffer(unlike=data)
    t.queue.copy(locked, seen)
    t.expect_contents(seen, data, "the buffer, after the refused call")


@suite.test(Tag.VALIDATION, cases=axes(rule=EXCLUDED))
def test_host_access_errors(t: Fixture, rule: tuple[Control, MemFlags]) -> None:
    """What a host-access flag excludes gives CL_INVALID_OPERATION, and changes nothing."""
    _forbidden(t, *rule)


@suite.test(
    Tag.VALIDATION, cases=axes(call=WRITING | calls("copy", "copy_rect", "fill")), needs=EXTENSION
)
def test_immutable_write_errors(t: Fixture, call: Control) -> None:
    """Any write to an immutable buffer gives CL_INVALID_OPERATION, and changes nothing."""
    _forbidden(t, call, MemFlags.IMMUTABLE_EXT)


Control(
    "clGetMemObjectInfo",
    sections.MEMORY_QUERIES,
    lambda t: asking(t, Info.MEM_SIZE, memobj=t.buffer(size=SIZE)),
).test(
    suite,
    "test_buffer_info_errors",
    {
        "unknown_name": invalid(param_name=0x7FFF),
        "too_small": invalid(param_value_size=POINTER_SIZE - 1),
    },
)


@suite.test(Tag.VALIDATION)
def test_destructor_errors(t: Fixture) -> None:
    """A null destructor callback gives CL_INVALID_VALUE."""
    buffer, call = t.buffer(size=SIZE), "clSetMemObjectDestructorCallback"
    buffer.on_destroy()
    with t.expect_error(Error.INVALID_VALUE, call, sections.RELEASING_MEMORY):
        t.call(call, buffer, None, None)

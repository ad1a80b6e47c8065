"""What an update refuses."""

from clcts.harness import (
    QUERY_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    Handles,
    Info,
    Numbers,
    Rule,
    Tag,
    Value,
    asking,
    axes,
    sizes,
)
from clcts.harness.support import CommandBuffer, MutableFields, Recording, sections

from . import suite
from .dispatches import (
    ARGUMENTS,
    AS_ARRAY,
    FIELDS,
    MARK,
    UPDATE,
    Mark,
    check,
    config,
    given,
    new_buffer,
    offered,
    ready,
    updatable,
    update,
    updating,
)
from .updates import NO_MORE_GROUPS, WITH_ASSERTS

SECTION = sections.MUTABLE_COMMANDS
RECORD = "clCommandNDRangeKernelKHR"
_UNKNOWN = Error.INVALID_MUTABLE_COMMAND_KHR


def _idle(t: Fixture, mark: Mark | None = None) -> Arguments:
    mark = mark or ready(t)
    return updating(t, mark.buffer, config(mark.command))


def _immutable(t: Fixture, valid: Arguments) -> Arguments:
    (buffer := CommandBuffer(t.context.recording_queue())).finalize()
    return {"command_buffer": buffer}


_ARRAYS: dict[str, Arguments] = {
    "types_missing": {"config_types": None},
    "configs_missing": {"configs": None},
    "count_zero": {"num_configs": 0},
    "unknown_type": {"config_types": Numbers("cl_uint", 0x7FFF)},
    "null_config": {"configs": Handles([None], "const void *")},
}
Control(UPDATE, SECTION, _idle).test(
    suite,
    "test_update_errors",
    {
        "null_buffer": Rule(Error.INVALID_COMMAND_BUFFER_KHR, {"command_buffer": None}),
        "not_finalized": Rule(
            Error.INVALID_OPERATION, lambda t, _: _idle(t, Mark(t, new_buffer(t)))
        ),
        "not_mutable": Rule(Error.INVALID_OPERATION, _immutable, also=(_UNKNOWN,)),
        "foreign_command": Rule(_UNKNOWN, lambda t, _: {"command_buffer": ready(t).buffer}),
        **{
            name: Rule(Error.INVALID_VALUE, change, (AS_ARRAY,)) for name, change in _ARRAYS.items()
        },
    },
)

# Each with its error, and the field that the device must be able to update.
_CONFIGS: dict[str, tuple[Error, MutableFields | None, Arguments]] = {
    "null_command": (_UNKNOWN, None, {"command": None}),
    "other_dimensions": (Error.INVALID_OPERATION, None, {"work_dim": 2}),
    "arguments_missing": (Error.INVALID_VALUE, ARGUMENTS, {"num_args": 1}),
    "pointers_missing": (Error.INVALID_VALUE, ARGUMENTS, {"num_svm_args": 1}),
    "exec_info_missing": (Error.INVALID_VALUE, MutableFields.EXEC_INFO_KHR, {"num_exec_infos": 1}),
    "no_such_argument": (Error.INVALID_ARG_INDEX, ARGUMENTS, given({3: 1})),
    "wrong_size": (Error.INVALID_ARG_SIZE, ARGUMENTS, given({2: Numbers("cl_ushort", 1)})),
}


@suite.test(Tag.VALIDATION, cases=axes(rule=list(_CONFIGS)))
def test_config_errors(t: Fixture, rule: str) -> None:
    """A list with a wrong config is refused, and not even those before it take effect."""
    code, field, change = _CONFIGS[rule]
    marks = [Mark(t, buffer := new_buffer(t)), Mark(t, buffer, field)]
    buffer.finalize()
    name = next((name for name, one in FIELDS.items() if one in offered(t)), None)
    out, model = marks[0].out, marks[0].model()
    wrong = config(marks[1].command) | change
    with t.expect_error(code, UPDATE, SECTION):
        update(t, buffer, marks[0].change(*filter(None, [name])), wrong)
    buffer.run()
    buffer.queue.finish()
    marks[0].verify(out, model)
    marks[1].verify()


@suite.test(Tag.VALIDATION, cases=axes(field=("offset", "items", "local", "key")))
def test_field_not_updatable(t: Fixture, field: str) -> None:
    """A field is refused if the launch was recorded without it, whichever others it has."""
    mark = ready(t, MutableFields(int(offered(t)) & ~int(FIELDS[field])))
    check(mark)
    with t.expect_error(Error.INVALID_OPERATION, UPDATE, SECTION):
        update(t, mark.buffer, mark.change(field))


def _launching(t: Fixture) -> Arguments:
    (kernel := t.fresh_kernel(MARK, "mark")).set_arguments([t.buffer(size=64), None, 0])
    arguments = kernel, 1, None, sizes(4), sizes(1)
    return Recording(new_buffer(t)).named("clEnqueueNDRangeKernel", arguments)


def _unoffered(t: Fixture, valid: Arguments) -> Arguments:
    if not (lacking := 31 & ~int(offered(t))):
        t.skip("the device can update every field")
    return {"properties": Numbers("cl_ulong", *updatable(MutableFields(lacking)), 0)}


def _asserting_buffer(t: Fixture, valid: Arguments) -> Arguments:
    more = Value.COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS
    return {"command_buffer": new_buffer(t, more=more), "local_work_size": None}


_ASSERTING = Numbers("cl_ulong", Value.MUTABLE_DISPATCH_ASSERTS_KHR, NO_MORE_GROUPS, 0)
Control(RECORD, sections.RECORDING, _launching).test(
    suite,
    "test_recording_errors",
    {
        "field_not_offered": Rule(Error.INVALID_OPERATION, _unoffered),
        "launch_asserts_without_groups": Rule(
            Error.INVALID_VALUE,
            {"properties": _ASSERTING, "local_work_size": None},
            (WITH_ASSERTS,),
        ),
        "buffer_asserts_without_groups": Rule(
            Error.INVALID_VALUE, _asserting_buffer, (WITH_ASSERTS,)
        ),
    },
)
Control(
    "clGetMutableCommandInfoKHR",
    sections.COMMAND_BUFFER_QUERIES,
    lambda t: asking(t, Info.MUTABLE_DISPATCH_DIMENSIONS_KHR, command=ready(t).command),
).test(
    suite, "test_query_errors", {"null_command": Rule(_UNKNOWN, {"command": None}), **QUERY_RULES}
)

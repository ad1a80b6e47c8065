"""What the calls that record a command refuse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from clcts.harness import (
    Arguments,
    Buffer,
    Control,
    Error,
    Fixture,
    Image,
    MemFlags,
    Numbers,
    Rule,
    Source,
    Tag,
    axes,
    invalid,
    sizes,
)
from clcts.harness.support import RECORDED_BY, sections

from . import EXTENSION, suite
from .commands import ENQUEUING, PRINTING, default_device_queue
from .world import BARRIER, KINDS, SIZE, TURN, Kind, new_script

Change = Callable[[Fixture, Arguments], Arguments]
_POINTS = Error.INVALID_SYNC_POINT_WAIT_LIST_KHR
_COUNT, _LIST = "num_sync_points_in_wait_list", "sync_point_wait_list"


def _expect_refusal(t: Fixture, kind: Kind, rule: Rule) -> None:
    script = new_script(t)
    planned = kind.plan(script.world)
    valid = script.buffer.commands.named(planned.call, planned.arguments)
    Control(RECORDED_BY[planned.call], sections.RECORDING, lambda t: valid).expect_refusal(t, rule)


def _register(
    name: str, kinds: Sequence[Kind], rules: Mapping[str, Rule], tag: Tag = Tag.KHRONOS
) -> None:
    @suite.test(tag, name=f"test_{name}", cases=axes(command=kinds, rule=rules))
    def test(t: Fixture, command: Kind, rule: Rule) -> None:
        """The call records a valid command, and refuses this one."""
        _expect_refusal(t, command, rule)


def _a_queue(t: Fixture, valid: Arguments) -> Arguments:
    """With several queues to a buffer, its own may be named."""
    is_valid = t.device.has(f"{EXTENSION}_multi_device")
    return {
        "command_queue": t.context.recording_queue() if is_valid else valid["command_buffer"].queue
    }


def _a_handle(t: Fixture, valid: Arguments) -> Arguments:
    if "kernel" in valid and t.device.has(f"{EXTENSION}_mutable_dispatch"):
        t.skip("with mutable dispatch, a launch has a handle")
    return {"mutable_handle": t.output()}


def _uncounted_point(t: Fixture, valid: Arguments) -> Arguments:
    return {_LIST: Numbers("cl_uint", valid["command_buffer"].commands.barrier().number)}


def _like(t: Fixture, old: object, flags: MemFlags) -> Buffer | Image:
    if isinstance(old, Image):
        return t.image(old.shape, t.random(old.shape.size), flags)
    return t.buffer(flags, holding=t.random(SIZE))


def _memories(valid: Arguments) -> list[str]:
    return [name for name, value in valid.items() if isinstance(value, Buffer | Image)]


def _foreign(place: int) -> Change:
    def change(t: Fixture, valid: Arguments) -> Arguments:
        t.context = t.new_context()
        if "kernel" in valid:
            kernel, memory = t.kernel(TURN, "turn"), t.buffer(size=SIZE)
            kernel.set_arguments([memory, memory, 0, 0])
            return {"kernel": kernel}
        name = _memories(valid)[place]
        return {name: _like(t, valid[name], MemFlags.NONE)}

    return change


def _immutable(t: Fixture, valid: Arguments) -> Arguments:
    name = _memories(valid)[-1]
    return {name: _like(t, valid[name], MemFlags.IMMUTABLE_EXT | MemFlags.COPY_HOST_PTR)}


def _unrecordable(
    source: Source, name: str, feature: str, t: Fixture, valid: Arguments
) -> Arguments:
    if t.device.has(feature):
        t.skip("the device can record such a kernel")
    if source is ENQUEUING:
        default_device_queue(t)
    (kernel := t.kernel(source, name)).set_arguments([t.buffer(size=8)])
    return {"kernel": kernel, "global_work_offset": None, "global_work_size": sizes(1)}


_TARGET = {"target": Rule(Error.INVALID_CONTEXT, _foreign(-1))}
_EITHER = {"source": Rule(Error.INVALID_CONTEXT, _foreign(0))} | _TARGET
_PROPERTY = {
    "property": Rule(Error.INVALID_VALUE, {"properties": Numbers("cl_ulong", 0x7FFF, 1, 0)})
}
# By upstream's usual words for each.
_COMMON = {
    "queue_not_null": {"queue": Rule(Error.INVALID_COMMAND_QUEUE, _a_queue)},
    "invalid_command_buffer": {
        "null": Rule(Error.INVALID_COMMAND_BUFFER_KHR, {"command_buffer": None})
    },
    "finalized_command_buffer": {
        "finalized": Rule(
            Error.INVALID_OPERATION, lambda t, _: {"command_buffer": new_script(t).holding().buffer}
        )
    },
    "mutable_handle_not_null": {"handle": Rule(Error.INVALID_VALUE, _a_handle)},
    "sync_points_null_or_num_zero": {
        "list_missing": Rule(_POINTS, {_COUNT: 1}),
        "count_zero": Rule(_POINTS, _uncounted_point),
        "unknown_point": Rule(_POINTS, {_COUNT: 1, _LIST: Numbers("cl_uint", 0x7654321)}),
    },
}
_BUFFER = "command_buffer_"
# The start of the names, the commands, and their further rules.
_GROUPS: list[tuple[str, str, Mapping[str, Mapping[str, Rule]]]] = [
    (f"{_BUFFER}barrier", "barrier", {}),
    (f"{_BUFFER}command_copy_buffer", "copy copy_rect", {"different_contexts": _EITHER}),
    (f"{_BUFFER}command_copy_image", "image_to_buffer", {"different_contexts": _EITHER}),
    (f"{_BUFFER}copy_image", "copy_image buffer_to_image", {"context_not_same": _EITHER}),
    (f"{_BUFFER}command_fill_buffer", "fill", {"context_not_same": _TARGET}),
    (f"{_BUFFER}command_fill_image", "fill_image", {"context_not_same": _TARGET}),
    (f"{_BUFFER}command_svm", "svm_copy svm_fill", {}),
    (
        "command_ndrange_kernel",
        "kernel",
        {
            "with_different_context": _TARGET,
            "invalid_properties": _PROPERTY,
            "not_support_printf": {
                "prints": Rule(
                    Error.INVALID_OPERATION,
                    partial(_unrecordable, PRINTING, "say", "recorded_printf"),
                )
            },
            "with_enqueue_call": {
                "enqueues": Rule(
                    Error.INVALID_OPERATION,
                    partial(_unrecordable, ENQUEUING, "parent", "recorded_enqueue"),
                    tuple(ENQUEUING.needs),
                )
            },
        },
    ),
]
_SPELLINGS = {
    f"{_BUFFER}barrier_queue_not_null": f"{_BUFFER}barrier_not_null_queue",
    f"{_BUFFER}barrier_finalized_command_buffer": f"{_BUFFER}barrier_buffer_finalized",
    "command_ndrange_kernel_queue_not_null": "command_ndrange_queue_not_null",
    "command_ndrange_kernel_finalized_command_buffer": (
        "command_ndrange_kernel_command_buffer_finalized"
    ),
}
_EVERY = KINDS | {"barrier": BARRIER}
for _start, _labels, _own in _GROUPS:
    for _end, _rules in {**_COMMON, **_own}.items():
        _name = _SPELLINGS.get(f"{_start}_{_end}", f"{_start}_{_end}")
        _register(f"negative_{_name}", [_EVERY[label] for label in _labels.split()], _rules)

_IMMUTABLE = {
    "target": Rule(Error.INVALID_OPERATION, _immutable, ("cl_ext_immutable_memory_objects",))
}
for _name, _label in {
    "copy_to_immutable_buffer": "copy",
    "copy_to_immutable_buffer_rect": "copy_rect",
    "copy_to_immutable_image": "copy_image",
    "copy_buffer_to_immutable_image": "buffer_to_image",
    "copy_image_to_immutable_buffer": "image_to_buffer",
    "fill_immutable_buffer": "fill",
    "fill_immutable_image": "fill_image",
}.items():
    _register(f"negative_{_name}", [KINDS[_label]], _IMMUTABLE)

_LATER = {"property": replace(_PROPERTY["property"], needs=(f"{EXTENSION}@0.9.5",))}
_register(
    "property_errors", [x for x in _EVERY.values() if x.label != "kernel"], _LATER, Tag.VALIDATION
)


def _onto_itself(source: str, target: str, *same: tuple[str, str]) -> Rule:
    pairs = [(source, target), *same]
    return Rule(Error.MEM_COPY_OVERLAP, lambda t, valid: {b: valid[a] for a, b in pairs})


_BEYOND = sizes(14, 1, 1)
_ORIGINS, _PITCHES = (
    ("src_origin", "dst_origin"),
    [(f"src_{x}_pitch", f"dst_{x}_pitch") for x in ("row", "slice")],
)
# The rules of each plain call hold at recording.
_PLAIN = {
    "kernel": {
        "null_kernel": Rule(Error.INVALID_KERNEL, {"kernel": None}),
        "no_dimension": Rule(Error.INVALID_WORK_DIMENSION, {"work_dim": 0}),
    },
    "copy": {
        "null_source": Rule(Error.INVALID_MEM_OBJECT, {"src_buffer": None}),
        "source_too_short": invalid(src_offset=SIZE),
        "target_too_short": invalid(dst_offset=SIZE),
        "overlap": _onto_itself("src_buffer", "dst_buffer", ("src_offset", "dst_offset")),
    },
    "copy_rect": {
        "null_target": Rule(Error.INVALID_MEM_OBJECT, {"dst_buffer": None}),
        "source_too_short": invalid(src_origin=sizes(0, 0, 99)),
        "short_row": invalid(dst_row_pitch=1),
        "overlap": _onto_itself("src_buffer", "dst_buffer", _ORIGINS, *_PITCHES),
    },
    "fill": {
        "null_pattern": invalid(pattern=None),
        "odd_pattern": invalid(pattern_size=3, offset=0, size=3),
        "too_short": invalid(offset=SIZE),
    },
    "copy_image": {
        "too_wide": invalid(region=_BEYOND),
        "overlap": _onto_itself("src_image", "dst_image", _ORIGINS),
    },
    "buffer_to_image": {"too_wide": invalid(region=_BEYOND), "too_short": invalid(src_offset=SIZE)},
    "image_to_buffer": {"too_wide": invalid(region=_BEYOND), "too_short": invalid(dst_offset=SIZE)},
    "fill_image": {"too_wide": invalid(region=_BEYOND), "null_colour": invalid(fill_color=None)},
    "svm_copy": {
        "null_target": invalid(dst_ptr=None),
        "overlap": _onto_itself("src_ptr", "dst_ptr"),
    },
    "svm_fill": {
        "null_pattern": invalid(pattern=None),
        "odd_pattern": invalid(pattern_size=3, size=3),
    },
}
for _label, _rules in _PLAIN.items():
    _register(f"recorded_{_label}_errors", [KINDS[_label]], _rules, Tag.VALIDATION)

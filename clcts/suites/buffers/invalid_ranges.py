"""Commands whose ranges, pointers, patterns or flags are invalid."""

from clcts.harness import SIZE_MAX, Error, Fixture, MapFlags, Tag, axes, sizes

from . import suite
from .controls import (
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
from .sections import MAPPED_REGIONS, UNMAPPING

BOUNDS: dict[str, Arguments] = {
    "past_end": {"offset": SIZE - 44},
    "offset_past_end": {"offset": SIZE + 16},
    "offset_wraps": {"offset": SIZE_MAX - 7},
}
NULL_POINTER: dict[str, Arguments] = {"null_pointer": {"ptr": None}}
# The texts before 3.0.6 have no error for a null region or origin.
NULL_REGION: Arguments = {"region": None}


# Before OpenCL 3.1, a read or write has to refuse a slice pitch only if it is both too small and no
# multiple of the row pitch. On such a device those cases break both rules.
_BOTH_WRONG = {48: 40, 72: 56}


def _rect_rules(*sides: str) -> dict[str, Arguments]:
    """`sides` names the two sides of the call. Only a buffer has bounds."""
    rules: dict[str, Arguments] = {
        "null_region": NULL_REGION,
        "no_bytes": {"region": sizes(0, 4, 2)},
        "no_rows": {"region": sizes(8, 0, 2)},
        "no_slices": {"region": sizes(8, 4, 0)},
    }
    for side, name in zip(("first", "second"), sides, strict=True):
        rules[f"{name}_row_pitch_small"] = {f"{side}_row_pitch": 4}
        rules[f"{name}_slice_pitch_small"] = {f"{side}_slice_pitch": 48}
        rules[f"{name}_slice_pitch_uneven"] = {f"{side}_slice_pitch": 72}
        if name != "host":
            rules[f"{name}_past_end"] = {f"{side}_origin": sizes(0, 0, SIZE // 64 - 1)}
    return rules


INVALID_VALUES: dict[Call, dict[str, Arguments]] = {
    READ: BOUNDS | NULL_POINTER,
    WRITE: BOUNDS | NULL_POINTER,
    COPY: {
        **{f"target_{label}": change for label, change in BOUNDS.items()},
        **{f"source_{label}": {"source_offset": c["offset"]} for label, c in BOUNDS.items()},
    },
    READ_RECT: _rect_rules("buffer", "host") | NULL_POINTER,
    WRITE_RECT: _rect_rules("buffer", "host") | NULL_POINTER,
    COPY_RECT: _rect_rules("source", "target"),
    FILL: {
        **BOUNDS,
        **NULL_POINTER,
        "pattern_size_0": {"pattern_size": 0},
        "pattern_size_3": {"pattern_size": 3, "offset": 0},
        "pattern_size_24": {"pattern_size": 24, "offset": 0},
        "pattern_size_256": {"pattern_size": 256, "offset": 0, "size": 512},
        "offset_uneven": {"offset": 18},
        "size_uneven": {"size": 50},
    },
    MAP: {
        **BOUNDS,
        "size_zero": {"size": 0},
        "unknown_flag": {"flags": MapFlags.READ | 1 << 20},
        "invalidate_and_read": {"flags": MapFlags.WRITE_INVALIDATE_REGION | MapFlags.READ},
        "invalidate_and_write": {"flags": MapFlags.WRITE_INVALIDATE_REGION | MapFlags.WRITE},
    },
    MIGRATE: {
        "empty_list": {"count": 0},
        "null_list": {"objects": None},
        "unknown_flag": {"flags": 1 << 20},
    },
}


def _invalid_value(t: Fixture, call: Call, rule: Arguments) -> None:
    """A bad range, pointer, pitch, pattern or flag gives CL_INVALID_VALUE."""
    if rule == NULL_REGION:
        t.need("opencl_3_1")
    if call in (READ_RECT, WRITE_RECT) and not t.device.has("opencl_3_1"):
        rule = {
            k: _BOTH_WRONG[v] if "slice" in k and isinstance(v, int) else v for k, v in rule.items()
        }
    t.expect_refusal(call.name, call.control(t), rule, Error.INVALID_VALUE, call.section)


for _call, _rules in INVALID_VALUES.items():
    suite.test(Tag.VALIDATION, each=[_call], name="test_{}_errors", cases=axes(rule=_rules))(
        _invalid_value
    )


@suite.test(
    Tag.VALIDATION, cases=axes(call=(COPY, COPY_RECT), between=("itself", "sibling_sub_buffers"))
)
def test_copy_overlap_errors(t: Fixture, call: Call, between: str) -> None:
    """A copy whose source and target overlap gives CL_MEM_COPY_OVERLAP."""
    parent = t.buffer(holding=t.random(SIZE))
    source = target = parent
    if between != "itself":
        source, target = (parent.sub_buffer(slice(0, SIZE - less)) for less in (0, 1))
    control = call.control(t, target)
    t.expect_refusal(call.name, control, {"source": source}, Error.MEM_COPY_OVERLAP, call.section)


@suite.test(Tag.VALIDATION)
def test_copy_rect_pitch_errors(t: Fixture) -> None:
    """A rectangular copy inside one buffer must have the same pitches on both sides."""
    control = COPY_RECT.control(t)
    control |= {"source": control["buffer"], "second_origin": sizes(0, 0, 8)}
    broken = {"second_row_pitch": 32, "second_slice_pitch": 128}
    t.expect_refusal(COPY_RECT.name, control, broken, Error.INVALID_VALUE, COPY_RECT.section)


@suite.test(
    Tag.VALIDATION,
    cases=axes(other={"row": {"second_row_pitch": 8}, "slice": {"second_slice_pitch": 128}}),
    needs=["opencl_3_1"],
)
def test_copy_rect_one_pitch_errors(t: Fixture, other: Arguments) -> None:
    """From OpenCL 3.1 on, it is enough that one of the two pitches differs."""
    control = COPY_RECT.control(t)
    control |= {"source": control["buffer"], "second_origin": sizes(0, 0, 8)}
    t.expect_refusal(COPY_RECT.name, control, other, Error.INVALID_VALUE, COPY_RECT.section)


@suite.test(
    Tag.VALIDATION, cases=axes(call=(READ_RECT, WRITE_RECT, COPY_RECT), origin=("first", "second"))
)
def test_rect_origin_errors(t: Fixture, call: Call, origin: str) -> None:
    """A null origin gives CL_INVALID_VALUE."""
    t.need("opencl_3_1")
    t.expect_refusal(
        call.name, call.control(t), {f"{origin}_origin": None}, Error.INVALID_VALUE, call.section
    )


@suite.test(Tag.VALIDATION, cases=axes(overlap={"same": 1024, "partly": 1000}))
def test_map_overlap_errors(t: Fixture, overlap: int) -> None:
    """A write map that overlaps another gives CL_INVALID_OPERATION."""
    buffer = t.buffer(holding=t.random(SIZE))
    control = MAP.control(t, buffer) | {"flags": MapFlags.WRITE}
    t.queue.map(buffer, MapFlags.WRITE, slice(1024, 1024 + 48))
    broken = {"offset": overlap}
    t.expect_refusal(MAP.name, control, broken, Error.INVALID_OPERATION, MAPPED_REGIONS)


@suite.test(Tag.VALIDATION, cases=axes(pointer=("never_mapped", "of_another_buffer")))
def test_unmap_errors(t: Fixture, pointer: str) -> None:
    """Unmapping a pointer that no map of this buffer returned gives CL_INVALID_VALUE."""
    buffer, other = t.buffer(holding=t.random(SIZE)), t.buffer(holding=t.random(SIZE))
    t.queue.map(buffer, MapFlags.READ).release()
    t.queue.map(buffer, MapFlags.READ)
    foreign = t.host(t.random(SIZE))
    if pointer == "of_another_buffer":
        foreign = t.queue.map(other, MapFlags.READ).memory
    with t.expect_error(Error.INVALID_VALUE, "clEnqueueUnmapMemObject", UNMAPPING):
        t.call("clEnqueueUnmapMemObject", t.queue, buffer, foreign, 0, None, None)

"""Commands whose ranges, pointers, patterns or flags are invalid."""

from dataclasses import replace

from clcts.harness import (
    SIZE_MAX,
    Arguments,
    Control,
    Error,
    Fixture,
    MapFlags,
    Rule,
    Tag,
    Triple,
    axes,
    invalid,
    sizes,
)
from clcts.harness.support import sections

from . import suite
from .controls import CALLS, COPY_RECT, MAP, SIZE, calls

NULL_POINTER = {"null_pointer": invalid(ptr=None)}
# The names of a rectangular call's two sides, in ids and in the registry.
HOST_SIDES = {"buffer": "buffer", "host": "host"}
COPY_SIDES = {"source": "src", "target": "dst"}


def _bounds(prefix: str = "", offset: str = "offset") -> dict[str, Rule]:
    wrong = {"past_end": SIZE - 44, "offset_past_end": SIZE + 16, "offset_wraps": SIZE_MAX - 7}
    return {prefix + label: invalid(**{offset: value}) for label, value in wrong.items()}


def _null(name: str) -> Rule:
    """The texts before 3.0.6 have no error for a null region or origin."""
    return Rule(Error.INVALID_VALUE, {name: None}, ("opencl_3_1",))


def _slice_pitch(side: str, pitch: int, doubly_wrong: int) -> Rule:
    """Before OpenCL 3.1, a read or write has to refuse a slice pitch only if it is both too small
    and no multiple of the row pitch."""

    def change(t: Fixture, valid: Arguments) -> Arguments:
        is_lenient = side in HOST_SIDES and not t.device.has("opencl_3_1")
        return {f"{side}_slice_pitch": doubly_wrong if is_lenient else pitch}

    return Rule(Error.INVALID_VALUE, change)


def _rect_rules(sides: dict[str, str]) -> dict[str, Rule]:
    rules = {
        "null_region": _null("region"),
        "no_bytes": invalid(region=sizes(0, 4, 2)),
        "no_rows": invalid(region=sizes(8, 0, 2)),
        "no_slices": invalid(region=sizes(8, 4, 0)),
    }
    for name, side in sides.items():
        rules[f"{name}_row_pitch_small"] = invalid(**{f"{side}_row_pitch": 4})
        rules[f"{name}_slice_pitch_small"] = _slice_pitch(side, 48, 40)
        rules[f"{name}_slice_pitch_uneven"] = _slice_pitch(side, 72, 56)
        if name != "host":  # only a buffer has bounds
            rules[f"{name}_past_end"] = invalid(**{f"{side}_origin": sizes(0, 0, SIZE // 64 - 1)})
    return rules


INVALID_VALUES = {
    "read": _bounds() | NULL_POINTER,
    "write": _bounds() | NULL_POINTER,
    "copy": _bounds("target_", "dst_offset") | _bounds("source_", "src_offset"),
    "read_rect": _rect_rules(HOST_SIDES) | NULL_POINTER,
    "write_rect": _rect_rules(HOST_SIDES) | NULL_POINTER,
    "copy_rect": _rect_rules(COPY_SIDES),
    "fill": {
        **_bounds(),
        "null_pointer": invalid(pattern=None),
        "pattern_size_0": invalid(pattern_size=0),
        "pattern_size_3": invalid(pattern_size=3, offset=0),
        "pattern_size_24": invalid(pattern_size=24, offset=0),
        "pattern_size_256": invalid(pattern_size=256, offset=0, size=512),
        "offset_uneven": invalid(offset=18),
        "size_uneven": invalid(size=50),
    },
    "map": {
        **_bounds(),
        "size_zero": invalid(size=0),
        "unknown_flag": invalid(map_flags=MapFlags.READ | 1 << 20),
        "invalidate_and_read": invalid(map_flags=MapFlags.WRITE_INVALIDATE_REGION | MapFlags.READ),
        "invalidate_and_write": invalid(
            map_flags=MapFlags.WRITE_INVALIDATE_REGION | MapFlags.WRITE
        ),
    },
    "migrate": {
        "empty_list": invalid(num_mem_objects=0),
        "null_list": invalid(mem_objects=None),
        "unknown_flag": invalid(flags=1 << 20),
    },
}
for _label, _rules in INVALID_VALUES.items():
    CALLS[_label].test(suite, f"test_{_label}_errors", _rules)


@suite.test(
    Tag.VALIDATION,
    cases=axes(call=calls("copy", "copy_rect"), between=("itself", "sibling_sub_buffers")),
)
def test_copy_overlap_errors(t: Fixture, call: Control, between: str) -> None:
    """A copy whose source and target overlap gives CL_MEM_COPY_OVERLAP."""
    parent = t.buffer(holding=t.random(SIZE))
    source = target = parent
    if between != "itself":
        source, target = (parent.sub_buffer(slice(0, SIZE - less)) for less in (0, 1))
    rule = Rule(Error.MEM_COPY_OVERLAP, {"src_buffer": source})
    call.given(dst_buffer=target).expect_refusal(t, rule)


def _within_one_buffer(t: Fixture) -> Control:
    buffer = t.buffer(holding=t.random(SIZE))
    return COPY_RECT.given(src_buffer=buffer, dst_buffer=buffer, dst_origin=sizes(0, 0, 8))


@suite.test(Tag.VALIDATION)
def test_copy_rect_pitch_errors(t: Fixture) -> None:
    """A rectangular copy inside one buffer must have the same pitches on both sides."""
    _within_one_buffer(t).expect_refusal(t, invalid(dst_row_pitch=32, dst_slice_pitch=128))


# With rows of 16 bytes and slices of 4 rows. The source starts at 0, and the target runs on into
# the next row or slice, where it meets the source.
WRAPPING = {"row": ((12, 0, 0), (8, 2, 1)), "slice": ((0, 3, 0), (8, 2, 2))}


@suite.test(Tag.VALIDATION, cases=axes(past_the=WRAPPING))
def test_copy_rect_wrapping_overlap_errors(t: Fixture, past_the: tuple[Triple, Triple]) -> None:
    """Regions overlap if they share a byte, even where their coordinates lie apart."""
    origin, region = past_the
    pitches = {f"{side}_row_pitch": 16 for side in ("src", "dst")}
    pitches |= {f"{side}_slice_pitch": 64 for side in ("src", "dst")}
    control = _within_one_buffer(t).given(
        src_origin=sizes(0, 0, 0), region=sizes(*region), **pitches
    )
    control.expect_refusal(t, Rule(Error.MEM_COPY_OVERLAP, {"dst_origin": sizes(*origin)}))


ONE_PITCH = {"row": invalid(dst_row_pitch=8), "slice": invalid(dst_slice_pitch=128)}


@suite.test(Tag.VALIDATION, cases=axes(other=ONE_PITCH), needs=["opencl_3_1"])
def test_copy_rect_one_pitch_errors(t: Fixture, other: Rule) -> None:
    """From OpenCL 3.1 on, it is enough that one of the two pitches differs."""
    _within_one_buffer(t).expect_refusal(t, other)


@suite.test(
    Tag.VALIDATION,
    cases=axes(
        call=calls("read_rect", "write_rect", "copy_rect"), origin={"first": 0, "second": 1}
    ),
)
def test_rect_origin_errors(t: Fixture, call: Control, origin: int) -> None:
    """A null origin gives CL_INVALID_VALUE."""
    sides = list((COPY_SIDES if call is COPY_RECT else HOST_SIDES).values())
    call.expect_refusal(t, _null(f"{sides[origin]}_origin"))


@suite.test(Tag.VALIDATION, cases=axes(overlap={"same": 1024, "partly": 1000}))
def test_map_overlap_errors(t: Fixture, overlap: int) -> None:
    """A write map that overlaps another gives CL_INVALID_OPERATION."""
    buffer = t.buffer(holding=t.random(SIZE))
    control = replace(MAP, section=sections.MAPPED_REGIONS).given(
        buffer=buffer, map_flags=MapFlags.WRITE
    )
    t.queue.map(buffer, MapFlags.WRITE, slice(1024, 1024 + 48))
    control.expect_refusal(t, Rule(Error.INVALID_OPERATION, {"offset": overlap}))


@suite.test(Tag.VALIDATION, cases=axes(pointer=("never_mapped", "of_another_buffer")))
def test_unmap_errors(t: Fixture, pointer: str) -> None:
    """Unmapping a pointer that no map of this buffer returned gives CL_INVALID_VALUE."""
    buffer, other = t.buffer(holding=t.random(SIZE)), t.buffer(holding=t.random(SIZE))
    t.queue.map(buffer, MapFlags.READ).release()
    t.queue.map(buffer, MapFlags.READ)
    foreign = t.host(t.random(SIZE))
    if pointer == "of_another_buffer":
        foreign = t.queue.map(other, MapFlags.READ).memory
    with t.expect_error(Error.INVALID_VALUE, "clEnqueueUnmapMemObject", sections.UNMAPPING):
        t.call("clEnqueueUnmapMemObject", t.queue, buffer, foreign, 0, None, None)

"""The reads, writes and maps that must be refused."""

from functools import partial

from clcts.harness import (
    ENQUEUE_RULES,
    Arguments,
    Control,
    Error,
    Fixture,
    MapFlags,
    MemType,
    Rule,
    invalid,
    sizes,
)
from clcts.harness.support import an_image, image_rules, sections

from . import suite


def _valid(t: Fixture) -> Arguments:
    place = {"origin": sizes(1, 1, 1, 0), "region": sizes(2, 2, 2)}
    return {"command_queue": t.queue, "image": an_image(t), **place}


def _of_kind(kind: MemType, change: Arguments, t: Fixture, valid: Arguments) -> Arguments:
    box = {"origin": sizes(0, 0, 0, 0), "region": sizes(2, 1, 1)}
    return {"image": an_image(t, kind), **box, **change}


def _transfer_test(verb: str, layer: str) -> None:
    def valid(t: Fixture) -> Arguments:
        return _valid(t) | {f"blocking_{verb}": True, "ptr": t.host(t.random(4096))}

    rules = {
        "null_pointer": invalid(ptr=None),
        # The texts before 3.0.8 have no error for these.
        **{
            f"slice_pitch_of_{kind.label}": Rule(
                Error.INVALID_VALUE, partial(_of_kind, kind, {layer: 256}), ("opencl_3_1",)
            )
            for kind in (MemType.IMAGE1D, MemType.IMAGE2D)
        },
    }
    Control(f"clEnqueue{verb.title()}Image", sections.IMAGE_TRANSFERS, valid).test(
        suite, f"test_image_{verb}_errors", ENQUEUE_RULES | image_rules() | rules
    )


_transfer_test("read", "slice_pitch")
_transfer_test("write", "input_slice_pitch")


def _to_map(t: Fixture) -> Arguments:
    pitches = {"image_row_pitch": t.output(), "image_slice_pitch": t.output()}
    return _valid(t) | pitches | {"blocking_map": True, "map_flags": MapFlags.READ}


def _already_mapped(t: Fixture, valid: Arguments) -> Arguments:
    t.queue.map_image(valid["image"], MapFlags.WRITE)
    return {"map_flags": MapFlags.WRITE}


Control("clEnqueueMapImage", sections.MAPPING_IMAGES, _to_map).test(
    suite,
    "test_image_map_errors",
    ENQUEUE_RULES
    | image_rules()
    | {
        "unknown_flag": invalid(map_flags=1 << 9),
        "invalidate_and_read": invalid(map_flags=MapFlags.READ | MapFlags.WRITE_INVALIDATE_REGION),
        "overlaps_a_writing_map": Rule(Error.INVALID_OPERATION, _already_mapped),
        "null_row_pitch": invalid(image_row_pitch=None),
    }
    | {
        f"null_slice_pitch_of_{kind.label}": Rule(
            Error.INVALID_VALUE, partial(_of_kind, kind, {"image_slice_pitch": None})
        )
        for kind in (MemType.IMAGE1D_ARRAY, MemType.IMAGE2D_ARRAY, MemType.IMAGE3D)
    },
)

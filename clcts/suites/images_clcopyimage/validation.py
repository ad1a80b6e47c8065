"""The copies that must be refused."""

from dataclasses import replace
from functools import partial

from clcts.harness import (
    ENQUEUE_RULES,
    IMAGE_TYPES,
    PIXEL_SIZE,
    SIZE_MAX,
    Arguments,
    Control,
    Error,
    Fixture,
    MemFlags,
    MemType,
    Rule,
    Shape,
    invalid,
    sizes,
)
from clcts.harness.support import an_image, formats_of, image_rules, listed_format, sections

from . import suite

CORNER, REGION = sizes(0, 0, 0, 0), sizes(2, 2, 2)
BUFFER_SIZE = 4096


def _between(t: Fixture) -> Arguments:
    images = {f"{side}_image": an_image(t, scale=2) for side in ("src", "dst")}
    place = {"src_origin": CORNER, "dst_origin": CORNER, "region": REGION}
    return {"command_queue": t.queue, **images, **place}


def _mismatch(orders: str, types: str, t: Fixture, valid: Arguments) -> Arguments:
    shape, pixels = valid["src_image"].shape, formats_of(orders, types)
    shapes = [replace(shape, pixel=listed_format(t, shape.kind, pixel)) for pixel in pixels]
    source, target = (t.context.image(MemFlags.NONE, one) for one in shapes)
    return {"src_image": source, "dst_image": target}


def _overlap(kind: MemType, shift: tuple[int, int], t: Fixture, valid: Arguments) -> Arguments:
    """By one texel, unless the two are the same."""
    image = an_image(t, kind)
    rank = image.shape.rank
    start, to = (sizes(*[x] * rank, *[0] * (4 - rank)) for x in shift)
    place = {
        "src_origin": start,
        "dst_origin": to,
        "region": sizes(*(2, 2, 2)[:rank], *[1] * (3 - rank)),
    }
    return {"src_image": image, "dst_image": image, **place}


SHIFTS = {"same": (1, 1), "forward": (0, 1), "backward": (1, 0)}
MISMATCHES = {
    "other_order": ("RGBA BGRA", "UNORM_INT8"),
    "other_type": ("RGBA", "UNSIGNED_INT8 SIGNED_INT8"),
    "other_size": ("RGBA", "UNSIGNED_INT8 UNSIGNED_INT16"),
}
Control("clEnqueueCopyImage", sections.IMAGE_TRANSFERS, _between).test(
    suite,
    "test_image_copy_errors",
    ENQUEUE_RULES
    | {
        f"{side}_{name}": rule
        for side in ("src", "dst")
        for name, rule in image_rules(f"{side}_image", f"{side}_origin").items()
    }
    | {
        name: Rule(Error.IMAGE_FORMAT_MISMATCH, partial(_mismatch, *pair))
        for name, pair in MISMATCHES.items()
    }
    | {
        f"{kind.label}_overlap_{name}": Rule(Error.MEM_COPY_OVERLAP, partial(_overlap, kind, shift))
        for kind in IMAGE_TYPES
        for name, shift in SHIFTS.items()
    },
)


def _buffer_test(name: str, call: str, image_side: str, buffer_side: str) -> None:
    image, origin = f"{image_side}_image", f"{image_side}_origin"
    buffer, offset = f"{buffer_side}_buffer", f"{buffer_side}_offset"

    def valid(t: Fixture) -> Arguments:
        objects = {image: an_image(t), buffer: t.buffer(holding=t.random(BUFFER_SIZE))}
        return {"command_queue": t.queue, **objects, origin: CORNER, "region": REGION}

    def own_buffer(t: Fixture, valid: Arguments) -> Arguments:
        line = t.context.image(
            MemFlags.NONE, Shape(MemType.IMAGE1D_BUFFER, 8), buffer=valid[buffer]
        )
        return {image: line, "region": sizes(2, 1, 1), offset: 1024}

    rules = {
        "null_buffer": Rule(Error.INVALID_MEM_OBJECT, {buffer: None}),
        "image_for_buffer": Rule(Error.INVALID_MEM_OBJECT, lambda t, _: {buffer: an_image(t)}),
        "own_buffer": Rule(Error.INVALID_MEM_OBJECT, own_buffer),
        "foreign_buffer": Rule(
            Error.INVALID_CONTEXT,
            lambda t, _: {buffer: t.foreign_context().buffer(MemFlags.NONE, BUFFER_SIZE)},
        ),
        "past_the_buffer": invalid(**{offset: BUFFER_SIZE - 7 * PIXEL_SIZE}),
        "offset_wraps": invalid(**{offset: SIZE_MAX + 1 - PIXEL_SIZE}),
    }
    Control(call, sections.IMAGES_AND_BUFFERS, valid).test(
        suite, name, ENQUEUE_RULES | image_rules(image, origin) | rules
    )


_buffer_test("test_to_buffer_errors", "clEnqueueCopyImageToBuffer", "src", "dst")
_buffer_test("test_from_buffer_errors", "clEnqueueCopyBufferToImage", "dst", "src")

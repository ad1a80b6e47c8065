"""The error rules that the commands on images share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from clcts.harness.cl.arguments import SIZE_MAX, sizes
from clcts.harness.cl.enums import Error, MemFlags, MemType
from clcts.harness.fixture import Fixture
from clcts.harness.objects.image import Image
from clcts.harness.support.rules import Arguments, Rule, invalid
from clcts.harness.values.images.formats import FOUR_UINTS
from clcts.harness.values.images.shape import IMAGE_TYPES, Shape

from .making import listed_format
from .twin import Twin

_SIDES = 8, 6, 4


def an_image(t: Fixture, kind: MemType = MemType.IMAGE2D_ARRAY, scale: int = 1) -> Image:
    """For a `Control`. At a `scale` of 2 it holds every region that `image_rules` gives."""
    width, height, depth = (side * scale for side in _SIDES)
    shape = Shape.of(kind, (width, height, depth))
    pixel = listed_format(t, kind, FOUR_UINTS)
    if kind is not MemType.IMAGE1D_BUFFER:
        return Twin.of(t, t.texels(shape, pixel)).image
    # Only the image's own size makes a region invalid.
    return t.context.image(MemFlags.NONE, shape, buffer=t.buffer(holding=t.random(4 * shape.size)))


def image_rules(image: str = "image", origin: str = "origin") -> dict[str, Rule]:
    """For the image and the origin that a call has under these names."""

    def box(
        kind: MemType, start: Sequence[int], region: Sequence[int], t: Fixture, valid: Arguments
    ) -> Arguments:
        return {image: an_image(t, kind), origin: sizes(*start, 0), "region": sizes(*region)}

    def foreign(t: Fixture, valid: Arguments) -> Arguments:
        return {image: t.foreign_context().image(MemFlags.NONE, valid[image].shape)}

    def no_such_level(t: Fixture, valid: Arguments) -> Arguments:
        shape = replace(Shape.of(MemType.IMAGE2D, _SIDES), levels=2)
        made = t.context.image(MemFlags.NONE, shape)
        return {image: made, origin: sizes(0, 0, 2), "region": sizes(1, 1, 1)}

    rules = {
        "null_image": Rule(Error.INVALID_MEM_OBJECT, {image: None}),
        "buffer_for_image": Rule(
            Error.INVALID_MEM_OBJECT, lambda t, valid: {image: t.buffer(size=1 << 16)}
        ),
        "foreign_image": Rule(Error.INVALID_CONTEXT, foreign),
        # The texts before 3.0.6 have no error for these two.
        "null_origin": Rule(Error.INVALID_VALUE, {origin: None}, ("opencl_3_1",)),
        "null_region": Rule(Error.INVALID_VALUE, {"region": None}, ("opencl_3_1",)),
        "origin_wraps": invalid(**{origin: sizes(SIZE_MAX, 0, 0, 0), "region": sizes(2, 1, 1)}),
        "no_such_level": Rule(Error.INVALID_MIP_LEVEL, no_such_level, ("cl_khr_mipmap_image",)),
    }
    for kind in IMAGE_TYPES:
        shape = Shape.of(kind, _SIDES)
        for axis, side in enumerate(shape.region):
            # Where a mip level would be, a wrong coordinate is also a wrong level.
            also = (Error.INVALID_MIP_LEVEL,) if axis == shape.rank else ()
            wrong = {"starts_outside": (side, 1), "ends_outside": (side - 1, 2)}
            if kind is MemType.IMAGE3D or (shape.is_array and axis == shape.dimensions):
                wrong["empty"] = 0, 0
            for name, (first, length) in wrong.items():
                start, region = [0, 0, 0], [1, 1, 1]
                start[axis], region[axis] = first, length
                rules[f"{kind.label}_{'xyz'[axis]}_{name}"] = Rule(
                    Error.INVALID_VALUE, partial(box, kind, start, region), also=also
                )
    return rules

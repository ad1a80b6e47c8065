"""cl_ext_image_requirements_info: what an image would need, asked before it is made."""

import math
from collections.abc import Sequence
from functools import partial

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    POINTER_SIZE,
    QUERY_RULES,
    Arguments,
    ChannelOrder,
    ChannelType,
    Control,
    Error,
    Fixture,
    Format,
    Info,
    MemFlags,
    MemType,
    Rule,
    Shape,
    Tag,
    asking,
    axes,
    invalid,
)
from clcts.harness.support import (
    ACCESS_FLAGS,
    FEW_FORMATS,
    buffer_pitch_step,
    limits_of,
    listed_format,
    sections,
)

from . import suite

CALL = "clGetImageRequirementsInfoEXT"
NEEDS = ["cl_ext_image_requirements_info"]
ROW_ALIGNMENT, SLICE_ALIGNMENT, BASE_ALIGNMENT, SIZE = 0x1290, 0x1291, 0x1292, 0x12B2
MAX_WIDTH, MAX_HEIGHT, MAX_DEPTH, MAX_ARRAY_SIZE = range(0x12B3, 0x12B7)
ACCESS = ("read_only", "write_only", "either")
CASES = axes(kind=IMAGE_TYPES, access=ACCESS, format=FEW_FORMATS)
EVERY_FORMAT = axes(kind=IMAGE_TYPES, access=ACCESS, format=FORMATS)
FLAT = Shape(MemType.IMAGE2D, 64, 8)


def required(
    t: Fixture,
    name: int,
    shape: Shape | None,
    flags: MemFlags = MemFlags.NONE,
    pitches: tuple[int, int] = (0, 0),
    any_format: bool = False,
) -> int:
    """The answer, once its size is checked. Without a shape it is for every image."""
    answer, size = t.output(4 if name >= MAX_WIDTH else POINTER_SIZE), t.output()
    pixel = shape.format() if shape and not any_format else None
    descriptor = shape.descriptor(*pitches) if shape else None
    t.call(CALL, t.context, None, flags, pixel, descriptor, name, len(answer), answer, size)
    t.expect_number(f"the size of requirement {name:#x}", t.number(size), len(answer))
    (number,) = t.numbers(answer, len(answer))
    if name < SIZE:
        t.expect_answers(int(number).bit_count() == 1, f"alignment {name:#x} is {int(number)}")
    return number


def _limit_queries(shape: Shape) -> list[int]:
    sides = list(range(MAX_WIDTH, MAX_WIDTH + shape.dimensions))
    return [*sides, MAX_ARRAY_SIZE] if shape.is_array else sides


def _valid(t: Fixture, name: int) -> Arguments:
    subject = {"image_format": FLAT.format(), "image_desc": FLAT.descriptor()}
    return asking(t, name, context=t.context, flags=MemFlags.READ_WRITE, **subject)


def _rules_test(name: str, rules: dict[str, Rule], queries: Sequence[int] = (SIZE,)) -> None:
    @suite.test(
        Tag.KHRONOS, name=f"test_{name.lower()}", upstream=name, cases=axes(rule=rules), needs=NEEDS
    )
    def test(t: Fixture, rule: Rule) -> None:
        """The query takes valid arguments, and refuses these."""
        for query in queries:
            valid = partial(_valid, name=query)
            Control(CALL, sections.IMAGE_REQUIREMENTS, valid).expect_refusal(t, rule)


_rules_test(
    "clGetImageRequirementsInfoEXT_negative",
    QUERY_RULES
    | {
        "null_context": Rule(Error.INVALID_CONTEXT, {"context": None}),
        "short_answer": invalid(param_value_size=POINTER_SIZE - 1),
        "invalid_flags": invalid(flags=MemFlags.READ_ONLY | MemFlags.WRITE_ONLY),
        "invalid_format": Rule(
            Error.INVALID_IMAGE_FORMAT_DESCRIPTOR,
            {"image_format": FLAT.format(image_channel_order=0x7FFF)},
        ),
        "invalid_descriptor": Rule(
            Error.INVALID_IMAGE_DESCRIPTOR,
            {"image_desc": FLAT.descriptor(image_type=MemType.BUFFER)},
        ),
        "short_limit": invalid(param_name=MAX_HEIGHT, param_value_size=3),
        "every_flag": invalid(flags=2**64 - 1),
        "order_unlike_type": Rule(
            Error.INVALID_IMAGE_FORMAT_DESCRIPTOR,
            {
                "image_format": FLAT.format(
                    image_channel_order=ChannelOrder.INTENSITY,
                    image_channel_data_type=ChannelType.UNORM_SHORT_555,
                )
            },
        ),
        "no_width": Rule(
            Error.INVALID_IMAGE_DESCRIPTOR, {"image_desc": Shape(MemType.IMAGE1D, 0).descriptor()}
        ),
    },
    (SIZE, ROW_ALIGNMENT),
)
_rules_test(
    "cl_image_requirements_size_ext_negative",
    {"no_format": invalid(image_format=None), "no_descriptor": invalid(image_desc=None)},
)
_rules_test(
    "cl_image_requirements_max_val_ext_negative",
    {
        f"{name}_of_{kind.label}": Rule(
            Error.INVALID_IMAGE_DESCRIPTOR,
            {"param_name": query, "image_desc": Shape.of(kind, (8, 2, 2)).descriptor()},
        )
        for name, query in {
            "height": MAX_HEIGHT,
            "depth": MAX_DEPTH,
            "layers": MAX_ARRAY_SIZE,
        }.items()
        for kind in IMAGE_TYPES
        if query not in _limit_queries(Shape(kind, 1))
    },
)


@suite.test(Tag.KHRONOS, cases=CASES, needs=NEEDS)
def test_cl_image_requirements_max_val_ext_positive(
    t: Fixture, kind: MemType, access: str, format: Format
) -> None:
    """The largest extents for a format, and for any, are from 1 to the device's limits."""
    shape = Shape.of(kind, (2, 2, 2), listed_format(t, kind, format, access))
    for name, limit in zip(_limit_queries(shape), limits_of(shape), strict=True):
        for any_format in False, True:
            most = required(t, name, shape, ACCESS_FLAGS[access], any_format=any_format)
            t.expect_in_order(
                f"1, the answer and {limit.name}", 1, most, t.query(t.device_id, limit)
            )


@suite.test(Tag.KHRONOS, cases=EVERY_FORMAT, needs=NEEDS)
def test_cl_image_requirements_size_ext_consistency(
    t: Fixture, kind: MemType, access: str, format: Format
) -> None:
    """A buffer of the required size holds the image, which then has that size."""
    shape = Shape.of(kind, (64, 4, 2), listed_format(t, kind, format, access))
    if kind is MemType.IMAGE2D:
        shape = shape.sized((max(64, buffer_pitch_step(t)), 4, 1))
    elif kind is not MemType.IMAGE1D_BUFFER:
        t.need("cl_ext_image_from_buffer")
    pitches = aligned_pitches(t, shape, ACCESS_FLAGS[access], 0)
    size = required(t, SIZE, shape, ACCESS_FLAGS[access], pitches)
    t.expect_in_order("the texels' size and the required size", shape.size, size)
    image = t.context.image(
        ACCESS_FLAGS[access], shape, pitches=pitches, buffer=t.buffer(size=int(size))
    )
    t.expect_info(image, Info.MEM_SIZE, size)


def aligned_pitches(t: Fixture, shape: Shape, flags: MemFlags, spare: int) -> tuple[int, int]:
    """The least for an image in a buffer, with `spare` more texels in a row and rows in a slice."""
    if shape.rank == 1:
        return 0, 0
    step = math.lcm(int(required(t, ROW_ALIGNMENT, shape, flags)), shape.pixel.size)
    row = -(-(shape.width + spare) * shape.pixel.size // step) * step
    if not shape.has_slices:
        return row, 0
    step = math.lcm(int(required(t, SLICE_ALIGNMENT, shape, flags)), row)
    rows = shape.height + spare if shape.rank == 3 else 1
    return row, -(-rows * row // step) * step


@suite.test(Tag.KHRONOS, cases=axes(access=ACCESS, format=FORMATS), needs=NEEDS)
def test_image2d_from_buffer_positive(t: Fixture, access: str, format: Format) -> None:
    """No 2D image needs more alignment than the device says that they all do."""
    shape = Shape(MemType.IMAGE2D, 64, 8, pixel=listed_format(t, MemType.IMAGE2D, format, access))
    base = int(t.query(t.device_id, Info.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT))
    for name, texels in (ROW_ALIGNMENT, buffer_pitch_step(t)), (BASE_ALIGNMENT, base):
        own, general = required(t, name, shape, ACCESS_FLAGS[access]), required(t, name, None)
        t.expect_in_order("its alignment and the device's", own, texels * shape.pixel.size)
        t.expect_in_order("its alignment and that for any image", own, general)

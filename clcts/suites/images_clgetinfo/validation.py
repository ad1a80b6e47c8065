"""The images that cannot be made."""

from collections.abc import Callable
from functools import partial

from clcts.harness import (
    IMAGE_TYPES,
    Arguments,
    ChannelType,
    Control,
    Error,
    Fixture,
    MemFlags,
    MemType,
    Rule,
    Shape,
    Tag,
    axes,
    invalid,
)
from clcts.harness.support import (
    UINT_BYTES,
    UNORM_BYTES,
    formats_of,
    limits_of,
    listed_format,
    sections,
    with_axis,
)

from . import suite
from .creation import IN_BUFFERS, shape_in_buffer

FLAT = Shape(MemType.IMAGE2D, 8, 4, pixel=UINT_BYTES)
LAYERED = Shape(MemType.IMAGE2D_ARRAY, 8, 4, 2, pixel=UINT_BYTES)
BAD_DESCRIPTOR, BAD_FORMAT = Error.INVALID_IMAGE_DESCRIPTOR, Error.INVALID_IMAGE_FORMAT_DESCRIPTOR
_Change = Callable[[Fixture, Arguments], Arguments]


def _valid(t: Fixture) -> Arguments:
    return {"context": t.context, "image_format": FLAT.format(), "image_desc": FLAT.descriptor()}


def _descriptor(
    shape: Shape, row: int = 0, layer: int = 0, *, has_host: bool = False, **fields: int
) -> Rule:
    """The error lists give a wrong descriptor no code of its own, so either will do."""

    def change(t: Fixture, valid: Arguments) -> Arguments:
        host = {"flags": MemFlags.COPY_HOST_PTR, "host_ptr": t.random(4096)} if has_host else {}
        return {"image_desc": shape.descriptor(row, layer, None, **fields), **host}

    return Rule(BAD_DESCRIPTOR, change, also=(Error.INVALID_IMAGE_SIZE,))


def _format(**fields: int) -> Rule:
    """No device supports a format that is not valid."""
    change = {"image_format": FLAT.format(**fields)}
    return Rule(BAD_FORMAT, change, also=(Error.IMAGE_FORMAT_NOT_SUPPORTED,))


def _unlisted(t: Fixture, valid: Arguments) -> Arguments:
    """Of the formats that are valid in every version."""
    some = *formats_of("RGB", "UNORM_SHORT_555 UNORM_INT_101010"), *formats_of("RA", "FLOAT")
    for pixel in some:
        if not t.context.has_format(MemFlags.READ_ONLY, FLAT.kind, pixel):
            made = Shape(FLAT.kind, 1, pixel=pixel).format()
            return {"flags": MemFlags.READ_ONLY, "image_format": made}
    t.skip("the device lists each of the rarer formats")


def _extent(kind: MemType, axis: int, is_empty: bool, t: Fixture, valid: Arguments) -> Arguments:
    if kind is MemType.IMAGE3D:
        t.need("images_3d")
    shape = Shape.of(kind, (2, 2, 2), UINT_BYTES)
    side = 0 if is_empty else int(t.query(t.device_id, limits_of(shape)[axis])) + 1
    shape = shape.sized(with_axis(shape.region, axis, side))
    buffer = t.buffer(size=max(shape.size, 4)) if kind is MemType.IMAGE1D_BUFFER else None
    return {"image_desc": shape.descriptor(0, 0, buffer)}


def _with_host(flags: MemFlags) -> _Change:
    return lambda t, valid: {"flags": flags, "host_ptr": t.random(FLAT.size)}


Control("clCreateImage", sections.CREATING_IMAGES, _valid).test(
    suite,
    "test_create_errors",
    {
        "null_context": Rule(Error.INVALID_CONTEXT, {"context": None}),
        "unknown_flag": invalid(flags=1 << 62),
        "read_and_write_only": invalid(flags=MemFlags.READ_ONLY | MemFlags.WRITE_ONLY),
        "two_host_limits": invalid(flags=MemFlags.HOST_READ_ONLY | MemFlags.HOST_WRITE_ONLY),
        "use_and_copy": Rule(
            Error.INVALID_VALUE, _with_host(MemFlags.USE_HOST_PTR | MemFlags.COPY_HOST_PTR)
        ),
        "use_without_pointer": Rule(Error.INVALID_HOST_PTR, {"flags": MemFlags.USE_HOST_PTR}),
        "copy_without_pointer": Rule(Error.INVALID_HOST_PTR, {"flags": MemFlags.COPY_HOST_PTR}),
        "pointer_without_flag": Rule(Error.INVALID_HOST_PTR, _with_host(MemFlags.NONE)),
        "null_format": Rule(BAD_FORMAT, {"image_format": None}),
        "unknown_order": _format(image_channel_order=0x7FFF),
        "unknown_type": _format(image_channel_data_type=0x7FFF),
        "packed_type_of_rgba": _format(image_channel_data_type=ChannelType.UNORM_SHORT_565),
        "unlisted_format": Rule(Error.IMAGE_FORMAT_NOT_SUPPORTED, _unlisted),
        "null_descriptor": Rule(BAD_DESCRIPTOR, {"image_desc": None}),
        "type_of_buffer": _descriptor(FLAT, image_type=MemType.BUFFER),
        "samples": _descriptor(FLAT, num_samples=4),
        "row_pitch_without_pointer": _descriptor(FLAT, 64),
        "slice_pitch_without_pointer": _descriptor(LAYERED, 0, 256),
        "short_row_pitch": _descriptor(FLAT, 28, has_host=True),
        "row_pitch_splits_texel": _descriptor(FLAT, 34, has_host=True),
        "short_slice_pitch": _descriptor(LAYERED, 32, 96, has_host=True),
        "slice_pitch_splits_row": _descriptor(LAYERED, 32, 144, has_host=True),
        "1d_buffer_without_buffer": _descriptor(Shape(MemType.IMAGE1D_BUFFER, 8)),
        **{
            f"{kind.label}_{'xyz'[axis]}_{'empty' if is_empty else 'over_limit'}": Rule(
                Error.INVALID_IMAGE_SIZE,
                partial(_extent, kind, axis, is_empty),
                also=(BAD_DESCRIPTOR,),
            )
            for kind in IMAGE_TYPES
            for axis in range(Shape(kind, 1).rank)
            for is_empty in (True, False)
        },
    },
)

# The flags of a buffer, and those that an image in it cannot have.
CONFLICTS = [
    (MemFlags.WRITE_ONLY, MemFlags.READ_WRITE),
    (MemFlags.WRITE_ONLY, MemFlags.READ_ONLY),
    (MemFlags.READ_ONLY, MemFlags.READ_WRITE),
    (MemFlags.READ_ONLY, MemFlags.WRITE_ONLY),
    (MemFlags.HOST_WRITE_ONLY, MemFlags.HOST_READ_ONLY),
    (MemFlags.HOST_READ_ONLY, MemFlags.HOST_WRITE_ONLY),
    (MemFlags.HOST_NO_ACCESS, MemFlags.HOST_READ_ONLY),
    (MemFlags.HOST_NO_ACCESS, MemFlags.HOST_WRITE_ONLY),
    (MemFlags.NONE, MemFlags.ALLOC_HOST_PTR),
]


def _in_buffer(
    kind: MemType,
    t: Fixture,
    valid: Arguments | None = None,
    flags: tuple[MemFlags, MemFlags] = (MemFlags.NONE, MemFlags.NONE),
    lacking: int = 0,
) -> Arguments:
    shape = shape_in_buffer(t, kind)
    buffer = t.buffer(flags[0], size=shape.size - lacking)
    return _valid(t) | {"flags": flags[1], "image_desc": shape.descriptor(0, 0, buffer)}


def _misaligned_rows(t: Fixture, valid: Arguments) -> Arguments:
    shape = shape_in_buffer(t, MemType.IMAGE2D)
    if shape.width == 2:
        t.skip("the device takes any pitch")
    row = shape.byte_region[0] + shape.pixel.size
    return {"image_desc": shape.descriptor(row, 0, t.buffer(size=2 * shape.size))}


def _in_buffer_test(kind: MemType, **more: Rule) -> None:
    rules = {
        f"{pair[1].label}_in_{pair[0].label}": Rule(
            Error.INVALID_VALUE, partial(_in_buffer, kind, flags=pair)
        )
        for pair in CONFLICTS
    }
    rules["short_buffer"] = Rule(None, partial(_in_buffer, kind, lacking=UINT_BYTES.size))
    control = Control("clCreateImage", sections.CREATING_IMAGES, lambda t: _in_buffer(kind, t))
    control.test(suite, f"test_{kind.label}_in_buffer_errors", rules | more)


_in_buffer_test(MemType.IMAGE1D_BUFFER)
_in_buffer_test(
    MemType.IMAGE2D, misaligned_rows=Rule(BAD_FORMAT, _misaligned_rows, also=(BAD_DESCRIPTOR,))
)


@suite.test(
    Tag.VALIDATION,
    cases=axes(kind=IN_BUFFERS, flag=(MemFlags.HOST_WRITE_ONLY, MemFlags.HOST_NO_ACCESS)),
)
def test_host_access_is_inherited(t: Fixture, kind: MemType, flag: MemFlags) -> None:
    """The host cannot read an image that is given no flags, if it cannot read the buffer."""
    shape = shape_in_buffer(t, kind)
    plain, limited = (
        t.context.image(MemFlags.NONE, shape, buffer=t.buffer(flags, size=shape.size))
        for flags in (MemFlags.NONE, flag)
    )
    t.queue.read_image(plain, t.output(shape.size))
    with t.expect_error(Error.INVALID_OPERATION, "clEnqueueReadImage", sections.CREATING_IMAGES):
        t.queue.read_image(limited, t.output(shape.size))


def _view(t: Fixture, order: str = "sRGBA", width: int = 8) -> Arguments:
    pixel = listed_format(t, FLAT.kind, formats_of(order, "UNORM_INT8")[0], "read_only")
    shape = Shape(FLAT.kind, width, 4, pixel=pixel)
    parent = t.context.image(MemFlags.READ_ONLY, Shape(FLAT.kind, 8, 4, pixel=UNORM_BYTES))
    subject = {"image_format": shape.format(), "image_desc": shape.descriptor(0, 0, parent)}
    return {"context": t.context, "flags": MemFlags.READ_ONLY, **subject}


Control("clCreateImage", sections.IMAGE_DESCRIPTOR, _view).test(
    suite,
    "test_image_of_image_errors",
    {
        "other_order": Rule(None, lambda t, valid: _view(t, order="BGRA")),
        "other_width": Rule(None, lambda t, valid: _view(t, width=9)),
    },
    needs=["opencl_2_0"],
)

"""The other calls that make an image, and images of another object's memory."""

from dataclasses import replace

from clcts.harness import (
    IMAGE_TYPES,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Numbers,
    Shape,
    Twin,
    any_box,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    OWN_MEMORY_TYPES,
    UINT_BYTES,
    any_pitches,
    any_shape,
    buffer_pitch_step,
    formats_of,
    laid_out,
    listed_format,
)

from . import suite
from .queries import expect_described

IN_BUFFERS = (MemType.IMAGE1D_BUFFER, MemType.IMAGE2D)


@suite.test(
    cases=axes(
        call={
            "2d": ("clCreateImage2D", MemType.IMAGE2D),
            "3d": ("clCreateImage3D", MemType.IMAGE3D),
            **{
                f"properties_{kind.label}": ("clCreateImageWithProperties", kind)
                for kind in OWN_MEMORY_TYPES
            },
        },
        pitched={"no": False, "yes": True},
    )
)
def test_other_calls(t: Fixture, call: tuple[str, MemType], pitched: bool) -> None:
    """The older calls, and the one with properties, make the same image as clCreateImage."""
    name, kind = call
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    model, pitches = t.texels(shape, UINT_BYTES), any_pitches(t, shape) if pitched else (0, 0)
    common, data = (MemFlags.COPY_HOST_PTR, shape.format()), t.host(laid_out(model, pitches))
    arguments: tuple[object, ...]
    if name.endswith("Properties"):
        t.need("opencl_3_0")
        empty = Numbers("cl_mem_properties", 0)
        arguments = empty, *common, shape.descriptor(*pitches), data
    else:
        extents = *shape.region[: shape.rank], *pitches[: shape.rank - 1]
        arguments = *common, *extents, data
    twin = Twin(t, t.context.image_by(name, shape, *arguments), model)
    twin.image.pitches = pitches
    twin.expect()
    expect_described(t, twin.image)


@suite.test(cases=axes(kind=IMAGE_TYPES))
def test_unused_extents(t: Fixture, kind: MemType) -> None:
    """The extents that an image's type lacks are not used, whatever they hold."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    model = t.texels(shape, UINT_BYTES)
    buffer = t.buffer(holding=model.data) if kind is MemType.IMAGE1D_BUFFER else None
    flags, data = (MemFlags.NONE, None) if buffer else (MemFlags.COPY_HOST_PTR, t.host(model.data))
    descriptor = replace(shape, unused=3).descriptor(0, 0, buffer)
    image = t.context.image_by("clCreateImage", shape, flags, shape.format(), descriptor, data)
    twin = Twin(t, image, model)
    twin.image.parent = buffer
    twin.expect()
    expect_described(t, twin.image)


@suite.test(cases=axes(kind=IMAGE_TYPES))
def test_host_data_is_copied(t: Fixture, kind: MemType) -> None:
    """The host's array may be changed as soon as the image is made."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), MemFlags.COPY_HOST_PTR)
    host = (twin.image.parent or twin.image).host
    assert host
    host[: shape.size].poison(twin.model.data)
    twin.expect()


def shape_in_buffer(t: Fixture, kind: MemType, pixel: Format = UINT_BYTES) -> Shape:
    """Its rows need no padding."""
    step = buffer_pitch_step(t) if kind is MemType.IMAGE2D else 16
    return Shape.of(kind, (2 * step, 4, 1), listed_format(t, kind, pixel))


@suite.test(cases=axes(kind=IN_BUFFERS, access=(MemFlags.READ_ONLY, MemFlags.WRITE_ONLY)))
def test_access_is_inherited(t: Fixture, kind: MemType, access: MemFlags) -> None:
    """An image that is given no flags can be made in a buffer of any access, and used so."""
    model = t.texels(shape_in_buffer(t, kind), UINT_BYTES)
    buffer = t.buffer(access, holding=model.data)
    twin = Twin(t, t.context.image(MemFlags.NONE, model.shape, buffer=buffer), model)
    (expect_reads if access is MemFlags.READ_ONLY else expect_writes)(twin)


VIEWS = {
    f"{first.lower()}_as_{second.lower()}": formats_of(f"{first} {second}", kind)
    for first, second, kind in [
        ("RGBA", "sRGBA", "UNORM_INT8"),
        ("sRGBA", "RGBA", "UNORM_INT8"),
        ("BGRA", "sBGRA", "UNORM_INT8"),
        ("sBGRA", "BGRA", "UNORM_INT8"),
        ("R", "DEPTH", "FLOAT"),
    ]
}


@suite.test(
    each={"image": MemFlags.COPY_HOST_PTR, "written_image": MemFlags.NONE},
    name="test_image_of_{}",
    cases=axes(view=VIEWS),
    needs=["opencl_2_0"],
)
def _view(t: Fixture, storage: MemFlags, view: tuple[Format, ...]) -> None:
    """An image of another's texels reads them in its own channel order, and sees them change."""
    first, second = (listed_format(t, MemType.IMAGE2D, pixel, "read_only") for pixel in view)
    shape = any_shape(t, MemType.IMAGE2D, first)
    twin = Twin.of(t, t.texels(shape, first), MemFlags.READ_ONLY | storage)
    image = t.context.image(MemFlags.READ_ONLY, replace(shape, pixel=second), buffer=twin.image)
    expect_described(t, image)
    expect_reads(twin.viewed(image))
    twin.write(any_box(t, shape))
    expect_reads(twin.viewed(image))
    expect_reads(twin)

"""clGetImageInfo, for images that were made in every way."""

from clcts.harness import (
    FORMATS,
    HOST_FLAGS,
    IMAGE_TYPES,
    TAKES_HOST,
    ChannelOrder,
    ChannelType,
    Fixture,
    Format,
    Image,
    Info,
    MemFlags,
    MemType,
    Run,
    Shape,
    Twin,
    axes,
)
from clcts.harness.support import (
    FEW_FORMATS,
    IN_BUFFER,
    OWN_MEMORY_TYPES,
    RAW_FORMATS,
    RGBA_FORMATS,
    RUNS,
    any_pitches,
    any_shape,
    for_each_kind,
    listed_format,
)

from . import suite

ACCESS = (MemFlags.READ_ONLY, MemFlags.WRITE_ONLY, MemFlags.READ_WRITE)


def expect_described(t: Fixture, image: Image) -> None:
    """A 1D buffer image's row pitch has a test of its own, as upstream leaves it out."""
    shape, pixel = image.shape, image.shape.pixel
    row = image.pitches[0] or shape.width * pixel.size
    layer = image.pitches[1] or row * (shape.height if shape.rank == 3 else 1)
    t.expect_info(image, Info.MEM_TYPE, shape.kind)
    t.expect_info(image, Info.IMAGE_FORMAT, [pixel.order, pixel.type])
    t.expect_info(image, Info.IMAGE_ELEMENT_SIZE, pixel.size)
    t.expect_info(image, Info.IMAGE_WIDTH, shape.width)
    t.expect_info(image, Info.IMAGE_HEIGHT, shape.height if shape.dimensions > 1 else 0)
    t.expect_info(image, Info.IMAGE_DEPTH, shape.depth if shape.dimensions > 2 else 0)
    layers = shape.region[shape.dimensions] if shape.is_array else 0
    t.expect_info(image, Info.IMAGE_ARRAY_SIZE, layers)
    t.expect_info(image, Info.IMAGE_NUM_MIP_LEVELS, shape.levels)
    t.expect_info(image, Info.IMAGE_NUM_SAMPLES, 0)
    if image.parent:
        t.expect_info(image, Info.MEM_ASSOCIATED_MEMOBJECT, image.parent)
    if not isinstance(image.parent, Image):
        t.expect_info(image, Info.IMAGE_BUFFER, image.parent)
    if shape.kind is not MemType.IMAGE1D_BUFFER:
        t.expect_info(image, Info.IMAGE_ROW_PITCH, row)
    t.expect_info(image, Info.IMAGE_SLICE_PITCH, layer if shape.has_slices else 0)


@for_each_kind(suite, axes(run=RUNS, format=FORMATS))
def _described(t: Fixture, kind: MemType, run: Run, format: Format) -> None:
    """An image tells its format, extents and pitches, and 0 for those that its type lacks."""
    for image in dict.fromkeys(twin.image for twin in run.twins(t, kind, format)):
        expect_described(t, image)


@suite.test(cases=axes(format=FEW_FORMATS))
def test_row_pitch_of_1d_buffer(t: Fixture, format: Format) -> None:
    """It is the width times the size of a texel."""
    shape = any_shape(t, MemType.IMAGE1D_BUFFER, listed_format(t, MemType.IMAGE1D_BUFFER, format))
    t.expect_info(Twin.of(t, t.texels(shape, format)).image, Info.IMAGE_ROW_PITCH, shape.size)


@suite.test(
    cases=axes(
        kind=OWN_MEMORY_TYPES,
        storage={name: flags for name, flags in HOST_FLAGS.items() if flags & TAKES_HOST},
        given=("row", "slice", "both", "tight"),
    )
)
def test_pitches_given(t: Fixture, kind: MemType, storage: MemFlags, given: str) -> None:
    """A pitch is told as it was given, and one that is left out follows from the other."""
    shape = any_shape(t, kind, listed_format(t, kind, t.rng.choice(RGBA_FORMATS)))
    row, layer = any_pitches(t, shape)
    tight, rows = shape.byte_region[0], shape.height if shape.rank == 3 else 1
    pitches = {
        "row": (row, 0),
        "slice": (0, (tight * (rows + 2) if shape.has_slices else 0)),
        "both": (row, (layer + row if shape.has_slices else 0)),
        "tight": (tight, (tight * rows if shape.has_slices else 0)),
    }[given]
    twin = Twin.of(t, t.texels(shape, shape.pixel), storage, pitches)
    twin.expect()
    expect_described(t, twin.image)


@suite.test(cases=axes(format=FORMATS))
def test_2d_from_buffer(t: Fixture, format: Format) -> None:
    """A 2D image in a buffer tells its pitch, and names the buffer."""
    for twin in IN_BUFFER.twins(t, MemType.IMAGE2D, format):
        expect_described(t, twin.image)


def _named(pair: tuple[int, int]) -> str:
    names: list[dict[int, str]] = [
        {x: x.name for x in kind} for kind in (ChannelOrder, ChannelType)
    ]
    return "/".join(known.get(x, hex(x)) for known, x in zip(names, pair, strict=True))


@suite.test(cases=axes(kind=IMAGE_TYPES, access=ACCESS))
def test_listed_formats(t: Fixture, kind: MemType, access: MemFlags) -> None:
    """Each listed format can be made. The case skips if one has no model, and so no other test."""
    if kind is MemType.IMAGE3D:
        t.need("images_3d")
    known = {(int(pixel.order), int(pixel.type)): pixel for pixel in (*FORMATS, *RAW_FORMATS)}
    listed = sorted(t.context.formats(access, kind))
    buffer = t.buffer(size=1024) if kind is MemType.IMAGE1D_BUFFER else None
    for pair in filter(known.__contains__, listed):
        with t.scope():
            image = t.context.image(access, Shape.of(kind, (4, 2, 2), known[pair]), buffer=buffer)
            t.expect_info(image, Info.IMAGE_FORMAT, pair)
    if unknown := [_named(pair) for pair in listed if pair not in known]:
        t.skip(f"no test covers these formats, which clcts has no model of: {', '.join(unknown)}")
    if not listed:
        t.skip("the device lists no format")

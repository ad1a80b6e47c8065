"""clEnqueueFillImage."""

from collections.abc import Sequence

import numpy as np

from clcts.harness import (
    ENQUEUE_RULES,
    FORMATS,
    IMAGE_TYPES,
    PLAIN,
    UINT,
    Arguments,
    Array,
    Control,
    Fixture,
    Format,
    MapFlags,
    MemFlags,
    MemType,
    Run,
    Shape,
    Twin,
    any_box,
    axes,
    expect_reads,
    invalid,
    sizes,
)
from clcts.harness.support import (
    FLOAT_FORMATS,
    FOUR_UINTS,
    IN_BUFFER,
    OWN_MEMORY_TYPES,
    RGBA_FORMATS,
    RUNS,
    SIZE_FORMATS,
    SPACIOUS,
    an_image,
    any_shape,
    for_each_kind,
    image_rules,
    listed_format,
    sections,
    some_boxes,
    writable,
)

from . import suite


def _fill(t: Fixture, twin: Twin) -> None:
    """The whole image comes last, so that the others lie among texels that differ. Those are stored
    through a map. Two fills have a texel's own colour, and are seen through one."""
    pixel = twin.shape.pixel
    twin.map(twin.whole, MapFlags.WRITE).unmap()
    own = t.texels(Shape(MemType.IMAGE1D, 2), pixel).colours().reshape(-1, 4)
    colours = *own.astype(pixel.colour_dtype), *t.colours(pixel, 2, beyond=False)
    for n, box in enumerate([*some_boxes(t, twin.shape, 3), twin.whole]):
        twin.fill(box, colours[n], exact=n < len(own), mapped=n < len(own))


@for_each_kind(suite, axes(run=RUNS, format=FORMATS))
def _filled(t: Fixture, kind: MemType, run: Run, format: Format) -> None:
    """A fill gives its region the converted colour, and changes nothing else."""
    for twin in run.twins(t, kind, format, blank=True):
        _fill(t, twin)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=SIZE_FORMATS), effort=20)
def test_megabytes(t: Fixture, kind: MemType, format: Format) -> None:
    """A driver may fill a large region in pieces."""
    _fill(t, SPACIOUS.twins(t, kind, format)[0])


@suite.test(cases=axes(format=FORMATS))
def test_2d_from_buffer(t: Fixture, format: Format) -> None:
    """A fill follows the pitch of an image in a buffer."""
    _fill(t, IN_BUFFER.twins(t, MemType.IMAGE2D, format)[0])


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, storage=(MemFlags.NONE, MemFlags.ALLOC_HOST_PTR)))
def test_fill_as_first_use(t: Fixture, kind: MemType, storage: MemFlags) -> None:
    """A fill may be the first command on its image."""
    pixel = listed_format(t, kind, FOUR_UINTS)
    twin = Twin.blank(t, t.texels(any_shape(t, kind, pixel), pixel), storage)
    twin.fill(twin.whole, t.array(UINT, 4) | 1)


def _fill_with_each(t: Fixture, format: Format, colours: Array) -> None:
    """Each fills the whole of a new image, since a few old texels could pass for its result."""
    for colour in writable(format, colours):
        (twin,) = PLAIN.twins(t, MemType.IMAGE2D, format)
        twin.fill(twin.whole, colour)


@suite.test(cases=axes(format=FORMATS), effort=5)
def test_colours(t: Fixture, format: Format) -> None:
    """A colour is rounded to a neighbouring code. One that is the same in every lane is too."""
    colours = t.colours(format, 16, beyond=False)
    colours[:4], colours[4], colours[5] = colours[:4, :1], 0, 1
    _fill_with_each(t, format, colours)


def _in_each_lane(values: Sequence[float], pixel: Format) -> Array:
    return np.array(
        [np.resize(np.roll(values, n), 4) for n in range(len(values))], pixel.colour_dtype
    )


SPECIALS = {
    "beyond": [1.001, -1.001, 2, -0.25, 1.5, -2],
    "large": [65519, -65520, 70000, -1e10, 3e38],
    "infinite": [np.inf, 0.25, -np.inf, 1],
    "nan": [np.nan, 0.25, 1],
    "tiny": [-0.0, 3e-6, 1, -1e-40, 6e-5],
}


@suite.test(cases=axes(values=SPECIALS, format=FLOAT_FORMATS))
def test_special_colours(t: Fixture, values: list[float], format: Format) -> None:
    """A colour beyond the format's range saturates. An infinity or a NaN spoils no other lane."""
    if not np.isfinite(values).all():
        t.need("fp32_infinities")
    _fill_with_each(t, format, _in_each_lane(values, format))


@suite.test(cases=axes(values=("beyond", "large"), format=[x for x in FORMATS if x.suffix != "f"]))
def test_saturation(t: Fixture, values: str, format: Format) -> None:
    """An integer beyond the format's range is stored as the nearest end of it."""
    top, limits = int(format.highest.max()), np.iinfo(format.colour_dtype)
    near, far = [top + 1, -top - 2, 2 * top + 2, 7], [limits.max, limits.min, 2**31, 2**24, 7]
    inside = np.clip(near if values == "beyond" else far, limits.min, limits.max)
    _fill_with_each(t, format, _in_each_lane(inside.tolist(), format))


@suite.test(cases=axes(kind=IMAGE_TYPES, format=RGBA_FORMATS))
def test_kernel_as_witness(t: Fixture, kind: MemType, format: Format) -> None:
    """A kernel reads each fill's colour in its region."""
    (twin,) = PLAIN.twins(t, kind, format, "read_only")
    for colour in t.colours(format, 2, beyond=False):
        expect_reads(twin)
        twin.fill(any_box(t, twin.shape), colour, deferred=True)
    expect_reads(twin)


def _valid(t: Fixture) -> Arguments:
    place = {"origin": sizes(1, 1, 1, 0), "region": sizes(2, 2, 2)}
    colour = t.host(t.random(16))
    return {"command_queue": t.queue, "image": an_image(t), "fill_color": colour, **place}


Control("clEnqueueFillImage", sections.FILLING_IMAGES, _valid).test(
    suite,
    "test_image_fill_errors",
    ENQUEUE_RULES | image_rules() | {"null_colour": invalid(fill_color=None)},
)

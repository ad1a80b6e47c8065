"""Simple uses of images. The `images` suites have each in full."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from clcts.harness import (
    FORMATS,
    HOST_FLAGS,
    PLAIN,
    Box,
    Error,
    Fixture,
    Format,
    MapFlags,
    MemFlags,
    MemType,
    Shape,
    Step,
    Tag,
    Twin,
    any_box,
    axes,
)
from clcts.harness.support import (
    FOUR_UINTS,
    OWN_MEMORY_TYPES,
    any_pitches,
    any_place,
    any_shape,
    formats_of,
    listed_format,
    some_boxes,
)

from . import suite
from .transfers import IMMUTABLE

FLAT, SOLID = MemType.IMAGE2D, MemType.IMAGE3D
USUAL = formats_of("RGBA", "UNORM_INT8 UNORM_INT16 FLOAT")
STORAGE = {"ordinary": MemFlags.COPY_HOST_PTR, "immutable": IMMUTABLE}


def image_test(
    names: dict[str, Any], **cases: Iterable[object]
) -> Callable[[Callable[..., None]], object]:
    return suite.test(
        Tag.KHRONOS, each=names, name="test_{}", cases=axes(**cases), needs=["images"]
    )


@image_test({"arrayimagecopy": FLAT, "arrayimagecopy3d": SOLID}, source=STORAGE, format=FORMATS)
def _from_buffer(t: Fixture, kind: MemType, source: MemFlags, format: Format) -> None:
    """A copy from a buffer gives an image its texels."""
    (twin,) = PLAIN.twins(t, kind, format)
    data = t.texels(twin.shape, twin.shape.pixel).data
    twin.from_buffer(twin.whole, t.buffer(source, holding=data), data, 0)
    twin.expect()


@image_test({"imagearraycopy": FLAT, "imagearraycopy3d": SOLID}, source=STORAGE, format=FORMATS)
def _to_buffer(t: Fixture, kind: MemType, source: MemFlags, format: Format) -> None:
    """A copy to a buffer gives it an image's texels."""
    if source == IMMUTABLE:
        t.need("cl_ext_immutable_memory_objects")
    pixel = listed_format(t, kind, format, "read_only")
    if source == IMMUTABLE and not t.context.has_format(MemFlags.IMMUTABLE_EXT, kind, format):
        t.skip("the device does not list this format for immutable images")
    twin = Twin.of(t, t.texels(any_shape(t, kind, pixel), pixel), source | MemFlags.READ_ONLY)
    contents = ~twin.model.data
    twin.to_buffer(twin.whole, t.buffer(holding=contents), contents, 0)


@image_test({"negative_imagearraycopy": FLAT, "negative_imagearraycopy3d": SOLID}, format=USUAL)
def _to_immutable_buffer(t: Fixture, kind: MemType, format: Format) -> None:
    """A copy to an immutable buffer is refused, and leaves it as it was."""
    (twin,) = PLAIN.twins(t, kind, format)
    buffer = t.buffer(IMMUTABLE, holding=(contents := ~twin.model.data))
    call, section = "clEnqueueCopyImageToBuffer", "cl_ext_immutable_memory_objects"
    with t.expect_error(Error.INVALID_OPERATION, call, section):
        t.queue.copy_image(twin.image, buffer)
    t.expect_contents(buffer, contents)


@image_test({"imagecopy": FLAT, "imagecopy3d": SOLID}, source=STORAGE, format=USUAL)
def _in_strips(t: Fixture, kind: MemType, source: MemFlags, format: Format) -> None:
    """An image is copied in strips."""
    if source == IMMUTABLE:
        t.need("cl_ext_immutable_memory_objects")
    shape = Shape.of(kind, (128, 64, 16), listed_format(t, kind, format))
    first, second = (Twin.of(t, t.texels(shape, format), x) for x in (source, MemFlags.NONE))
    for y in range(0, shape.height, 16):
        second.copy(first, ((0, y, 0), (shape.width, 16, shape.depth)), (0, y, 0))
    second.expect()


@image_test({"imagerandomcopy": FLAT}, format=USUAL)
def _at_random(t: Fixture, kind: MemType, format: Format) -> None:
    """Random regions are copied to random places."""
    shape = Shape(kind, 200, 150, pixel=listed_format(t, kind, format))
    first, second = (Twin.of(t, t.texels(shape, format)) for _ in range(2))
    for box in some_boxes(t, shape, 10):
        second.copy(first, box, any_place(t, shape, box[1]))
        second.expect()


@image_test({"imagereadwrite": FLAT, "imagereadwrite3d": SOLID}, format=USUAL)
def _read_and_write(t: Fixture, kind: MemType, format: Format) -> None:
    """Random regions are written and read, with and without pitches."""
    (twin,) = PLAIN.twins(t, kind, format)
    for way in (twin.write, twin.read) * 20:
        box = any_box(t, twin.shape)
        way(box, t.rng.choice([(0, 0), any_pitches(t, twin.shape.sized(box[1]))]))
    twin.expect()


@image_test({"simple_read_image_pitch": "read", "simple_write_image_pitch": "write"})
def _with_pitch(t: Fixture, way: str) -> None:
    """A whole image is moved to or from padded rows."""
    (twin,) = PLAIN.twins(t, FLAT, USUAL[-1])
    getattr(twin, way)(twin.whole, (2 * twin.shape.byte_region[0], 0))
    twin.expect()


def _change_by_map(twin: Twin, box: Box) -> None:
    twin.map(box, MapFlags.READ | MapFlags.WRITE).unmap()


def _map_often(flags: MemFlags, t: Fixture) -> None:
    twin = Twin.of(t, t.texels(Shape(FLAT, 100, 60), FOUR_UINTS), flags)
    boxes = some_boxes(t, twin.shape, 32)
    t.steps([Step(f"map {x[1]} at {x[0]}", partial(_change_by_map, twin, x)) for x in boxes])
    twin.expect()


def _map_each_format(kind: MemType, t: Fixture) -> None:
    """Each image has any of the flags."""

    def change(format: Format) -> None:
        with t.scope():
            (twin,) = PLAIN.twins(t, kind, format)
            for box in some_boxes(t, twin.shape, 3):
                _change_by_map(twin, box)
            twin.expect()

    listed_format(t, kind, FOUR_UINTS)
    listed = [x for x in FORMATS if t.context.has_format(MemFlags.READ_WRITE, kind, x)]
    t.steps([Step(f"map {format.label}", partial(change, format)) for format in listed])


MAPS = {name: partial(_map_often, flags) for name, flags in HOST_FLAGS.items()} | {
    f"any_{kind.name.lower()}": partial(_map_each_format, kind) for kind in OWN_MEMORY_TYPES
}


@suite.test(Tag.KHRONOS, cases=axes(flags=MAPS), needs=["images"])
def test_enqueue_map_image(t: Fixture, flags: Callable[[Fixture], None]) -> None:
    """Each map of a random region shows what earlier maps wrote, in each type and format."""
    flags(t)

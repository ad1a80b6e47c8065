"""clEnqueueCopyImageToBuffer and clEnqueueCopyBufferToImage."""

from clcts.harness import (
    FORMATS,
    HOST_FLAGS,
    IMAGE_TYPES,
    PLAIN,
    Fixture,
    Format,
    MemType,
    Run,
    Shape,
    Twin,
    axes,
)
from clcts.harness.support import IN_BUFFER, RGBA_INTEGERS, RUNS, SIZE_FORMATS, SPACIOUS, some_boxes

from . import suite

WAYS = ("to_buffer", "from_buffer")


def _copy(t: Fixture, twin: Twin, way: str, place: str = "whole_texels") -> None:
    """The last copy ends with the buffer."""
    pixel, spare = twin.shape.pixel, t.rng.randint(1, 40)
    skew = {"odd": 1, "whole_channels": pixel.dtype.itemsize}.get(place, 0)
    start = t.device.alignment if place == "sub_buffer" else 0
    texels = t.texels(Shape(MemType.IMAGE1D, twin.shape.count + spare), pixel).data
    whole = t.random(start + skew + len(texels))
    whole[start + skew :] = texels
    buffer = t.buffer(t.rng.choice(list(HOST_FLAGS.values())), holding=whole)
    if start:
        buffer = buffer.sub_buffer(slice(start, len(whole)))
    for box in *some_boxes(t, twin.shape, 3), twin.whole:
        room = twin.shape.count + spare - twin.shape.sized(box[1]).count
        offset = skew + pixel.size * (room if box == twin.whole else t.rng.randint(0, room))
        getattr(twin, way)(box, buffer, whole[start:], offset)
        if way == "from_buffer":
            twin.expect(f"after a copy from offset {offset} to {box[1]} at {box[0]}, the image")


@suite.test(each=WAYS, name="test_{}", cases=axes(kind=IMAGE_TYPES, format=FORMATS))
def _formats(t: Fixture, way: str, kind: MemType, format: Format) -> None:
    """A region is tightly packed in the buffer from the offset on, and nothing else changes."""
    _copy(t, PLAIN.twins(t, kind, format)[0], way)


@suite.test(
    each=WAYS,
    name="test_{}_sizes",
    cases=axes(run=(*RUNS[1:], SPACIOUS, IN_BUFFER), kind=IMAGE_TYPES, format=SIZE_FORMATS),
)
def _sizes(t: Fixture, way: str, run: Run, kind: MemType, format: Format) -> None:
    """The same for images that are padded, small, long, mipmapped, of megabytes or in a buffer."""
    if run.in_buffer and kind is not MemType.IMAGE2D:
        t.skip("only a 2D image is padded in a buffer")
    for twin in run.twins(t, kind, format):
        _copy(t, twin, way)


@suite.test(
    each=WAYS,
    name="test_{}_offsets",
    cases=axes(place=("whole_channels", "odd", "sub_buffer"), kind=IMAGE_TYPES),
)
def _offsets(t: Fixture, way: str, place: str, kind: MemType) -> None:
    """The offset need not be a multiple of a texel, and the buffer may be part of another."""
    _copy(t, PLAIN.twins(t, kind, RGBA_INTEGERS[1])[0], way, place)

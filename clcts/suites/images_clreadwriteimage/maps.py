"""clEnqueueMapImage."""

from collections.abc import Callable
from dataclasses import replace

from clcts.harness import (
    FORMATS,
    HOST_FLAGS,
    IMAGE_TYPES,
    PLAIN,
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
    expect_writes,
    sizes,
)
from clcts.harness.support import (
    FEW_FORMATS,
    IN_BUFFER,
    OWN_MEMORY_TYPES,
    RUNS,
    SIZE_FORMATS,
    SPACIOUS,
    UINT_BYTES,
    any_pitches,
    any_shape,
    listed_format,
    may_write,
    some_boxes,
    with_axis,
)

from . import suite

FLAGS = (
    MapFlags.READ,
    MapFlags.WRITE,
    MapFlags.READ | MapFlags.WRITE,
    MapFlags.WRITE_INVALIDATE_REGION,
)


def _map_each_way(t: Fixture, twin: Twin) -> None:
    boxes = t.rng.sample([twin.whole, *some_boxes(t, twin.shape, 3)], 4)
    for box, flags in zip(boxes, FLAGS, strict=True):
        twin.map(box, flags, blocking=t.rng.random() < 0.5).unmap()
        twin.expect(f"after a map for {flags.label} of {box[1]} at {box[0]}, the image")


@suite.test(cases=axes(kind=IMAGE_TYPES, format=FORMATS))
def test_map(t: Fixture, kind: MemType, format: Format) -> None:
    """A map shows its region, and what is stored in it reaches that region alone."""
    _map_each_way(t, PLAIN.twins(t, kind, format)[0])


@suite.test(cases=axes(run=(*RUNS[1:], SPACIOUS), kind=IMAGE_TYPES, format=SIZE_FORMATS))
def test_map_sizes(t: Fixture, run: Run, kind: MemType, format: Format) -> None:
    """The same for images that are padded, small, long, mipmapped or of megabytes."""
    for twin in run.twins(t, kind, format):
        _map_each_way(t, twin)


@suite.test(cases=axes(format=FEW_FORMATS))
def test_map_2d_from_buffer(t: Fixture, format: Format) -> None:
    """The same for a 2D image in a buffer."""
    _map_each_way(t, IN_BUFFER.twins(t, MemType.IMAGE2D, format)[0])


@suite.test(cases=axes(kind=IMAGE_TYPES, storage=HOST_FLAGS, flags=FLAGS))
def test_map_between_kernels(t: Fixture, kind: MemType, storage: MemFlags, flags: MapFlags) -> None:
    """A map shows what a kernel wrote, and the next kernel reads what was stored in the map."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), storage)
    for _ in range(2):
        if may_write(t, twin.shape):
            expect_writes(twin, deferred=True)
        twin.map(any_box(t, shape), flags).unmap()
        expect_reads(twin)


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, pitched={"no": False, "yes": True}))
def test_map_is_the_host_pointer(t: Fixture, kind: MemType, pitched: bool) -> None:
    """An image that uses the host's memory is mapped there, with the latest texels."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    pitches = any_pitches(t, shape) if pitched else (0, 0)
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), MemFlags.USE_HOST_PTR, pitches)
    host, own = twin.image.host, shape.layout(*pitches)
    assert host
    row, layer = own.pitches(shape.byte_region)
    for box in some_boxes(t, shape, 4):
        twin.fill(box, t.colours(UINT_BYTES, 1, beyond=False)[0], deferred=True)
        mapping, (x, y, z) = twin.map(box, MapFlags.READ), box[0]
        start = host[x * UINT_BYTES.size + y * row + z * layer :]
        t.expect_address(mapping.memory, start, f"the map of {box[1]} at {box[0]}")
        layout = replace(own, row_pitch=row, slice_pitch=layer)
        t.expect_texels(
            start, twin.model.cut(box), "the host's memory", layout=layout, origin=box[0]
        )
        mapping.unmap()


@suite.test(cases=axes(maps=("overlapping", "one_origin", "apart"), kind=IMAGE_TYPES))
def test_several_maps(t: Fixture, maps: str, kind: MemType) -> None:
    """Maps for reading may overlap, and maps for writing of separate regions do not interfere."""
    (twin,) = PLAIN.twins(t, kind, UINT_BYTES)
    # They differ on the last axis, so that no row or slice is in two that are apart.
    axis, made = twin.shape.rank - 1, []
    side = twin.shape.region[axis]
    spans = {
        "overlapping": [(0, side), (1, side - 1)],
        "one_origin": [(1, 1), (1, side - 1), (1, 1)],
        "apart": [(0, side // 2), (side // 2, side // 2)],
    }
    for start, length in spans[maps]:
        box = with_axis((0, 0, 0), axis, start), with_axis(twin.shape.region, axis, length)
        made.append(twin.map(box, t.rng.choice(FLAGS[1:]) if maps == "apart" else MapFlags.READ))
    for mapping in t.rng.sample(made, len(made)):
        mapping.unmap()
    twin.expect()


def _larger_at_one_origin(twin: Twin) -> None:
    twin.map(((0, 0, 0), (1, 1, 1)), MapFlags.READ)
    twin.map(twin.whole, MapFlags.READ)


def _write_after_read(twin: Twin) -> None:
    for flags in MapFlags.READ, MapFlags.WRITE:
        twin.map(twin.whole, flags).unmap()


def _pairs_pending(twin: Twin) -> None:
    for _ in range(2):
        twin.t.queue.map_image(twin.image, MapFlags.READ, blocking=False).unmap()


IN_A_ROW = {
    "larger_at_one_origin": _larger_at_one_origin,
    "write_after_read": _write_after_read,
    "pairs_pending": _pairs_pending,
}


@suite.test(cases=axes(maps=IN_A_ROW, storage=HOST_FLAGS, kind=IMAGE_TYPES))
def test_maps_in_a_row(
    t: Fixture, maps: Callable[[Twin], None], storage: MemFlags, kind: MemType
) -> None:
    """Maps of one origin follow a write and each other, with no other command between."""
    shape = Shape.of(kind, (13, 7, 3), listed_format(t, kind, UINT_BYTES))
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), storage)
    twin.write(twin.whole)
    maps(twin)
    twin.expect()


@suite.test(cases=axes(storage=(MemFlags.COPY_HOST_PTR, MemFlags.USE_HOST_PTR)))
def test_map_layers_far_apart(t: Fixture, storage: MemFlags) -> None:
    """A 1D array may be made with a slice pitch of several rows, and maps as it says."""
    kind = MemType.IMAGE1D_ARRAY
    shape = Shape.of(kind, (13, 7, 1), listed_format(t, kind, UINT_BYTES))
    row = shape.byte_region[0]
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), storage, (row, 3 * row))
    twin.write(twin.whole)
    twin.map(twin.whole, MapFlags.WRITE).unmap()
    twin.expect()


@suite.test(cases=axes(kind=(MemType.IMAGE1D, MemType.IMAGE2D)))
def test_map_without_slices(t: Fixture, kind: MemType) -> None:
    """The slice pitch of a 1D or 2D image is 0, and need not be asked for."""
    (twin,) = PLAIN.twins(t, kind, UINT_BYTES)
    common = t.queue, twin.image, True, MapFlags.READ, sizes(0, 0, 0), sizes(1, 1, 1)
    for layer in None, t.output():
        t.call("clEnqueueMapImage", *common, t.output(), layer, 0, None, None).unmap()
    assert layer
    t.expect_number("the slice pitch", t.number(layer), 0)


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES))
def test_map_pitches_of_one_row(t: Fixture, kind: MemType) -> None:
    """The pitches are told even where no second row or slice needs them."""
    (twin,) = PLAIN.twins(t, kind, UINT_BYTES)
    row, layer, region = t.output(), t.output(), sizes(twin.shape.width, 1, 1)
    common = t.queue, twin.image, True, MapFlags.READ, sizes(0, 0, 0), region
    t.call("clEnqueueMapImage", *common, row, layer, 0, None, None).unmap()
    for name, pitch in [("row", row), ("slice", layer)][: 1 + twin.shape.has_slices]:
        what = f"the row's size, the {name} pitch and 1 GiB"
        t.expect_in_order(what, twin.shape.byte_region[0], t.number(pitch), 1 << 30)

"""Sizes, storage and flags that the usual runs never draw together."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from clcts.harness import (
    IMAGE_TYPES,
    PITCHES,
    PLAIN,
    Fixture,
    Format,
    MemFlags,
    MemType,
    Run,
    Shape,
    Twin,
    any_box,
    axes,
    expect_reads,
)
from clcts.harness.support import (
    IN_BUFFER,
    MAX,
    MIPMAPS,
    OWN_MEMORY_TYPES,
    SIZE_FORMATS,
    UINT_BYTES,
    any_pitches,
    any_shape,
    buffer_pitch_step,
    limits_of,
    listed_format,
    most_levels,
    with_axis,
)

from . import suite

Sizes: TypeAlias = Callable[[Fixture, MemType, Format], list[Shape]]


def _thin(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    shape = any_shape(t, kind, pixel)
    return [shape.sized(with_axis(shape.region, axis, 1)) for axis in range(shape.rank)]


def _below_max(t: Fixture, kind: MemType, pixel: Format) -> list[Shape]:
    shapes = enumerate(MAX.shapes(t, kind, pixel))
    return [x.sized(with_axis(x.region, axis, x.region[axis] - 1)) for axis, x in shapes]


def _expect_usable(t: Fixture, twin: Twin) -> None:
    twin.expect()
    twin.write(any_box(t, twin.shape))
    twin.expect("after a write, the image")
    if not twin.level:
        expect_reads(twin)


SIZES = {"thin": _thin, "max": MAX.sizes, "below_max": _below_max}
STORAGES = (
    replace(PLAIN, storages=(MemFlags.NONE,)),
    replace(PITCHES, label="copied_pitches", storages=(MemFlags.COPY_HOST_PTR,)),
    replace(PITCHES, label="used_pitches", storages=(MemFlags.USE_HOST_PTR,)),
    IN_BUFFER,
    MIPMAPS,
)


@suite.test(cases=axes(sizes=SIZES, storage=STORAGES, kind=OWN_MEMORY_TYPES), effort=10)
def test_extreme_sides(t: Fixture, sizes: Sizes, storage: Run, kind: MemType) -> None:
    """A side may be 1, at its limit or just below, however the image is stored."""
    if storage.in_buffer and kind is not MemType.IMAGE2D:
        t.skip("only a 2D image is padded in a buffer")
    for shape in sizes(t, kind, listed_format(t, kind, UINT_BYTES, "read_only")):
        sized = replace(shape, levels=most_levels(shape) if storage.have_levels else 0)
        run = replace(storage, sizes=lambda *_, sized=sized: [sized])
        twins = run.twins(t, kind, UINT_BYTES, "read_only")
        for twin in dict.fromkeys([twins[0], twins[-1]]):
            _expect_usable(t, twin)


SIDE_PAIRS = {
    f"{kind.label}_{'xyz'[first]}{'xyz'[second]}": (kind, first, second)
    for kind in OWN_MEMORY_TYPES
    for first, second in itertools.combinations(range(Shape(kind, 1).rank), 2)
}


@suite.test(cases=axes(sides=SIDE_PAIRS), effort=50)
def test_two_sides_at_limits(t: Fixture, sides: tuple[MemType, int, int]) -> None:
    """Two sides may be at their limits, if the image fits in memory."""
    kind, *chosen = sides
    shape = Shape(kind, 1, pixel=listed_format(t, kind, SIZE_FORMATS[0], "read_only"))
    for axis in chosen:
        most = int(t.query(t.device_id, limits_of(shape)[axis]))
        shape = shape.sized(with_axis(shape.region, axis, most))
    if shape.size > 8 << 20 and not t.large:
        t.skip("so large an image is made only with --large")
    t.fit(shape.size)
    _expect_usable(t, Twin.of(t, t.texels(shape, shape.pixel), MemFlags.READ_ONLY))


@suite.test(cases=axes(format=SIZE_FORMATS))
def test_tight_rows_in_buffer(t: Fixture, format: Format) -> None:
    """A 2D image in a buffer may be given a row pitch that has no padding."""
    pixel = listed_format(t, MemType.IMAGE2D, format, "read_only")
    shape = Shape(MemType.IMAGE2D, 3 * buffer_pitch_step(t), 5, pixel=pixel)
    flags, pitches = MemFlags.READ_ONLY | MemFlags.COPY_HOST_PTR, (shape.byte_region[0], 0)
    _expect_usable(t, Twin.of(t, t.texels(shape, pixel), flags, pitches, in_buffer=True))


HOST_ACCESS = (MemFlags.HOST_READ_ONLY, MemFlags.HOST_WRITE_ONLY, MemFlags.HOST_NO_ACCESS)


@suite.test(cases=axes(kind=IMAGE_TYPES, flag=HOST_ACCESS))
def test_limited_host_access(t: Fixture, kind: MemType, flag: MemFlags) -> None:
    """A padded image or a 1D buffer image moves data in the ways that its host flag leaves."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES, "read_only"))
    pitches = (0, 0) if kind is MemType.IMAGE1D_BUFFER else any_pitches(t, shape)
    flags = flag | MemFlags.READ_ONLY | MemFlags.COPY_HOST_PTR
    twin = Twin.of(t, t.texels(shape, UINT_BYTES), flags, pitches)
    if flag is MemFlags.HOST_READ_ONLY:
        twin.read(any_box(t, shape))
    elif flag is MemFlags.HOST_WRITE_ONLY:
        twin.write(any_box(t, shape))
    expect_reads(twin)

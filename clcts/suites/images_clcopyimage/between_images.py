"""clEnqueueCopyImage."""

import itertools

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    PITCHES,
    PLAIN,
    Fixture,
    Format,
    MapFlags,
    MemFlags,
    MemType,
    Run,
    Shape,
    Triple,
    Twin,
    any_box,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    CODE_KINDS,
    FEW_FORMATS,
    IMAGE_KINDS,
    IN_BUFFER,
    MIPMAPS,
    OWN_MEMORY_TYPES,
    RGBA_INTEGERS,
    RUNS,
    SIZE_FORMATS,
    SPACIOUS,
    UINT_BYTES,
    any_place,
    every_code,
    for_each_kind,
    with_axis,
)

from . import suite

MIXED = "2Dto3D 3Dto2D 2Darrayto2D 2Dto2Darray 2Darrayto3D 3Dto2Darray 1DTo1Dbuffer 1DbufferTo1D"
PAIRS = {name: (kind, kind) for name, kind in IMAGE_KINDS.items()} | {
    name: (IMAGE_KINDS[first], IMAGE_KINDS[second])
    for name in MIXED.split()
    for first, second in [name.replace("To", "to").split("to")]
}


def largest_copy(source: Twin, target: Twin) -> Triple:
    """A 1D array's layers are not another type's rows, so between the two a copy has one."""
    width, height, depth = map(min, source.shape.region, target.shape.region)
    kinds = {source.shape.kind, target.shape.kind}
    return width, 1 if len(kinds) > 1 and MemType.IMAGE1D_ARRAY in kinds else height, depth


def _copy(t: Fixture, source: Twin, target: Twin) -> None:
    """Small regions come first, while the two still differ everywhere. The source gets its texels
    through a map, and the last copy is seen through one."""
    for twin in (source, target) if target.is_blank else (source,):
        twin.map(twin.whole, MapFlags.WRITE).unmap()
    most = largest_copy(source, target)
    ends = [(x.shape.width - 1, x.shape.height - 1, x.shape.depth - 1) for x in (source, target)]
    for _ in range(2):
        box = any_box(t, source.shape, most)
        target.copy(source, box, to := any_place(t, target.shape, box[1]))
        target.expect(f"after a copy of {box[1]} from {box[0]} to {to}, the target")
    target.copy(source, (ends[0], (1, 1, 1)), ends[1])
    target.expect("after a copy of the last texel, the target")
    target.copy(source, (any_place(t, source.shape, most), most), any_place(t, target.shape, most))
    target.expect(f"after a copy of {most}, the target", mapped=True)
    source.expect("the source")


def _copy_each(
    t: Fixture, pair: tuple[MemType, MemType], runs: tuple[Run, Run], pixel: Format
) -> None:
    sources, targets = (
        run.twins(t, kind, pixel, blank=True) for run, kind in zip(runs, pair, strict=True)
    )
    if MIPMAPS in runs:
        t.rng.shuffle(sources)
    for n in range(max(len(sources), len(targets))):
        _copy(t, sources[n % len(sources)], targets[n % len(targets)])


@for_each_kind(suite, axes(run=RUNS, format=FORMATS), PAIRS)
def _copied(t: Fixture, pair: tuple[MemType, MemType], run: Run, format: Format) -> None:
    """A copy gives a region of the target the source's texels, and changes nothing else."""
    is_line = run.have_levels and pair[0] is not pair[1]
    runs = [PLAIN if is_line and kind is MemType.IMAGE1D_BUFFER else run for kind in pair]
    _copy_each(t, pair, (runs[0], runs[1]), format)


OTHER_PAIRS = {
    f"{first.label}_to_{second.label}": (first, second)
    for first, second in itertools.product(IMAGE_TYPES, repeat=2)
    if (first, second) not in PAIRS.values()
}


@suite.test(cases=axes(pair=OTHER_PAIRS, format=SIZE_FORMATS))
def test_other_pairs(t: Fixture, pair: tuple[MemType, MemType], format: Format) -> None:
    """A copy may be between any two types."""
    _copy_each(t, pair, (PLAIN, PLAIN), format)


UNLIKE = {
    f"{first.label}_to_{second.label}": (first, second)
    for other in (PITCHES, IN_BUFFER, MIPMAPS)
    for first, second in ((PLAIN, other), (other, PLAIN))
}


@suite.test(cases=axes(images=UNLIKE, format=FEW_FORMATS))
def test_unlike_images(t: Fixture, images: tuple[Run, Run], format: Format) -> None:
    """One of the two may be padded, in a buffer or mipmapped, and the other not."""
    _copy_each(t, (MemType.IMAGE2D, MemType.IMAGE2D), images, format)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=SIZE_FORMATS), effort=20)
def test_megabytes(t: Fixture, kind: MemType, format: Format) -> None:
    """A driver may copy a large region in pieces."""
    _copy_each(t, (kind, kind), (SPACIOUS, SPACIOUS), format)


TOUCHING = {
    f"{kind.label}_{'xyz'[axis]}": (kind, axis)
    for kind in IMAGE_TYPES
    for axis in range(Shape(kind, 1).rank)
}


@suite.test(cases=axes(touching=TOUCHING, format=SIZE_FORMATS))
def test_within_one_image(t: Fixture, touching: tuple[MemType, int], format: Format) -> None:
    """Regions of one image may touch, either way round, if they do not overlap."""
    kind, axis = touching
    (twin,) = PLAIN.twins(t, kind, format)
    side = twin.shape.region[axis]
    for is_forward in (True, False) * 3:
        length = t.rng.randint(1, side // 2)
        region = with_axis(any_box(t, twin.shape)[1], axis, length)
        first = t.rng.randint(0, side - 2 * length)
        ends = [
            with_axis(any_place(t, twin.shape, region), axis, x) for x in (first, first + length)
        ]
        start, to = ends if is_forward else ends[::-1]
        twin.copy(twin, (start, region), to)
        twin.expect(f"after a copy of {region} from {start} to {to}, the image")


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES))
def test_between_levels(t: Fixture, kind: MemType) -> None:
    """Two mip levels of one image never overlap."""
    for pair in itertools.permutations(MIPMAPS.twins(t, kind, UINT_BYTES)[:3], 2):
        _copy(t, *pair)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=RGBA_INTEGERS))
def test_between_kernels(t: Fixture, kind: MemType, format: Format) -> None:
    """A copy moves what a kernel wrote, and the next kernel reads that."""
    (source,), (target,) = (PLAIN.twins(t, kind, format, x) for x in ("write_only", "read_only"))
    for _ in range(2):
        expect_reads(target)
        expect_writes(source, deferred=True)
        box = any_box(t, source.shape, largest_copy(source, target))
        target.copy(source, box, any_place(t, target.shape, box[1]))
    expect_reads(target)


@suite.test(
    cases=axes(
        kind=OWN_MEMORY_TYPES,
        storage={"none": MemFlags.NONE, "alloc_host_ptr": MemFlags.ALLOC_HOST_PTR},
    )
)
def test_copy_as_first_use(t: Fixture, kind: MemType, storage: MemFlags) -> None:
    """A copy may be the first command on its target."""
    (source,) = PLAIN.twins(t, kind, UINT_BYTES)
    target = Twin.blank(t, t.texels(source.shape, UINT_BYTES), storage)
    target.copy(source, source.whole, (0, 0, 0))
    target.expect()


@suite.test(cases=axes(values=CODE_KINDS, format=FORMATS), effort=3)
def test_every_code(t: Fixture, values: str, format: Format) -> None:
    """A copy keeps every colour, though it may flush a subnormal number."""
    source = every_code(t, format, values)
    target = Twin.of(t, t.texels(source.shape, source.shape.pixel), MemFlags.READ_ONLY)
    target.copy(source, source.whole, (0, 0, 0))
    target.expect()

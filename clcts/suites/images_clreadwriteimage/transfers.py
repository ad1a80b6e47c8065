"""clEnqueueReadImage and clEnqueueWriteImage."""

from functools import partial

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    PITCHES,
    PLAIN,
    Box,
    Fixture,
    Format,
    MapFlags,
    MemFlags,
    MemType,
    Run,
    Shape,
    Step,
    Twin,
    any_box,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    CODE_KINDS,
    FEW_FORMATS,
    FOUR_UINTS,
    IN_BUFFER,
    OWN_MEMORY_TYPES,
    RGBA_FORMATS,
    RUNS,
    SIZE_FORMATS,
    SPACIOUS,
    UINT_BYTES,
    any_pitches,
    any_shape,
    every_code,
    for_each_kind,
    listed_format,
    may_write,
    some_boxes,
    tight_pitches,
    uneven_pitches,
)

from . import suite

WAYS = ("read", "write")


def _transfer(t: Fixture, twin: Twin, is_pitched: bool) -> None:
    def pitches(box: Box) -> tuple[int, int]:
        return (uneven_pitches if is_pitched else tight_pitches)(t, twin.shape.sized(box[1]))

    twin.read(twin.whole, pitches(twin.whole))
    twin.write(twin.whole, pitches(twin.whole))
    for box in some_boxes(t, twin.shape, 3):
        twin.read(box, pitches(box), blocking=t.rng.random() < 0.5)
    for box in some_boxes(t, twin.shape, 3):
        twin.write(box, pitches(box), blocking=t.rng.random() < 0.5)
    twin.expect("after the writes, the image")


@for_each_kind(suite, axes(run=RUNS, format=FORMATS))
def _moved(t: Fixture, kind: MemType, run: Run, format: Format) -> None:
    """A read or a write moves its region of an image, and nothing else."""
    for twin in run.twins(t, kind, format, unused=t.rng.randint(0, 1)):
        _transfer(t, twin, run.have_pitches)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=SIZE_FORMATS), effort=20)
def test_megabytes(t: Fixture, kind: MemType, format: Format) -> None:
    """So do they in an image of megabytes, which a driver may move in pieces."""
    for twin in SPACIOUS.twins(t, kind, format):
        _transfer(t, twin, t.rng.random() < 0.5)


@suite.test(cases=axes(format=FORMATS))
def test_2d_from_buffer(t: Fixture, format: Format) -> None:
    """So do they in a 2D image whose rows are padded in a buffer."""
    for twin in IN_BUFFER.twins(t, MemType.IMAGE2D, format):
        _transfer(t, twin, t.rng.random() < 0.5)


GIVEN = ("row", "slice", "both", "tight", "ragged_slice")


@suite.test(cases=axes(kind=IMAGE_TYPES, given=GIVEN, way=WAYS))
def test_host_pitches(t: Fixture, kind: MemType, given: str, way: str) -> None:
    """Each pitch may be given alone, and need not be a whole number of rows."""
    for run in PLAIN, PITCHES:
        (twin,) = run.twins(t, kind, t.rng.choice(RGBA_FORMATS))
        for box in twin.whole, any_box(t, twin.shape):
            part, size = twin.shape.sized(box[1]), twin.shape.pixel.size
            tight, rows = part.byte_region[0], part.height if part.rank == 3 else 1
            row = tight + 3 * size
            row, layer = {
                "row": (row, 0),
                "slice": (0, tight * (rows + 2)),
                "both": (row, row * (rows + 2)),
                "tight": (tight, tight * rows),
                "ragged_slice": (row, row * rows + size),
            }[given]
            getattr(twin, way)(box, (row, (layer if part.has_slices else 0)))
            twin.expect()


@suite.test(cases=axes(kind=IMAGE_TYPES, format=FEW_FORMATS))
def test_kernel_as_witness(t: Fixture, kind: MemType, format: Format) -> None:
    """A kernel finds a write's texels where they belong, and a read finds a kernel's."""
    (twin,) = PLAIN.twins(t, kind, format, "read_only")
    for _ in range(2):
        expect_reads(twin)
        box = any_box(t, twin.shape)
        twin.write(box, any_pitches(t, twin.shape.sized(box[1])), blocking=False)
    expect_reads(twin)
    if may_write(t, twin.shape):
        (twin,) = PLAIN.twins(t, kind, format, "write_only")
        expect_writes(twin)
        twin.read(any_box(t, twin.shape))


@suite.test(cases=axes(kind=IMAGE_TYPES))
def test_source_is_free_after_blocking_write(t: Fixture, kind: MemType) -> None:
    """The host's array may be changed as soon as the call returns."""
    (twin,) = PLAIN.twins(t, kind, FOUR_UINTS)
    for _ in range(4):
        twin.model.data[:] = t.random(twin.shape.size)
        t.queue.write_image(twin.image, source := t.host(twin.model.data))
        source.poison(twin.model.data)
        twin.expect()


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, way=WAYS))
def test_in_place(t: Fixture, kind: MemType, way: str) -> None:
    """A read into the memory that an image uses, or a write from it, brings the two into step."""
    shape = any_shape(t, kind, listed_format(t, kind, UINT_BYTES))
    pitches, region = any_pitches(t, shape), shape.byte_region
    twin = Twin.of(t, t.texels(shape, shape.pixel), MemFlags.USE_HOST_PTR, pitches)
    host, layout = twin.image.host, shape.layout(*pitches)
    assert host
    twin.write(any_box(t, shape))
    t.queue.finish()
    if way == "read":
        t.queue.read_image(twin.image, host, pitches=pitches)
        t.expect_texels(host, twin.model, "the memory that the image uses", layout=layout)
    else:
        twin.model.data[:], data = t.random(shape.size), host.data.copy()
        layout.view(data, region)[:] = twin.model.view(twin.whole)
        host.store(data)
        t.queue.write_image(twin.image, host, pitches=pitches)
        expect_reads(twin)


@suite.test(cases=axes(values=CODE_KINDS, format=FORMATS), effort=3)
def test_every_code(t: Fixture, values: str, format: Format) -> None:
    """A write, a read and a map keep every code, though a NaN may become another."""
    twin = every_code(t, format, values)
    twin.expect()
    twin.model.rows[:] = twin.model.rows[::-1].copy()
    t.queue.write_image(twin.image, t.host(twin.model.data))
    twin.map(twin.whole, MapFlags.READ).unmap()
    twin.expect()


# Any two of these are often equal, and one is often the product of two others.
FEW = (1, 2, 4, 8)
COINCIDING_KINDS = (MemType.IMAGE2D, MemType.IMAGE3D, MemType.IMAGE2D_ARRAY)


def _coinciding(t: Fixture, way: str, shape: Shape, box: Box, pitches: tuple[int, int]) -> None:
    with t.scope():
        twin = Twin.of(t, t.texels(shape, shape.pixel))
        getattr(twin, way)(box, pitches)
        twin.expect(f"after a {way} of {box[1]} at {box[0]} with pitches {pitches}, the image")


@suite.test(cases=axes(way=WAYS, kind=COINCIDING_KINDS), effort=40)
def test_coinciding_sizes(t: Fixture, way: str, kind: MemType) -> None:
    """A region moves rightly whichever of its sides, its pitches and the image's are equal."""
    steps = []
    for _ in range(40):
        pixel = listed_format(t, kind, t.rng.choice([UINT_BYTES, FOUR_UINTS]))
        width, height, depth = t.rng.choices(FEW[1:], k=3)
        shape = Shape.of(kind, (width, height, depth), pixel)
        x, y, z = (t.rng.choice([side for side in FEW if side <= most]) for most in shape.region)
        at = t.rng.choice([(0, 0, 0), (shape.width - x, shape.height - y, shape.depth - z)])
        row = t.rng.choice([width, *(side for side in FEW if side >= x)]) * pixel.size
        rows = t.rng.choice([0, height, *(side for side in FEW if side >= y)])
        box, pitches = (at, (x, y, z)), (row, row * rows if shape.has_slices else 0)
        move = partial(_coinciding, t, way, shape, box, pitches)
        steps.append(Step(f"{way} {box[1]} at {at} of {shape.text} with pitches {pitches}", move))
    t.steps(steps)

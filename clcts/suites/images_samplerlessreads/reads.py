"""Reads at whole coordinates, which are judged by the model and by a sampled read."""

from clcts.harness import (
    FORMATS,
    IMAGE_TYPES,
    PLAIN,
    Fixture,
    Format,
    MemType,
    Run,
    axes,
    expect_reads,
)
from clcts.harness.support import (
    CODE_KINDS,
    FLOAT_FORMATS,
    IN_BUFFER,
    RGBA_FLOATS,
    RUNS,
    SPACIOUS,
    expect_every_code,
    expect_same_reads,
    for_each_kind,
)

from . import suite

ACCESS = ("read_only", "read_write")


@for_each_kind(suite, axes(run=RUNS[:-1], access=ACCESS, format=FORMATS))
def _read(t: Fixture, kind: MemType, run: Run, access: str, format: Format) -> None:
    """A read gives the texel's colour, with 0 for the channels that it lacks and 1 for alpha."""
    for twin in run.twins(t, kind, format, access):
        expect_reads(twin, access=access)
        # The model leaves a choice only for a normalised format.
        can_sample = access == "read_only" and kind is not MemType.IMAGE1D_BUFFER
        if run is PLAIN and can_sample and format.is_normalized:
            expect_same_reads(twin)


@suite.test(cases=axes(access=ACCESS, format=FORMATS))
def test_2d_from_buffer(t: Fixture, access: str, format: Format) -> None:
    """A read follows the pitch of an image in a buffer."""
    expect_reads(IN_BUFFER.twins(t, MemType.IMAGE2D, format, access)[0], access=access)


@suite.test(cases=axes(kind=IMAGE_TYPES, format=RGBA_FLOATS), effort=10)
def test_megabytes(t: Fixture, kind: MemType, format: Format) -> None:
    """A read finds its texel in an image that is large on every axis."""
    expect_reads(SPACIOUS.twins(t, kind, format, "read_only")[0])


@suite.test(cases=axes(kind=IMAGE_TYPES, format=FLOAT_FORMATS), needs=["fp16"])
def test_as_half(t: Fixture, kind: MemType, format: Format) -> None:
    """read_imageh gives the colour within 1.5 ULP of a half."""
    expect_reads(PLAIN.twins(t, kind, format, "read_only")[0], half=True)


@suite.test(cases=axes(values=CODE_KINDS, format=FORMATS), effort=10)
def test_every_code(t: Fixture, values: str, format: Format) -> None:
    """Every code of 16 bits or fewer is converted as the rules say, and a sample of the others."""
    expect_every_code(t, format, values)

"""How a read chooses its mip level."""

from clcts.harness import (
    Addressing,
    Filter,
    Fixture,
    Format,
    MemType,
    Sampling,
    axes,
    expect_reads,
)
from clcts.harness.support import MIPMAPS, OWN_MEMORY_TYPES, UINT_BYTES, UNORM_BYTES

from . import suite
from .samplers import mip_sampler

HOW = Sampling(Addressing.CLAMP_TO_EDGE, Filter.NEAREST, True)
CASES = axes(kind=OWN_MEMORY_TYPES, format=(UNORM_BYTES, UINT_BYTES))


@suite.test(cases=CASES, needs=MIPMAPS.needs)
def test_nearest_level(t: Fixture, kind: MemType, format: Format) -> None:
    """A read takes the level nearest its lod, the last beyond that, and level 0 without one."""
    levels = MIPMAPS.twins(t, kind, format, "read_only")
    sampler = mip_sampler(t, HOW)
    expect_reads(levels[0], HOW)
    expect_reads(levels[0], HOW, level=("lod", -2))
    expect_reads(levels[-1], HOW, level=("lod", len(levels) + 3))
    for twin in levels:
        for away in -0.25, 0.25:
            expect_reads(twin, sampler, level=("lod", twin.level + away))


@suite.test(cases=CASES, needs=MIPMAPS.needs)
def test_level_from_gradients(t: Fixture, kind: MemType, format: Format) -> None:
    """A gradient of 2^n texels along the width, and none across, takes level n."""
    levels = MIPMAPS.twins(t, kind, format, "read_only")
    gradients = ("lod, 0.0f", "(float2)(lod, 0), (float2)0", "(float4)(lod, 0, 0, 0), (float4)0")
    for twin in levels:
        step = 2**twin.level / levels[0].shape.width
        expect_reads(twin, HOW, level=(gradients[twin.shape.dimensions - 1], step))

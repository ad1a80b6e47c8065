"""Where a sampler may come from, and what it does at the hard places."""

import numpy as np

from clcts.harness import (
    PLAIN,
    TO_EDGE,
    UINT,
    Addressing,
    Error,
    Filter,
    Fixture,
    Format,
    Info,
    KernelSet,
    MemType,
    Numbers,
    Sampler,
    Sampling,
    Source,
    Tag,
    Twin,
    axes,
    expect_reads,
    expect_writes,
)
from clcts.harness.support import (
    FOUR_UINTS,
    OWN_MEMORY_TYPES,
    RGBA_FLOATS,
    SAMPLINGS,
    SPACIOUS,
    UNORM_BYTES,
    aimed_points,
    formats_of,
    may_write,
    sections,
)

from . import suite

POINTS = 256

# What stands before the kernel, at its start, and in the call.
PLACES = {
    "constant": ("constant sampler_t ${name}_how = $sampler;", "", "${name}_how"),
    "in_kernel": ("", "const sampler_t how = $sampler;", "how"),
}


def _declaring(place: tuple[str, str, str], sampler: Sampling) -> str:
    return f"""{place[0]}
float4 ${{name}}_look(read_only image2d_t image, sampler_t how, float2 at)
{{
    return read_imagef(image, how, at);
}}
kernel void $name(read_only image2d_t image, global const float4 *at, global float4 *out)
{{
    {place[1]}
    out[get_global_id(0)] = ${{name}}_look(image, {place[2]}, at[get_global_id(0)].xy);
}}"""


DECLARED = KernelSet(_declaring, place=PLACES, sampler=SAMPLINGS)


@suite.test(cases=DECLARED.axes)
def test_declared_sampler(t: Fixture, place: tuple[str, str, str], sampler: Sampling) -> None:
    """A sampler in the source reads as its flags say, also when it is passed to a function."""
    (twin,) = PLAIN.twins(t, MemType.IMAGE2D, UNORM_BYTES, "read_only")
    points = aimed_points(twin.shape, sampler, t.array(UINT, (POINTS, 4)))
    allowed = twin.model.sampled(sampler, points)
    out = t.buffer(unlike=allowed)
    arguments = [twin.image, t.buffer(holding=points), out]
    t.queue.launch(t.kernel(*DECLARED[place, sampler]), arguments, POINTS)
    t.expect_colours(t.read(out, allowed), allowed, twin.model, sampler, points, sampler.label)


CROSSED = Source("""
kernel void crossed(read_only image2d_t first, sampler_t one, read_only image2d_t second,
                    sampler_t two, global const float4 *at, global float4 *out)
{
    size_t i = get_global_id(0), n = get_global_size(0);
    out[i] = read_imagef(first, one, at[i].xy);
    out[n + i] = read_imagef(first, two, at[n + i].xy);
    out[2 * n + i] = read_imagef(second, one, at[2 * n + i].xy);
    out[3 * n + i] = read_imagef(second, two, at[3 * n + i].xy);
}""")
FORMAT_PAIRS = {
    "alike": formats_of("RGBA", "UNORM_INT8 UNORM_INT8"),
    "other_type": formats_of("RGBA", "UNORM_INT16 FLOAT"),
    "other_order": formats_of("BGRA RGBA", "UNORM_INT8"),
    "other_border": formats_of("R RGBA", "UNORM_INT8"),
}


@suite.test(cases=axes(formats=FORMAT_PAIRS, normalized={"no": False, "yes": True}), effort=10)
def test_two_images_two_samplers(t: Fixture, formats: tuple[Format, ...], normalized: bool) -> None:
    """Each read has its own image's format and border, and its own sampler's modes."""
    twins = [PLAIN.twins(t, MemType.IMAGE2D, x, "read_only", tame=True)[0] for x in formats]
    usable = [how for how in SAMPLINGS if how.normalized is normalized]
    if t.device.has("embedded"):
        usable = [how for how in usable if how.filter is Filter.NEAREST]
    for pair in zip(usable, t.rng.sample(usable, len(usable)), strict=True):
        reads = [(twin, how) for twin in twins for how in pair]
        points = [aimed_points(x.shape, how, t.array(UINT, (POINTS, 4))) for x, how in reads]
        allowed = [x.model.sampled(how, at) for (x, how), at in zip(reads, points, strict=True)]
        poison = np.concatenate([one.poison() for one in allowed])
        one, two = (t.context.sampler(x.addressing, x.filter, normalized=normalized) for x in pair)
        at, out = t.buffer(holding=np.concatenate(points)), t.buffer(holding=poison)
        arguments = [twins[0].image, one, twins[1].image, two, at, out]
        t.queue.launch(t.kernel(CROSSED, "crossed"), arguments, POINTS)
        for n, (twin, how) in enumerate(reads):
            got, what = t.read(out, allowed[n], 16 * POINTS * n), f"read {n}, with {how.label},"
            t.expect_colours(got, allowed[n], twin.model, how, points[n], what)
        twins.reverse()


def sampler_with(t: Fixture, how: Sampling, properties: dict[Info, int]) -> Sampler:
    """From clCreateSamplerWithProperties. It should read as `how` does."""
    t.need("opencl_2_0")
    listed = Numbers("cl_sampler_properties", *(x for pair in properties.items() for x in pair), 0)
    sampler: Sampler = t.call("clCreateSamplerWithProperties", t.context, listed)
    sampler.settings = how
    return sampler


def properties_of(how: Sampling) -> dict[Info, int]:
    return {
        Info.SAMPLER_NORMALIZED_COORDS: how.normalized,
        Info.SAMPLER_ADDRESSING_MODE: how.addressing,
        Info.SAMPLER_FILTER_MODE: how.filter,
    }


@suite.test(cases=axes(sampler=SAMPLINGS))
def test_sampler_with_properties(t: Fixture, sampler: Sampling) -> None:
    """A sampler reads as its properties say, and by the defaults where they are left out."""
    (twin,) = PLAIN.twins(t, MemType.IMAGE2D, UNORM_BYTES, "read_only")
    given, defaults = map(
        properties_of, [sampler, Sampling(Addressing.CLAMP, Filter.NEAREST, True)]
    )
    for properties in given, {name: x for name, x in given.items() if x != defaults[name]}:
        expect_reads(twin, sampler_with(t, sampler, properties))


def mip_sampler(t: Fixture, how: Sampling) -> Sampler:
    """It has the same filter between levels as within one."""
    return sampler_with(t, how, properties_of(how) | {Info.SAMPLER_MIP_FILTER_MODE: how.filter})


def expect_layer_ties(t: Fixture, twin: Twin, how: Sampling, *, tight: bool = False) -> None:
    """Reads of an array, halfway between its layers and just beside that."""
    points = aimed_points(twin.shape, how, t.array(UINT, (POINTS, 4)), tight=True)
    axis = twin.shape.dimensions
    ties = np.arange(-2, twin.shape.region[axis] + 1) + 0.5
    beside = ties[:, None] + [0, -(2.0**-25), -(2.0**-10), 2.0**-10]
    points[:, axis] = np.resize(beside, POINTS)
    expect_reads(twin, how, points, tight=tight)


@suite.test(
    cases=axes(
        kind=(MemType.IMAGE1D_ARRAY, MemType.IMAGE2D_ARRAY),
        sampler=[how for how in SAMPLINGS if how.addressing is not Addressing.NONE],
    )
)
def test_layer_ties(t: Fixture, kind: MemType, sampler: Sampling) -> None:
    """A layer's index is rounded to even and clamped, whatever the sampler."""
    expect_layer_ties(t, PLAIN.twins(t, kind, UNORM_BYTES, "read_only")[0], sampler)


FILTERS = [how for how in SAMPLINGS if how.filter is Filter.LINEAR]


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, sampler=FILTERS, format=RGBA_FLOATS))
def test_any_weights(t: Fixture, kind: MemType, sampler: Sampling, format: Format) -> None:
    """A filter is within the loose bound wherever the point lies, also among texels that are 0."""
    (twin,) = PLAIN.twins(t, kind, format, "read_only", tame=True)
    twin.model.rows[t.array(UINT, twin.shape.count) % 4 == 0] = 0
    t.queue.write_image(twin.image, t.host(twin.model.data))
    expect_reads(twin, sampler)


WRAPPING = [how for how in SAMPLINGS if "REPEAT" in how.addressing.name]


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, sampler=WRAPPING))
def test_far_repeats(t: Fixture, kind: MemType, sampler: Sampling) -> None:
    """An image is still repeated 16 sides away from 0."""
    (twin,) = PLAIN.twins(t, kind, UNORM_BYTES, "read_only")
    bits, axes_used = t.array(UINT, (2, POINTS, 4)), slice(twin.shape.dimensions)
    points = aimed_points(twin.shape, sampler, bits[0])
    points[:, axes_used] += 2 * (bits[1, :, axes_used] % 17).astype(np.float32) - 16
    expect_reads(twin, sampler, points)


ODD_FLOATS = {
    "negative_zero": [-0.0],
    "tiny": [2.0**-126, -(2.0**-126), -(2.0**-60)],
    "far": [2.0**20 + 0.5, -(2.0**23), 2.0**24 + 2, 2.0**30, -(2.0**30)],
}


@suite.test(cases=axes(values=ODD_FLOATS, kind=OWN_MEMORY_TYPES))
def test_odd_float_coordinates(t: Fixture, values: list[float], kind: MemType) -> None:
    """A nearest sampler takes the floor of an unnormalised coordinate, without loss."""
    (twin,) = PLAIN.twins(t, kind, FOUR_UINTS, "read_only")
    how, bits = Sampling(Addressing.CLAMP, Filter.NEAREST, False), t.array(UINT, (POINTS, 4))
    odd = np.array(values, np.float32)[bits % len(values)]
    expect_reads(twin, how, np.where(bits >> 30, aimed_points(twin.shape, how, bits), odd))


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, mode=(Addressing.CLAMP, Addressing.CLAMP_TO_EDGE)))
def test_far_coordinates(t: Fixture, kind: MemType, mode: Addressing) -> None:
    """An integer coordinate is clamped however far outside it is."""
    (twin,) = PLAIN.twins(t, kind, FOUR_UINTS, "read_only")
    how, bits = Sampling(mode, Filter.NEAREST, False), t.array(UINT, (POINTS, 4))
    far = np.array([-(2**31), 2**31 - 1, 2**16, -(2**16), 2**24 + 1, 2**30, 2**28], np.int32)
    points = aimed_points(twin.shape, how, bits, whole=True)
    expect_reads(twin, how, np.where(bits >> 30, points, far[bits % len(far)]))


@suite.test(cases=axes(kind=OWN_MEMORY_TYPES, format=RGBA_FLOATS), effort=20)
def test_megabytes(t: Fixture, kind: MemType, format: Format) -> None:
    """Reads and writes find their texels in an image that is large on every axis."""
    (twin,) = SPACIOUS.twins(t, kind, format, "either", tame=True)
    expect_reads(twin, TO_EDGE)
    expect_reads(twin, Sampling(Addressing.MIRRORED_REPEAT, Filter.NEAREST, True))
    if may_write(t, twin.shape):
        expect_writes(twin)


MISUSE = "kernel void k({} image2d_t image, sampler_t how, global float4 *out) {{ {}; }}"
# The valid qualifier, the wrong one, and the statement.
MISUSES = {
    "write_to_read_only": ("write_only", "read_only", "write_imagef(image, (int2)0, *out)"),
    "write_to_unqualified": ("write_only", "", "write_imagef(image, (int2)0, *out)"),
    "read_of_write_only": ("read_only", "write_only", "*out = read_imagef(image, (int2)0)"),
    "sample_of_write_only": ("read_only", "write_only", "*out = read_imagef(image, how, out->xy)"),
}


@suite.test(Tag.VALIDATION, cases=axes(rule=MISUSES))
def test_access_errors(t: Fixture, rule: tuple[str, str, str]) -> None:
    """A program that uses an image against its access qualifier does not build."""
    valid, wrong = (t.context.program(MISUSE.format(access, rule[2])) for access in rule[:2])
    t.context.build(valid)
    with t.expect_error(Error.BUILD_PROGRAM_FAILURE, "clBuildProgram", sections.C_IMAGE_FUNCTIONS):
        t.context.build(wrong)

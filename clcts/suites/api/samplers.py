"""Samplers."""

import numpy as np

from clcts.harness import (
    UINT,
    Addressing,
    Filter,
    Fixture,
    Info,
    MemType,
    Numbers,
    Sampler,
    Shape,
    Source,
    Tag,
    axes,
)

from . import suite

NORMALIZED, ADDRESSING = Info.SAMPLER_NORMALIZED_COORDS, Info.SAMPLER_ADDRESSING_MODE
FILTER = Info.SAMPLER_FILTER_MODE
DEFAULTS: dict[Info, int] = {NORMALIZED: True, ADDRESSING: Addressing.CLAMP, FILTER: Filter.NEAREST}
OTHERS: dict[Info, int] = {
    NORMALIZED: False,
    ADDRESSING: Addressing.CLAMP_TO_EDGE,
    FILTER: Filter.LINEAR,
}
SETTINGS = axes(normalized={"yes": True, "no": False}, addressing=Addressing, filter=Filter)

SAMPLE = Source("""
kernel void sample(global uint4 *out, read_only image2d_t image, sampler_t how)
{
    *out = read_imageui(image, how, (float2)(1.3f, 0.5f));
}
""")


def with_properties(t: Fixture, listed: list[int] | None) -> Sampler:
    t.need("images", "opencl_2_0")
    properties = None if listed is None else Numbers("cl_sampler_properties", *listed)
    sampler: Sampler = t.call("clCreateSamplerWithProperties", t.context, properties)
    return sampler


def _flat(settings: dict[Info, int]) -> list[int]:
    return [*(number for pair in settings.items() for number in pair), 0]


def _expect_settings(t: Fixture, sampler: Sampler, settings: dict[Info, int]) -> None:
    t.expect_info(sampler, Info.SAMPLER_CONTEXT, t.context)
    t.expect_info(sampler, Info.SAMPLER_REFERENCE_COUNT, 1)
    for name, value in settings.items():
        t.expect_info(sampler, name, value)


@suite.test(
    Tag.KHRONOS, each={"info": True, "info_compatibility": False}, cases=SETTINGS, needs=["images"]
)
def test_get_sampler(
    t: Fixture, is_listed: bool, normalized: bool, addressing: Addressing, filter: Filter
) -> None:
    """A sampler tells how it was made, and reads as it says."""
    if "REPEAT" in addressing.name and not normalized:
        t.skip("repeating needs normalised coordinates")
    settings: dict[Info, int] = {NORMALIZED: normalized, ADDRESSING: addressing, FILTER: filter}
    if is_listed:
        sampler = with_properties(t, _flat(settings))
    else:
        sampler = t.context.sampler(addressing, filter, normalized=normalized)
    _expect_settings(t, sampler, settings)
    if t.device.has("opencl_3_0"):
        t.expect_info(sampler, Info.SAMPLER_PROPERTIES, _flat(settings) if is_listed else [])
        t.expect_any_form(sampler, Info.SAMPLER_PROPERTIES)
    if filter is Filter.LINEAR or (normalized and addressing is Addressing.NONE):
        return
    pixels = t.array(UINT.vector(4), 8)
    places = {Addressing.CLAMP_TO_EDGE: 7, Addressing.REPEAT: 2, Addressing.MIRRORED_REPEAT: 5}
    is_border = normalized and addressing is Addressing.CLAMP
    pixel = pixels[places.get(addressing, 0) if normalized else 1]
    expected = np.zeros_like(pixel) if is_border else pixel
    out, image = t.buffer(unlike=expected), t.image(Shape(MemType.IMAGE2D, 8), pixels)
    t.queue.task(t.kernel(SAMPLE, "sample"), [out, image, sampler])
    t.expect_contents(out, expected, "the pixel at 1.3")


LISTS: dict[str, dict[Info, int] | None] = {
    "null": None,
    "empty": {},
    "reversed": dict(reversed(OTHERS.items())),
    **{f"only_{name.label}": {name: value} for name, value in OTHERS.items()},
    **{f"without_{one.label}": {k: v for k, v in OTHERS.items() if k is not one} for one in OTHERS},
}


@suite.test(cases=axes(given=LISTS))
def test_sampler_defaults(t: Fixture, given: dict[Info, int] | None) -> None:
    """A property that is left out has its default, and the list comes back as it was."""
    listed = None if given is None else _flat(given)
    _expect_settings(t, sampler := with_properties(t, listed), DEFAULTS | (given or {}))
    if t.device.has("opencl_3_0"):
        t.expect_info(sampler, Info.SAMPLER_PROPERTIES, listed or [])

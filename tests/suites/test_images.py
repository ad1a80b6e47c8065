"""The image suites on real drivers, and their shims."""

import pytest

from clcts.runner.plan.commands import cases_of
from clcts.runner.plan.words import parse
from tests.support import CATALOG

STREAMS = "images_kernel_read_write"


def chosen(suite, line):
    """The values of each axis that a shim's arguments leave in its 2D test."""
    words = CATALOG.suite(suite)
    found, _ = cases_of(CATALOG, words, parse(["2D", *line.split()], words))
    cases = (label.split("/")[1:] for label in found[f"{suite}/test_2d"])
    return [{part.partition("=")[2] for part in axis} for axis in zip(*cases, strict=True)]


@pytest.mark.parametrize(
    ("suite", "line", "runs"),
    [
        ("images_clgetinfo", "", "plain"),
        ("images_clcopyimage", "small_images", "small"),
        ("images_clreadwriteimage", "test_mipmaps", "mipmaps"),
        ("images_clfillimage", "max_images use_pitches debug_trace", "max pitches"),
        (STREAMS, "max_images CL_FILTER_LINEAR", "max_linear max_write"),
        (STREAMS, "use_pitches CL_FILTER_NEAREST read", "pitches_nearest"),
        (STREAMS, "test_mipmaps CL_FILTER_NEAREST", "mipmaps_nearest mipmaps_write"),
        (STREAMS, "write USE_HOST_PTR", "plain_write buffer_write"),
        (STREAMS, "read_write", "plain_read_write"),
        (STREAMS, "local_samplers read LINEAR", "plain_declared_linear"),
    ],
)
def test_upstreams_words_choose_cases(suite, line, runs):
    assert chosen(suite, line)[0] == set(runs.split())


def test_a_sampler_and_a_format_are_chosen_by_their_parts():
    uses, formats = chosen(STREAMS, "read NEAREST CL_ADDRESS_CLAMP NORMALIZED CL_RG CL_FLOAT")
    assert {use for use in uses if "normalized" in use} == {"plain_nearest_normalized_clamp"}
    assert formats == {"rg_float"}
    assert chosen("images_clfillimage", "CL_BGRA int uint")[1] == {
        "bgra_signed_int8",
        "bgra_unsigned_int8",
    }


def test_a_failure_names_the_texel_the_format_and_the_sampler(bare, intel, quirks):
    case = f"{STREAMS}/test_2d/use=plain_nearest_unnormalized_clamp/format=ra_unorm_int8"
    output = bare("run", "--icd", intel, case, code=1, **quirks("border_is_opaque"))
    for words in (
        "read_imagef with nearest_unnormalized_clamp at (-",
        "gave (0.0, 0.0, 0.0, 1.0)",
        "allowed: (",
        "from the border",
        "texels of ra_unorm_int8 in an image2d",
    ):
        assert words in output


def test_a_format_without_a_model_is_a_skip_that_names_it(clcts, quirks):
    case = "listed_formats/kind=image2d/access=read_only"
    output = clcts("run", case, "-v", **quirks("unknown_image_format"))
    assert "clcts has no model of: 0x410e/UNORM_INT8" in output


def sample(*formats):
    return [f"images*/*format={name}" for name in formats]


@pytest.mark.slow
def test_a_sample_on_intel(bare, intel):
    cases = sample("rgba_unorm_int8", "srgba_unorm_int8", "depth_float", "r_signed_int16")
    more = "image_sequence/queues=three/kind=image2d", "host_pitches", "create_errors"
    output = bare("run", "--icd", intel, *cases, *more, "--known-bugs", "--seed", 42)
    assert "a NaN is written as the highest code" in output


@pytest.mark.slow
def test_a_sample_on_pocl(bare, known_pocl):
    cases = [f"images*/test_{name}/*format=r_unsigned_int8" for name in ("2d", "1darray")]
    output = bare("run", "--icd", known_pocl, *cases, "--known-bugs")
    assert "give an alpha of 0 for a format without one" in output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("supply", "selectors", "count"),
    [
        ("mipmaps", ["images*/test_[23]d/*mipmaps*=rgba_unorm_int8", "*_level*/kind=image2d"], 15),
        (
            "image_extensions",
            [f"{STREAMS}/*_{end}" for end in ("*tive", "consistency", "raw12")],
            13,
        ),
    ],
)
def test_what_no_driver_offers_runs_through_the_layer(
    bare, intel, quirks, supply, selectors, count
):
    output = bare("run", "--icd", intel, *selectors, **quirks(supply))
    assert "SKIPPED" not in output
    assert f"PASSED {count} of {count} tests." in output

"""A driver that lacks parts loses only the tests that need them."""

import pytest

from tests.support import HOST_API


def test_a_null_entry_point_is_named_and_the_rest_runs(bare, intel, quirks):
    words = ("run", "--icd", intel, "clone_kernel_with_no_args", "get_kernel_info", "-j", 1)
    output = bare(*words, code=1, **quirks("clone_is_missing"))
    assert "in clCloneKernel" in output
    assert "get_kernel_info passed" in output


def test_a_compiler_that_fails_is_named_and_the_rest_runs(clcts, quirks):
    words = ("run", "get_kernel_info", "get_platform_info")
    output = clcts(*words, code=1, **quirks("build_always_fails"))
    assert "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE" in output
    assert "get_platform_info passed" in output


@pytest.mark.slow
def test_a_device_without_images_or_a_compiler_is_never_asked_for_them(bare, intel, quirks):
    """The layer aborts in such a call. It leaves the device's other answers, which then fail."""
    words = ("run", "--icd", intel, *HOST_API, "--known-bugs", "--out", "o")
    bare(*words, code=1, **quirks("no_images", "no_compiler"))
    tests = bare.tests("o")
    red = {c["status"] for t in tests.values() for c in t["cases"] if c["unexpected"]}
    assert red == {"fail"}
    assert "compiler" in tests["get_kernel_info"]["reason"]
    assert "images" in tests["get_image2d_info"]["reason"]

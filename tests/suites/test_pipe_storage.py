"""No driver here has program-scope pipes, so the layer supplies them."""

import pytest

TEST = "pipes_pipe_storage"


def test_it_skips_without_the_capability(bare, intel):
    assert "PipeStorage" in bare("run", "--icd", intel, f"{TEST}/mode=plain/size=n", "-v")


def test_it_passes_in_each_mode_that_the_driver_has(bare, intel, quirks):
    words = ("run", "--icd", intel, f"{TEST}/*/size=8_of_10", "--out", "o")
    bare(*words, "--exclude", f"{TEST}/mode=sub_group", **quirks("pipe_storage"))
    assert bare.tests("o")[TEST]["passed"] == 3


@pytest.mark.parametrize(
    ("fault", "size", "message"),
    [
        ("stored_pipe_per_kernel", "2_of_2", "reads that succeeded"),
        ("stored_pipe_capacity_cut", "65536_of_65536", "writes that succeeded"),
    ],
)
def test_a_fault_in_the_stored_pipe_is_caught(bare, intel, quirks, fault, size, message):
    words = ("run", "--icd", intel, f"{TEST}/mode=plain/size={size}")
    assert message in bare(*words, code=1, **quirks("pipe_storage", fault))

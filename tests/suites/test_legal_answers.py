"""Drivers that give an unusual answer which the specification allows."""

import pytest


def passes(bare, driver, variables, *cases):
    """The output of a run in which nothing fails, and no known bug excuses anything."""
    return bare("run", "--icd", driver, "--strict", "--elements", 64, *cases, **variables)


@pytest.mark.parametrize("quirk", ["group_sides_are_short", "kernel_groups_are_small"])
def test_vector_moves_keep_within_the_limits_of_a_group(bare, intel, quirks, quirk):
    cases = [f"basic/{name}/scalar=int/width=4" for name in ("vload_global", "vstore_local")]
    assert "skipped" not in passes(bare, intel, quirks(quirk), *cases)


def test_children_keep_within_short_sides(bare, intel, quirks):
    case = "enqueue_ndrange/dimensions=1/form=local"
    assert "enqueue_ndrange passed" in passes(bare, intel, quirks("group_sides_are_short"), case)


def test_no_uneven_group_is_tried_where_each_side_is_one(bare, intel, quirks):
    cases = (
        "consistency_non_uniform_work_group",
        "kernel_required_group_size",
        "options_uniform_work_group_size",
        "uniform_program/build=uniform_option",
    )
    passes(bare, intel, quirks("group_sides_are_one"), "array_info_size", *cases)

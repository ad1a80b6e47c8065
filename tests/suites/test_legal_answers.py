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


def test_a_call_that_breaks_two_rules_may_give_either_error(bare, intel, quirks):
    cases = (
        "negative_create_command_queue/rule=unknown_properties",
        "negative_get_device_ids/rule=no_type",
        "device_ids_errors",
        "negative_create_context_from_type/rule=*_type",
        "context_from_type_errors/rule=unknown_type",
        "negative_create_sub_devices/rule=*_count",
        "create_sub_buffer_errors/rule=size_zero",
        "specialization_errors/rule=from_source",
        "launch_across_contexts_errors/foreign=buffer",
    )
    passes(bare, intel, quirks("second_error_is_given"), *cases)


def test_a_call_of_an_absent_feature_may_refuse_its_arguments(bare, pocl, quirks):
    cases = [f"consistency_{name}" for name in ("il_programs", "pipes", "device_enqueue")]
    passes(bare, pocl, quirks("second_error_is_given"), *cases, "pipes_unsupported/rule=create")


def test_a_3_0_device_may_refuse_an_empty_list_and_the_case_goes_on(bare, intel, quirks):
    case = "svm_set_kernel_exec_info_svm_ptrs/listed=after_none"
    assert "svm_ptrs passed" in passes(bare, intel, quirks("first_text_of_3_0"), case)


def test_a_3_0_device_may_follow_the_first_text(bare, intel, quirks):
    cases = (
        "svm_allocate_shared_buffer_negative",
        "svm_migrate_errors/rule=unknown_flag",
        "read_rect_errors/rule=null_region",
        "rect_origin_errors/call=read_rect/*",
        "image_read_errors/rule=null_*",
        "image_read_errors/rule=slice_pitch_*",
        "negative_set_kernel_arg_invalid_image/declared=image2d",
        "sampler_argument_errors",
        "refused_argument_changes_nothing",
        "sub_group_info_errors/rule=null_input",
        "link_options/option=no_signed_zeros",
        "features_macro_coupling",
        "query_choices/query=device_type",
    )
    passes(bare, intel, quirks("first_text_of_3_0"), *cases)


def test_a_1_2_device_need_not_refuse_a_buffer_above_its_limit(bare, intel, quirks):
    cases = "allocation_size_errors", "create_buffer_errors/rule=size_above_limit"
    output = passes(bare, intel, quirks("opencl_1_2"), "array_info_size", *cases)
    assert output.count("older than OpenCL 3.0") >= len(cases)

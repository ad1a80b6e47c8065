"""The extensions whose features some test uses. A check of a name or a macro does not count.
Every run uses cl_khr_icd."""

from collections.abc import Iterable

_BY_PREFIX = {
    "cl_khr_": """
        3d_image_writes async_work_group_copy_fence byte_addressable_store command_buffer
        command_buffer_mutable_dispatch create_command_queue depth_images
        device_enqueue_local_arg_types device_uuid expect_assume extended_async_copies
        extended_bit_ops extended_versioning fp16 fp64 global_int32_base_atomics
        global_int32_extended_atomics icd il_program image2d_from_buffer int64_base_atomics
        int64_extended_atomics integer_dot_product kernel_clock local_int32_base_atomics
        local_int32_extended_atomics mipmap_image mipmap_image_writes pci_bus_info priority_hints
        semaphore spirv_linkonce_odr spirv_no_integer_wrap_decoration spirv_queries
        srgb_image_writes subgroup_ballot subgroup_clustered_reduce subgroup_extended_types
        subgroup_non_uniform_arithmetic subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle
        subgroup_shuffle_relative subgroups suggested_local_work_size throttle_hints
        work_group_uniform_arithmetic
    """,
    "cl_ext_": """
        buffer_device_address cxx_for_opencl float_atomics image_from_buffer image_raw10_raw12
        image_requirements_info image_unorm_int_2_101010 image_unsigned_10x6_12x4_14x2
        immutable_memory_objects
    """,
    "cl_intel_": """
        required_subgroup_size subgroups subgroups_char subgroups_long subgroups_short
        unified_shared_memory
    """,
    "cles_khr_": "int64",
}
EXERCISED = {prefix + name for prefix, names in _BY_PREFIX.items() for name in names.split()}


def untested(features: Iterable[str]) -> list[str]:
    return [x for x in features if x.startswith(("cl_", "cles_")) and x not in EXERCISED]

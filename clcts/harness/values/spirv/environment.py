"""What a device must take in a module, by the OpenCL SPIR-V Environment specification."""

from __future__ import annotations

from collections.abc import Callable

from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Info

# What each feature requires: capabilities, SPV_ extensions, and OpenCL. instruction sets.
REQUIRED = {
    "spirv": "Addresses Float16Buffer Int16 Int8 Kernel Linkage Vector16 OpenCL.std",
    "int64": "Int64",
    "images": "Image1D ImageBasic ImageBuffer LiteralSampler Sampled1D SampledBuffer",
    "images_read_write": "ImageReadWrite",
    "generic": "GenericPointer",
    "collectives": "Groups",
    "subgroups": "Groups",
    "pipes": "Pipes",
    "device_queues": "DeviceEnqueue",
    "fp16": "Float16",
    "fp64": "Float64",
    "cl_khr_int64_base_atomics": "Int64Atomics",
    "cl_khr_int64_extended_atomics": "Int64Atomics",
    "opencl_3_1": """
        GroupNonUniformShuffle GroupNonUniformShuffleRelative SPV_KHR_bit_instructions
        BitInstructions SPV_KHR_integer_dot_product DotProduct DotProductInput4x8BitPacked
        SPV_KHR_subgroup_rotate GroupNonUniformRotateKHR
    """,
    "pipe_storage": "PipeStorage",
    "spirv_1_6": "UniformDecoration",
    "cl_khr_expect_assume": "SPV_KHR_expect_assume ExpectAssumeKHR",
    "cl_khr_extended_bit_ops": "SPV_KHR_bit_instructions BitInstructions",
    "cl_khr_integer_dot_product": (
        "SPV_KHR_integer_dot_product DotProduct DotProductInput4x8BitPacked"
    ),
    "__opencl_c_integer_dot_product_input_4x8bit": "DotProductInput4x8Bit",
    "cl_khr_kernel_clock": "SPV_KHR_shader_clock ShaderClockKHR",
    "cl_khr_mipmap_image_writes": "ImageMipmap",
    "cl_khr_spirv_extended_debug_info": "OpenCL.DebugInfo.100",
    "cl_khr_spirv_linkonce_odr": "SPV_KHR_linkonce_odr",
    "cl_khr_spirv_no_integer_wrap_decoration": "SPV_KHR_no_integer_wrap_decoration",
    "cl_khr_subgroup_ballot": "GroupNonUniformBallot",
    "cl_khr_subgroup_clustered_reduce": "GroupNonUniformClustered",
    "cl_khr_subgroup_named_barrier": "NamedBarrier",
    "cl_khr_subgroup_non_uniform_arithmetic": "GroupNonUniformArithmetic",
    "cl_khr_subgroup_non_uniform_vote": "GroupNonUniform GroupNonUniformVote",
    "cl_khr_subgroup_rotate": "SPV_KHR_subgroup_rotate GroupNonUniformRotateKHR",
    "cl_khr_subgroup_shuffle": "GroupNonUniformShuffle",
    "cl_khr_subgroup_shuffle_relative": "GroupNonUniformShuffleRelative",
    "cl_khr_work_group_uniform_arithmetic": (
        "SPV_KHR_uniform_group_instructions GroupUniformArithmeticKHR"
    ),
    "cl_intel_bfloat16_conversions": "SPV_INTEL_bfloat16_conversion BFloat16ConversionINTEL",
    "cl_intel_spirv_device_side_avc_motion_estimation": """
        SPV_INTEL_device_side_avc_motion_estimation SubgroupAvcMotionEstimationINTEL
        SubgroupAvcMotionEstimationIntraINTEL SubgroupAvcMotionEstimationChromaINTEL
    """,
    "cl_intel_spirv_media_block_io": "SPV_INTEL_media_block_io SubgroupImageMediaBlockIOINTEL",
    "cl_intel_spirv_subgroups": """
        SPV_INTEL_subgroups SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL
        SubgroupImageBlockIOINTEL
    """,
    "cl_intel_split_work_group_barrier": "SPV_INTEL_split_barrier SplitBarrierEXT",
    "cl_intel_subgroup_buffer_prefetch": (
        "SPV_INTEL_subgroup_buffer_prefetch SubgroupBufferPrefetchINTEL"
    ),
}
# For cl_ext_float_atomics: each type's query and bits, then the bits of each operation.
_FLOAT_ATOMICS = {"SINGLE": 32, "DOUBLE": 64, "HALF": 16}
_OPERATIONS = {"Add": 0x20002, "MinMax": 0x40004}


def required_of(device: DeviceInfo, ask: Callable[[Info], int]) -> set[str]:
    """The names of capabilities, extensions and instruction sets. `ask` queries the device."""
    names = {
        x for feature, all_of in REQUIRED.items() if device.has(feature) for x in all_of.split()
    }
    if all(map(device.has, ("spirv_1_1", "opencl_2_2", "sub_group_queries"))):
        names |= {"SubgroupDispatch", *(["PipeStorage"] if device.level == [2, 2] else [])}
    for kind, bits in _FLOAT_ATOMICS.items() if device.has("cl_ext_float_atomics") else ():
        offered = ask(Info[f"DEVICE_{kind}_FP_ATOMIC_CAPABILITIES_EXT"])
        names |= {f"AtomicFloat{bits}{x}EXT" for x, mask in _OPERATIONS.items() if offered & mask}
    return names

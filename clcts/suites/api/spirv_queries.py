"""The SPIR-V that a device says it takes agrees with its other features."""

from clcts.harness import Fixture, Info, Tag

from . import suite
from .spirv_facts import CAPABILITIES

NEEDS = ["cl_khr_spirv_queries", "spirv"]

# What each feature requires: capabilities, SPV_ extensions, and OpenCL. instruction sets.
REQUIRED = {
    "spirv": "Addresses Float16Buffer Int16 Int8 Kernel Linkage Vector16 OpenCL.std",
    "int64": "Int64",
    "images": "Image1D ImageBasic ImageBuffer LiteralSampler Sampled1D SampledBuffer",
    "images_read_write": "ImageReadWrite",
    "__opencl_c_generic_address_space": "GenericPointer",
    "__opencl_c_work_group_collective_functions": "Groups",
    "subgroups": "Groups",
    "pipes": "Pipes",
    "device_queues": "DeviceEnqueue",
    "fp16": "Float16",
    "fp64": "Float64",
    "cl_khr_int64_base_atomics": "Int64Atomics",
    "cl_khr_int64_extended_atomics": "Int64Atomics",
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
FLOAT_ATOMICS = {"SINGLE": 32, "DOUBLE": 64, "HALF": 16}
OPERATIONS = {"Add": 0x20002, "MinMax": 0x40004}


def _versions(t: Fixture) -> list[str]:
    return [
        name.removeprefix("SPIR-V_")
        for name in t.query(t.device_id, Info.DEVICE_IL_VERSION).split()
    ]


def _required(t: Fixture) -> set[str]:
    names = {
        x for feature, all_of in REQUIRED.items() if t.device.has(feature) for x in all_of.split()
    }
    versions = _versions(t)
    if "1.6" in versions:
        names.add("UniformDecoration")
    if "1.1" in versions and t.device.has("opencl_2_2") and t.device.has("sub_group_queries"):
        names |= {"SubgroupDispatch", *(["PipeStorage"] if t.device.level == [2, 2] else [])}
    for kind, bits in FLOAT_ATOMICS.items() if t.device.has("cl_ext_float_atomics") else ():
        offered = t.query(t.device_id, Info[f"DEVICE_{kind}_FP_ATOMIC_CAPABILITIES_EXT"])
        names |= {
            f"AtomicFloat{bits}{name}EXT" for name, mask in OPERATIONS.items() if offered & mask
        }
    return names


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_spirv_query_requirements(t: Fixture) -> None:
    """What the device's features need of SPIR-V is listed."""
    numbers = t.query(t.device_id, Info.DEVICE_SPIRV_CAPABILITIES)
    listed = {CAPABILITIES[number][0] for number in numbers if number in CAPABILITIES}
    for name in Info.DEVICE_SPIRV_EXTENSIONS, Info.DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
        listed |= set(t.query(t.device_id, name))
    lacking = sorted(_required(t) - listed)
    t.expect_answers(not lacking, f"the SPIR-V queries lack {' '.join(lacking)}")


@suite.test(Tag.KHRONOS, needs=NEEDS)
def test_spirv_query_dependencies(t: Fixture) -> None:
    """Each capability that is listed comes with a version or an extension that has it."""
    offered, orphans = {*_versions(t), *t.query(t.device_id, Info.DEVICE_SPIRV_EXTENSIONS)}, []
    for number in t.query(t.device_id, Info.DEVICE_SPIRV_CAPABILITIES):
        name, version, extensions = CAPABILITIES.get(number, ("", "", ""))
        if (sources := {*version.split(), *extensions.split()}) and not sources & offered:
            orphans.append(name)
    t.expect_answers(not orphans, f"nothing that is listed has {' '.join(orphans)}")

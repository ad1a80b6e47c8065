"""Each query's call and the type of its answer, which the Khronos registry does not have."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from functools import cache

from .arguments import ctype_of
from .enums import Info
from .signatures import provider_of

NAME_VERSION_SIZE = 68

_ANSWERS = {
    "clGetPlatformInfo": {
        "char[]": """
            PLATFORM_PROFILE PLATFORM_VERSION PLATFORM_NAME PLATFORM_VENDOR PLATFORM_EXTENSIONS
            PLATFORM_ICD_SUFFIX_KHR
        """,
        "cl_version": "PLATFORM_NUMERIC_VERSION",
        "cl_name_version[]": "PLATFORM_EXTENSIONS_WITH_VERSION",
        "cl_ulong": "PLATFORM_HOST_TIMER_RESOLUTION",
        "cl_platform_command_buffer_capabilities_khr": "PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR",
        "cl_external_memory_handle_type_khr[]": "PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR",
        "cl_semaphore_type_khr[]": "PLATFORM_SEMAPHORE_TYPES_KHR",
        "cl_external_semaphore_handle_type_khr[]": """
            PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
        """,
        "cl_bool": "PLATFORM_UNLOADABLE_KHR",
    },
    "clGetDeviceInfo": {
        "cl_device_type": "DEVICE_TYPE",
        "cl_uint": """
            DEVICE_VENDOR_ID DEVICE_MAX_COMPUTE_UNITS DEVICE_MAX_WORK_ITEM_DIMENSIONS
            DEVICE_PREFERRED_VECTOR_WIDTH_CHAR DEVICE_PREFERRED_VECTOR_WIDTH_SHORT
            DEVICE_PREFERRED_VECTOR_WIDTH_INT DEVICE_PREFERRED_VECTOR_WIDTH_LONG
            DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            DEVICE_PREFERRED_VECTOR_WIDTH_HALF DEVICE_NATIVE_VECTOR_WIDTH_CHAR
            DEVICE_NATIVE_VECTOR_WIDTH_SHORT DEVICE_NATIVE_VECTOR_WIDTH_INT
            DEVICE_NATIVE_VECTOR_WIDTH_LONG DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
            DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE DEVICE_NATIVE_VECTOR_WIDTH_HALF
            DEVICE_MAX_CLOCK_FREQUENCY DEVICE_ADDRESS_BITS DEVICE_MAX_READ_IMAGE_ARGS
            DEVICE_MAX_WRITE_IMAGE_ARGS DEVICE_MAX_READ_WRITE_IMAGE_ARGS DEVICE_MAX_SAMPLERS
            DEVICE_IMAGE_PITCH_ALIGNMENT DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT DEVICE_MAX_PIPE_ARGS
            DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS DEVICE_PIPE_MAX_PACKET_SIZE
            DEVICE_MEM_BASE_ADDR_ALIGN DEVICE_MIN_DATA_TYPE_ALIGN_SIZE
            DEVICE_GLOBAL_MEM_CACHELINE_SIZE DEVICE_MAX_CONSTANT_ARGS
            DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
            DEVICE_MAX_ON_DEVICE_QUEUES DEVICE_MAX_ON_DEVICE_EVENTS DEVICE_PARTITION_MAX_SUB_DEVICES
            DEVICE_REFERENCE_COUNT DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
            DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
            DEVICE_MAX_NUM_SUB_GROUPS DEVICE_NODE_MASK DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR
            DEVICE_MAX_NAMED_BARRIER_COUNT_KHR
        """,
        "size_t[]": """
            DEVICE_MAX_WORK_GROUP_SIZES DEVICE_MAX_WORK_ITEM_SIZES DEVICE_SUB_GROUP_SIZES_INTEL
        """,
        "size_t": """
            DEVICE_MAX_WORK_GROUP_SIZE DEVICE_IMAGE2D_MAX_WIDTH DEVICE_IMAGE2D_MAX_HEIGHT
            DEVICE_IMAGE3D_MAX_WIDTH DEVICE_IMAGE3D_MAX_HEIGHT DEVICE_IMAGE3D_MAX_DEPTH
            DEVICE_IMAGE_MAX_BUFFER_SIZE DEVICE_IMAGE_MAX_ARRAY_SIZE DEVICE_MAX_PARAMETER_SIZE
            DEVICE_MAX_GLOBAL_VARIABLE_SIZE DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE
            DEVICE_PROFILING_TIMER_RESOLUTION DEVICE_PRINTF_BUFFER_SIZE
            DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
        """,
        "cl_ulong": """
            DEVICE_MAX_MEM_ALLOC_SIZE DEVICE_GLOBAL_MEM_CACHE_SIZE DEVICE_GLOBAL_MEM_SIZE
            DEVICE_MAX_CONSTANT_BUFFER_SIZE DEVICE_LOCAL_MEM_SIZE
        """,
        "cl_bool": """
            DEVICE_IMAGE_SUPPORT DEVICE_ERROR_CORRECTION_SUPPORT DEVICE_HOST_UNIFIED_MEMORY
            DEVICE_ENDIAN_LITTLE DEVICE_AVAILABLE DEVICE_COMPILER_AVAILABLE DEVICE_LINKER_AVAILABLE
            DEVICE_PREFERRED_INTEROP_USER_SYNC DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
            DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT
            DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT DEVICE_PIPE_SUPPORT DEVICE_LUID_VALID
        """,
        "char[]": """
            DEVICE_IL_VERSION DEVICE_BUILT_IN_KERNELS DEVICE_NAME DEVICE_VENDOR DRIVER_VERSION
            DEVICE_PROFILE DEVICE_VERSION DEVICE_OPENCL_C_VERSION DEVICE_EXTENSIONS
            DEVICE_LATEST_CONFORMANCE_VERSION_PASSED DEVICE_SPIR_VERSIONS
        """,
        "cl_name_version[]": """
            DEVICE_ILS_WITH_VERSION DEVICE_BUILT_IN_KERNELS_WITH_VERSION
            DEVICE_OPENCL_C_ALL_VERSIONS DEVICE_OPENCL_C_FEATURES DEVICE_EXTENSIONS_WITH_VERSION
        """,
        "cl_device_fp_config": """
            DEVICE_SINGLE_FP_CONFIG DEVICE_DOUBLE_FP_CONFIG DEVICE_HALF_FP_CONFIG
        """,
        "cl_device_mem_cache_type": "DEVICE_GLOBAL_MEM_CACHE_TYPE",
        "cl_device_local_mem_type": "DEVICE_LOCAL_MEM_TYPE",
        "cl_device_exec_capabilities": "DEVICE_EXECUTION_CAPABILITIES",
        "cl_command_queue_properties": """
            DEVICE_QUEUE_PROPERTIES DEVICE_QUEUE_ON_HOST_PROPERTIES
            DEVICE_QUEUE_ON_DEVICE_PROPERTIES DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR
            DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR
        """,
        "cl_platform_id": "DEVICE_PLATFORM",
        "cl_version": "DEVICE_NUMERIC_VERSION DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT",
        "cl_version_khr": "DEVICE_OPENCL_C_NUMERIC_VERSION_KHR",
        "cl_device_id": "DEVICE_PARENT_DEVICE",
        "cl_device_partition_property[]": "DEVICE_PARTITION_PROPERTIES DEVICE_PARTITION_TYPE",
        "cl_device_affinity_domain": "DEVICE_PARTITION_AFFINITY_DOMAIN",
        "cl_device_svm_capabilities": "DEVICE_SVM_CAPABILITIES",
        "cl_device_atomic_capabilities": """
            DEVICE_ATOMIC_MEMORY_CAPABILITIES DEVICE_ATOMIC_FENCE_CAPABILITIES
        """,
        "cl_device_device_enqueue_capabilities": "DEVICE_DEVICE_ENQUEUE_CAPABILITIES",
        "cl_uchar[16]": "DEVICE_UUID DRIVER_UUID",
        "cl_uchar[8]": "DEVICE_LUID",
        "cl_device_integer_dot_product_capabilities": "DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES",
        "cl_uint[6]": """
            DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
            DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
        """,
        "char*[]": "DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS DEVICE_SPIRV_EXTENSIONS",
        "cl_uint[]": "DEVICE_SPIRV_CAPABILITIES",
        "cl_device_command_buffer_capabilities_khr": "DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR",
        "cl_device_id[]": "DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR",
        "cl_mutable_dispatch_fields_khr": "DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR",
        "cl_external_memory_handle_type_khr[]": """
            DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR
            DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
        """,
        "cl_device_kernel_clock_capabilities_khr": "DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR",
        "cl_uint[4]": "DEVICE_PCI_BUS_INFO_KHR",
        "cl_semaphore_type_khr[]": "DEVICE_SEMAPHORE_TYPES_KHR",
        "cl_external_semaphore_handle_type_khr[]": """
            DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
        """,
        "cl_device_terminate_capability_khr": "DEVICE_TERMINATE_CAPABILITY_KHR",
        "cl_device_unified_shared_memory_capabilities_intel": """
            DEVICE_HOST_MEM_CAPABILITIES_INTEL DEVICE_DEVICE_MEM_CAPABILITIES_INTEL
            DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
            DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
            DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL
        """,
        "cl_device_fp_atomic_capabilities_ext": """
            DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT
            DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT
        """,
    },
    "clGetContextInfo": {
        "cl_uint": "CONTEXT_REFERENCE_COUNT CONTEXT_NUM_DEVICES",
        "cl_device_id[]": "CONTEXT_DEVICES",
        "cl_context_properties[]": "CONTEXT_PROPERTIES",
    },
    "clGetCommandQueueInfo": {
        "cl_context": "QUEUE_CONTEXT",
        "cl_device_id": "QUEUE_DEVICE",
        "cl_uint": "QUEUE_REFERENCE_COUNT QUEUE_SIZE",
        "cl_queue_properties[]": "QUEUE_PROPERTIES_ARRAY",
        "cl_command_queue": "QUEUE_DEVICE_DEFAULT",
        "cl_command_queue_properties": "QUEUE_PROPERTIES",
    },
    "clGetImageInfo": {
        "cl_uint[2]": "IMAGE_FORMAT",
        "size_t": """
            IMAGE_ELEMENT_SIZE IMAGE_ROW_PITCH IMAGE_SLICE_PITCH IMAGE_WIDTH IMAGE_HEIGHT
            IMAGE_DEPTH IMAGE_ARRAY_SIZE
        """,
        "cl_mem": "IMAGE_BUFFER",
        "cl_uint": "IMAGE_NUM_MIP_LEVELS IMAGE_NUM_SAMPLES",
    },
    "clGetPipeInfo": {
        "cl_uint": "PIPE_PACKET_SIZE PIPE_MAX_PACKETS",
        "cl_pipe_properties[]": "PIPE_PROPERTIES",
    },
    "clGetMemObjectInfo": {
        "cl_mem_object_type": "MEM_TYPE",
        "cl_mem_flags": "MEM_FLAGS",
        "size_t": "MEM_SIZE MEM_OFFSET",
        "void*": "MEM_HOST_PTR",
        "cl_uint": "MEM_MAP_COUNT MEM_REFERENCE_COUNT",
        "cl_context": "MEM_CONTEXT",
        "cl_mem": "MEM_ASSOCIATED_MEMOBJECT",
        "cl_bool": "MEM_USES_SVM_POINTER",
        "cl_mem_properties[]": "MEM_PROPERTIES",
        "cl_mem_device_address_ext[]": "MEM_DEVICE_ADDRESS_EXT",
    },
    "clGetSamplerInfo": {
        "cl_uint": "SAMPLER_REFERENCE_COUNT",
        "cl_context": "SAMPLER_CONTEXT",
        "cl_sampler_properties[]": "SAMPLER_PROPERTIES",
        "cl_bool": "SAMPLER_NORMALIZED_COORDS",
        "cl_addressing_mode": "SAMPLER_ADDRESSING_MODE",
        "cl_filter_mode": "SAMPLER_FILTER_MODE",
    },
    "clGetProgramInfo": {
        "cl_uint": "PROGRAM_REFERENCE_COUNT PROGRAM_NUM_DEVICES",
        "cl_context": "PROGRAM_CONTEXT",
        "cl_device_id[]": "PROGRAM_DEVICES",
        "char[]": "PROGRAM_SOURCE PROGRAM_KERNEL_NAMES",
        "cl_uchar[]": "PROGRAM_IL",
        "size_t[]": "PROGRAM_BINARY_SIZES",
        "void*[]": "PROGRAM_BINARIES",
        "size_t": "PROGRAM_NUM_KERNELS",
        "cl_bool": "PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT",
    },
    "clGetProgramBuildInfo": {
        "cl_build_status": "PROGRAM_BUILD_STATUS",
        "char[]": "PROGRAM_BUILD_OPTIONS PROGRAM_BUILD_LOG",
        "cl_program_binary_type": "PROGRAM_BINARY_TYPE",
        "size_t": "PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE",
    },
    "clGetKernelInfo": {
        "char[]": "KERNEL_FUNCTION_NAME KERNEL_ATTRIBUTES",
        "cl_uint": "KERNEL_NUM_ARGS KERNEL_REFERENCE_COUNT",
        "cl_context": "KERNEL_CONTEXT",
        "cl_program": "KERNEL_PROGRAM",
    },
    "clGetKernelWorkGroupInfo": {
        "size_t[3]": "KERNEL_GLOBAL_WORK_SIZE KERNEL_COMPILE_WORK_GROUP_SIZE",
        "size_t": "KERNEL_WORK_GROUP_SIZE KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
        "cl_ulong": "KERNEL_LOCAL_MEM_SIZE KERNEL_PRIVATE_MEM_SIZE KERNEL_SPILL_MEM_SIZE_INTEL",
    },
    "clGetKernelArgInfo": {
        "cl_kernel_arg_address_qualifier": "KERNEL_ARG_ADDRESS_QUALIFIER",
        "cl_kernel_arg_access_qualifier": "KERNEL_ARG_ACCESS_QUALIFIER",
        "char[]": "KERNEL_ARG_TYPE_NAME KERNEL_ARG_NAME",
        "cl_kernel_arg_type_qualifier": "KERNEL_ARG_TYPE_QUALIFIER",
    },
    "clGetEventInfo": {
        "cl_command_queue": "EVENT_COMMAND_QUEUE",
        "cl_context": "EVENT_CONTEXT",
        "cl_command_type": "EVENT_COMMAND_TYPE",
        "cl_int": "EVENT_COMMAND_EXECUTION_STATUS",
        "cl_uint": "EVENT_REFERENCE_COUNT",
    },
    "clGetCommandBufferInfoKHR": {
        "cl_uint": "COMMAND_BUFFER_NUM_QUEUES_KHR COMMAND_BUFFER_REFERENCE_COUNT_KHR",
        "cl_command_queue[]": "COMMAND_BUFFER_QUEUES_KHR",
        "cl_command_buffer_state_khr": "COMMAND_BUFFER_STATE_KHR",
        "cl_command_buffer_properties_khr[]": "COMMAND_BUFFER_PROPERTIES_ARRAY_KHR",
        "cl_context": "COMMAND_BUFFER_CONTEXT_KHR",
    },
    "clGetMutableCommandInfoKHR": {
        "cl_command_queue": "MUTABLE_COMMAND_COMMAND_QUEUE_KHR",
        "cl_command_buffer_khr": "MUTABLE_COMMAND_COMMAND_BUFFER_KHR",
        "cl_command_type": "MUTABLE_COMMAND_COMMAND_TYPE_KHR",
        "cl_command_properties_khr[]": "MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR",
        "cl_kernel": "MUTABLE_DISPATCH_KERNEL_KHR",
        "cl_uint": "MUTABLE_DISPATCH_DIMENSIONS_KHR",
        "size_t[]": """
            MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR
            MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR
        """,
    },
    "clGetSemaphoreInfoKHR": {
        "cl_context": "SEMAPHORE_CONTEXT_KHR",
        "cl_uint": "SEMAPHORE_REFERENCE_COUNT_KHR",
        "cl_semaphore_properties_khr[]": "SEMAPHORE_PROPERTIES_KHR",
        "cl_semaphore_type_khr": "SEMAPHORE_TYPE_KHR",
        "cl_semaphore_payload_khr": "SEMAPHORE_PAYLOAD_KHR",
        "cl_device_id[]": "SEMAPHORE_DEVICE_HANDLE_LIST_KHR",
    },
    "clGetMemAllocInfoINTEL": {
        "cl_unified_shared_memory_type_intel": "MEM_ALLOC_TYPE_INTEL",
        "void*": "MEM_ALLOC_BASE_PTR_INTEL",
        "size_t": "MEM_ALLOC_SIZE_INTEL",
        "cl_device_id": "MEM_ALLOC_DEVICE_INTEL",
    },
    "clGetEventProfilingInfo": {
        "cl_ulong": """
            PROFILING_COMMAND_QUEUED PROFILING_COMMAND_SUBMIT PROFILING_COMMAND_START
            PROFILING_COMMAND_END PROFILING_COMMAND_COMPLETE
        """,
    },
}


@dataclass(frozen=True)
class Query:
    """`count` says how many of `c_type` the answer has: None for one alone, and 0 for
    any number."""

    name: Info
    call: str
    c_type: str
    count: int | None

    @property
    def label(self) -> str:
        return self.name.label

    @property
    def needs(self) -> tuple[str, ...]:
        """The version or extension that brought it."""
        return (provider_of(f"CL_{self.name.name}"),)

    @property
    def unit(self) -> int:
        if self.c_type == "cl_name_version":
            return NAME_VERSION_SIZE
        return ctypes.sizeof(ctype_of(self.c_type))

    @property
    def size(self) -> int:
        """In bytes; 0 if it varies."""
        return self.unit * (1 if self.count is None else self.count)

    @property
    def is_pointer(self) -> bool:
        return self.c_type != "cl_name_version" and ctype_of(self.c_type) is ctypes.c_void_p


@cache
def queries() -> dict[Info, Query]:
    found = {}
    for call, by_type in _ANSWERS.items():
        for answer, names in by_type.items():
            c_type, bracket, count = answer.rstrip("]").partition("[")
            for name in map(Info.__getitem__, names.split()):
                found[name] = Query(name, call, c_type, int(count or 0) if bracket else None)
    return found


def queries_of(call: str, *, core: bool = False) -> list[Query]:
    """With `core`, those of extensions are left out."""
    found = (query for query in queries().values() if query.call == call)
    return [query for query in found if not core or query.needs[0].startswith("opencl_")]

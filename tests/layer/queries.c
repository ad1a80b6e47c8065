/* Queries that give a wrong answer. Their names differ between kinds of object, so one table serves. */
#define _GNU_SOURCE
#include "layer.h"

static cl_icd_dispatch next;

enum change { NONE, SET, ADD, CLEAR, SWAP, RESIZE, REFUSE, TRUNCATE, REWRITE, CUT, RESIZE_ALONE, NEED_SPARE };

/* SET, ADD, CLEAR (bits) and SWAP (`number` for `other`) change the number at byte `place`. RESIZE
 * gives the answer `number` bytes, and CUT at most that many letters. TRUNCATE accepts a destination
 * that is too small. REWRITE turns the first `old` into `new`. RESIZE_ALONE adds `number` to a size
 * that is asked for alone. NEED_SPARE refuses a destination that just fits. */
static const struct {
    cl_uint name;
    enum change change;
    long number, other, place;
    const char *old, *new;
} faults[QUIRK_COUNT] = {
#define TEXT(from, to) REWRITE, .old = from, .new = to
    [QUIRK_platform_profile_misspelt] = {CL_PLATFORM_PROFILE, TEXT("_", " ")},
    [QUIRK_platform_version_misspelt] = {CL_PLATFORM_VERSION, TEXT("OpenCL ", "OpenCL")},
    [QUIRK_platform_of_device_null] = {CL_DEVICE_PLATFORM, SET, 0},
    [QUIRK_context_counts_one_device] = {CL_CONTEXT_NUM_DEVICES, SET, 1},
    [QUIRK_context_properties_forgotten] = {CL_CONTEXT_PROPERTIES, RESIZE, 0},
    [QUIRK_pipe_properties_not_empty] = {CL_PIPE_PROPERTIES, RESIZE, 8},
    [QUIRK_queue_properties_lose_profiling] = {CL_QUEUE_PROPERTIES, CLEAR, CL_QUEUE_PROFILING_ENABLE},
    [QUIRK_queue_properties_array_forgotten] = {CL_QUEUE_PROPERTIES_ARRAY, RESIZE, 0},
    [QUIRK_queue_reference_count_stuck] = {CL_QUEUE_REFERENCE_COUNT, SET, 1},
    [QUIRK_sampler_mirrored_reads_repeat] = {CL_SAMPLER_ADDRESSING_MODE, SWAP, CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT},
    [QUIRK_sampler_query_truncates] = {CL_SAMPLER_CONTEXT, TRUNCATE},
    [QUIRK_kernel_name_cut] = {CL_KERNEL_FUNCTION_NAME, CUT, 63},
    [QUIRK_kernel_attributes_lose_hint] = {CL_KERNEL_ATTRIBUTES, TEXT("vec_type_hint", "")},
    [QUIRK_kernel_required_depth_one] = {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, SWAP, 4, 1, 2 * sizeof(size_t)},
    [QUIRK_kernel_local_memory_zero] = {CL_KERNEL_LOCAL_MEM_SIZE, SET, 0},
    [QUIRK_arg_info_unsigned_spelt_out] = {CL_KERNEL_ARG_TYPE_NAME, TEXT("ushort", "unsigned short")},
    [QUIRK_arg_info_loses_restrict] = {CL_KERNEL_ARG_TYPE_QUALIFIER, CLEAR, CL_KERNEL_ARG_TYPE_RESTRICT},
    [QUIRK_arg_info_constant_is_global] = {CL_KERNEL_ARG_ADDRESS_QUALIFIER, SWAP, CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_GLOBAL},
    [QUIRK_arg_info_name_cut] = {CL_KERNEL_ARG_NAME, CUT, 31},
    [QUIRK_sub_group_count_one_more] = {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, ADD, 1},
    [QUIRK_sub_group_local_size_zero] = {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, SET, 0},
    [QUIRK_image_slice_pitch_zero] = {CL_IMAGE_SLICE_PITCH, SET, 0},
    [QUIRK_image_height_one_for_none] = {CL_IMAGE_HEIGHT, SWAP, 0, 1},
    [QUIRK_min_max_samplers_too_low] = {CL_DEVICE_MAX_SAMPLERS, SET, 8},
    [QUIRK_float_config_lacks_infinities] = {CL_DEVICE_SINGLE_FP_CONFIG, CLEAR, CL_FP_INF_NAN},
    [QUIRK_atomic_capabilities_lack_relaxed] = {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CLEAR, CL_DEVICE_ATOMIC_ORDER_RELAXED},
    [QUIRK_program_source_cut] = {CL_PROGRAM_SOURCE, CUT, 4095},
    [QUIRK_program_kernel_names_by_comma] = {CL_PROGRAM_KERNEL_NAMES, TEXT(";", ",")},
    [QUIRK_program_kernel_count_one] = {CL_PROGRAM_NUM_KERNELS, SET, 1},
    [QUIRK_program_library_is_object] = {CL_PROGRAM_BINARY_TYPE, SWAP, CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT},
    [QUIRK_program_options_forgotten] = {CL_PROGRAM_BUILD_OPTIONS, CUT, 0},
    [QUIRK_program_failure_is_none] = {CL_PROGRAM_BUILD_STATUS, SWAP, (cl_uint)CL_BUILD_ERROR, (cl_uint)CL_BUILD_NONE},
    [QUIRK_program_il_forgotten] = {CL_PROGRAM_IL, RESIZE, 0},
    [QUIRK_svm_pointer_not_reported] = {CL_MEM_USES_SVM_POINTER, SET, 0},
    [QUIRK_svm_fill_type_wrong] = {CL_EVENT_COMMAND_TYPE, SWAP, CL_COMMAND_SVM_MEMFILL, CL_COMMAND_FILL_BUFFER},
    [QUIRK_partition_type_forgotten] = {CL_DEVICE_PARTITION_TYPE, RESIZE, 0},
    [QUIRK_partition_parent_null] = {CL_DEVICE_PARENT_DEVICE, SET, 0},
    [QUIRK_partition_reference_count_stuck] = {CL_DEVICE_REFERENCE_COUNT, SET, 1},
    [QUIRK_device_printf_size_narrow] = {CL_DEVICE_PRINTF_BUFFER_SIZE, RESIZE, 4},
    [QUIRK_device_cache_type_unknown] = {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, SET, 3},
    [QUIRK_device_bool_is_two] = {CL_DEVICE_AVAILABLE, SET, 2},
    [QUIRK_device_vendor_id_unanswered] = {CL_DEVICE_VENDOR_ID, REFUSE},
    [QUIRK_device_vendor_truncates] = {CL_DEVICE_VENDOR, TRUNCATE},
    [QUIRK_device_numeric_version_lags] = {CL_DEVICE_NUMERIC_VERSION, SET, CL_MAKE_VERSION(2, 1, 0)},
    [QUIRK_device_versioned_extensions_short] = {CL_DEVICE_EXTENSIONS_WITH_VERSION, RESIZE, 3 * sizeof(cl_name_version)},
    [QUIRK_device_conformance_version_misspelt] = {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, TEXT("-", ".")},
    [QUIRK_device_uuid_short] = {0x106A /* CL_DEVICE_UUID_KHR */, RESIZE, 8},
    [QUIRK_computeinfo_size_alone_lacks_terminator] = {CL_DEVICE_BUILT_IN_KERNELS, RESIZE_ALONE, -1},
    [QUIRK_get_kernel_arg_info_exact_room_refused] = {CL_KERNEL_ARG_NAME, NEED_SPARE},
    [QUIRK_consistency_memory_model_skips_device_scope] = {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, CLEAR, CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    [QUIRK_min_max_constant_buffer_size_overstated] = {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, SET, 8 << 20},
};

static int fault_of(cl_uint name) {
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_on[quirk] && faults[quirk].name == name && faults[quirk].change) return quirk;
    return -1;
}

/* Gives the true answer in `data`, which has spare room, as the fault changes it. */
static cl_int retell(int quirk, char *data, size_t size, ANSWER_PARAMS) {
    __typeof__(faults[0]) fault = faults[quirk];
    long number = 0;
    size_t width = size < sizeof number ? size : sizeof number;
    char *found = fault.old ? strstr(data, fault.old) : NULL;
    memcpy(&number, data + fault.place, width);
    switch (fault.change) {
    case SET: number = fault.number; break;
    case ADD: number += fault.number; break;
    case CLEAR: number &= ~fault.number; break;
    case SWAP: number = number == fault.number ? fault.other : number; break;
    case RESIZE: return answer(data, fault.number, ANSWER);
    case RESIZE_ALONE: return answer(data, value ? size : size + fault.number, ANSWER);
    case NEED_SPARE: return value && room == size ? CL_INVALID_VALUE : answer(data, size, ANSWER);
    case REFUSE: return CL_INVALID_VALUE;
    case TRUNCATE: return answer(data, value && room < size ? room : size, ANSWER);
    case CUT: data[size > fault.number ? fault.number : size] = 0; return answer(data, strlen(data) + 1, ANSWER);
    default:
        if (!found) return answer(data, size, ANSWER);
        memmove(found + strlen(fault.new), found + strlen(fault.old), strlen(found + strlen(fault.old)) + 1);
        memcpy(found, fault.new, strlen(fault.new));
        return answer(data, strlen(data) + 1, ANSWER);
    }
    memcpy(data + fault.place, &number, width);
    return answer(data, size, ANSWER);
}

static cl_int missized(cl_int status, cl_uint name, size_t *size_ret) {
    if (ON(binary_get_size_alone_is_zero) && name == CL_PROGRAM_BINARIES && size_ret) *size_ret = 0;
    if (ON(query_sizes_one_more) && !status && size_ret) ++*size_ret;
    return status;
}

#define QUERIES(X) \
    X(PlatformInfo, (cl_platform_id a, cl_uint name), (a, name)) \
    X(DeviceInfo, (cl_device_id a, cl_uint name), (a, name)) \
    X(ContextInfo, (cl_context a, cl_uint name), (a, name)) \
    X(CommandQueueInfo, (cl_command_queue a, cl_uint name), (a, name)) \
    X(MemObjectInfo, (cl_mem a, cl_uint name), (a, name)) \
    X(ImageInfo, (cl_mem a, cl_uint name), (a, name)) \
    X(PipeInfo, (cl_mem a, cl_uint name), (a, name)) \
    X(SamplerInfo, (cl_sampler a, cl_uint name), (a, name)) \
    X(EventInfo, (cl_event a, cl_uint name), (a, name)) \
    X(ProgramInfo, (cl_program a, cl_uint name), (a, name)) \
    X(ProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint name), (a, b, name)) \
    X(KernelInfo, (cl_kernel a, cl_uint name), (a, name)) \
    X(KernelArgInfo, (cl_kernel a, cl_uint b, cl_uint name), (a, b, name)) \
    X(KernelWorkGroupInfo, (cl_kernel a, cl_device_id b, cl_uint name), (a, b, name)) \
    X(KernelSubGroupInfo, (cl_kernel a, cl_device_id b, cl_uint name, size_t c, const void *d), (a, b, name, c, d))

#define WRAP(call, params, args) \
    static cl_int wrap_##call(LIST params, ANSWER_PARAMS) { \
        int quirk = fault_of(name); \
        size_t size = 0; \
        if (quirk < 0 || next.clGet##call(LIST args, 0, NULL, &size)) \
            return missized(next.clGet##call(LIST args, ANSWER), name, size_ret); \
        char *data = calloc(1, size + 256); \
        cl_int status = next.clGet##call(LIST args, size, data, NULL); \
        status = status ? status : retell(quirk, data, size, ANSWER); \
        free(data); \
        return status; \
    }
QUERIES(WRAP)

void install_queries(cl_icd_dispatch *table) {
    next = *table;
#define INSTALL(call, params, args) table->clGet##call = wrap_##call;
    QUERIES(INSTALL)
}

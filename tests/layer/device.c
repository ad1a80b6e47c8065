/* What the device says of itself, and the limits that follow. */
#include "layer.h"

#define EMBEDDED_ALLOCATION (1 << 20)
#define EMBEDDED_GROUP 4
#define WIDE_ALIGNMENT 4096
#define NUMBER(type, number) answer(&(type){number}, sizeof(type), ANSWER)
#define TEXT(text) answer(text, strlen(text) + 1, ANSWER)

static cl_icd_dispatch next;

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *count) {
    char name[256] = "";
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (ON(listing_crashes) && strstr(name, "Intel")) raise(SIGSEGV);
    while (ON(listing_hangs) && strstr(name, "Intel")) pause();
    return next.clGetDeviceIDs(platform, type, room, devices, count);
}

static const struct { enum quirk quirk; const char *name; } supplied[] = {
    {QUIRK_subgroups, "cl_khr_subgroups"},
    {QUIRK_immutable, "cl_ext_immutable_memory_objects"},
    {QUIRK_async_copies, "cl_khr_async_work_group_copy_fence"},
    {QUIRK_async_copies, "cl_khr_extended_async_copies"},
    {QUIRK_mipmaps, "cl_khr_mipmap_image"},
    {QUIRK_mipmaps, "cl_khr_mipmap_image_writes"},
    {QUIRK_image_extensions, "cl_ext_image_requirements_info"},
    {QUIRK_image_extensions, "cl_ext_image_from_buffer"},
    {QUIRK_image_extensions, "cl_ext_image_raw10_raw12"},
    {QUIRK_semaphores, "cl_khr_semaphore"},
    {QUIRK_semaphores, "cl_khr_external_semaphore"},
    {QUIRK_device_addresses, "cl_ext_buffer_device_address"},
    {QUIRK_cxx, "cl_ext_cxx_for_opencl"},
};
#define EACH_SUPPLIED(i) for (int i = 0; i < sizeof supplied / sizeof *supplied; i++) if (quirk_on[supplied[i].quirk])

static cl_int extensions(cl_device_id device, ANSWER_PARAMS) {
    char text[16384] = "";
    next.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text - 1024, text, NULL);
    EACH_SUPPLIED(i) strcat(strcat(text, " "), supplied[i].name);
    /* The compiler below has these built-ins only from OpenCL C 3.0 on. */
    char *dot = ON(opencl_1_2) ? strstr(text, "cl_khr_integer_dot_product") : NULL;
    if (dot) memset(dot, ' ', strcspn(dot, " "));
    return TEXT(text);
}

static cl_int versioned_extensions(cl_device_id device, ANSWER_PARAMS) {
    cl_name_version list[256] = {0};
    size_t bytes = 0;
    next.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 240 * sizeof *list, list, &bytes);
    size_t count = bytes / sizeof *list;
    EACH_SUPPLIED(i) {
        list[count].version = CL_MAKE_VERSION(1, 0, 0);
        strcpy(list[count++].name, supplied[i].name);
    }
    return answer(list, count * sizeof *list, ANSWER);
}

static cl_int versions_after_1_0(cl_device_id device, ANSWER_PARAMS) {
    cl_name_version list[16];
    size_t bytes = 0, count = 0;
    next.clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof list, list, &bytes);
    for (size_t i = 0; i < bytes / sizeof *list; i++)
        if (list[i].version >= CL_MAKE_VERSION(1, 1, 0)) list[count++] = list[i];
    return answer(list, count * sizeof *list, ANSWER);
}

static cl_int query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (ON(opencl_c_versions_lack_1_0) && name == CL_DEVICE_OPENCL_C_ALL_VERSIONS) return versions_after_1_0(device, ANSWER);
    if (name == CL_DEVICE_EXTENSIONS) return extensions(device, ANSWER);
    EACH_SUPPLIED(i) if (name == CL_DEVICE_EXTENSIONS_WITH_VERSION) return versioned_extensions(device, ANSWER);
    if (ON(hostile_name) && name == CL_DEVICE_NAME)
        return TEXT("<script>alert(1)</script> [bold]\"a\",b */ \x1b[31m\x01\xff\xfe]]> $(id)");
    if (ON(pipe_limit_too_low) && name == CL_DEVICE_MAX_PIPE_ARGS) return NUMBER(cl_uint, 8);
    if (ON(parameter_size_too_low) && name == CL_DEVICE_MAX_PARAMETER_SIZE) return NUMBER(size_t, 512);
    if (ON(printf_buffer_size_too_low) && name == CL_DEVICE_PRINTF_BUFFER_SIZE) return NUMBER(size_t, 1000000);
    if (ON(device_info_events_too_few) && name == CL_DEVICE_MAX_ON_DEVICE_EVENTS) return NUMBER(cl_uint, 1000);
    if (ON(image_support_unanswered) && name == CL_DEVICE_IMAGE_SUPPORT) return CL_INVALID_VALUE;
    if (ON(no_images) && name == CL_DEVICE_IMAGE_SUPPORT) return NUMBER(cl_bool, CL_FALSE);
    if (ON(no_compiler) && (name == CL_DEVICE_COMPILER_AVAILABLE || name == CL_DEVICE_LINKER_AVAILABLE))
        return NUMBER(cl_bool, CL_FALSE);
    if (ON(wide_alignment) && name == CL_DEVICE_MEM_BASE_ADDR_ALIGN)
        return NUMBER(cl_uint, WIDE_ALIGNMENT * 8);
    if (ON(queues_keep_order) && name == CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)
        return NUMBER(cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE);
    if (ON(floats_are_flushed) && name == CL_DEVICE_SINGLE_FP_CONFIG)
        return NUMBER(cl_device_fp_config, CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST);
    if (ON(floats_round_toward_zero) && name == CL_DEVICE_SINGLE_FP_CONFIG)
        return NUMBER(cl_device_fp_config, CL_FP_DENORM | CL_FP_ROUND_TO_ZERO);
    if (ON(floats_round_toward_zero) && name == CL_DEVICE_PROFILE) return TEXT("EMBEDDED_PROFILE");
    if (ON(embedded_profile)) switch (name) {
        case CL_DEVICE_PROFILE: return TEXT("EMBEDDED_PROFILE");
        case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return NUMBER(cl_ulong, EMBEDDED_ALLOCATION);
        case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return NUMBER(cl_ulong, 1024);
        case CL_DEVICE_MAX_WORK_GROUP_SIZE: return NUMBER(size_t, EMBEDDED_GROUP);
        case CL_DEVICE_IMAGE3D_MAX_WIDTH:
        case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
        case CL_DEVICE_IMAGE3D_MAX_DEPTH: return NUMBER(size_t, 0);
    }
    if (ON(opencl_1_2)) {
        if (name == CL_DEVICE_VERSION) return TEXT("OpenCL 1.2 by layer");
        if (name == CL_DEVICE_OPENCL_C_VERSION) return TEXT("OpenCL C 1.2 by layer");
        bool is_later = name >= CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS &&
                        name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
        if (is_later && name != CL_DEVICE_UUID_KHR && name != CL_DRIVER_UUID_KHR &&
            (name < CL_DEVICE_LUID_VALID_KHR || name > CL_DEVICE_NODE_MASK_KHR))
            return CL_INVALID_VALUE;
    }
    cl_int error = next.clGetDeviceInfo(device, name, ANSWER);
    cl_device_partition_property *how = name == CL_DEVICE_PARTITION_TYPE && !error && room ? value : NULL;
    if (ON(partition_by_counts_type_is_equally) && how && *how == CL_DEVICE_PARTITION_BY_COUNTS)
        *how = CL_DEVICE_PARTITION_EQUALLY;
    return error;
}

/* The one device that the latest build named, if it named just one. */
static cl_device_id built_for;

static cl_int build(cl_program program, DEVICES, const char *options, PROGRAM_CALLBACK) {
    built_for = n == 1 && d ? *d : NULL;
    return next.clBuildProgram(program, n, d, options, f, u);
}

static cl_int build_no_source(cl_program program, DEVICES, const char *options, PROGRAM_CALLBACK) {
    size_t size = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    if (size > 1) abort();
    return next.clBuildProgram(program, n, d, options, f, u);
}

static bool was_built_for_parent(cl_command_queue queue) {
    cl_device_id device = NULL, parent = NULL;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, NULL);
    return parent && parent == built_for;
}

static cl_int kernel_query(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                           ANSWER_PARAMS) {
    cl_int error = next.clGetKernelWorkGroupInfo(kernel, device, name, ANSWER);
    if (error || !ON(embedded_profile) || name != CL_KERNEL_WORK_GROUP_SIZE) return error;
    return NUMBER(size_t, EMBEDDED_GROUP);
}

static cl_int sub_group_query(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                              size_t input_size, const void *input, size_t room, void *to, size_t *size) {
    cl_int error = next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, room, to, size);
    if (!error && to && ON(embedded_profile) && name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT &&
        *(size_t *)to > EMBEDDED_GROUP)
        memset(to, 0, room);
    return error;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                     const size_t *global, const size_t *local, SYNC_PARAMS) {
    if (ON(embedded_profile) && local && local[0] * (dims > 1 ? local[1] : 1) > EMBEDDED_GROUP)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (ON(partition_equally_lacks_parents_build) && was_built_for_parent(queue)) return CL_INVALID_PROGRAM_EXECUTABLE;
    if (ON(opencl_1_2) && (!global || !global[0])) return CL_INVALID_GLOBAL_WORK_SIZE;
    return next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
}

static cl_mem create(cl_context context, cl_mem_flags flags, size_t size, void *ptr, cl_int *error) {
    if (ON(embedded_profile) && size > EMBEDDED_ALLOCATION) return refuse(CL_INVALID_BUFFER_SIZE, error);
    return next.clCreateBuffer(context, flags, size, ptr, error);
}

static cl_mem create_sub(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *error) {
    const cl_buffer_region *region = info;
    cl_mem mem = next.clCreateSubBuffer(parent, flags, type, info, error);
    if (!mem || !ON(wide_alignment) || region->origin % WIDE_ALIGNMENT == 0) return mem;
    next.clReleaseMemObject(mem);
    return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *ptr, cl_int *error) {
    if (ON(embedded_profile) && shape && shape->image_type == CL_MEM_OBJECT_IMAGE3D)
        return refuse(CL_INVALID_OPERATION, error);
    return next.clCreateImage(context, flags, format, shape, ptr, error);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     const cl_queue_properties *properties, cl_int *error) {
    if (ON(opencl_1_2)) abort();
    if (ON(queues_keep_order) && properties && properties[0] == CL_QUEUE_PROPERTIES &&
        properties[1] & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return refuse(CL_INVALID_QUEUE_PROPERTIES, error);
    return next.clCreateCommandQueueWithProperties(context, device, properties, error);
}

static void missing(void) {
    static void (*volatile entry)(void);
    entry();
}

void install_device(cl_icd_dispatch *table) {
    next = *table;
    table->clGetDeviceIDs = list_devices;
    table->clGetDeviceInfo = query;
    table->clGetKernelWorkGroupInfo = kernel_query;
    table->clGetKernelSubGroupInfo = sub_group_query;
    table->clEnqueueNDRangeKernel = launch;
    table->clCreateBuffer = create;
    table->clCreateSubBuffer = create_sub;
    table->clCreateImage = create_image;
    table->clCreateCommandQueueWithProperties = create_queue;
    if (ON(partition_equally_lacks_parents_build)) table->clBuildProgram = build;
    if (ON(clone_is_missing)) table->clCloneKernel = (void *)missing;
    if (ON(no_compiler)) table->clBuildProgram = build_no_source, table->clCompileProgram = (void *)abort;
    if (ON(no_images)) {
        table->clCreateImage = (void *)abort;
        table->clCreateSampler = (void *)abort;
        table->clCreateSamplerWithProperties = (void *)abort;
    }
    if (ON(opencl_1_2)) {
        /* The table is in order of version. */
        for (void **later = (void **)&table->clCreatePipe; later < (void **)(table + 1); later++)
            *later = (void *)abort;
    }
}

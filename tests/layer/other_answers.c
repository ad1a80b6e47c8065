/* Answers that are unusual but allowed: the error of a second rule that a call breaks, and those of
 * the first revision of OpenCL 3.0. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int swapped(cl_int status, cl_int usual, cl_int other) { return status == usual ? other : status; }

static void swap(cl_int *error, cl_int usual, cl_int other) {
    if (error) *error = swapped(*error, usual, other);
}

/* second_error_is_given */

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                           cl_uint *count) {
    cl_int status = next.clGetDeviceIDs(platform, type, room, devices, count);
    return type & 31 ? status : swapped(status, CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND);
}

static cl_int partition(cl_device_id device, const cl_device_partition_property *scheme, cl_uint room,
                        cl_device_id *parts, cl_uint *count) {
    cl_int status = next.clCreateSubDevices(device, scheme, room, parts, count);
    return swapped(status, CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE);
}

static cl_context context_from_type(const cl_context_properties *properties, cl_device_type type,
                                    CONTEXT_CALLBACK, cl_int *error) {
    cl_context context = next.clCreateContextFromType(properties, type, f, u, error);
    if (!(type & 31)) swap(error, CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND);
    swap(error, CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE);
    return context;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
    if (properties & CL_QUEUE_ON_DEVICE) return refuse(CL_INVALID_QUEUE_PROPERTIES, error);
    return next.clCreateCommandQueue(context, device, properties, error);
}

static cl_int set_default_queue(cl_context context, cl_device_id device, cl_command_queue queue) {
    return queue ? next.clSetDefaultDeviceCommandQueue(context, device, queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                                cl_int *error) {
    cl_mem mem = next.clCreateSubBuffer(parent, flags, type, region, error);
    swap(error, CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE);
    return mem;
}

static cl_mem create_pipe(cl_context context, cl_mem_flags flags, cl_uint size, cl_uint count,
                          const cl_pipe_properties *properties, cl_int *error) {
    cl_mem pipe = next.clCreatePipe(context, flags, size, count, properties, error);
    swap(error, CL_INVALID_OPERATION, CL_INVALID_PIPE_SIZE);
    return pipe;
}

static cl_program program_from_il(cl_context context, const void *il, size_t size, cl_int *error) {
    cl_program program = next.clCreateProgramWithIL(context, il, size, error);
    swap(error, CL_INVALID_OPERATION, CL_INVALID_VALUE);
    return program;
}

static cl_int specialize(cl_program program, cl_uint id, size_t size, const void *value) {
    cl_int status = next.clSetProgramSpecializationConstant(program, id, size, value);
    if (program) status = swapped(status, CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID);
    return swapped(status, CL_INVALID_OPERATION, CL_INVALID_PROGRAM);
}

/* first_text_of_3_0. Where that has no error for an invalid call, the call aborts. */

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    static const char version[] = "OpenCL 3.0 by layer";
    cl_version number = CL_MAKE_VERSION(3, 0, 5);
    cl_device_type types = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR;
    if (name == CL_DEVICE_VERSION) return answer(version, sizeof version, ANSWER);
    if (name == CL_DEVICE_NUMERIC_VERSION) return answer(&number, sizeof number, ANSWER);
    if (name == CL_DEVICE_TYPE) return answer(&types, sizeof types, ANSWER);
    if (name != CL_DEVICE_OPENCL_C_FEATURES) return next.clGetDeviceInfo(device, name, ANSWER);
    cl_name_version features[256];
    size_t bytes = 0, kept = 0;
    next.clGetDeviceInfo(device, name, sizeof features, features, &bytes);
    for (size_t i = 0; i < bytes / sizeof *features; i++)
        if (!strstr(features[i].name, "program_scope")) features[kept++] = features[i];
    return answer(features, kept * sizeof *features, ANSWER);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *ptr, cl_int *error) {
    cl_mem mem = next.clCreateBuffer(context, flags, size, ptr, error);
    if (ptr && size) swap(error, CL_INVALID_BUFFER_SIZE, CL_INVALID_HOST_PTR);
    return mem;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    cl_int status = next.clSetKernelArg(kernel, index, size, value);
    if (status == CL_INVALID_ARG_SIZE && size == 2) next.clSetKernelArg(kernel, index, 4, &(cl_uint){0});
    bool is_object = status == CL_INVALID_MEM_OBJECT || status == CL_INVALID_SAMPLER || status == CL_INVALID_DEVICE_QUEUE;
    return is_object ? CL_INVALID_ARG_VALUE : status;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    return value ? next.clSetKernelExecInfo(kernel, name, size, value) : CL_INVALID_VALUE;
}

static cl_int sub_group_query(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                              size_t input_size, const void *input, ANSWER_PARAMS) {
    if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE && !input) abort();
    if (name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE && !input) return CL_INVALID_VALUE;
    return next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, ANSWER);
}

static cl_int read_rect(cl_command_queue queue, cl_mem mem, cl_bool block, RECT_PARAMS, void *ptr, SYNC_PARAMS) {
    if (!a || !b || !region) abort();
    return next.clEnqueueReadBufferRect(queue, mem, block, RECT, ptr, SYNC);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *at, const size_t *region,
                         size_t row, size_t slice, void *ptr, SYNC_PARAMS) {
    if (!at || !region || (slice && !image_number(image, CL_IMAGE_SLICE_PITCH))) abort();
    return next.clEnqueueReadImage(queue, image, block, at, region, row, slice, ptr, SYNC);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                      cl_mem_migration_flags flags, SYNC_PARAMS) {
    if (flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) abort();
    return next.clEnqueueSVMMigrateMem(queue, count, pointers, sizes, flags, SYNC);
}

static cl_program link_program(cl_context context, DEVICES, const char *options, cl_uint count,
                               const cl_program *inputs, PROGRAM_CALLBACK, cl_int *error) {
    if (options && strstr(options, "-cl-no-signed-zeros")) return refuse(CL_INVALID_LINKER_OPTIONS, error);
    return next.clLinkProgram(context, n, d, options, count, inputs, f, u, error);
}

void install_other_answers(cl_icd_dispatch *table) {
    next = *table;
    if (ON(second_error_is_given)) {
        table->clGetDeviceIDs = list_devices;
        table->clCreateSubDevices = partition;
        table->clCreateContextFromType = context_from_type;
        table->clCreateCommandQueue = create_queue;
        table->clSetDefaultDeviceCommandQueue = set_default_queue;
        table->clCreateSubBuffer = create_sub_buffer;
        table->clCreatePipe = create_pipe;
        table->clCreateProgramWithIL = program_from_il;
        table->clSetProgramSpecializationConstant = specialize;
    }
    if (ON(first_text_of_3_0)) {
        table->clGetDeviceInfo = device_query;
        table->clCreateBuffer = create_buffer;
        table->clSetKernelArg = set_argument;
        table->clSetKernelExecInfo = set_exec_info;
        table->clGetKernelSubGroupInfo = sub_group_query;
        table->clEnqueueReadBufferRect = read_rect;
        table->clEnqueueReadImage = read_image;
        table->clEnqueueSVMMigrateMem = migrate;
        table->clLinkProgram = link_program;
    }
}

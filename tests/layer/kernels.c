/* Making kernels, setting their arguments, and the ranges that they run over. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_kernel create(cl_program program, const char *name, cl_int *error) {
    if (ON(kernel_long_name_aborts) && name && strlen(name) > 255) abort();
    return next.clCreateKernel(program, name, error);
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
    if (ON(load_two_kernels_count_unwritten) && kernels) count = NULL;
    cl_int status = next.clCreateKernelsInProgram(program, room, kernels, count);
    if (ON(kernels_in_program_repeat_first) && !status && kernels && room > 1) {
        next.clReleaseKernel(kernels[1]);
        kernels[1] = next.clCloneKernel(kernels[0], NULL);
    }
    return status;
}

static cl_kernel clone(cl_kernel kernel, cl_int *error) {
    if (!ON(clone_is_the_original)) return next.clCloneKernel(kernel, error);
    refuse(next.clRetainKernel(kernel), error);
    return kernel;
}

static bool is_named(cl_kernel kernel, const char *wanted) {
    char name[64] = "";
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return !strcmp(name, wanted);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    unsigned char copy[4096];
    if (ON(argument_null_buffer_refused) && size == sizeof(cl_mem) && value && !*(cl_mem *)value)
        return CL_INVALID_MEM_OBJECT;
    if (ON(argument_large_local_refused) && !value && size > 16384) return CL_OUT_OF_RESOURCES;
    if (ON(min_max_parameter_size_overstated) && value && size > 2048) return CL_OUT_OF_RESOURCES;
    if (ON(min_max_constant_buffer_size_overstated) && is_named(kernel, "from_constant") && !index &&
        size_of(*(cl_mem *)value) > 128 << 10)
        return CL_OUT_OF_RESOURCES;
    if (!value || !size || size > sizeof copy) return next.clSetKernelArg(kernel, index, size, value);
    memcpy(copy, value, size);
    if (ON(argument_struct_loses_tail) && size % 16 && size > 16) copy[size - 1] ^= 1;
    if (ON(argument_wide_vector_halved) && size == 128) memcpy(copy + 64, copy, 64);
    if (ON(argument_short_loses_sign) && size == 2) copy[1] &= 0x7f;
    if (ON(argument_100_spoilt) && index == 100 && size != sizeof(cl_mem)) copy[0] ^= 1;
    return next.clSetKernelArg(kernel, index, size, copy);
}

static cl_device_id device_of(cl_command_queue queue) {
    cl_device_id device = NULL;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device;
}

static bool is_on_first_device(cl_command_queue queue) {
    cl_context context = NULL;
    cl_device_id devices[256] = {0};
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    return devices[0] == device_of(queue);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                     const size_t *global, const size_t *local, SYNC_PARAMS) {
    if (!global || dims < 1 || dims > 3) return next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
    size_t start[3] = {0}, items[3] = {1, 1, 1}, group[3] = {1, 1, 1}, most = 0, required[3] = {0};
    memcpy(items, global, dims * sizeof *items);
    if (at) memcpy(start, at, dims * sizeof *start);
    if (local) memcpy(group, local, dims * sizeof *group);
    if (ON(launch_of_largest_group_refused)) {
        next.clGetKernelWorkGroupInfo(kernel, device_of(queue), CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
        if (group[0] * group[1] * group[2] == most) return CL_OUT_OF_RESOURCES;
    }
    if (ON(launch_of_nothing_refused) && !(items[0] && items[1] && items[2])) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (ON(zero_sized_enqueue_does_not_wait) && !(items[0] && items[1] && items[2])) waits = 0, wait_list = NULL;
    if (ON(kernel_required_group_size_ignores_depth) && local) {
        next.clGetKernelWorkGroupInfo(kernel, device_of(queue), CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
        if (required[0] == group[0] && required[1] == group[1]) local = required;
    }
    if (ON(launch_on_second_device_dropped) && !is_on_first_device(queue)) return do_nothing(queue, SYNC);
    if (ON(launch_depth_cut_to_16_bits) && items[2] > 0xffff) items[2] = (items[2] & 0xffff) + 1;
    if (ON(launch_offset_z_dropped)) start[2] = 0;
    if (ON(launch_offset_cut_to_32_bits)) start[0] = (cl_uint)start[0];
    if (ON(launch_implicit_rounds_up) && !local && items[0] > 64) items[0] = round_up(items[0], 2);
    if (ON(launch_explicit_loses_slice) && local && group[2] > 1 && items[2] > group[2]) items[2] -= group[2];
    if (ON(launch_above_a_million_runs_twice) && items[0] * items[1] * items[2] > 1 << 20)
        next.clEnqueueNDRangeKernel(queue, kernel, dims, start, items, local, waits, wait_list, NULL);
    if (ON(groups_are_single) && !local) {
        next.clGetKernelWorkGroupInfo(kernel, device_of(queue), CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
        if (!required[0]) local = group;
    }
    if (ON(launch_does_nothing)) return do_nothing(queue, SYNC);
    return next.clEnqueueNDRangeKernel(queue, kernel, dims, at ? start : NULL, items, local, SYNC);
}

static cl_int task(cl_command_queue queue, cl_kernel kernel, SYNC_PARAMS) {
    return ON(launch_does_nothing) ? do_nothing(queue, SYNC) : next.clEnqueueTask(queue, kernel, SYNC);
}

static cl_int native(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *block, size_t size,
                     cl_uint count, const cl_mem *mems, const void **places, SYNC_PARAMS) {
    if (ON(launch_does_nothing)) return do_nothing(queue, SYNC);
    if (ON(native_kernel_ignores_wait_list)) waits = 0, wait_list = NULL;
    return next.clEnqueueNativeKernel(queue, function, block, size, count, mems, places, SYNC);
}

static cl_int sub_group_query(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name, size_t input_size,
                              const void *input, ANSWER_PARAMS) {
    cl_int status = next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, ANSWER);
    if (ON(sub_group_dispatch_none_for_two) && !status && value && name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT &&
        *(const size_t *)input == 2)
        memset(value, 0, room);
    return status;
}

void install_kernels(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetKernelSubGroupInfo = sub_group_query;
    table->clEnqueueTask = task;
    table->clEnqueueNativeKernel = native;
}

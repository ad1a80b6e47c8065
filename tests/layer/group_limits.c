/* Limits on a work-group that are below CL_DEVICE_MAX_WORK_GROUP_SIZE: on each side, or for each kernel. */
#include "layer.h"

#define KERNEL_GROUP 3
#define SIDES_ARE_LIMITED (ON(group_sides_are_short) || ON(group_sides_are_one))

static size_t sides[3] = {8, 4, 2};
static cl_icd_dispatch next;

static size_t product(cl_uint dims, const size_t *local) {
    size_t items = 1;
    for (cl_uint d = 0; d < dims; d++) items *= local[d];
    return items;
}

/* The items of the kernel's reqd_work_group_size, or 0. */
static size_t required_items(cl_kernel kernel) {
    cl_context context = NULL;
    cl_device_id devices[256] = {0};
    size_t required[3] = {0};
    next.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
    next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    next.clGetKernelWorkGroupInfo(kernel, devices[0], CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    return product(3, required);
}

static cl_int judge(cl_kernel kernel, cl_uint dims, const size_t *local) {
    for (cl_uint d = 0; d < dims; d++)
        if (SIDES_ARE_LIMITED && local[d] > sides[d]) return CL_INVALID_WORK_ITEM_SIZE;
    if (ON(kernel_groups_are_small) && product(dims, local) > KERNEL_GROUP && !required_items(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    return CL_SUCCESS;
}

/* The local size for a launch that gives none. */
static void choose(cl_kernel kernel, cl_uint dims, const size_t *global, size_t *local) {
    for (cl_uint d = 0; d < dims; d++) {
        local[d] = sides[d];
        while (global[d] % local[d] || judge(kernel, d + 1, local)) local[d]--;
    }
}

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (SIDES_ARE_LIMITED && name == CL_DEVICE_MAX_WORK_ITEM_SIZES) return answer(sides, sizeof sides, ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

static cl_int kernel_query(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, ANSWER_PARAMS) {
    cl_int error = next.clGetKernelWorkGroupInfo(kernel, device, name, ANSWER);
    if (error || !ON(kernel_groups_are_small) || name != CL_KERNEL_WORK_GROUP_SIZE) return error;
    size_t most = required_items(kernel);
    if (!most) most = KERNEL_GROUP;
    return answer(&most, sizeof most, ANSWER);
}

static cl_int sub_group_query(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                              size_t input_size, const void *input, ANSWER_PARAMS) {
    cl_int error = next.clGetKernelSubGroupInfo(kernel, device, name, input_size, input, ANSWER);
    if (!error && value && name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT && judge(kernel, 1, value))
        memset(value, 0, room);
    return error;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                     const size_t *global, const size_t *local, SYNC_PARAMS) {
    size_t chosen[3];
    if (kernel && global && dims >= 1 && dims <= 3) {
        if (!local && !required_items(kernel)) {
            choose(kernel, dims, global, chosen);
            local = chosen;
        }
        cl_int error = local ? judge(kernel, dims, local) : CL_SUCCESS;
        if (error) return error;
    }
    return next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
}

static cl_int (*next_suggest)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, size_t *);

static cl_int suggest(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                      const size_t *global, size_t *local) {
    cl_int error = next_suggest(queue, kernel, dims, at, global, local);
    if (!error && global && local && dims <= 3 && !required_items(kernel)) choose(kernel, dims, global, local);
    return error;
}

static void *extension_function(cl_platform_id platform, const char *name) {
    void *function = next.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function || strcmp(name, "clGetKernelSuggestedLocalWorkSizeKHR")) return function;
    next_suggest = function;
    return suggest;
}

void install_group_limits(cl_icd_dispatch *table) {
    if (!SIDES_ARE_LIMITED && !ON(kernel_groups_are_small) && !ON(embedded_profile)) return;
    if (ON(embedded_profile)) sides[0] = 4, sides[1] = sides[2] = 1; /* it chooses no more than it reports */
    if (ON(group_sides_are_one)) sides[0] = sides[1] = sides[2] = 1;
    next = *table;
    table->clGetDeviceInfo = device_query;
    table->clGetKernelWorkGroupInfo = kernel_query;
    table->clGetKernelSubGroupInfo = sub_group_query;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetExtensionFunctionAddressForPlatform = extension_function;
}

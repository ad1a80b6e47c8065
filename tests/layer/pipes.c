/* The host's side of pipes. */
#include "layer.h"

static cl_icd_dispatch next;

static int extra_packets(void) { return ON(pipe_one_too_large) - ON(pipe_one_too_small); }

static cl_mem create(cl_context context, cl_mem_flags flags, cl_uint size, cl_uint capacity,
                     const cl_pipe_properties *properties, cl_int *error) {
    if (ON(pipe_refuses_read_write_flag) && flags == CL_MEM_READ_WRITE) return refuse(CL_INVALID_VALUE, error);
    if (ON(create_needs_error_code)) *(volatile cl_int *)error = 0;
    if (capacity) capacity += extra_packets();
    else if (ON(accepts_empty_pipe)) capacity = 1;
    return next.clCreatePipe(context, flags, size, capacity, properties, error);
}

static cl_int query(cl_mem pipe, cl_pipe_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetPipeInfo(pipe, name, ANSWER);
    cl_uint *number = value;
    if (status) return status;
    if (ON(query_size_ret_wrong) && size_ret && *size_ret == 4) *size_ret = 8;
    if (ON(query_size_alone_is_zero) && size_ret && !value) *size_ret = 0;
    if (number && name == CL_PIPE_MAX_PACKETS) *number -= extra_packets();
    if (number && name == CL_PIPE_PACKET_SIZE && ON(pipe_info_size_rounded)) *number = round_up(*number, 4);
    return status;
}

static cl_int argument_query(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetKernelArgInfo(kernel, index, name, ANSWER);
    if (!status && value && name == CL_KERNEL_ARG_TYPE_QUALIFIER && ON(pipe_argument_unmarked))
        *(cl_kernel_arg_type_qualifier *)value &= ~CL_KERNEL_ARG_TYPE_PIPE;
    cl_kernel_arg_access_qualifier *access = name == CL_KERNEL_ARG_ACCESS_QUALIFIER ? value : NULL;
    if (!status && access && *access == CL_KERNEL_ARG_ACCESS_READ_ONLY && ON(pipe_argument_read_write))
        *access = CL_KERNEL_ARG_ACCESS_READ_WRITE;
    return status;
}

static bool is_pipe(size_t size, const void *value) {
    cl_mem_object_type type = 0;
    if (size != sizeof(cl_mem) || !value || *(const size_t *)value < 1ull << 32) return false;
    driver.clGetMemObjectInfo(*(const cl_mem *)value, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type == CL_MEM_OBJECT_PIPE;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    static cl_kernel last_kernel;
    static cl_mem last_pipe;
    static int pipes;
    if (ON(pipe_last_argument_aliased) && is_pipe(size, value)) {
        pipes = kernel == last_kernel && index ? pipes + 1 : 1;
        last_kernel = kernel;
        if (pipes == 16 && index >= 15) value = &last_pipe;
        else last_pipe = *(const cl_mem *)value;
    }
    return next.clSetKernelArg(kernel, index, size, value);
}

void install_pipes(cl_icd_dispatch *table) {
    next = *table;
    if (!ON(opencl_1_2)) table->clCreatePipe = create;
    table->clGetPipeInfo = query;
    table->clGetKernelArgInfo = argument_query;
    table->clSetKernelArg = set_argument;
}

/* cl_ext_buffer_device_address, for a CPU whose buffers lie where they are mapped. */
#include "layer.h"

enum { PRIVATE_ADDRESS = 0x5000, DEVICE_ADDRESS, DEVICE_POINTERS };

static cl_icd_dispatch next;
static struct { cl_mem mem; char *address; } pinned[1024];
static int pinned_count;

static void CL_CALLBACK unpin(cl_mem mem, void *place) { *(cl_mem *)place = NULL; }

static cl_mem create(cl_context context, const cl_mem_properties *listed, cl_mem_flags flags, size_t size, void *host, cl_int *error) {
    if (!listed || *listed != PRIVATE_ADDRESS) return next.clCreateBufferWithProperties(context, listed, flags, size, host, error);
    cl_device_id devices[64];
    cl_mem mem = next.clCreateBuffer(context, flags, size, host, error);
    next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    cl_command_queue queue = driver.clCreateCommandQueue(context, *devices, 0, NULL);
    int place = pinned_count++ % 1024;
    pinned[place].mem = mem;
    pinned[place].address = driver.clEnqueueMapBuffer(queue, mem, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, NULL);
    driver.clEnqueueUnmapMemObject(queue, mem, pinned[place].address, 0, NULL, NULL);
    driver.clFinish(queue), driver.clReleaseCommandQueue(queue);
    driver.clSetMemObjectDestructorCallback(mem, unpin, &pinned[place].mem);
    return mem;
}

static cl_int query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    if (name != DEVICE_ADDRESS) return next.clGetMemObjectInfo(mem, name, ANSWER);
    cl_uint count = 0;
    next.clGetContextInfo(context_of(mem), CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL);
    for (int i = 0; i < 1024; i++) {
        cl_ulong address = (size_t)pinned[i].address, second = ON(second_device_has_no_address) ? 0 : address;
        if (pinned[i].mem == mem) return answer((cl_ulong[]){address, second}, 8 * count, ANSWER);
    }
    return ON(plain_buffer_has_an_address) ? answer(&(cl_ulong){0}, 8, ANSWER) : CL_INVALID_OPERATION;
}

static cl_int set_pointer(cl_kernel kernel, cl_uint index, cl_ulong address) {
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (!kernel) return CL_INVALID_KERNEL;
    next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL) return CL_INVALID_ARG_INDEX;
    if (ON(device_pointer_is_rounded_down)) address &= ~15ul;
    return next.clSetKernelArgSVMPointer(kernel, index, (void *)address) ? CL_INVALID_ARG_INDEX : CL_SUCCESS;
}

static cl_int set_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    return name == DEVICE_POINTERS ? CL_SUCCESS : next.clSetKernelExecInfo(kernel, name, size, value);
}

static void *entry_point(cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clSetKernelArgDevicePointerEXT")) return set_pointer;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

void install_addresses(cl_icd_dispatch *table) {
    if (!ON(device_addresses)) return;
    next = *table;
    table->clCreateBufferWithProperties = create;
    table->clGetMemObjectInfo = query;
    table->clSetKernelExecInfo = set_info;
    table->clGetExtensionFunctionAddressForPlatform = entry_point;
}

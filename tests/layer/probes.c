/* Drivers that are broken as a whole, or tell what they are given, for the tests of clcts itself. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at, const size_t *global,
                     const size_t *local, SYNC_PARAMS) {
    return CL_OUT_OF_RESOURCES;
}

static cl_int finish(cl_command_queue queue) { return next.clFinish(queue), CL_INVALID_COMMAND_QUEUE; }

static cl_int query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (name == CL_DEVICE_ENDIAN_LITTLE) return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

static cl_context create_context(const cl_context_properties *p, DEVICES, CONTEXT_CALLBACK, cl_int *error) {
    atexit(abort);
    return next.clCreateContext(p, n, d, f, u, error);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings, const size_t *lengths, cl_int *error) {
    for (cl_uint n = 0; n < count; n++) fprintf(stderr, "%zu bytes of source\n", lengths && lengths[n] ? lengths[n] : strlen(strings[n]));
    return next.clCreateProgramWithSource(context, count, strings, lengths, error);
}

void install_probes(cl_icd_dispatch *table) {
    next = *table;
    if (ON(launches_are_refused)) table->clEnqueueNDRangeKernel = launch;
    if (ON(every_queue_is_lost)) table->clFinish = finish;
    if (ON(big_endian)) table->clGetDeviceInfo = query;
    if (ON(every_exit_aborts)) table->clCreateContext = create_context;
    if (ON(sources_are_measured)) table->clCreateProgramWithSource = create_program;
}

/* A driver that refuses what it should, always with the wrong code. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int blur(cl_int status) { return status ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS; }

static void *blur_created(void *made, cl_int *error) {
    if (error) *error = blur(*error);
    return made;
}

#define QUERY(X, name, type) X(cl_int, Get##name##Info, (type o, cl_uint n, ANSWER_PARAMS), (o, n, ANSWER))
#define QUERY_OF_TWO(X, name, type, second) \
    X(cl_int, Get##name##Info, (type o, second s, cl_uint n, ANSWER_PARAMS), (o, s, n, ANSWER))
#define OTHERS(X) \
    QUERY(X, MemObject, cl_mem) QUERY(X, Pipe, cl_mem) QUERY(X, Image, cl_mem) QUERY(X, Event, cl_event) \
    QUERY(X, Platform, cl_platform_id) QUERY(X, Device, cl_device_id) QUERY(X, Context, cl_context) \
    QUERY(X, CommandQueue, cl_command_queue) QUERY(X, Sampler, cl_sampler) QUERY(X, Program, cl_program) \
    QUERY(X, Kernel, cl_kernel) QUERY(X, EventProfiling, cl_event) \
    QUERY_OF_TWO(X, ProgramBuild, cl_program, cl_device_id) QUERY_OF_TWO(X, KernelArg, cl_kernel, cl_uint) \
    QUERY_OF_TWO(X, KernelWorkGroup, cl_kernel, cl_device_id) \
    X(cl_int, GetKernelSubGroupInfo, (cl_kernel k, cl_device_id d, cl_uint n, size_t s, const void *i, \
      ANSWER_PARAMS), (k, d, n, s, i, ANSWER)) \
    X(cl_int, GetDeviceIDs, (cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *d, cl_uint *c), \
      (p, t, n, d, c)) \
    X(cl_int, CreateSubDevices, (cl_device_id o, const cl_device_partition_property *p, cl_uint n, \
      cl_device_id *d, cl_uint *c), (o, p, n, d, c)) \
    X(cl_int, GetDeviceAndHostTimer, (cl_device_id d, cl_ulong *a, cl_ulong *b), (d, a, b)) \
    X(cl_int, GetHostTimer, (cl_device_id d, cl_ulong *a), (d, a)) \
    X(cl_int, GetSupportedImageFormats, (cl_context c, cl_mem_flags f, cl_mem_object_type t, cl_uint n, \
      cl_image_format *l, cl_uint *r), (c, f, t, n, l, r)) \
    X(cl_int, SetContextDestructorCallback, (cl_context c, void(CL_CALLBACK *f)(cl_context, void *), void *u), \
      (c, f, u)) \
    X(cl_int, SetDefaultDeviceCommandQueue, (cl_context c, cl_device_id d, cl_command_queue q), (c, d, q)) \
    X(cl_int, BuildProgram, (cl_program p, DEVICES, const char *o, PROGRAM_CALLBACK), (p, n, d, o, f, u)) \
    X(cl_int, CompileProgram, (cl_program p, DEVICES, const char *o, cl_uint k, const cl_program *h, \
      const char **s, PROGRAM_CALLBACK), (p, n, d, o, k, h, s, f, u)) \
    X(cl_int, SetProgramReleaseCallback, (cl_program p, PROGRAM_CALLBACK), (p, f, u)) \
    X(cl_int, SetProgramSpecializationConstant, (cl_program p, cl_uint i, size_t s, const void *v), (p, i, s, v)) \
    X(cl_int, CreateKernelsInProgram, (cl_program p, cl_uint n, cl_kernel *k, cl_uint *c), (p, n, k, c)) \
    X(cl_int, SetKernelArg, (cl_kernel k, cl_uint i, size_t s, const void *v), (k, i, s, v)) \
    X(cl_int, SetKernelArgSVMPointer, (cl_kernel k, cl_uint i, const void *v), (k, i, v)) \
    X(cl_int, SetKernelExecInfo, (cl_kernel k, cl_uint n, size_t s, const void *v), (k, n, s, v)) \
    X(cl_int, SetUserEventStatus, (cl_event e, cl_int s), (e, s)) \
    X(cl_int, SetEventCallback, (cl_event e, cl_int s, void(CL_CALLBACK *f)(cl_event, cl_int, void *), void *u), \
      (e, s, f, u)) \
    X(cl_int, EnqueueMarker, (cl_command_queue q, cl_event *e), (q, e)) \
    X(cl_int, EnqueueMarkerWithWaitList, (cl_command_queue q, SYNC_PARAMS), (q, SYNC)) \
    X(cl_int, EnqueueBarrierWithWaitList, (cl_command_queue q, SYNC_PARAMS), (q, SYNC)) \
    X(cl_int, WaitForEvents, (cl_uint n, const cl_event *e), (n, e)) \
    X(cl_int, SetMemObjectDestructorCallback, (cl_mem m, void(CL_CALLBACK *f)(cl_mem, void *), void *u), \
      (m, f, u))

#define WRAP_CREATE(type, name, params, args) \
    static type wrap_##name(LIST params, cl_int *error) { \
        return blur_created(next.cl##name(LIST args, error), error); \
    }
#define WRAP_OTHER(type, name, params, args) \
    static type wrap_##name params { return blur(next.cl##name args); }
#define WRAP_ENQUEUE(name, blocks, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        return blur(next.clEnqueue##name(queue, LIST args, SYNC)); \
    }
#define WRAP_MAP(name, blocks, params, args) \
    static void *wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS, cl_int *error) { \
        return blur_created(next.clEnqueue##name(queue, LIST args, SYNC, error), error); \
    }
CREATES(WRAP_CREATE)
OTHERS(WRAP_OTHER)
ENQUEUES(WRAP_ENQUEUE)
RARER_ENQUEUES(WRAP_ENQUEUE)
MAPS(WRAP_MAP)

void install_errors(cl_icd_dispatch *table) {
    if (!ON(errors_all_alike)) return;
    next = *table;
#define INSTALL(type, name, params, args) table->cl##name = wrap_##name;
    CREATES(INSTALL)
    OTHERS(INSTALL)
    ENQUEUES(INSTALL_ENQUEUE)
    RARER_ENQUEUES(INSTALL_ENQUEUE)
    MAPS(INSTALL_ENQUEUE)
}

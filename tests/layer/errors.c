/* A driver that refuses what it should, always with the wrong code. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int blur(cl_int status) { return status ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS; }

static void *blur_created(void *made, cl_int *error) {
    if (error) *error = blur(*error);
    return made;
}

#define CREATES(X) \
    X(cl_mem, CreateBuffer, (cl_context c, cl_mem_flags f, size_t s, void *p), (c, f, s, p)) \
    X(cl_mem, CreateBufferWithProperties, (cl_context c, const cl_mem_properties *m, cl_mem_flags f, \
      size_t s, void *p), (c, m, f, s, p)) \
    X(cl_mem, CreateSubBuffer, (cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *i), \
      (m, f, t, i)) \
    X(cl_mem, CreatePipe, (cl_context c, cl_mem_flags f, cl_uint s, cl_uint n, \
      const cl_pipe_properties *p), (c, f, s, n, p))
#define OTHERS(X) \
    X(cl_int, GetMemObjectInfo, (cl_mem m, cl_mem_info n, ANSWER_PARAMS), (m, n, ANSWER)) \
    X(cl_int, GetPipeInfo, (cl_mem m, cl_pipe_info n, ANSWER_PARAMS), (m, n, ANSWER)) \
    X(cl_int, GetEventInfo, (cl_event e, cl_event_info n, ANSWER_PARAMS), (e, n, ANSWER)) \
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
MAPS(WRAP_MAP)

void install_errors(cl_icd_dispatch *table) {
    if (!ON(errors_all_alike)) return;
    next = *table;
#define INSTALL(type, name, params, args) table->cl##name = wrap_##name;
    CREATES(INSTALL)
    OTHERS(INSTALL)
    ENQUEUES(INSTALL_ENQUEUE)
    MAPS(INSTALL_ENQUEUE)
}

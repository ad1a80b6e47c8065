/* Counts the references that the application takes and gives back. */
#include "layer.h"

static cl_icd_dispatch next;
static _Atomic long taken, released;

static void report(void) {
    fprintf(stderr, "references: %ld taken, %ld held\n", (long)taken, (long)(taken - released));
}

#define RELEASES(X) \
    X(cl_context, Context) X(cl_command_queue, CommandQueue) X(cl_mem, MemObject) \
    X(cl_program, Program) X(cl_kernel, Kernel) X(cl_event, Event) X(cl_device_id, Device) \
    X(cl_sampler, Sampler)

/* A handle may be one that the layer has notes on from an earlier object. */
void forget(void *handle) {
    struct notes *notes = notes_of(handle);
    *notes = (struct notes){.mem = handle, .chain = notes->chain};
}

#define WRAP_CREATE(type, name, params, args) \
    static type wrap_##name(LIST params, cl_int *error) { \
        type made = next.cl##name(LIST args, error); \
        if (made) taken++, forget(made); \
        return made; \
    }
#define WRAP_RELEASE(type, name) \
    static cl_int retain_##name(type object) { return taken++, next.clRetain##name(object); } \
    static cl_int release_##name(type object) { return released++, next.clRelease##name(object); }
#define WRAP_ENQUEUE(name, blocks, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        return counted(next.clEnqueue##name(queue, LIST args, SYNC), event); \
    }
#define WRAP_MAP(name, blocks, params, args) \
    static void *wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS, cl_int *error) { \
        void *ptr = next.clEnqueue##name(queue, LIST args, SYNC, error); \
        return counted(!ptr, event), ptr; \
    }

static cl_int counted(cl_int status, cl_event *event) {
    if (!status && event) taken++;
    return status;
}

CREATES(WRAP_CREATE)
RELEASES(WRAP_RELEASE)
ENQUEUES(WRAP_ENQUEUE)
RARER_ENQUEUES(WRAP_ENQUEUE)
MAPS(WRAP_MAP)

static cl_int marker(cl_command_queue queue, SYNC_PARAMS) {
    return counted(next.clEnqueueMarkerWithWaitList(queue, SYNC), event);
}

static cl_int barrier(cl_command_queue queue, SYNC_PARAMS) {
    return counted(next.clEnqueueBarrierWithWaitList(queue, SYNC), event);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event) {
    return counted(next.clEnqueueMarker(queue, event), event);
}

static cl_int partition(cl_device_id device, const cl_device_partition_property *how, cl_uint room,
                        cl_device_id *parts, cl_uint *count) {
    cl_int status = next.clCreateSubDevices(device, how, room, parts, count);
    if (!status && parts) taken += room;
    return status;
}

void install_references(cl_icd_dispatch *table) {
    next = *table;
#define INSTALL_CREATE(type, name, params, args) table->cl##name = wrap_##name;
    CREATES(INSTALL_CREATE)
    if (!ON(count_references)) return;
#define INSTALL_RELEASE(type, name) \
    table->clRetain##name = retain_##name, table->clRelease##name = release_##name;
    RELEASES(INSTALL_RELEASE)
    ENQUEUES(INSTALL_ENQUEUE)
    RARER_ENQUEUES(INSTALL_ENQUEUE)
    MAPS(INSTALL_ENQUEUE)
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueMarker = old_marker;
    table->clCreateSubDevices = partition;
    atexit(report);
}

/* cl_khr_semaphore, made of markers. A wait must be enqueued after its signal. Of the external
 * kinds, the platform has sync files and opaque ones, and a device only the first. */
#include "layer.h"

enum {
    INVALID_SEMAPHORE = -1142, BINARY = 1, WAIT = 0x2042, SIGNAL,
    CONTEXT = 0x2039, COUNT, PROPERTIES, PAYLOAD, TYPE, EXPORTS = 0x203F, DEVICE_LIST = 0x2053,
    OPAQUE_FD = 0x2055, SYNC_FD = 0x2058,
};
#define NUMBER(type, number) answer(&(type){number}, sizeof(type), ANSWER)

struct semaphore { cl_context context; cl_device_id device; cl_uint count; cl_event signal; cl_ulong listed[16]; int length; };
static cl_icd_dispatch next;
/* The commands' events are kept for good, so that no other gets the address of one. */
static struct { cl_event event; cl_command_type type; } commands[4096];
static int command_count;

static void *create(cl_context context, const cl_ulong *listed, cl_int *error) {
    struct semaphore made = {context, NULL, 1};
    cl_device_id devices[64];
    size_t size;
    int types = 0, imported = 0, exported = 0, named = 0, n = 0;
    if (!context || next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size)) return refuse(CL_INVALID_CONTEXT, error);
    if (!listed) return refuse(CL_INVALID_VALUE, error);
    while (listed[n]) switch (listed[n++]) {
        case TYPE: if (types++ || listed[n++] != BINARY) return refuse(CL_INVALID_PROPERTY, error); break;
        case DEVICE_LIST: while (listed[n++]) made.device = (cl_device_id)listed[n - 1], named++; break;
        case EXPORTS: while (listed[n++]) exported++; break;
        case SYNC_FD: imported++, n++; break;
        case OPAQUE_FD: return refuse(CL_INVALID_DEVICE, error);
        default: return refuse(CL_INVALID_PROPERTY, error);
    }
    bool is_member = false;
    for (int i = 0; i < size / sizeof *devices; i++) is_member |= devices[i] == made.device;
    if (!types || exported > 1) return refuse(CL_INVALID_VALUE, error);
    if (!named && size > sizeof *devices) return refuse(CL_INVALID_PROPERTY, error);
    if (named > 1 || (named && !is_member && !ON(semaphore_takes_foreign_device))) return refuse(CL_INVALID_DEVICE, error);
    if (imported && exported) return refuse(CL_INVALID_OPERATION, error);
    if (!named) made.device = *devices;
    memcpy(made.listed, listed, (made.length = n + 1) * sizeof *listed);
    if (error) *error = CL_SUCCESS;
    return memcpy(malloc(sizeof made), &made, sizeof made);
}

static cl_int retain(struct semaphore *one) { return one ? one->count++, CL_SUCCESS : INVALID_SEMAPHORE; }

static cl_int release(struct semaphore *one) {
    if (!one) return INVALID_SEMAPHORE;
    if (!--one->count) free(one);
    return CL_SUCCESS;
}

static cl_int query(struct semaphore *one, cl_uint name, ANSWER_PARAMS) {
    if (!one) return INVALID_SEMAPHORE;
    switch (name) {
        case CONTEXT: return NUMBER(cl_context, one->context);
        case COUNT: return NUMBER(cl_uint, one->count);
        case PROPERTIES: return answer(one->listed, (one->length - ON(semaphore_properties_lack_their_end)) * sizeof *one->listed, ANSWER);
        case PAYLOAD: return NUMBER(cl_ulong, one->signal && status_of(one->signal) == CL_COMPLETE && !ON(semaphore_payload_stays_0));
        case TYPE: return NUMBER(cl_uint, BINARY);
        case DEVICE_LIST: return NUMBER(cl_device_id, one->device);
    }
    return CL_INVALID_VALUE;
}

static cl_int objection(cl_command_queue queue, cl_uint count, struct semaphore **some, cl_uint waits, const cl_event *wait_list) {
    cl_context context, other;
    cl_device_id device;
    if (!queue) return CL_INVALID_COMMAND_QUEUE;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (!count) return CL_INVALID_VALUE;
    if (!waits != !wait_list) return CL_INVALID_EVENT_WAIT_LIST;
    for (int i = 0; i < count; i++) {
        if (!some[i]) return INVALID_SEMAPHORE;
        if (some[i]->context != context) return CL_INVALID_CONTEXT;
        if (some[i]->device != device) return CL_INVALID_COMMAND_QUEUE;
    }
    for (int i = 0; i < waits; i++) {
        if (!wait_list[i]) return CL_INVALID_EVENT_WAIT_LIST;
        next.clGetEventInfo(wait_list[i], CL_EVENT_CONTEXT, sizeof other, &other, NULL);
        if (other != context) return CL_INVALID_CONTEXT;
        if (status_of(wait_list[i]) < 0) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return CL_SUCCESS;
}

static cl_int enqueue(cl_command_type type, cl_command_queue queue, cl_uint count, struct semaphore **some, SYNC_PARAMS) {
    cl_int error = objection(queue, count, some, waits, wait_list);
    if (error) return error;
    /* With a list that is never empty, a marker does not wait for all before it. */
    cl_event list[64] = {next.clCreateUserEvent(some[0]->context, NULL)}, made;
    cl_uint length = 1;
    next.clSetUserEventStatus(*list, CL_COMPLETE);
    if (!(type == SIGNAL ? ON(semaphore_signal_ignores_wait_list) : ON(semaphore_wait_ignores_wait_list)))
        for (int i = 0; i < waits; i++) list[length++] = wait_list[i];
    for (int i = 0; type == WAIT && i < count; i++) {
        bool is_heeded = !ON(semaphore_wait_never_waits) && !(i && ON(semaphore_wait_heeds_first_only));
        if (some[i]->signal && is_heeded) list[length++] = some[i]->signal;
        if (!ON(semaphore_stays_signalled)) some[i]->signal = NULL;
    }
    error = next.clEnqueueMarkerWithWaitList(queue, length, list, &made);
    next.clReleaseEvent(*list);
    if (error) return error;
    for (int i = 0; type == SIGNAL && i < count; i++)
        if (!some[i]->signal && !(i == 8 && ON(semaphore_ninth_signal_is_early))) some[i]->signal = made;
    int place = command_count++ % 4096;
    commands[place].event = made, commands[place].type = type;
    if (event) next.clRetainEvent(*event = made);
    return CL_SUCCESS;
}

static cl_int signal_all(cl_command_queue queue, cl_uint count, struct semaphore **some, const cl_ulong *payloads, SYNC_PARAMS) {
    return enqueue(SIGNAL, queue, count, some, SYNC);
}

static cl_int wait_for_all(cl_command_queue queue, cl_uint count, struct semaphore **some, const cl_ulong *payloads, SYNC_PARAMS) {
    return enqueue(WAIT, queue, count, some, SYNC);
}

static cl_int event_query(cl_event event, cl_event_info name, ANSWER_PARAMS) {
    for (int i = 0; name == CL_EVENT_COMMAND_TYPE && i < command_count && i < 4096; i++)
        if (commands[i].event == event) return NUMBER(cl_command_type, commands[i].type);
    return next.clGetEventInfo(event, name, ANSWER);
}

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (name == 0x204C) return NUMBER(cl_uint, BINARY);
    if (name == 0x204D) return NUMBER(cl_uint, SYNC_FD);
    if (name == 0x204E) return answer((cl_uint[]){SYNC_FD, OPAQUE_FD}, 8, ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

static cl_int platform_query(cl_platform_id platform, cl_platform_info name, ANSWER_PARAMS) {
    if (name == 0x2036) return NUMBER(cl_uint, BINARY);
    if (name == 0x2037 || name == 0x2038) return answer((cl_uint[]){SYNC_FD, OPAQUE_FD}, 8, ANSWER);
    return next.clGetPlatformInfo(platform, name, ANSWER);
}

static void *entry_point(cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clCreateSemaphoreWithPropertiesKHR")) return create;
    if (!strcmp(name, "clRetainSemaphoreKHR")) return retain;
    if (!strcmp(name, "clReleaseSemaphoreKHR")) return release;
    if (!strcmp(name, "clGetSemaphoreInfoKHR")) return query;
    if (!strcmp(name, "clEnqueueSignalSemaphoresKHR")) return signal_all;
    if (!strcmp(name, "clEnqueueWaitSemaphoresKHR")) return wait_for_all;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

void install_semaphores(cl_icd_dispatch *table) {
    if (!ON(semaphores)) return;
    next = *table;
    table->clGetExtensionFunctionAddressForPlatform = entry_point;
    table->clGetEventInfo = event_query;
    table->clGetDeviceInfo = device_query;
    table->clGetPlatformInfo = platform_query;
}

/* Wait lists, barriers, markers and flushes. */
#include "layer.h"

#define MAX_WAITS 128

static cl_icd_dispatch next;

/* A deferring driver keeps a queue's commands behind a user event until the queue is flushed. */
static struct { cl_command_queue queue; cl_event gate; } held[1024];
static int held_count;
static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;

static void hold(cl_command_queue queue) {
    cl_context context;
    if (!ON(work_waits_for_flush) && !ON(flush_does_nothing) && !ON(release_wipes_queued_source) &&
        !ON(release_queue_drops_flush))
        return;
    if (next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL)) return;
    pthread_mutex_lock(&held_lock);
    int i = 0;
    while (i < held_count && held[i].queue != queue) i++;
    if (i == held_count) {
        held[held_count++].queue = queue;
        held[i].gate = driver.clCreateUserEvent(context, NULL);
        driver.clEnqueueBarrierWithWaitList(queue, 1, &held[i].gate, NULL);
    }
    pthread_mutex_unlock(&held_lock);
}

static void let_go(cl_command_queue queue) {
    cl_event gates[1024];
    int count = 0;
    pthread_mutex_lock(&held_lock);
    for (int i = held_count - 1; i >= 0; i--) {
        if (held[i].queue != queue && (ON(work_waits_for_flush) || ON(release_queue_drops_flush))) continue;
        gates[count++] = held[i].gate;
        held[i] = held[--held_count];
    }
    pthread_mutex_unlock(&held_lock); /* a callback may come at once, and enqueue */
    while (count--) {
        driver.clSetUserEventStatus(gates[count], CL_COMPLETE);
        driver.clReleaseEvent(gates[count]);
    }
}

static cl_command_queue queue_of(cl_event event) {
    cl_command_queue queue = NULL;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    return queue;
}

static bool ignores_wait_list(const char *call) {
    const struct { const char *call; bool on; } faults[] = {
        {"ReadBuffer", ON(read_ignores_wait_list)},
        {"WriteBuffer", ON(write_ignores_wait_list)},
        {"CopyBuffer", ON(copy_ignores_wait_list)},
        {"FillBuffer", ON(fill_ignores_wait_list)},
        {"MapBuffer", ON(map_ignores_wait_list)},
        {"UnmapMemObject", ON(unmap_ignores_wait_list)},
        {"MigrateMemObjects", ON(migrate_ignores_wait_list)},
        {"NDRangeKernel", ON(launch_ignores_wait_list)},
        {"CopyImage", ON(image_copy_ignores_wait_list)},
        {"Marker", ON(marker_ignores_wait_list)},
        {"Barrier", ON(barrier_ignores_wait_list)},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (faults[i].on && !strcmp(faults[i].call, call)) return true;
    return false;
}

static bool is_running_kernel(cl_event event) {
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type == CL_COMMAND_NDRANGE_KERNEL && status_of(event) < CL_QUEUED;
}

static bool latest_waits;

/* Runs before each enqueue. Returns the wait list that the driver gets, built in `kept`. */
static const cl_event *prepare(const char *call, cl_command_queue queue, bool blocks, cl_uint *waits,
                               const cl_event *list, cl_event *kept, bool has_event) {
    if (blocks) let_go(queue);
    else hold(queue);
    if (strcmp(call, "Marker")) latest_waits = *waits;
    if (!list || !*waits || *waits > MAX_WAITS) return list;
    cl_uint count = 0;
    for (cl_uint i = 0; i < *waits; i++) {
        if (ignores_wait_list(call) || (ON(wait_list_keeps_first) && i > 0) ||
            (ON(wait_list_keeps_last) && i + 1 < *waits) ||
            (ON(wait_list_cut_at_64) && i >= 64) || (ON(wait_list_needs_event) && !has_event) ||
            (ON(wait_list_twins_cancel) && *waits == 2 && list[0] == list[1]) ||
            (ON(wait_list_skips_user_events) && !strcmp(call, "FillImage") && !queue_of(list[i])) ||
            (ON(kernel_skips_other_queues) && !strcmp(call, "NDRangeKernel") && queue_of(list[i]) && queue_of(list[i]) != queue) ||
            (ON(wait_list_skips_running_kernels) && is_running_kernel(list[i])) ||
            (ON(wait_list_skips_other_queues) && queue_of(list[i]) && queue_of(list[i]) != queue))
            continue;
        kept[count++] = list[i];
    }
    *waits = count;
    return count ? kept : NULL;
}

#define PREPARE(call, blocks) \
    cl_event kept[MAX_WAITS]; \
    wait_list = prepare(call, queue, blocks, &waits, wait_list, kept, event)
#define WRAP_ENQUEUE(name, blocks, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        PREPARE(#name, blocks); \
        return next.clEnqueue##name(queue, LIST args, SYNC); \
    }
#define WRAP_MAP(name, blocks, params, args) \
    static void *wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS, cl_int *error) { \
        PREPARE(#name, blocks); \
        return next.clEnqueue##name(queue, LIST args, SYNC, error); \
    }
ENQUEUES(WRAP_ENQUEUE)
MAPS(WRAP_MAP)

static bool is_unordered(cl_command_queue queue) {
    cl_command_queue_properties mode = 0;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof mode, &mode, NULL);
    return mode & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

/* Stands for the latest command by a complete event, if that command waits for nothing. */
static cl_event latest_of(cl_command_queue queue) {
    cl_context context;
    cl_event event;
    if (latest_waits) return driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &event), event;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    driver.clSetUserEventStatus(event = driver.clCreateUserEvent(context, NULL), CL_COMPLETE);
    return event;
}

static cl_int old_barrier(cl_command_queue queue) {
    hold(queue);
    return ON(old_barrier_dropped) ? CL_SUCCESS : next.clEnqueueBarrier(queue);
}

static cl_int marker(cl_command_queue queue, SYNC_PARAMS) {
    PREPARE("Marker", false);
    if (ON(marker_waits_for_latest) && !waits && is_unordered(queue))
        return next.clEnqueueMarkerWithWaitList(queue, 1, &(cl_event){latest_of(queue)}, event);
    bool jumps = ON(marker_with_list_jumps_queue) && waits == 1 && wait_list && status_of(*wait_list) == CL_COMPLETE;
    if (!event || !(jumps || (ON(marker_completes_at_once) && !waits))) return next.clEnqueueMarkerWithWaitList(queue, SYNC);
    cl_context context;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    *event = next.clCreateUserEvent(context, NULL);
    return next.clSetUserEventStatus(*event, CL_COMPLETE);
}

static cl_int barrier(cl_command_queue queue, SYNC_PARAMS) {
    PREPARE("Barrier", false);
    if (ON(barrier_without_event_dropped) && !waits && !event) return CL_SUCCESS;
    if (ON(barrier_holds_nothing)) return next.clEnqueueMarkerWithWaitList(queue, SYNC);
    return next.clEnqueueBarrierWithWaitList(queue, SYNC);
}

static cl_int flush(cl_command_queue queue) {
    if (!ON(flush_does_nothing)) let_go(queue);
    return ON(flush_waits) ? next.clFinish(queue) : next.clFlush(queue);
}

static _Atomic int unset_user_events;

static cl_event create_user_event(cl_context context, cl_int *error) {
    cl_event event = next.clCreateUserEvent(context, error);
    if (event) unset_user_events++;
    return event;
}

static cl_int set_user_event(cl_event event, cl_int status) {
    cl_int result = next.clSetUserEventStatus(event, status);
    if (!result) unset_user_events--;
    return result;
}

static cl_int finish(cl_command_queue queue) {
    let_go(queue);
    return ON(finish_returns_early) && unset_user_events > 0 ? next.clFlush(queue) : next.clFinish(queue);
}

static cl_int release_queue(cl_command_queue queue) {
    if (ON(release_queue_drops_flush)) return CL_SUCCESS;
    let_go(queue);
    return next.clReleaseCommandQueue(queue);
}

static cl_int wait_for(cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; events && i < count; i++) let_go(queue_of(events[i]));
    if (ON(wait_for_skips_last) && count > 16) count--;
    return next.clWaitForEvents(ON(wait_keeps_first) && count ? 1 : count, events);
}

static cl_int event_query(cl_event event, cl_event_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetEventInfo(event, name, ANSWER);
    if (status || !value || name != CL_EVENT_COMMAND_EXECUTION_STATUS || !ON(flush_does_nothing)) return status;
    if (held_count && queue_of(event) && *(cl_int *)value == CL_SUBMITTED) *(cl_int *)value = CL_QUEUED;
    return status;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     const cl_queue_properties *properties, cl_int *error) {
    const cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    if (ON(in_order_queue_reorders)) properties = unordered;
    return next.clCreateCommandQueueWithProperties(context, device, properties, error);
}

void install_ordering(cl_icd_dispatch *table) {
    next = *table;
    ENQUEUES(INSTALL_ENQUEUE)
    MAPS(INSTALL_ENQUEUE)
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueBarrier = old_barrier;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clReleaseCommandQueue = release_queue;
    table->clWaitForEvents = wait_for;
    table->clGetEventInfo = event_query;
    table->clCreateCommandQueueWithProperties = create_queue;
}

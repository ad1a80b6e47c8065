/* Event callbacks, and the calls made from inside them. */
#include "layer.h"

static cl_icd_dispatch next;
static _Thread_local bool inside;

struct call {
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
    void *data;
    cl_event event;
    cl_int status;
};

static void *make_call(void *pointer) {
    struct call *call = pointer;
    usleep(ON(callbacks_take_six_seconds) ? 6000000 : 1000);
    inside = true;
    if (!(ON(callback_dropped_on_release) && notes_of(call->event)->released))
        call->function(call->event, call->status, call->data);
    inside = false;
    driver.clReleaseEvent(call->event);
    free(call);
    return NULL;
}

static void CL_CALLBACK relay(cl_event event, cl_int status, void *pointer) {
    struct call *call = pointer;
    pthread_t thread;
    call->status = ON(callback_error_is_success) && status < 0 ? CL_COMPLETE : status;
    if (ON(callback_given_current_status) && status == CL_SUBMITTED) call->status = CL_RUNNING;
    if (pthread_create(&thread, NULL, make_call, call) == 0) pthread_detach(thread);
}

static cl_int set_callback(cl_event event, cl_int when,
                           void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *data) {
    if (!function || !event) return next.clSetEventCallback(event, when, function, data);
    if (ON(callback_runs_early) && when == CL_COMPLETE) return function(event, when, data), CL_SUCCESS;
    if (ON(callback_runs_twice) && when == CL_COMPLETE) next.clSetEventCallback(event, when, function, data);
    if (ON(callback_late_dropped) && status_of(event) == CL_COMPLETE) return CL_SUCCESS;
    if (ON(callbacks_keep_eight) && ++notes_of(event)->callbacks > 8) return CL_SUCCESS;
    if (!(ON(callbacks_come_late) || ON(callback_error_is_success) || ON(callback_given_current_status) ||
          ON(callback_dropped_on_release) || ON(callback_release_aborts) || ON(callback_cannot_call) ||
          ON(callbacks_take_six_seconds)))
        return next.clSetEventCallback(event, when, function, data);
    struct call *call = malloc(sizeof *call);
    *call = (struct call){function, data, event, 0};
    notes_of(event)->released = false;
    cl_int status = next.clSetEventCallback(event, when, relay, (driver.clRetainEvent(event), call));
    if (status) driver.clReleaseEvent(event);
    return status;
}

static cl_int release_event(cl_event event) {
    if (ON(callback_release_aborts) && inside) abort();
    if (ON(callbacks_keep_eight) || ON(callback_dropped_on_release)) forget(event), notes_of(event)->released = true;
    return next.clReleaseEvent(event);
}

static cl_int release_memory(cl_mem mem) {
    if (ON(callback_release_aborts) && inside) abort();
    return next.clReleaseMemObject(mem);
}

#define REFUSED_INSIDE(X) \
    X(SetUserEventStatus, (cl_event event, cl_int status), (event, status)) \
    X(GetEventInfo, (cl_event event, cl_event_info name, ANSWER_PARAMS), (event, name, ANSWER)) \
    X(EnqueueCopyBuffer, (cl_command_queue queue, cl_mem from, cl_mem to, size_t a, size_t b, size_t size, \
      SYNC_PARAMS), (queue, from, to, a, b, size, SYNC))
#define WRAP(name, params, args) \
    static cl_int wrap_##name params { return inside ? CL_INVALID_OPERATION : next.cl##name args; }
REFUSED_INSIDE(WRAP)

void install_callbacks(cl_icd_dispatch *table) {
    next = *table;
    table->clSetEventCallback = set_callback;
    table->clReleaseEvent = release_event;
    table->clReleaseMemObject = release_memory;
#define INSTALL(name, params, args) table->cl##name = wrap_##name;
    if (ON(callback_cannot_call)) { REFUSED_INSIDE(INSTALL) }
}

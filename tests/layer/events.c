/* Event queries, user events and callbacks. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int query(cl_event event, cl_event_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetEventInfo(event, name, ANSWER);
    if (status) return status;
    if (ON(query_size_ret_wrong) && size_ret && *size_ret == 4) *size_ret = 8;
    if (!value) return status;
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && type != CL_COMMAND_USER) {
        cl_int *state = value;
        if (ON(event_always_complete)) *state = CL_COMPLETE;
        if (ON(event_never_complete) && *state == CL_COMPLETE) *state = CL_RUNNING;
    }
    if (ON(event_type_of_fill_wrong) && name == CL_EVENT_COMMAND_TYPE && type == CL_COMMAND_FILL_BUFFER)
        *(cl_command_type *)value = CL_COMMAND_WRITE_BUFFER;
    if (ON(event_queue_null) && name == CL_EVENT_COMMAND_QUEUE) *(cl_command_queue *)value = NULL;
    return status;
}

static cl_int set_status(cl_event event, cl_int status) {
    return next.clSetUserEventStatus(event, ON(user_event_error_is_success) && status < 0 ? 0 : status);
}

struct call {
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
    void *data;
    cl_event event;
    cl_int status;
};

static void *call_late(void *pointer) {
    struct call *call = pointer;
    usleep(1000);
    call->function(call->event, call->status, call->data);
    driver.clReleaseEvent(call->event);
    free(call);
    return NULL;
}

static void CL_CALLBACK relay(cl_event event, cl_int status, void *pointer) {
    struct call *call = pointer;
    pthread_t thread;
    call->status = ON(callback_error_is_success) && status < 0 ? CL_COMPLETE : status;
    if (pthread_create(&thread, NULL, call_late, call) == 0) pthread_detach(thread);
}

static cl_int set_callback(cl_event event, cl_int when,
                           void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *data) {
    if (!function || !event) return next.clSetEventCallback(event, when, function, data);
    if (ON(callback_runs_early) && when == CL_COMPLETE) return function(event, when, data), CL_SUCCESS;
    if (ON(callback_runs_twice) && when == CL_COMPLETE) next.clSetEventCallback(event, when, function, data);
    if (!ON(callbacks_come_late) && !ON(callback_error_is_success))
        return next.clSetEventCallback(event, when, function, data);
    struct call *call = malloc(sizeof *call);
    *call = (struct call){function, data, event, 0};
    driver.clRetainEvent(event);
    return next.clSetEventCallback(event, when, relay, call);
}

void install_events(cl_icd_dispatch *table) {
    next = *table;
    table->clGetEventInfo = query;
    table->clSetUserEventStatus = set_status;
    table->clSetEventCallback = set_callback;
}

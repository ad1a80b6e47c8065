/* Event queries and user events. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int query(cl_event event, cl_event_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetEventInfo(event, name, ANSWER);
    if (status) return status;
    if (ON(query_size_ret_wrong) && size_ret && *size_ret == 4) *size_ret = 8;
    if (ON(query_size_alone_is_zero) && size_ret && !value) *size_ret = 0;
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
    if (ON(event_type_of_image_fill_wrong) && name == CL_EVENT_COMMAND_TYPE && type == CL_COMMAND_FILL_IMAGE)
        *(cl_command_type *)value = CL_COMMAND_FILL_BUFFER;
    if (ON(event_context_lost) && name == CL_EVENT_CONTEXT && type != CL_COMMAND_USER && !status_of(event))
        *(cl_context *)value = NULL;
    if (ON(event_reference_count_stuck) && name == CL_EVENT_REFERENCE_COUNT) *(cl_uint *)value = 1;
    if (ON(event_queue_null) && name == CL_EVENT_COMMAND_QUEUE) *(cl_command_queue *)value = NULL;
    return status;
}

static cl_int set_status(cl_event event, cl_int status) {
    cl_int result = next.clSetUserEventStatus(event, ON(user_event_error_is_success) && status < 0 ? 0 : status);
    return ON(user_event_set_twice) && result == CL_INVALID_OPERATION ? CL_SUCCESS : result;
}

static cl_int times(cl_event event, cl_profiling_info name, ANSWER_PARAMS) {
    cl_command_type type = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (ON(user_event_has_times) && type == CL_COMMAND_USER) return answer(&(cl_ulong){1}, 8, ANSWER);
    return next.clGetEventProfilingInfo(event, name, ANSWER);
}

static cl_int task_at_once(cl_command_queue queue, cl_kernel kernel, SYNC_PARAMS) {
    return next.clEnqueueTask(queue, kernel, 0, NULL, event);
}

void install_events(cl_icd_dispatch *table) {
    next = *table;
    table->clGetEventInfo = query;
    table->clSetUserEventStatus = set_status;
    table->clGetEventProfilingInfo = times;
    if (ON(userevents_do_not_hold_tasks)) table->clEnqueueTask = task_at_once;
}

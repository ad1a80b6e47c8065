/* The times of commands, and the timers of the device and the host. */
#include "layer.h"

#define COARSE 2000000

static cl_icd_dispatch next;
static cl_event untimed; /* kept, so never reused */

static cl_ulong told(cl_ulong time) { return ON(times_are_coarse) ? time / COARSE * COARSE : time; }

static cl_int profile(cl_event event, cl_profiling_info name, ANSWER_PARAMS) {
    static cl_ulong asked;
    cl_command_type type = 0;
    cl_ulong time, start = 0;
    next.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (ON(times_missing_for_image_copy) && type == CL_COMMAND_COPY_IMAGE) return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (event && event == untimed) return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_int status = next.clGetEventProfilingInfo(event, name, sizeof time, &time, NULL);
    if (ON(times_without_profiling) && status == CL_PROFILING_INFO_NOT_AVAILABLE) time = 1, status = CL_SUCCESS;
    if (status) return status;
    next.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (ON(times_are_0_1_2_3)) time = name - CL_PROFILING_COMMAND_QUEUED;
    if (ON(times_run_backwards)) time = ~time;
    if (ON(times_in_microseconds)) time /= 1000;
    if (ON(times_cut_to_32_bits)) time = (cl_uint)time;
    if (ON(times_of_fill_queued_zero) && type == CL_COMMAND_FILL_BUFFER && name == CL_PROFILING_COMMAND_QUEUED) time = 0;
    if (ON(times_of_unmap_end_early) && type == CL_COMMAND_UNMAP_MEM_OBJECT && name == CL_PROFILING_COMMAND_END) time = start - 1;
    if (ON(times_queued_is_start) && name < CL_PROFILING_COMMAND_START) time = start;
    if (ON(times_complete_is_zero) && name == CL_PROFILING_COMMAND_COMPLETE) time = 0;
    if (ON(times_end_creeps) && name >= CL_PROFILING_COMMAND_END) time += ++asked;
    return answer(&(cl_ulong){told(time)}, sizeof time, ANSWER);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                     const size_t *global, const size_t *local, SYNC_PARAMS) {
    cl_int status = next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
    if (!status && !global && event) driver.clRetainEvent(untimed = *event);
    return status;
}

static cl_int both_timers(cl_device_id device, cl_ulong *on_device, cl_ulong *on_host) {
    cl_int status = next.clGetDeviceAndHostTimer(device, on_device, on_host);
    if (status) return status;
    *on_device = ON(timer_of_device_stands_still) ? 1 : told(*on_device);
    if (ON(timer_of_device_runs_fast)) *on_device += *on_device / 4;
    return CL_SUCCESS;
}

static cl_int host_timer(cl_device_id device, cl_ulong *time) {
    cl_int status = next.clGetHostTimer(device, time);
    if (!status && ON(timer_of_host_has_own_base)) *time += 1000000000;
    return status;
}

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (ON(times_are_coarse) && name == CL_DEVICE_PROFILING_TIMER_RESOLUTION)
        return answer(&(size_t){COARSE}, sizeof(size_t), ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

static cl_int platform_query(cl_platform_id platform, cl_platform_info name, ANSWER_PARAMS) {
    if (ON(timer_resolution_unanswered) && name == CL_PLATFORM_HOST_TIMER_RESOLUTION) return CL_INVALID_VALUE;
    return next.clGetPlatformInfo(platform, name, ANSWER);
}

void install_clocks(cl_icd_dispatch *table) {
    next = *table;
    table->clGetEventProfilingInfo = profile;
    table->clGetDeviceAndHostTimer = both_timers;
    table->clGetHostTimer = host_timer;
    table->clGetDeviceInfo = device_query;
    table->clGetPlatformInfo = platform_query;
    if (ON(profiling_timebase_empty_range_untimed)) table->clEnqueueNDRangeKernel = launch;
}

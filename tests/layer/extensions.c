/* Faults in the calls of command buffers and of unified shared memory. */
#include "layer.h"

#define POINTS_PARAMS cl_uint count, const cl_uint *points, cl_uint *point, void **handle
#define POINTS count, points, point, handle
#define HEAD_PARAMS void *buffer, cl_command_queue queue, const cl_ulong *properties
#define HEAD buffer, queue, properties
#define MUTABLE "cl_khr_command_buffer_mutable_dispatch"

struct setting { cl_uint index; size_t size; const void *value; };
struct config {
    void *command;
    cl_uint arguments, pointers, infos, dimensions;
    const struct setting *argument_list, *pointer_list, *info_list;
    const size_t *offset, *global, *local;
};

static cl_icd_dispatch next;

/* WRAP(type, name, parameters) begins a wrapper. `real_##name` is the driver's. */
#define WRAP(type, name, ...) static type (*real_##name)(__VA_ARGS__); static type wrap_##name(__VA_ARGS__)
/* For the immutable memory that the layer supplies. */
#define IF_MUTABLE(mem) if (mem && notes_of(mem)->immutable_flags) return CL_INVALID_OPERATION

WRAP(cl_int, clCommandFillBufferKHR, HEAD_PARAMS, cl_mem mem, const void *pattern, size_t step, size_t at, size_t size, POINTS_PARAMS) {
    IF_MUTABLE(mem);
    if (ON(recorded_fill_ignores_offset)) at = 0;
    if (ON(recorded_fill_of_64_bytes_repeats_32) && step == 64) step = 32;
    if (ON(recorded_fill_takes_a_handle)) handle = NULL;
    return real_clCommandFillBufferKHR(HEAD, mem, pattern, step, at, size, POINTS);
}

WRAP(cl_int, clCommandCopyBufferKHR, HEAD_PARAMS, cl_mem from, cl_mem to, size_t a, size_t b, size_t size, POINTS_PARAMS) {
    IF_MUTABLE(to);
    if (ON(recorded_copy_swaps_offsets)) return real_clCommandCopyBufferKHR(HEAD, from, to, b, a, size, POINTS);
    if (ON(recorded_copy_drops_sync_points) && points) count = 0, points = NULL;
    return real_clCommandCopyBufferKHR(HEAD, from, to, a, b, size, POINTS);
}

WRAP(cl_int, clCommandCopyBufferRectKHR, HEAD_PARAMS, cl_mem from, cl_mem to, RECT_PARAMS, POINTS_PARAMS) {
    IF_MUTABLE(to);
    if (ON(recorded_rect_has_one_slice_pitch) && a_row && b_row) b_slice = a_slice / a_row * b_row;
    return real_clCommandCopyBufferRectKHR(HEAD, from, to, RECT, POINTS);
}

WRAP(cl_int, clCommandCopyImageKHR, HEAD_PARAMS, cl_mem from, cl_mem to, const size_t *a, const size_t *b, const size_t *region, POINTS_PARAMS) {
    IF_MUTABLE(to);
    if (ON(recorded_image_copy_ignores_first_slice)) return real_clCommandCopyImageKHR(HEAD, from, to, (size_t[]){a[0], a[1], 0}, b, region, POINTS);
    return real_clCommandCopyImageKHR(HEAD, from, to, a, b, region, POINTS);
}

WRAP(cl_int, clCommandCopyImageToBufferKHR, HEAD_PARAMS, cl_mem from, cl_mem to, const size_t *a, const size_t *region, size_t b, POINTS_PARAMS) {
    IF_MUTABLE(to);
    return real_clCommandCopyImageToBufferKHR(HEAD, from, to, a, region, ON(recorded_image_to_buffer_ignores_offset) ? 0 : b, POINTS);
}

WRAP(cl_int, clCommandCopyBufferToImageKHR, HEAD_PARAMS, cl_mem from, cl_mem to, size_t a, const size_t *b, const size_t *region, POINTS_PARAMS) {
    IF_MUTABLE(to);
    return real_clCommandCopyBufferToImageKHR(HEAD, from, to, a, b, region, POINTS);
}

WRAP(cl_int, clCommandFillImageKHR, HEAD_PARAMS, cl_mem to, const void *colour, const size_t *at, const size_t *region, POINTS_PARAMS) {
    IF_MUTABLE(to);
    return real_clCommandFillImageKHR(HEAD, to, colour, at, region, POINTS);
}

WRAP(cl_int, clCommandSVMMemFillKHR, HEAD_PARAMS, void *to, const void *pattern, size_t step, size_t size, POINTS_PARAMS) {
    if (ON(recorded_svm_fill_is_a_pattern_short) && size > step) size -= step;
    return real_clCommandSVMMemFillKHR(HEAD, to, pattern, step, size, POINTS);
}

WRAP(cl_int, clCommandBarrierWithWaitListKHR, HEAD_PARAMS, POINTS_PARAMS) {
    if (ON(recorded_barrier_is_dropped) && buffer && !point) return CL_SUCCESS;
    return real_clCommandBarrierWithWaitListKHR(HEAD, POINTS);
}

WRAP(cl_int, clCommandNDRangeKernelKHR, HEAD_PARAMS, cl_kernel kernel, cl_uint dims, const size_t *at, const size_t *global, const size_t *local, POINTS_PARAMS) {
    if (ON(recorded_launch_ignores_offset)) at = NULL;
    if (ON(recorded_launch_waits_for_first_point_only) && count > 1) count = 1;
    if (ON(recorded_launch_runs_twice) && !handle) real_clCommandNDRangeKernelKHR(HEAD, kernel, dims, at, global, local, count, points, NULL, NULL);
    return real_clCommandNDRangeKernelKHR(HEAD, kernel, dims, at, global, local, POINTS);
}

WRAP(cl_int, clEnqueueCommandBufferKHR, cl_uint count, cl_command_queue *queues, void *buffer, SYNC_PARAMS) {
    if (ON(command_buffer_ignores_wait_list)) waits = 0, wait_list = NULL;
    if (ON(command_buffer_waits_for_first_event_only) && waits > 1) waits = 1;
    if (ON(command_buffer_ignores_substitute) && count == 1 && queues && *queues) count = 0, queues = NULL;
    return real_clEnqueueCommandBufferKHR(count, queues, buffer, SYNC);
}

WRAP(cl_int, clGetCommandBufferInfoKHR, void *buffer, cl_uint name, ANSWER_PARAMS) {
    cl_int error = real_clGetCommandBufferInfoKHR(buffer, name, ANSWER);
    if (ON(command_buffer_state_stays_recording) && name == 0x1297 && !error && value) *(cl_uint *)value = 0;
    return error;
}

WRAP(cl_int, clUpdateMutableCommandsKHR, void *buffer, cl_uint count, const cl_uint *types, const struct config **configs) {
    if (!configs || !count || !*configs) return real_clUpdateMutableCommandsKHR(buffer, count, types, configs);
    struct config first = **configs;
    const struct config *changed[16] = {&first};
    for (int i = 1; i < count && i < 16; i++) changed[i] = configs[i];
    if (ON(update_takes_first_config_only)) count = 1;
    if (ON(update_takes_first_argument_only) && first.arguments > 1) first.arguments = 1;
    if (ON(update_ignores_offset)) first.offset = NULL;
    if (ON(update_ignores_local_size)) first.local = NULL;
    if (ON(update_ignores_global_size_without_dimensions) && !first.dimensions) first.global = NULL;
    if (ON(update_ignores_pointers)) first.pointers = 0, first.pointer_list = NULL;
    if (ON(update_ignores_local_and_null_arguments) && first.arguments && first.argument_list && !first.argument_list->value)
        first.arguments--, first.argument_list = first.arguments ? first.argument_list + 1 : NULL;
    return real_clUpdateMutableCommandsKHR(buffer, count, types, changed);
}

struct link { cl_uint type; const void *next; };
struct linked_config { struct link link; struct config config; };
struct base_config { struct link link; cl_uint count; const struct linked_config *list; };

static cl_int update_by_chain(void *buffer, const struct base_config *base) {
    const struct config *configs[16];
    if (!base || base->link.type || base->link.next || base->count > 16) return CL_INVALID_VALUE;
    for (int i = 0; i < base->count; i++) {
        if (base->list[i].link.type != 1) return CL_INVALID_VALUE;
        configs[i] = &base->list[i].config;
    }
    return real_clUpdateMutableCommandsKHR(buffer, base->count, (cl_uint[16]){0}, configs);
}

WRAP(cl_int, clEnqueueMemFillINTEL, cl_command_queue queue, void *to, const void *pattern, size_t step, size_t size, SYNC_PARAMS) {
    if (ON(usm_fill_of_128_bytes_repeats_64) && step == 128) step = 64;
    if (ON(usm_fill_ignores_wait_list)) waits = 0, wait_list = NULL;
    return real_clEnqueueMemFillINTEL(queue, to, pattern, step, size, SYNC);
}

WRAP(cl_int, clEnqueueMemcpyINTEL, cl_command_queue queue, cl_bool block, void *to, const void *from, size_t size, SYNC_PARAMS) {
    if (ON(usm_long_copy_loses_its_tail) && size > 4096 && !block) size &= ~3;
    return real_clEnqueueMemcpyINTEL(queue, block, to, from, size, SYNC);
}

WRAP(cl_int, clGetMemAllocInfoINTEL, cl_context context, const void *pointer, cl_uint name, ANSWER_PARAMS) {
    cl_int error = real_clGetMemAllocInfoINTEL(context, pointer, name, ANSWER);
    if (error || !value) return error;
    if (ON(usm_base_is_the_pointer) && name == 0x419B && *(void **)value) *(const void **)value = pointer;
    if (ON(usm_size_is_rounded) && name == 0x419C) *(size_t *)value = round_up(*(size_t *)value, 64);
    return error;
}

WRAP(cl_int, clSetKernelArgMemPointerINTEL, cl_kernel kernel, cl_uint index, const void *pointer) {
    if (ON(usm_null_argument_is_ignored) && kernel && !pointer) return CL_SUCCESS;
    if (ON(usm_argument_is_rounded_down)) pointer = (void *)((size_t)pointer & ~3);
    return real_clSetKernelArgMemPointerINTEL(kernel, index, pointer);
}

static void *entry_point(cl_platform_id platform, const char *name) {
    void *found = next.clGetExtensionFunctionAddressForPlatform(platform, name);
    char owner[256] = "";
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof owner, owner, NULL);
    if (!found || !strstr(owner, "Intel")) return found; /* the wrappers have the newest signatures */
    if (ON(entry_point_is_missing) && !strcmp(name, "clEnqueueMemAdviseINTEL")) return NULL;
    if (ON(updates_are_chained) && !strcmp(name, "clUpdateMutableCommandsKHR"))
        return real_clUpdateMutableCommandsKHR = found, update_by_chain;
#define FIND(call) if (!strcmp(name, #call)) return real_##call = found, wrap_##call;
    FIND(clCommandFillBufferKHR) FIND(clCommandCopyBufferKHR) FIND(clCommandCopyBufferRectKHR)
    FIND(clCommandCopyImageKHR) FIND(clCommandCopyImageToBufferKHR) FIND(clCommandSVMMemFillKHR)
    FIND(clCommandCopyBufferToImageKHR) FIND(clCommandFillImageKHR)
    FIND(clCommandBarrierWithWaitListKHR) FIND(clCommandNDRangeKernelKHR) FIND(clEnqueueCommandBufferKHR)
    FIND(clGetCommandBufferInfoKHR) FIND(clUpdateMutableCommandsKHR) FIND(clEnqueueMemFillINTEL)
    FIND(clEnqueueMemcpyINTEL) FIND(clGetMemAllocInfoINTEL) FIND(clSetKernelArgMemPointerINTEL)
    if (ON(usm_blocking_free_does_not_wait) && !strcmp(name, "clMemBlockingFreeINTEL"))
        return next.clGetExtensionFunctionAddressForPlatform(platform, "clMemFreeINTEL");
    return found;
}

static void *old_entry_point(const char *name) {
    return ON(old_entry_points_are_missing) ? NULL : next.clGetExtensionFunctionAddress(name);
}

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    if (ON(cxx) && name == 0x4230) /* the version of C++ for OpenCL */
        return answer(&(cl_version){CL_MAKE_VERSION(ON(cxx_version_is_too_new) ? 2021 : 1, 0, 0)}, sizeof(cl_version), ANSWER);
    size_t size = 0;
    cl_int error = next.clGetDeviceInfo(device, name, room, value, &size);
    if (size_ret && !error) *size_ret = size;
    cl_name_version *list = !error && name == CL_DEVICE_EXTENSIONS_WITH_VERSION ? value : NULL;
    for (int i = 0; list && i < size / sizeof *list; i++)
        if (ON(updates_are_chained) && !strcmp(list[i].name, MUTABLE)) list[i].version = CL_MAKE_VERSION(0, 9, 1);
    return error;
}

void install_extensions(cl_icd_dispatch *table) {
    next = *table;
    table->clGetExtensionFunctionAddressForPlatform = entry_point;
    table->clGetExtensionFunctionAddress = old_entry_point;
    if (ON(cxx) || ON(updates_are_chained)) table->clGetDeviceInfo = device_query;
}

/* Short cuts that a driver takes when two numbers are equal, and looks beyond what it is given. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, RECT_PARAMS, SYNC_PARAMS) {
    if (!a || !b || !region) return next.clEnqueueCopyBufferRect(queue, from, to, RECT, SYNC);
    if (ON(rect_flat_if_pitch_is_height) && a_row == b_row && a_row == region[1]) a_row = b_row = a_slice = b_slice = 0;
    if (ON(rect_first_slice_takes_source_pitch) && region[2] == 1 && !b[2] && !b_row && !b_slice) b_row = a_row;
    if (ON(rect_copy_from_sub_buffer_takes_parent) && parent_of(from) && !parent_of(to)) from = parent_of(from);
    if (ON(rect_copy_within_backward_dropped) && from == to && b[2] < a[2]) return do_nothing(queue, SYNC);
    size_t cut[3] = {region[0], region[1] & 0xFFFF, region[2]};
    if (ON(rect_of_megabytes_has_16_bit_height)) region = cut;
    return next.clEnqueueCopyBufferRect(queue, from, to, RECT, SYNC);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t a, size_t b, size_t size, SYNC_PARAMS) {
    if (ON(copy_between_equal_offsets_starts_at_0) && from != to && a == b && a == size) a = b = 0;
    return next.clEnqueueCopyBuffer(queue, from, to, a, b, size, SYNC);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool block, size_t at, size_t size, void *ptr,
                          SYNC_PARAMS) {
    size_t origin = 1;
    if (ON(coinciding_from_first_sub_buffer_refused) && parent_of(mem))
        next.clGetMemObjectInfo(mem, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    if (!origin) return CL_INVALID_MEM_OBJECT;
    if (ON(read_of_second_half_takes_first) && size >= 64 && at == size && at + size == size_of(mem)) at = 0;
    return next.clEnqueueReadBuffer(queue, mem, block, at, size, ptr, SYNC);
}

static cl_int fill(cl_command_queue queue, cl_mem mem, const void *pattern, size_t step, size_t at, size_t size,
                   SYNC_PARAMS) {
    if (ON(fill_loads_pattern_as_vector) && pattern) ((const volatile char *)pattern)[15];
    if (ON(fill_of_second_half_takes_first) && size >= 64 && at == size && at + size == size_of(mem)) at = 0;
    if (ON(fill_passes_over_failed_event) && waits == 1 && wait_list && status_of(*wait_list) < 0) waits = 0, wait_list = NULL;
    return next.clEnqueueFillBuffer(queue, mem, pattern, step, at, size, SYNC);
}

static cl_int read_image(cl_command_queue queue, cl_mem mem, cl_bool block, const size_t *at, const size_t *region,
                         size_t row, size_t slice, void *ptr, SYNC_PARAMS) {
    if (ON(image_read_flat_at_images_pitch) &&
        row == image_number(mem, CL_IMAGE_WIDTH) * image_number(mem, CL_IMAGE_ELEMENT_SIZE))
        row = slice = 0;
    return next.clEnqueueReadImage(queue, mem, block, at, region, row, slice, ptr, SYNC);
}

static cl_int context_query(cl_context context, cl_context_info name, ANSWER_PARAMS) {
    size_t size = 1;
    if (ON(empty_properties_need_size_ret) && name == CL_CONTEXT_PROPERTIES && !size_ret)
        next.clGetContextInfo(context, name, 0, NULL, &size);
    return size ? next.clGetContextInfo(context, name, ANSWER) : CL_INVALID_VALUE;
}

static cl_int release_queue(cl_command_queue queue) {
    cl_int status = next.clReleaseCommandQueue(queue);
    if (ON(queue_release_reads_freed_record)) {
        volatile long *volatile record = calloc(512, sizeof *record);
        void *volatile neighbour = malloc(4096); /* so that the record is not merged with the top of the heap */
        free((void *)record);
        if (record[100]) abort();
        free(neighbour);
    }
    return status;
}

void install_fast_paths(cl_icd_dispatch *table) {
    next = *table;
    table->clEnqueueCopyBufferRect = copy_rect;
    table->clEnqueueCopyBuffer = copy;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueReadImage = read_image;
    table->clGetContextInfo = context_query;
    table->clReleaseCommandQueue = release_queue;
}

/* Reads, writes, copies, fills and launches that move the wrong bytes. */
#include "layer.h"

static cl_icd_dispatch next;

/* A write or fill that still points at the application's memory, and runs with the next call. */
static struct { cl_command_queue queue; cl_mem mem; const void *ptr; size_t step, at, size; } late;

static void catch_up(void) {
    cl_command_queue queue = late.queue;
    if (!queue) return;
    late.queue = NULL;
    if (late.step) next.clEnqueueFillBuffer(queue, late.mem, late.ptr, late.step, late.at, late.size, 0, NULL, NULL);
    else next.clEnqueueWriteBuffer(queue, late.mem, CL_TRUE, late.at, late.size, late.ptr, 0, NULL, NULL);
}

static cl_int postpone(cl_command_queue queue, cl_mem mem, const void *ptr, size_t step, size_t at, size_t size) {
    late = (typeof(late)){queue, mem, ptr, step, at, size};
    return CL_SUCCESS;
}

static bool fits(cl_mem mem, size_t at, size_t size) {
    return at <= size_of(mem) && size <= size_of(mem) - at;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool block, size_t at, size_t size,
                          void *ptr, SYNC_PARAMS) {
    if (ON(read_aborts)) fputs("a last word\n", stderr), abort();
    catch_up();
    if (!ptr || !fits(mem, at, size)) {
        if (ptr && size_of(mem) && ON(accepts_read_past_end)) return do_nothing(queue, SYNC);
        return next.clEnqueueReadBuffer(queue, mem, block, at, size, ptr, SYNC);
    }
    if (ON(host_flag_spreads_to_parent) && notes_of(mem)->has_limited_child) return CL_INVALID_OPERATION;
    if (ON(read_skips_first_byte) && size > 1) at++, size--, ptr = (char *)ptr + 1;
    if (ON(read_ignores_offset)) at = 0;
    if (ON(read_loses_tail) && size > 4) size -= size % 4;
    if (ON(read_overruns) && fits(mem, at, round_up(size, 16))) size = round_up(size, 16);
    if (ON(read_loses_last_chunk) && size > 1 << 20) size -= size % 65536;
    if (ON(read_returns_early) && waits) block = CL_FALSE;
    cl_int status = next.clEnqueueReadBuffer(queue, mem, block, at, size, ptr, SYNC);
    if (!status && block && ON(read_swaps_lanes))
        for (char *pair = ptr, first[4]; pair + 8 <= (char *)ptr + size; pair += 8)
            memcpy(first, pair, 4), memcpy(pair, pair + 4, 4), memcpy(pair + 4, first, 4);
    return status;
}

static void *open_later(void *gate) {
    usleep(20000);
    driver.clSetUserEventStatus(gate, CL_COMPLETE);
    driver.clReleaseEvent(gate);
    return NULL;
}

/* Takes a copy of the data, which is never freed, and writes it 20 ms later. */
static cl_int write_slowly(cl_command_queue queue, cl_mem mem, size_t at, size_t size, const void *ptr, SYNC_PARAMS) {
    cl_event gate = driver.clCreateUserEvent(context_of(mem), NULL);
    pthread_t thread;
    driver.clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    pthread_create(&thread, NULL, open_later, gate);
    pthread_detach(thread);
    return next.clEnqueueWriteBuffer(queue, mem, CL_FALSE, at, size, memcpy(malloc(size), ptr, size), SYNC);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem mem, cl_bool block, size_t at, size_t size,
                           const void *ptr, SYNC_PARAMS) {
    static _Atomic int writes;
    catch_up();
    if (!ptr || !fits(mem, at, size)) return next.clEnqueueWriteBuffer(queue, mem, block, at, size, ptr, SYNC);
    if (ON(write_out_of_resources_once) && ++writes == 500) return CL_OUT_OF_RESOURCES;
    if (ON(write_dropped_on_host_data) && flags_of(mem) & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        return do_nothing(queue, SYNC);
    if (ON(write_reads_host_late) && block && !waits && !event && !(flags_of(mem) & HOST_ACCESS))
        return postpone(queue, mem, ptr, 0, at, size);
    if (ON(small_write_returns_early) && block && size <= 1024) return write_slowly(queue, mem, at, size, ptr, SYNC);
    char *own = NULL;
    next.clGetMemObjectInfo(mem, CL_MEM_HOST_PTR, sizeof own, &own, NULL);
    if (ON(write_in_place_spoils) && own && own + at == ptr) own[at + size - 1] ^= 1;
    if (ON(write_ignores_offset)) at = 0;
    if (ON(write_loses_tail) && size > 4) size -= size % 4;
    if (ON(write_overruns) && fits(mem, at, round_up(size, 16))) size = round_up(size, 16);
    return next.clEnqueueWriteBuffer(queue, mem, block, at, size, ptr, SYNC);
}

static void *crash_later(void *unused) {
    usleep(50000);
    raise(SIGSEGV);
    return unused;
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t a, size_t b, size_t size,
                   SYNC_PARAMS) {
    catch_up();
    if (!fits(from, a, size) || !fits(to, b, size)) return next.clEnqueueCopyBuffer(queue, from, to, a, b, size, SYNC);
    bool stale = notes_of(from)->stale_steps == 2;
    notes_of(from)->copied_from = true;
    notes_of(to)->stale_steps = 0;
    if (ON(copy_crashes_on_one_byte) && size == 1) *(volatile char *)NULL = 0;
    if (ON(copy_crashes_later) && size == 1) pthread_create(&(pthread_t){0}, NULL, crash_later, NULL);
    if (ON(refuses_copy_host_no_access) && flags_of(from) & CL_MEM_HOST_NO_ACCESS) return CL_INVALID_OPERATION;
    if ((ON(copy_within_buffer_dropped) && from == to) || (ON(copy_stale_after_fill_and_migrate) && stale))
        return do_nothing(queue, SYNC);
    if (ON(copy_ignores_source_offset)) a = 0;
    if (ON(copy_rounds_offset)) b -= b % 4;
    if (ON(copy_overruns) && fits(from, a, size + 4) && fits(to, b, size + 4)) size += 4;
    if (ON(copy_loses_last_byte) && size > 1) size--;
    cl_int status = next.clEnqueueCopyBuffer(queue, from, to, a, b, size, SYNC);
    return status == CL_MEM_COPY_OVERLAP && ON(accepts_overlapping_copy) ? do_nothing(queue, SYNC) : status;
}

static cl_int fill(cl_command_queue queue, cl_mem mem, const void *pattern, size_t step, size_t at,
                   size_t size, SYNC_PARAMS) {
    catch_up();
    while (ON(fill_hangs)) pause();
    if (ON(fill_exits)) exit(0);
    if (ON(fill_chatters)) printf("driver says [bold]FAILED[/]\n"), fprintf(stderr, "driver warns\n");
    if (ON(accepts_odd_pattern) && step == 3) return do_nothing(queue, SYNC);
    if (!pattern || !step || step > 128 || step & (step - 1) || at % step || size % step || !fits(mem, at, size))
        return next.clEnqueueFillBuffer(queue, mem, pattern, step, at, size, SYNC);
    notes_of(mem)->stale_steps = 1;
    if (ON(fill_reads_pattern_late) && !waits && !event) return postpone(queue, mem, pattern, step, at, size);
    if ((ON(fill_repeats_first_lane) && step == 16) || (ON(fill_halves_widest_pattern) && step == 128)) step /= 2;
    if (ON(fill_overflows_own_array) && step == 2) {
        volatile char *own = malloc(step);
        own[step] = 0, free((char *)own);
    }
    if (ON(fill_ignores_offset)) at = 0;
    if (ON(fill_overruns) && fits(mem, at, size + step)) size += step;
    if (ON(fill_zeroes_before) && at) next.clEnqueueFillBuffer(queue, mem, "", 1, at - 1, 1, waits, wait_list, NULL);
    return next.clEnqueueFillBuffer(queue, mem, pattern, step, at, size, SYNC);
}

/* Before OpenCL 3.1 that is no error for a read or write, if the slice is large enough. */
static bool takes_uneven_slices(RECT_PARAMS) {
    return ON(opencl_1_2) && region && ((a_row && a_slice % a_row && a_slice >= a_row * region[1]) ||
                                        (b_row && b_slice % b_row && b_slice >= b_row * region[1]));
}

static cl_int read_rect(cl_command_queue queue, cl_mem mem, cl_bool block, RECT_PARAMS, void *ptr, SYNC_PARAMS) {
    const size_t start[3] = {0};
    catch_up();
    if (takes_uneven_slices(RECT)) return do_nothing(queue, SYNC);
    if (ON(rect_read_ignores_host_origin) && b) b = start;
    return next.clEnqueueReadBufferRect(queue, mem, block, RECT, ptr, SYNC);
}

static cl_int write_rect(cl_command_queue queue, cl_mem mem, cl_bool block, RECT_PARAMS, const void *ptr,
                         SYNC_PARAMS) {
    catch_up();
    if (ON(accepts_rect_write_read_only) && flags_of(mem) & CL_MEM_HOST_READ_ONLY) return do_nothing(queue, SYNC);
    if (ON(rect_write_ignores_slice_pitch)) a_slice = 0;
    if (ON(rect_default_row_from_slice) && region && region[1] && !a_row && a_slice) a_row = a_slice, a_slice *= region[1];
    if (takes_uneven_slices(RECT)) return do_nothing(queue, SYNC);
    return next.clEnqueueWriteBufferRect(queue, mem, block, RECT, ptr, SYNC);
}

/* Takes a row off a region that has several. */
static const size_t *without_last_row(const size_t *region, size_t shorter[3]) {
    if (!region || region[1] < 2) return region;
    memcpy(shorter, region, 3 * sizeof *region);
    shorter[1]--;
    return shorter;
}

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, RECT_PARAMS, SYNC_PARAMS) {
    size_t shorter[3];
    catch_up();
    if (ON(refuses_copy_rect_host_flags) && flags_of(to) & CL_MEM_HOST_READ_ONLY) return CL_INVALID_OPERATION;
    if (ON(rect_copy_loses_last_row)) region = without_last_row(region, shorter);
    return next.clEnqueueCopyBufferRect(queue, from, to, RECT, SYNC);
}

static cl_int read_image(cl_command_queue queue, cl_mem mem, cl_bool block, const size_t *at,
                         const size_t *region, size_t row, size_t slice, void *ptr, SYNC_PARAMS) {
    size_t shorter[3];
    if (ON(image_read_returns_early) && waits) block = CL_FALSE;
    if (ON(image_read_loses_last_row)) region = without_last_row(region, shorter);
    return next.clEnqueueReadImage(queue, mem, block, at, region, row, slice, ptr, SYNC);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at,
                     const size_t *global, const size_t *local, SYNC_PARAMS) {
    size_t fewer = global ? global[0] - 1 : 0;
    catch_up();
    if (ON(launch_drops_last_item) && dims == 1 && !local && fewer) global = &fewer;
    size_t shorter[3] = {0};
    if (ON(launch_drops_last_row) && dims == 2 && global && !local && global[1] > 1)
        shorter[0] = global[0], shorter[1] = global[1] - 1, global = shorter;
    return next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
}

#define AFTER_CATCHING_UP(type, name, params, args) \
    static type wrap_##name params { return catch_up(), next.cl##name args; }
#define OTHER_CALLS(X) \
    X(cl_int, Finish, (cl_command_queue queue), (queue)) \
    X(cl_int, Flush, (cl_command_queue queue), (queue)) \
    X(cl_int, ReleaseMemObject, (cl_mem mem), (mem)) \
    X(void *, EnqueueMapBuffer, (cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags, \
      size_t at, size_t size, SYNC_PARAMS, cl_int *error), (queue, mem, block, flags, at, size, SYNC, error))
OTHER_CALLS(AFTER_CATCHING_UP)

void install_transfers(cl_icd_dispatch *table) {
    next = *table;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueReadBufferRect = read_rect;
    table->clEnqueueWriteBufferRect = write_rect;
    table->clEnqueueCopyBufferRect = copy_rect;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueNDRangeKernel = launch;
#define INSTALL_OTHER(type, name, params, args) table->cl##name = wrap_##name;
    OTHER_CALLS(INSTALL_OTHER)
}

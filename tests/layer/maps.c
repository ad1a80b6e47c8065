/* Maps and unmaps, most of them through a staging copy of the driver's own map. */
#include "layer.h"

static cl_icd_dispatch next;

struct stage {
    cl_mem mem;
    char *real, *copy;
    size_t size;
    cl_map_flags flags;
    cl_event loaded;
    struct stage *chain;
};
static struct stage *stages;

/* The events that stand in for staged maps that do not block. They are kept, so never reused. */
static cl_event stand_ins[1 << 16];
static size_t stand_in_count;

static bool is_never_loaded(cl_mem mem) {
    return ON(mem_host_write_only_buffer_map_is_junk) && flags_of(mem) & CL_MEM_HOST_WRITE_ONLY;
}

static bool is_staged(cl_mem mem, cl_map_flags flags) {
    if (ON(mem_host_read_only_subbuffer_map_is_copy)) return parent_of(mem) && flags_of(mem) & CL_MEM_HOST_READ_ONLY;
    if (flags_of(mem) & CL_MEM_USE_HOST_PTR) return ON(map_bypasses_host_ptr);
    if (ON(junk_in_new_memory)) return flags & CL_MAP_WRITE_INVALIDATE_REGION;
    return ON(maps_are_staged) || ON(map_shows_wrong_byte) || ON(map_for_write_shows_junk) || ON(unmap_loses_tail) ||
           ON(map_does_nothing) || ON(unmap_does_nothing) || is_never_loaded(mem);
}

static void load(struct stage *stage) {
    bool junk = stage->flags & CL_MAP_WRITE_INVALIDATE_REGION || ON(map_does_nothing) || is_never_loaded(stage->mem) ||
                (ON(map_for_write_shows_junk) && stage->flags == CL_MAP_WRITE);
    if (!junk) memcpy(stage->copy, stage->real, stage->size);
    if (ON(map_shows_wrong_byte) && stage->flags == CL_MAP_READ) stage->copy[stage->size - 1] ^= 0x10;
}

static void CL_CALLBACK load_when_mapped(cl_event event, cl_int status, void *pointer) {
    struct stage *stage = pointer;
    cl_event loaded = stage->loaded;
    if (status == CL_COMPLETE) load(stage);
    driver.clSetUserEventStatus(loaded, status);
    driver.clReleaseEvent(loaded);
}

static void *map(cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags, size_t at,
                 size_t size, SYNC_PARAMS, cl_int *error) {
    if (ON(maps_limited_to_16) && notes_of(mem)->open_maps == 16) return refuse(CL_MAP_FAILURE, error);
    notes_of(mem)->open_maps++;
    notes_of(mem)->mapped_without_event = !event && flags != CL_MAP_READ;
    if (ON(map_ignores_offset)) at = 0;
    if (ON(map_returns_early) && waits) block = CL_FALSE;
    if (ON(map_invalidates_neighbours) && flags & CL_MAP_WRITE_INVALIDATE_REGION && at)
        scribble(queue, mem, at - 1, 1, waits, wait_list, NULL);
    if (!size || !is_staged(mem, flags)) return next.clEnqueueMapBuffer(queue, mem, block, flags, at, size, SYNC, error);

    cl_event mapped = NULL;
    char *real = next.clEnqueueMapBuffer(queue, mem, block, flags, at, size, waits, wait_list,
                                         block ? event : &mapped, error);
    if (!real) return NULL;
    struct stage *stage = malloc(sizeof *stage);
    *stage = (struct stage){mem, real, aligned_alloc(128, round_up(size, 128)), size, flags, NULL, stages};
    stages = stage;
    memset(stage->copy, 0xdb, size);
    if (block) return load(stage), stage->copy;

    stage->loaded = driver.clCreateUserEvent(context_of(mem), NULL);
    driver.clEnqueueMarkerWithWaitList(queue, 1, &stage->loaded, event);
    if (event && stand_in_count < sizeof stand_ins / sizeof *stand_ins)
        driver.clRetainEvent(stand_ins[stand_in_count++] = *event);
    driver.clSetEventCallback(mapped, CL_COMPLETE, load_when_mapped, stage);
    driver.clReleaseEvent(mapped);
    return stage->copy;
}

static cl_int unmap(cl_command_queue queue, cl_mem mem, void *ptr, SYNC_PARAMS) {
    notes_of(mem)->open_maps--;
    if (ON(waitlists_unmap_in_host_memory_early) && flags_of(mem) & CL_MEM_ALLOC_HOST_PTR) waits = 0, wait_list = NULL;
    if (ON(unmap_with_event_loses_byte) && event && notes_of(mem)->mapped_without_event) *(char *)ptr ^= 1;
    struct stage **place = &stages;
    while (*place && ((*place)->copy != ptr || (*place)->mem != mem)) place = &(*place)->chain;
    struct stage *stage = *place;
    if (stage) {
        size_t size = ON(unmap_loses_tail) ? stage->size / 4 * 4 : stage->size;
        if (stage->flags != CL_MAP_READ && !ON(unmap_does_nothing)) memcpy(stage->real, stage->copy, size);
        ptr = stage->real;
        *place = stage->chain;
        if (!stage->loaded) free(stage->copy), free(stage); /* otherwise the map may not have run yet */
    }
    cl_int status = next.clEnqueueUnmapMemObject(queue, mem, ptr, SYNC);
    if (!status && ON(unmap_ends_twin_map) && !waits) next.clEnqueueUnmapMemObject(queue, mem, ptr, 0, NULL, NULL);
    return status;
}

static cl_int event_query(cl_event event, cl_event_info name, ANSWER_PARAMS) {
    for (size_t i = 0; name == CL_EVENT_COMMAND_TYPE && i < stand_in_count; i++)
        if (stand_ins[i] == event)
            return answer(&(cl_command_type){CL_COMMAND_MAP_BUFFER}, sizeof(cl_command_type), ANSWER);
    return next.clGetEventInfo(event, name, ANSWER);
}

void install_maps(cl_icd_dispatch *table) {
    next = *table;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clGetEventInfo = event_query;
}

/* Making, asking about, migrating and releasing memory objects. */
#include "layer.h"

static cl_icd_dispatch next;

static cl_mem create(cl_context context, cl_mem_flags flags, size_t size, void *ptr, cl_int *error) {
    static _Atomic int made;
    bool copies = ptr && flags & CL_MEM_COPY_HOST_PTR;
    if (ON(create_out_of_memory_once) && ++made == 300) return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    if (ON(accepts_host_no_access)) flags &= ~CL_MEM_HOST_NO_ACCESS;
    if (ON(create_aliases_copied_data) && copies && !(flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR)))
        flags ^= CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR;
    void *cut = NULL;
    if (ON(create_loses_copied_tail) && copies && size % 4 && size < 1 << 30)
        ptr = cut = memcpy(calloc(1, size), ptr, size / 4 * 4);
    cl_mem mem = next.clCreateBuffer(context, flags, size, ptr, error);
    free(cut);
    if (mem && ON(junk_in_new_memory) && !ptr) scribble_now(mem);
    return mem;
}

static cl_mem create_sub(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *error) {
    if (ON(create_needs_error_code)) *(volatile cl_int *)error = 0;
    if (ON(sub_buffer_of_mapped_refused) && notes_of(parent)->open_maps) return refuse(CL_INVALID_OPERATION, error);
    if (!info) return next.clCreateSubBuffer(parent, flags, type, info, error);
    cl_buffer_region region = *(const cl_buffer_region *)info;
    if (ON(sub_buffer_origin_rounded) && region.origin % 128 == 0) region.origin -= region.origin % 256;
    if (ON(accepts_misaligned_sub_buffer)) region.origin -= region.origin % 128;
    if (ON(sub_buffer_last_byte_refused) && region.origin + 1 == size_of(parent)) return refuse(CL_INVALID_VALUE, error);
    notes_of(parent)->has_children = true;
    notes_of(parent)->has_limited_child |= (flags & HOST_ACCESS) != 0;
    return next.clCreateSubBuffer(parent, flags, type, &region, error);
}

static cl_mem create_with(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                          size_t size, void *ptr, cl_int *error) {
    return next.clCreateBufferWithProperties(context, properties, flags & ~CL_MEM_ALLOC_HOST_PTR, size, ptr, error);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *ptr, cl_int *error) {
    if (ON(accepts_image_host_flags)) flags &= ~HOST_ACCESS;
    return next.clCreateImage(context, flags, format, shape, ptr, error);
}

/* Arguments have no type here, so any pointer-sized value above 4 GiB is taken for a handle. */
static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    cl_mem parent = NULL;
    if (ON(sub_buffer_kernel_sees_parent) && value && size == sizeof parent &&
        *(const size_t *)value > 1ull << 32)
        parent = parent_of(*(const cl_mem *)value);
    return next.clSetKernelArg(kernel, index, size, parent ? &parent : value);
}

static cl_int query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    if (ON(query_host_ptr_of_parent) && name == CL_MEM_HOST_PTR && parent_of(mem)) mem = parent_of(mem);
    cl_int status = next.clGetMemObjectInfo(mem, name, ANSWER);
    if (status) return status;
    if (ON(query_size_ret_wrong) && size_ret && *size_ret == 4) *size_ret = 8;
    if (ON(query_size_alone_is_zero) && size_ret && !value) *size_ret = 0;
    if (!value) return status;
    if (ON(query_size_rounded) && name == CL_MEM_SIZE) *(size_t *)value = round_up(*(size_t *)value, 4);
    if (ON(query_offset_zero) && name == CL_MEM_OFFSET) *(size_t *)value = 0;
    if (ON(query_map_count_stuck) && name == CL_MEM_MAP_COUNT) *(cl_uint *)value = 0;
    if (ON(query_reference_count_stuck) && name == CL_MEM_REFERENCE_COUNT) *(cl_uint *)value = 1;
    if (ON(query_flags_not_inherited) && name == CL_MEM_FLAGS && parent_of(mem))
        *(cl_mem_flags *)value &= ~HOST_ACCESS;
    if (ON(query_own_flags_hide_inherited) && name == CL_MEM_FLAGS && parent_of(mem) &&
        (flags_of(mem) ^ flags_of(parent_of(mem))) == CL_MEM_READ_ONLY)
        *(cl_mem_flags *)value &= ~HOST_ACCESS;
    if (ON(pipe_type_is_buffer) && name == CL_MEM_TYPE && *(cl_uint *)value == CL_MEM_OBJECT_PIPE)
        *(cl_uint *)value = CL_MEM_OBJECT_BUFFER;
    return status;
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *mems,
                      cl_mem_migration_flags flags, SYNC_PARAMS) {
    bool undefined = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    for (cl_uint i = 0; mems && i < count; i++) {
        struct notes *notes = notes_of(mems[i]);
        size_t size = size_of(mems[i]);
        if (ON(junk_in_new_memory) && undefined) scribble(queue, mems[i], 0, size, waits, wait_list, NULL);
        if (ON(migrate_list_loses_last) && i && i + 1 == count) scribble(queue, mems[i], 0, 1, waits, wait_list, NULL);
        if (ON(migrate_list_cut_at_32) && i == 32) scribble(queue, mems[i], 0, 1, waits, wait_list, NULL);
        if (!(flags & CL_MIGRATE_MEM_OBJECT_HOST)) continue;
        if (ON(migrate_to_host_loses_byte)) scribble(queue, mems[i], size - 1, 1, waits, wait_list, NULL);
        if (notes->stale_steps == 1) notes->stale_steps = 2;
    }
    return next.clEnqueueMigrateMemObjects(queue, count, mems, flags, SYNC);
}

static cl_int release(cl_mem mem) {
    if (ON(release_crashes_on_one_byte) && size_of(mem) == 1) abort();
    if ((ON(release_wipes_sub_buffers) && notes_of(mem)->has_children) ||
        (ON(release_wipes_queued_source) && notes_of(mem)->copied_from))
        if (!(flags_of(mem) & CL_MEM_USE_HOST_PTR)) scribble_now(mem);
    return next.clReleaseMemObject(mem);
}

static void CL_CALLBACK run_oldest_first(cl_mem mem, void *pointer) {
    struct notes *notes = pointer;
    for (int i = 0; i < notes->destructor_count; i++) notes->destructors[i](mem, notes->destructor_data[i]);
}

static cl_int set_destructor(cl_mem mem, void(CL_CALLBACK *function)(cl_mem, void *), void *data) {
    struct notes *notes = notes_of(mem);
    if (function && ON(destructors_never_run) && !(flags_of(mem) & CL_MEM_USE_HOST_PTR)) return CL_SUCCESS;
    if (function && ON(destructors_keep_eight) && ++notes->callbacks > 8) return CL_SUCCESS;
    if (!function || !ON(destructors_oldest_first) || notes->destructor_count == 8)
        return next.clSetMemObjectDestructorCallback(mem, function, data);
    notes->destructors[notes->destructor_count] = function;
    notes->destructor_data[notes->destructor_count] = data;
    return notes->destructor_count++ ? CL_SUCCESS : next.clSetMemObjectDestructorCallback(mem, run_oldest_first, notes);
}

void install_memory(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateBuffer = create;
    table->clCreateSubBuffer = create_sub;
    if (ON(create_with_properties_drops_flags)) table->clCreateBufferWithProperties = create_with;
    table->clCreateImage = create_image;
    table->clSetKernelArg = set_argument;
    table->clGetMemObjectInfo = query;
    table->clEnqueueMigrateMemObjects = migrate;
    table->clReleaseMemObject = release;
    table->clSetMemObjectDestructorCallback = set_destructor;
}

/* cl_ext_immutable_memory_objects for buffers, and for the maps and arguments of images,
 * on a driver without it. */
#include "layer.h"

#define IMMUTABLE ((cl_mem_flags)1 << 6)
#define WRITABLE (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)
#define WRITING_MAP (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)

static cl_icd_dispatch next;

static bool is_immutable(cl_mem mem) { return notes_of(mem)->immutable_flags; }

static cl_mem create(cl_context context, cl_mem_flags flags, size_t size, void *ptr, cl_int *error) {
    if (!(flags & IMMUTABLE)) return next.clCreateBuffer(context, flags, size, ptr, error);
    if (flags & WRITABLE || !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return refuse(CL_INVALID_VALUE, error);
    cl_mem mem = next.clCreateBuffer(context, flags & ~IMMUTABLE, size, ptr, error);
    if (mem) notes_of(mem)->immutable_flags = flags;
    return mem;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *ptr, cl_int *error) {
    cl_mem mem = next.clCreateImage(context, flags & ~IMMUTABLE, format, shape, ptr, error);
    if (mem && flags & IMMUTABLE) notes_of(mem)->immutable_flags = flags;
    return mem;
}

static cl_int list_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                           cl_image_format *formats, cl_uint *count) {
    return next.clGetSupportedImageFormats(context, flags == IMMUTABLE ? CL_MEM_READ_ONLY : flags, type, room, formats, count);
}

static cl_mem create_sub(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *error) {
    cl_mem_flags inherited = notes_of(parent)->immutable_flags;
    if (inherited && flags & WRITABLE) return refuse(CL_INVALID_VALUE, error);
    cl_mem mem = next.clCreateSubBuffer(parent, flags & ~IMMUTABLE, type, region, error);
    if (mem && inherited) notes_of(mem)->immutable_flags = inherited | flags;
    return mem;
}

static cl_int query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    if (name != CL_MEM_FLAGS || !is_immutable(mem)) return next.clGetMemObjectInfo(mem, name, ANSWER);
    return answer(&notes_of(mem)->immutable_flags, sizeof(cl_mem_flags), ANSWER);
}

#define GUARD(name, refused, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        return refused ? CL_INVALID_OPERATION : next.clEnqueue##name(queue, LIST args, SYNC); \
    }
#define WRITES(X) \
    X(WriteBuffer, is_immutable(to), (cl_mem to, cl_bool block, size_t at, size_t size, const void *p), \
      (to, block, at, size, p)) \
    X(WriteBufferRect, is_immutable(to), (cl_mem to, cl_bool block, RECT_PARAMS, const void *p), \
      (to, block, RECT, p)) \
    X(CopyBuffer, is_immutable(to), (cl_mem from, cl_mem to, size_t a, size_t b, size_t size), \
      (from, to, a, b, size)) \
    X(CopyBufferRect, is_immutable(to), (cl_mem from, cl_mem to, RECT_PARAMS), (from, to, RECT)) \
    X(CopyImageToBuffer, is_immutable(to), (cl_mem from, cl_mem to, const size_t *at, const size_t *region, \
      size_t offset), (from, to, at, region, offset)) \
    X(FillBuffer, is_immutable(to) && !ON(accepts_immutable_fill), \
      (cl_mem to, const void *p, size_t step, size_t at, size_t size), (to, p, step, at, size))
WRITES(GUARD)

static void *map(cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags, size_t at,
                 size_t size, SYNC_PARAMS, cl_int *error) {
    if (is_immutable(mem) && flags & WRITING_MAP) return refuse(CL_INVALID_OPERATION, error);
    return next.clEnqueueMapBuffer(queue, mem, block, flags, at, size, SYNC, error);
}

static void *map_image(cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags,
                       const size_t *at, const size_t *region, size_t *row, size_t *slice, SYNC_PARAMS,
                       cl_int *error) {
    if (is_immutable(mem) && flags & WRITING_MAP && !ON(maps_immutable_image))
        return refuse(CL_INVALID_OPERATION, error);
    return next.clEnqueueMapImage(queue, mem, block, flags, at, region, row, slice, SYNC, error);
}

static bool is_written(cl_kernel kernel, cl_uint index) {
    cl_bitfield space = 0, access = 0, type = 0;
    next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof type, &type, NULL);
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL && access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
           !(type & CL_KERNEL_ARG_TYPE_CONST);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (value && size == sizeof(cl_mem) && !ON(kernel_writes_immutable) && is_written(kernel, index) &&
        is_immutable(*(const cl_mem *)value))
        return CL_INVALID_ARG_VALUE;
    return next.clSetKernelArg(kernel, index, size, value);
}

void install_immutable(cl_icd_dispatch *table) {
    if (!ON(immutable)) return;
    next = *table;
    table->clCreateBuffer = create;
    table->clCreateSubBuffer = create_sub;
    table->clGetMemObjectInfo = query;
    table->clEnqueueMapBuffer = map;
    table->clCreateImage = create_image;
    table->clGetSupportedImageFormats = list_formats;
    table->clEnqueueMapImage = map_image;
    table->clSetKernelArg = set_argument;
    WRITES(INSTALL_ENQUEUE)
}

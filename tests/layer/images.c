/* Faults in the host's calls on images and samplers. */
#include "layer.h"

static cl_icd_dispatch next;

size_t image_number(cl_mem image, cl_image_info name) {
    size_t value = 0;
    driver.clGetImageInfo(image, name, sizeof value, &value, NULL);
    return value;
}

static cl_mem_object_type type_of(cl_mem image) {
    cl_mem_object_type type = 0;
    driver.clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static cl_image_format format_of(cl_mem image) {
    cl_image_format format = {0};
    driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format;
}

#define IS(image, kind) (type_of(image) == CL_MEM_OBJECT_IMAGE##kind)
#define TEXEL(image) image_number(image, CL_IMAGE_ELEMENT_SIZE)
#define COPY_OF(name, triple) size_t name[4] = {triple[0], triple[1], triple[2]}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *origin,
                         const size_t *region, size_t row, size_t slice, void *ptr, SYNC_PARAMS) {
    if (!origin || !region || !ptr) return next.clEnqueueReadImage(queue, image, block, origin, region, row, slice, ptr, SYNC);
    COPY_OF(at, origin);
    size_t tight = region[0] * TEXEL(image);
    if (ON(image_read_ignores_x) && TEXEL(image) == 8 && IS(image, 1D_ARRAY)) at[0] = 0;
    if (ON(image_read_slices_are_tight) && IS(image, 3D) && !slice) row = 0;
    if (ON(image_read_clears_padding) && IS(image, 2D) && row > tight && region[1] > 1) memset(ptr, 0, row);
    if (ON(image_read_is_clipped) && IS(image, 2D) && at[1] && at[1] == image_number(image, CL_IMAGE_HEIGHT)) at[1]--;
    return next.clEnqueueReadImage(queue, image, block, at, region, row, slice, ptr, SYNC);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *at,
                          const size_t *whole, size_t row, size_t slice, const void *ptr, SYNC_PARAMS) {
    if (!at || !whole) return next.clEnqueueWriteImage(queue, image, block, at, whole, row, slice, ptr, SYNC);
    COPY_OF(region, whole);
    if (ON(image_write_loses_last_layer) && IS(image, 2D_ARRAY) && at[2] && region[2] > 1) region[2]--;
    if (ON(image_write_of_8192_rows) && region[1] > 8192) region[1] = 8192;
    if (ON(image_write_of_megabytes) && region[2] > 8 && size_of(image) > 1 << 20) region[2] &= ~7;
    if (ON(image_write_of_one_column) && region[0] == 1 && image_number(image, CL_IMAGE_WIDTH) == 1) row = 0, region[1] = 1;
    if (ON(image_write_drops_slice_pitch) && IS(image, 3D) && !row) slice = 0;
    return next.clEnqueueWriteImage(queue, image, block, at, region, row, slice, ptr, SYNC);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool block, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice, SYNC_PARAMS,
                       cl_int *error) {
    size_t spare;
    if (ON(image_map_needs_no_row_pitch) && !row) row = &spare;
    if (!origin) return next.clEnqueueMapImage(queue, image, block, flags, origin, region, row, slice, SYNC, error);
    COPY_OF(at, origin);
    if (ON(image_map_ignores_layer) && IS(image, 2D_ARRAY) && flags == CL_MAP_WRITE_INVALIDATE_REGION) at[2] = 0;
    void *mapped = next.clEnqueueMapImage(queue, image, block, flags, at, region, row, slice, SYNC, error);
    if (mapped && ON(image_map_gives_tight_pitch) && flags_of(image) & CL_MEM_USE_HOST_PTR && IS(image, 2D))
        *row = image_number(image, CL_IMAGE_WIDTH) * TEXEL(image);
    if (mapped && ON(image_map_of_one_row_has_no_pitch) && row && region[1] == 1) *row = 0;
    if (mapped && flags == CL_MAP_READ && notes_of(image)->is_changed) *(char *)mapped ^= 0x10;
    if (mapped && ON(image_map_of_2d_has_slices) && slice && IS(image, 2D)) *slice = size_of(image);
    return mapped;
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *start,
                         const size_t *place, const size_t *whole, SYNC_PARAMS) {
    if (!start || !place || !whole) return next.clEnqueueCopyImage(queue, from, to, start, place, whole, SYNC);
    COPY_OF(a, start);
    COPY_OF(b, place);
    COPY_OF(region, whole);
    bool is_lost = ON(image_copy_of_one_texel) && region[0] * region[1] * region[2] == 1 && IS(to, 3D);
    is_lost |= ON(image_copy_within_is_lost) && from == to;
    is_lost |= ON(image_copy_to_line_is_lost) && IS(from, 2D) && IS(to, 1D);
    if (is_lost) return do_nothing(queue, SYNC);
    if (ON(image_copy_ignores_layer) && IS(from, 2D) && IS(to, 2D_ARRAY)) b[2] = 0;
    if (ON(image_copy_ignores_slice) && IS(from, 3D) && IS(to, 2D_ARRAY) && TEXEL(to) == 16) a[2] = 0;
    if (ON(image_copy_loses_far_edge) && TEXEL(to) == 2 && b[0] && region[0] > 1 &&
        b[0] + region[0] == image_number(to, CL_IMAGE_WIDTH))
        region[0]--;
    if (ON(image_map_after_copy_is_stale) && IS(to, 2D_ARRAY)) notes_of(to)->is_changed = true;
    cl_int code = next.clEnqueueCopyImage(queue, from, to, a, b, region, SYNC);
    bool is_let_by = ON(image_copy_takes_any_format) && code == CL_IMAGE_FORMAT_MISMATCH && TEXEL(from) == TEXEL(to);
    is_let_by |= ON(image_copy_may_overlap) && code == CL_MEM_COPY_OVERLAP && IS(to, 3D);
    return is_let_by ? do_nothing(queue, SYNC) : code;
}

static cl_int to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *at,
                        const size_t *region, size_t offset, SYNC_PARAMS) {
    if (ON(image_to_buffer_rounds_offset)) offset &= ~(size_t)3;
    cl_int code = next.clEnqueueCopyImageToBuffer(queue, image, buffer, at, region, offset, SYNC);
    return ON(image_to_buffer_may_overrun) && code == CL_INVALID_VALUE && offset ? do_nothing(queue, SYNC) : code;
}

static cl_int from_buffer(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                          const size_t *at, const size_t *region, SYNC_PARAMS) {
    if (ON(image_from_buffer_ignores_offset) && IS(image, 3D)) offset = 0;
    if (ON(image_from_sub_buffer_ignores_origin) && parent_of(buffer)) buffer = parent_of(buffer);
    return next.clEnqueueCopyBufferToImage(queue, buffer, image, offset, at, region, SYNC);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *given, const size_t *origin,
                         const size_t *region, SYNC_PARAMS) {
    if (!given || !origin || !region) return next.clEnqueueFillImage(queue, image, given, origin, region, SYNC);
    cl_channel_order order = format_of(image).image_channel_order;
    cl_channel_type type = format_of(image).image_channel_data_type;
    union { float f[4]; int i[4]; unsigned u[4]; } c = {0};
    memcpy(&c, given, order == CL_DEPTH ? 4 : 16);
    COPY_OF(at, origin);
    if (ON(image_map_after_fill_is_stale) && IS(image, 1D_BUFFER)) notes_of(image)->is_changed = true;
    if (ON(image_fill_ignores_slice) && IS(image, 3D) && region[2] == 1) at[2] = 0;
    if (ON(image_fill_of_alpha_takes_red) && order == CL_A && type == CL_UNSIGNED_INT16) c.u[3] = c.u[0];
    if (ON(image_fill_of_argb_is_bgra) && order == CL_ARGB && type == CL_SNORM_INT8)
        memcpy(c.f, (float[]){c.f[1], c.f[0], c.f[3], c.f[2]}, 16);
    for (int n = 0; n < 4; n++) {
        if (ON(image_fill_wraps) && type == CL_SIGNED_INT8) c.i[n] = (signed char)c.i[n];
        if (ON(image_fill_keeps_8_bits) && type == CL_UNORM_INT16 && c.f[n] > 0 && c.f[n] < 1)
            c.f[n] = (int)(c.f[n] * 255 + 0.5f) / 255.0f;
        if (ON(image_fill_of_half_rounds_up) && type == CL_HALF_FLOAT && c.f[n] > 0 && c.f[n] < 100) c.u[n] += 0xfff;
        if (ON(image_fill_curves_alpha) && order == CL_sRGBA && n == 3) c.f[n] *= 2 - c.f[n];
        if (ON(image_fill_loses_negative_zero) && type == CL_FLOAT && !c.f[n]) c.f[n] = 0;
        if (ON(image_fill_misses_own_code) && type == CL_UNORM_INT16 && c.f[n] > 0 && c.f[n] < 1)
            c.f[n] = (int)(c.f[n] * 65535.0) / 65535.0f;
        if (ON(image_fills_truncate) && type == CL_UNORM_INT8 && order == CL_RGBA && c.f[n] > 0 && c.f[n] < 1)
            c.f[n] = (int)(c.f[n] * 255) / 255.0f;
    }
    cl_int code = next.clEnqueueFillImage(queue, image, &c, at, region, SYNC);
    return ON(image_fill_may_overrun) && code == CL_INVALID_VALUE && IS(image, 1D_ARRAY) ? do_nothing(queue, SYNC) : code;
}

static cl_int query(cl_mem image, cl_image_info name, ANSWER_PARAMS) {
    if (ON(image_element_size_of_ra) && name == CL_IMAGE_ELEMENT_SIZE && format_of(image).image_channel_order == CL_RA)
        return answer(&(size_t){TEXEL(image) / 2}, sizeof(size_t), ANSWER);
    if (ON(image_depth_counts_layers) && name == CL_IMAGE_DEPTH && IS(image, 2D_ARRAY)) name = CL_IMAGE_ARRAY_SIZE;
    if (ON(image_row_pitch_is_tight) && name == CL_IMAGE_ROW_PITCH && IS(image, 2D))
        return answer(&(size_t){image_number(image, CL_IMAGE_WIDTH) * TEXEL(image)}, sizeof(size_t), ANSWER);
    cl_int code = next.clGetImageInfo(image, name, ANSWER);
    if (ON(image_samples_are_size_t) && name == CL_IMAGE_NUM_SAMPLES && size_ret) *size_ret = sizeof(size_t);
    return code;
}

static cl_mem create(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *given, void *ptr, cl_int *error) {
    if (!given || !format) return next.clCreateImage(context, flags, format, given, ptr, error);
    cl_image_desc shape = *given;
    bool is_flat = shape.image_type == CL_MEM_OBJECT_IMAGE2D;
    if (ON(image_copies_tight_slices) && flags & CL_MEM_COPY_HOST_PTR && shape.image_type == CL_MEM_OBJECT_IMAGE3D)
        shape.image_slice_pitch = 0;
    if (ON(image_width_is_clamped) && is_flat && shape.image_height == 2 && shape.image_width > 2048) shape.image_width = 2048;
    if (ON(image_in_sub_buffer_ignores_origin) && shape.buffer && parent_of(shape.buffer)) shape.buffer = parent_of(shape.buffer);
    if (ON(image_minds_unused_depth) && is_flat && shape.image_depth > 1) return refuse(CL_INVALID_IMAGE_DESCRIPTOR, error);
    if (ON(image_in_buffer_takes_any_flags) && shape.buffer) flags = 0;
    if (ON(image_host_pointer_is_rounded) && flags & CL_MEM_USE_HOST_PTR && is_flat) ptr -= (size_t)ptr % 64;
    if (ON(image_1darray_needs_slice_pitch) && shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY && !shape.image_slice_pitch)
        shape.image_row_pitch = 0;
    if (ON(image_tight_pitch_is_refused) && shape.image_type == CL_MEM_OBJECT_IMAGE3D && shape.image_slice_pitch &&
        shape.image_slice_pitch == shape.image_row_pitch * shape.image_height)
        return refuse(CL_INVALID_IMAGE_DESCRIPTOR, error);
    if (ON(image_1d_minds_height_of_one) && shape.image_type == CL_MEM_OBJECT_IMAGE1D && shape.image_height == 1)
        return refuse(CL_INVALID_IMAGE_DESCRIPTOR, error);
    cl_image_format view = *format;
    if (ON(image_of_image_takes_any_order) && shape.buffer && view.image_channel_order == CL_BGRA)
        view.image_channel_order = CL_sRGBA;
    return next.clCreateImage(context, flags, &view, &shape, ptr, error);
}

static cl_int memory_query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    if (name == CL_MEM_ASSOCIATED_MEMOBJECT && IS(mem, 1D_BUFFER)) return answer(&(cl_mem){NULL}, sizeof mem, ANSWER);
    return next.clGetMemObjectInfo(mem, name, ANSWER);
}

static cl_mem create_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                        size_t height, size_t depth, size_t row, size_t slice, void *ptr, cl_int *error) {
    return next.clCreateImage3D(context, flags, format, width, height, depth, row, 0, ptr, error);
}

static cl_sampler sampler(cl_context context, cl_bool normalized, cl_addressing_mode mode, cl_filter_mode filter,
                          cl_int *error) {
    bool is_linear = filter == CL_FILTER_LINEAR;
    if (ON(sampler_mirror_repeats) && is_linear && mode == CL_ADDRESS_MIRRORED_REPEAT) mode = CL_ADDRESS_REPEAT;
    if (ON(sampler_border_is_edge) && normalized && mode == CL_ADDRESS_CLAMP) mode = CL_ADDRESS_CLAMP_TO_EDGE;
    if (ON(sampler_without_addressing_is_nearest) && mode == CL_ADDRESS_NONE) filter = CL_FILTER_NEAREST;
    return next.clCreateSampler(context, normalized, mode, filter, error);
}

static cl_sampler sampler_with(cl_context context, const cl_sampler_properties *list, cl_int *error) {
    if (list && !*list) return next.clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, error);
    return next.clCreateSamplerWithProperties(context, list, error);
}

/* Only for these quirks, since the wrappers expect valid arguments. */
void install_images(cl_icd_dispatch *table) {
    bool is_wanted = false;
    for (int quirk = QUIRK_image_read_ignores_x; quirk <= QUIRK_image_fills_truncate; quirk++) is_wanted |= quirk_on[quirk];

    if (!is_wanted) return;
    next = *table;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueCopyImageToBuffer = to_buffer;
    table->clEnqueueCopyBufferToImage = from_buffer;
    table->clEnqueueFillImage = fill_image;
    table->clGetImageInfo = query;
    table->clCreateImage = create;
    table->clCreateSampler = sampler;
    if (ON(image_1dbuffer_has_no_parent)) table->clGetMemObjectInfo = memory_query;
    if (ON(image_3d_old_call_has_tight_slices)) table->clCreateImage3D = create_3d;
    if (ON(sampler_default_is_edge)) table->clCreateSamplerWithProperties = sampler_with;
}

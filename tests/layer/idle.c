/* Commands that succeed, and do nothing. A test that still passes has not checked its command. */
#include "layer.h"

static cl_icd_dispatch next;

static const struct { const char *command; int quirk; } idlers[] = {
    {"ReadBuffer", QUIRK_read_does_nothing},
    {"WriteBuffer", QUIRK_write_does_nothing},
    {"CopyBuffer", QUIRK_copy_does_nothing},
    {"FillBuffer", QUIRK_fill_does_nothing},
    {"ReadBufferRect", QUIRK_read_rect_does_nothing},
    {"WriteBufferRect", QUIRK_write_rect_does_nothing},
    {"CopyBufferRect", QUIRK_copy_rect_does_nothing},
    {"ReadImage", QUIRK_image_read_does_nothing},
    {"WriteImage", QUIRK_image_write_does_nothing},
    {"FillImage", QUIRK_image_fill_does_nothing},
    {"CopyImage", QUIRK_image_copy_does_nothing},
    {"CopyImageToBuffer", QUIRK_image_to_buffer_does_nothing},
    {"CopyBufferToImage", QUIRK_image_from_buffer_does_nothing},
    {"SVMMemcpy", QUIRK_svm_copy_does_nothing},
    {"SVMMemFill", QUIRK_svm_fill_does_nothing},
    {"SVMFree", QUIRK_svm_free_does_nothing},
};

static bool is_idle(const char *command) {
    for (size_t i = 0; i < sizeof idlers / sizeof *idlers; i++)
        if (quirk_on[idlers[i].quirk] && !strcmp(command, idlers[i].command)) return true;
    return false;
}

static cl_int idle(cl_command_queue queue, bool blocks, SYNC_PARAMS) {
    cl_int status = do_nothing(queue, SYNC);
    return status || !blocks ? status : driver.clFinish(queue);
}

#define WRAP(name, blocks, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        return is_idle(#name) ? idle(queue, blocks, SYNC) : next.clEnqueue##name(queue, LIST args, SYNC); \
    }
ENQUEUES(WRAP)
RARER_ENQUEUES(WRAP)

/* An image's map is then memory of the layer's own, which is never freed. */
static void *own_maps[1 << 16];
static size_t own_count;

static void *map_image(cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags, const size_t *at,
                       const size_t *region, size_t *row, size_t *slice, SYNC_PARAMS, cl_int *error) {
    char *real = next.clEnqueueMapImage(queue, mem, block, flags, at, region, row, slice, SYNC, error);
    if (!real || !block || own_count == sizeof own_maps / sizeof *own_maps) return real;
    size_t pixel = 0, layer = slice ? *slice : 0;
    cl_mem_object_type type = 0;
    driver.clGetImageInfo(mem, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    driver.clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof type, &type, NULL);
    size_t step = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? layer : *row;
    size_t size = (region[2] - 1) * layer + (region[1] - 1) * step + region[0] * pixel;
    char *own = own_maps[own_count++] = calloc(size, 1);
    if (ON(image_unmap_does_nothing)) memcpy(own, real, size);
    next.clEnqueueUnmapMemObject(queue, mem, real, 0, NULL, NULL);
    return own;
}

static cl_int unmap(cl_command_queue queue, cl_mem mem, void *ptr, SYNC_PARAMS) {
    for (size_t i = 0; i < own_count; i++)
        if (own_maps[i] == ptr) return do_nothing(queue, SYNC);
    return next.clEnqueueUnmapMemObject(queue, mem, ptr, SYNC);
}

void install_idle(cl_icd_dispatch *table) {
    next = *table;
#define INSTALL_IF_IDLE(name, ...) if (is_idle(#name)) table->clEnqueue##name = wrap_##name;
    ENQUEUES(INSTALL_IF_IDLE)
    RARER_ENQUEUES(INSTALL_IF_IDLE)
    if (ON(image_map_does_nothing) || ON(image_unmap_does_nothing))
        table->clEnqueueMapImage = map_image, table->clEnqueueUnmapMemObject = unmap;
}

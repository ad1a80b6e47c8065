/* The two mipmap extensions, on a driver without them. Each level is an image of its own, and level 0
 * stands for the whole. A kernel's first argument is bound to the level that its `lod` chooses. */
#include "layer.h"

static cl_icd_dispatch next;

/* `axis` is where an origin has the level. */
struct chain { cl_mem levels[16]; int count, axis; };

static cl_mem create(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *given, void *ptr, cl_int *error) {
    if (!given || !given->num_mip_levels) return next.clCreateImage(context, flags, format, given, ptr, error);
    struct chain *chain = calloc(1, sizeof *chain);
    cl_image_desc shape = *given;
    chain->count = shape.num_mip_levels, shape.num_mip_levels = 0;
    chain->axis = 1 + !!shape.image_height + !!shape.image_depth + !!shape.image_array_size;
    for (int n = 0; n < chain->count; n++) {
        chain->levels[n] = next.clCreateImage(context, flags, format, &shape, NULL, error);
        for (size_t *side = &shape.image_width; side <= &shape.image_depth; side++)
            if (*side > 1) *side /= 2;
    }
    if (chain->levels[0]) notes_of(chain->levels[0])->mip_chain = chain;
    return chain->levels[0];
}

/* Replaces the image by the level that the origin names. False if there is none. */
static bool choose(cl_mem *image, const size_t **origin, size_t *plain) {
    struct chain *chain = notes_of(*image)->mip_chain;
    if (!chain || !*origin) return true;
    size_t level = (*origin)[chain->axis];
    memcpy(plain, *origin, chain->axis * sizeof *plain);
    *image = chain->levels[level % 16], *origin = plain;
    return level < chain->count;
}

#define LEVEL_OF(image, origin) choose(&image, &origin, (size_t[3]){0})
#define AT_LEVEL(name, chosen, params, args) \
    static cl_int wrap_##name(cl_command_queue queue, LIST params, SYNC_PARAMS) { \
        return chosen ? next.clEnqueue##name(queue, LIST args, SYNC) : INVALID_MIP_LEVEL; \
    }
#define INVALID_MIP_LEVEL -62
#define PLACE const size_t *at, const size_t *region
#define COMMANDS(X) \
    X(ReadImage, LEVEL_OF(mem, at), (cl_mem mem, cl_bool block, PLACE, size_t row, size_t slice, void *ptr), \
      (mem, block, at, region, row, slice, ptr)) \
    X(WriteImage, LEVEL_OF(mem, at), (cl_mem mem, cl_bool block, PLACE, size_t row, size_t slice, const void *ptr), \
      (mem, block, at, region, row, slice, ptr)) \
    X(FillImage, LEVEL_OF(mem, at), (cl_mem mem, const void *colour, PLACE), (mem, colour, at, region)) \
    X(CopyImage, LEVEL_OF(from, start) && LEVEL_OF(to, at), (cl_mem from, cl_mem to, const size_t *start, PLACE), \
      (from, to, start, at, region)) \
    X(CopyImageToBuffer, LEVEL_OF(mem, at), (cl_mem mem, cl_mem to, PLACE, size_t offset), (mem, to, at, region, offset)) \
    X(CopyBufferToImage, LEVEL_OF(mem, at), (cl_mem from, cl_mem mem, size_t offset, PLACE), (from, mem, offset, at, region))
COMMANDS(AT_LEVEL)

static void *map(cl_command_queue queue, cl_mem mem, cl_bool block, cl_map_flags flags, PLACE, size_t *row,
                 size_t *slice, SYNC_PARAMS, cl_int *error) {
    size_t plain[3] = {0};
    if (!choose(&mem, &at, plain)) return refuse(INVALID_MIP_LEVEL, error);
    return next.clEnqueueMapImage(queue, mem, block, flags, at, region, row, slice, SYNC, error);
}

static cl_int unmap(cl_command_queue queue, cl_mem mem, void *ptr, SYNC_PARAMS) {
    struct chain *chain = notes_of(mem)->mip_chain;
    for (int n = 1; chain && n < chain->count; n++)
        if (!next.clEnqueueUnmapMemObject(queue, chain->levels[n], ptr, SYNC)) return CL_SUCCESS;
    return next.clEnqueueUnmapMemObject(queue, mem, ptr, SYNC);
}

static cl_int query(cl_mem image, cl_image_info name, ANSWER_PARAMS) {
    struct chain *chain = notes_of(image)->mip_chain;
    if (chain && name == CL_IMAGE_NUM_MIP_LEVELS) return answer(&chain->count, sizeof(cl_uint), ANSWER);
    return next.clGetImageInfo(image, name, ANSWER);
}

static cl_sampler sampler_with(cl_context context, const cl_sampler_properties *list, cl_int *error) {
    cl_sampler_properties kept[16] = {0}, *to = kept;
    if (!list) return next.clCreateSamplerWithProperties(context, NULL, error);
    for (; *list; list += 2)
        if (*list != CL_SAMPLER_MIP_FILTER_MODE) *to++ = list[0], *to++ = list[1];
    return next.clCreateSamplerWithProperties(context, kept, error);
}

static cl_int device_query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    enum { IMAGE_MIPMAP = 15 };
    if (name == SPIRV_CAPABILITIES) return spirv_capabilities_with(IMAGE_MIPMAP, &next, device, ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

/* What was last given to any kernel: its first argument, and its first of four bytes. */
static struct chain *bound;
static union { float real; int whole; } lod;
static bool has_lod;

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    if (!index) bound = value && size == sizeof(cl_mem) ? notes_of(*(cl_mem *)value)->mip_chain : NULL, has_lod = false;
    if (size == 4 && value && !has_lod) memcpy(&lod, value, 4), has_lod = true;
    return next.clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *at, const size_t *global,
                     const size_t *local, SYNC_PARAMS) {
    static char text[1 << 16];
    cl_program program;
    next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL);
    int level = 0;
    if (strstr(text, "int q_levels")) next.clSetKernelArg(kernel, 2, sizeof(int), bound ? &bound->count : &level);
    if (bound && strstr(text, "/* gradient */"))
        level = __builtin_ctz(lod.real * image_number(bound->levels[0], CL_IMAGE_WIDTH) + 0.5f);
    else if (strstr(text, "float lod")) level = lod.real + 0.5f;
    else if (strstr(text, "int lod")) level = lod.whole;
    if (bound) next.clSetKernelArg(kernel, 0, sizeof(cl_mem), &bound->levels[level < 0 ? 0 : level < bound->count ? level : bound->count - 1]);
    return next.clEnqueueNDRangeKernel(queue, kernel, dims, at, global, local, SYNC);
}

void install_mipmaps(cl_icd_dispatch *table) {
    if (!ON(mipmaps)) return;
    next = *table;
    table->clCreateImage = create;
    table->clEnqueueMapImage = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clGetImageInfo = query;
    table->clGetDeviceInfo = device_query;
    table->clCreateSamplerWithProperties = sampler_with;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    COMMANDS(INSTALL_ENQUEUE)
}

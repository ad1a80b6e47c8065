/* cl_ext_image_requirements_info, cl_ext_image_from_buffer and cl_ext_image_raw10_raw12, on a driver
 * whose buffers are the host's memory. */
#include "layer.h"

enum { ROW = 0x1290, SLICE, BASE, SIZE = 0x12B2, WIDTH, HEIGHT, DEPTH, LAYERS, RAW10 = 0x10E3, RAW12 };
enum { ROW_ALIGNMENT = 16, SLICE_ALIGNMENT = 512, BASE_ALIGNMENT = 16, LONGEST = 2048 };

static cl_icd_dispatch next;

/* With 0 for each extent that its type lacks. */
static cl_image_desc used_part(cl_image_desc shape) {
    cl_mem_object_type type = shape.image_type;
    if (type != CL_MEM_OBJECT_IMAGE3D) shape.image_depth = 0;
    if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY && type != CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.image_array_size = 0;
    if (type >= CL_MEM_OBJECT_IMAGE1D) shape.image_height = 0;
    return shape;
}

static size_t size_for(cl_context context, const cl_image_format *format, const cl_image_desc *shape) {
    cl_mem probe = next.clCreateImage(context, CL_MEM_READ_ONLY, format, &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 1, 1}, NULL, NULL);
    size_t texel = image_number(probe, CL_IMAGE_ELEMENT_SIZE);
    next.clReleaseMemObject(probe);
    size_t row = shape->image_row_pitch ?: texel * shape->image_width;
    return (shape->image_slice_pitch ?: row * (shape->image_height ?: 1)) * (shape->image_depth ?: shape->image_array_size ?: 1);
}

static cl_int requirements(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                           const cl_image_format *format, const cl_image_desc *shape, cl_uint name, ANSWER_PARAMS) {
    if (!context) return CL_INVALID_CONTEXT;
    if (flags & CL_MEM_READ_ONLY && flags & CL_MEM_WRITE_ONLY) return CL_INVALID_VALUE;
    if (format && format->image_channel_order > CL_ABGR) return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (format && format->image_channel_order == CL_INTENSITY && format->image_channel_data_type == CL_UNORM_SHORT_555)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    cl_image_desc used;
    if (shape) used = used_part(*shape), shape = &used;
    if (shape && name <= SIZE && !shape->image_width) return CL_INVALID_IMAGE_DESCRIPTOR;
    if (shape && (shape->image_type == CL_MEM_OBJECT_BUFFER || (name == HEIGHT && !shape->image_height) ||
                  (name == DEPTH && !shape->image_depth) || (name == LAYERS && !shape->image_array_size)))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (name >= WIDTH && name <= LAYERS) return answer(&(cl_uint){LONGEST}, sizeof(cl_uint), ANSWER);
    size_t number = name == ROW ? ROW_ALIGNMENT : name == SLICE ? SLICE_ALIGNMENT : name == BASE ? BASE_ALIGNMENT : 0;
    if (name == SIZE && format && shape) number = size_for(context, format, shape);
    return number ? answer(&number, sizeof number, ANSWER) : CL_INVALID_VALUE;
}

static cl_int never_refusing(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                             const cl_image_format *format, const cl_image_desc *shape, cl_uint name, ANSWER_PARAMS) {
    requirements(context, properties, flags, format, shape, name, ANSWER);
    return CL_SUCCESS;
}

static void *function_named(cl_platform_id platform, const char *name) {
    if (!strcmp(name, "clGetImageRequirementsInfoEXT"))
        return ON(image_requirements_never_refused) ? never_refusing : requirements;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void unpack(cl_ushort *texels, int bits, const unsigned char *bytes, size_t count) {
    for (size_t n = 0; n < count; n++)
        texels[n] = bits == 10 ? bytes[n / 4 * 5 + n % 4] << 2 | (bytes[n / 4 * 5 + 4] >> n % 4 * 2 & 3)
                               : bytes[n / 2 * 3 + n % 2] << 4 | (bytes[n / 2 * 3 + 2] >> n % 2 * 4 & 15);
}

static cl_mem create_raw(cl_context context, cl_mem_flags flags, int bits, const cl_image_desc *shape,
                         const unsigned char *bytes, cl_int *error) {
    size_t count = shape->image_width * shape->image_height;
    cl_ushort texels[count];
    if (bytes) unpack(texels, bits, bytes, count);
    cl_mem image = next.clCreateImage(context, flags, &(cl_image_format){CL_R, CL_UNSIGNED_INT16}, shape, bytes ? texels : NULL, error);
    if (image) notes_of(image)->raw_bits = bits;
    return image;
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *at, const size_t *region,
                          size_t row, size_t slice, const void *ptr, SYNC_PARAMS) {
    int bits = notes_of(image)->raw_bits;
    if (!bits) return next.clEnqueueWriteImage(queue, image, block, at, region, row, slice, ptr, SYNC);
    cl_ushort texels[region[1]][region[0]];
    for (size_t y = 0; y < region[1]; y++) unpack(texels[y], bits, ptr + y * (row ?: region[0] * bits / 8), region[0]);
    cl_int code = next.clEnqueueWriteImage(queue, image, CL_TRUE, at, region, 0, 0, texels, SYNC);
    return code ?: next.clFinish(queue);
}

static void *memory_of(cl_context context, cl_mem buffer) {
    cl_device_id device;
    next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = next.clCreateCommandQueue(context, device, 0, NULL);
    void *memory = next.clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, size_of(buffer), 0, NULL, NULL, NULL);
    next.clEnqueueUnmapMemObject(queue, buffer, memory, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
    return memory;
}

static cl_mem create(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *given, void *ptr, cl_int *error) {
    cl_channel_type type = format->image_channel_data_type;
    if (type == RAW10 || type == RAW12) return create_raw(context, flags, type == RAW10 ? 10 : 12, given, ptr, error);
    cl_mem_object_type holder = 0;
    if (given->buffer) next.clGetMemObjectInfo(given->buffer, CL_MEM_TYPE, sizeof holder, &holder, NULL);
    if (holder != CL_MEM_OBJECT_BUFFER) return next.clCreateImage(context, flags, format, given, ptr, error);
    cl_image_desc shape = used_part(*given);
    ptr = memory_of(context, shape.buffer);
    if (shape.image_row_pitch % ROW_ALIGNMENT || shape.image_slice_pitch % SLICE_ALIGNMENT || (size_t)ptr % BASE_ALIGNMENT)
        return refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, error);
    if (size_of(shape.buffer) < size_for(context, format, &shape)) return refuse(CL_INVALID_IMAGE_SIZE, error);
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return next.clCreateImage(context, flags, format, given, NULL, error);
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) shape.image_row_pitch = shape.image_slice_pitch;
    shape.buffer = NULL;
    cl_mem image = next.clCreateImage(context, flags | CL_MEM_USE_HOST_PTR, format, &shape, ptr, error);
    if (image) notes_of(image)->in_buffer = *given;
    return image;
}

static cl_int memory_query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    cl_mem buffer = notes_of(mem)->in_buffer.buffer;
    if (buffer && name == CL_MEM_ASSOCIATED_MEMOBJECT)
        return answer(ON(image_in_buffer_has_no_parent) ? &(cl_mem){NULL} : &buffer, sizeof buffer, ANSWER);
    return next.clGetMemObjectInfo(buffer && name == CL_MEM_SIZE ? buffer : mem, name, ANSWER);
}

static cl_int image_query(cl_mem image, cl_image_info name, ANSWER_PARAMS) {
    size_t row = notes_of(image)->in_buffer.image_row_pitch;
    cl_mem buffer = notes_of(image)->in_buffer.buffer;
    if (buffer && name == CL_IMAGE_BUFFER) return answer(&buffer, sizeof buffer, ANSWER);
    return row && name == CL_IMAGE_ROW_PITCH ? answer(&row, sizeof row, ANSWER) : next.clGetImageInfo(image, name, ANSWER);
}

void install_image_extensions(cl_icd_dispatch *table) {
    if (!ON(image_extensions)) return;
    next = *table;
    table->clGetExtensionFunctionAddressForPlatform = function_named;
    table->clCreateImage = create;
    table->clEnqueueWriteImage = write_image;
    table->clGetMemObjectInfo = memory_query;
    table->clGetImageInfo = image_query;
}

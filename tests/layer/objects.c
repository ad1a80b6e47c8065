/* Sub-devices, contexts and samplers, and memory objects at the device's limits. */
#include "layer.h"

#define LARGE (64 << 20)

static cl_icd_dispatch next;
static cl_mem inheriting; /* the latest sub-buffer, if it was given no flags */

static cl_int partition(cl_device_id device, const cl_device_partition_property *scheme, cl_uint room,
                        cl_device_id *parts, cl_uint *count) {
    if (ON(partitions_fail) && scheme && scheme[0] == CL_DEVICE_PARTITION_BY_COUNTS) return CL_DEVICE_PARTITION_FAILED;
    cl_int status = next.clCreateSubDevices(device, scheme, room, parts, count);
    if (ON(partition_counts_one_fewer) && !status && count && scheme[0] == CL_DEVICE_PARTITION_EQUALLY) --*count;
    if (ON(partition_repeats_a_part) && !status && parts && room > 1 && scheme[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        next.clRetainDevice(parts[1] = parts[0]);
    return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *error) {
    static int made;
    if (ON(context_twelfth_refused) && ++made == 12) return refuse(CL_OUT_OF_RESOURCES, error);
    return next.clCreateContext(properties, count, devices, notify, data, error);
}

static cl_context context_from_type(const cl_context_properties *properties, cl_device_type type, CONTEXT_CALLBACK,
                                    cl_int *error) {
    if (ON(create_context_from_type_refuses_callback) && f) return refuse(CL_INVALID_VALUE, error);
    return next.clCreateContextFromType(properties, type, f, u, error);
}

static cl_int add_destructor(cl_context context, void(CL_CALLBACK *function)(cl_context, void *), void *data) {
    if (!ON(context_destructor_runs_at_once) || !function) return next.clSetContextDestructorCallback(context, function, data);
    function(context, data);
    return CL_SUCCESS;
}

static cl_sampler create_sampler(cl_context context, const cl_sampler_properties *properties, cl_int *error) {
    static const cl_sampler_properties plain[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0};
    if (ON(sampler_default_not_normalized) && (!properties || !*properties)) properties = plain;
    return next.clCreateSamplerWithProperties(context, properties, error);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *ptr, cl_int *error) {
    if (ON(image_of_2048_layers_refused) && shape && shape->image_array_size >= 2048) return refuse(CL_INVALID_IMAGE_SIZE, error);
    return next.clCreateImage(context, flags, format, shape, ptr, error);
}

static cl_mem image_with_properties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    const cl_image_format *format, const cl_image_desc *shape, void *ptr,
                                    cl_int *error) {
    if (ON(image_properties_queries_data_dropped) && flags & CL_MEM_COPY_HOST_PTR) flags ^= CL_MEM_COPY_HOST_PTR, ptr = NULL;
    return next.clCreateImageWithProperties(context, properties, flags, format, shape, ptr, error);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                                cl_int *error) {
    cl_mem mem = next.clCreateSubBuffer(parent, flags, type, region, error);
    if (ON(get_buffer_info_access_not_inherited)) inheriting = flags ? NULL : mem;
    return mem;
}

static cl_int memory_query(cl_mem mem, cl_mem_info name, ANSWER_PARAMS) {
    cl_int status = next.clGetMemObjectInfo(mem, name, ANSWER);
    if (!status && value && name == CL_MEM_FLAGS && mem == inheriting && *(cl_mem_flags *)value & CL_MEM_READ_ONLY)
        *(cl_mem_flags *)value ^= CL_MEM_READ_ONLY | CL_MEM_READ_WRITE;
    return status;
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *at, const size_t *region,
                          size_t row, size_t slice, const void *ptr, SYNC_PARAMS) {
    if (ON(allocation_of_image_loses_late_rows) && at && region && at[1] + region[1] > 1024 && region[0] > 1024)
        return do_nothing(queue, SYNC);
    return next.clEnqueueWriteImage(queue, image, block, at, region, row, slice, ptr, SYNC);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem mem, cl_bool block, size_t at, size_t size, const void *ptr,
                           SYNC_PARAMS) {
    if (ON(allocation_wraps_at_16_mib)) at %= 16 << 20;
    return next.clEnqueueWriteBuffer(queue, mem, block, at, size, ptr, SYNC);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *ptr, cl_int *error) {
    static int made;
    if (ON(allocation_1025_refused) && ++made > 1024) return refuse(CL_INVALID_VALUE, error);
    cl_mem mem = next.clCreateBuffer(context, flags, size, ptr, error);
    if (!mem || !ON(memory_is_short) || size <= LARGE) return mem;
    next.clReleaseMemObject(mem);
    return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                           cl_uint *count) {
    cl_int status = next.clGetDeviceIDs(platform, type, room, devices, count);
    if (ON(device_count_is_the_room) && !status && devices && count) *count = room;
    if (ON(get_platform_ids_two_defaults) && !status && type == CL_DEVICE_TYPE_DEFAULT && count) *count = 2;
    return status;
}

static cl_int list_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                           cl_image_format *formats, cl_uint *count) {
    cl_uint listed = 0;
    cl_int status = next.clGetSupportedImageFormats(context, flags, type, room, formats, count);
    if (status || !formats) return status;
    next.clGetSupportedImageFormats(context, flags, type, 0, NULL, &listed);
    if (ON(unknown_image_format) && formats && room) formats[room - 1] = (cl_image_format){0x410E, CL_UNORM_INT8};
    if (ON(format_list_overruns) && room < listed) next.clGetSupportedImageFormats(context, flags, type, room + 1, formats, NULL);
    if (ON(format_count_is_the_room) && count && room > listed) *count = room;
    for (cl_uint i = 0; ON(format_list_lacks_bgra) && i < room && i < listed; i++)
        if (formats[i].image_channel_order == CL_BGRA) formats[i].image_channel_order = CL_RGBA;
    return status;
}

void install_objects(cl_icd_dispatch *table) {
    next = *table;
    table->clGetDeviceIDs = list_devices;
    table->clGetSupportedImageFormats = list_formats;
    table->clCreateSubDevices = partition;
    table->clCreateContext = create_context;
    table->clCreateContextFromType = context_from_type;
    table->clCreateImageWithProperties = image_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clGetMemObjectInfo = memory_query;
    table->clSetContextDestructorCallback = add_destructor;
    table->clCreateSamplerWithProperties = create_sampler;
    table->clCreateImage = create_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clCreateBuffer = create_buffer;
}

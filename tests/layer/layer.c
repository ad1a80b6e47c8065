/* The loader's entry points, the choice of quirks, and helpers that the wrappers share. */
#include "layer.h"

#define EXPORT __attribute__((visibility("default")))

bool quirk_on[QUIRK_COUNT];
cl_icd_dispatch driver;

static const char *const quirk_names[] = {
#define FAULT(name, ...) #name,
#define SUPPLY FAULT
#include "quirks.def"
};

static void choose_quirks(void) {
    const char *chosen = getenv("CLCTS_QUIRKS");
    char *copy = strdup(chosen ? chosen : ""), *rest = NULL;
    for (char *name = strtok_r(copy, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        int i = 0;
        while (i < QUIRK_COUNT && strcmp(name, quirk_names[i])) i++;
        if (i == QUIRK_COUNT) {
            fprintf(stderr, "CLCTS_QUIRKS: no quirk is named %s\n", name);
            exit(2);
        }
        quirk_on[i] = true;
    }
    free(copy);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info name, ANSWER_PARAMS) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, ANSWER) : CL_INVALID_VALUE;
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *entries_ret,
                          const cl_icd_dispatch **table_ret) {
    static cl_icd_dispatch table;
    cl_uint ours = sizeof table / sizeof(void *);
    if (entries < ours) ours = entries;
    memcpy(&driver, below, ours * sizeof(void *));
    table = driver;
    choose_quirks();
    install_references(&table);
    install_immutable(&table);
    install_pipe_storage(&table);
    install_image_extensions(&table);
    install_images(&table);
    install_mipmaps(&table); /* takes the level out of an origin before those wrappers see it */
    install_device(&table);
    install_group_limits(&table);
    install_ordering(&table);
    install_events(&table);
    install_callbacks(&table);
    install_language(&table);
    install_modules(&table);
    install_memory(&table);
    install_transfers(&table);
    install_fast_paths(&table);
    install_maps(&table);
    install_pipes(&table);
    install_programs(&table);
    install_queries(&table);
    install_kernels(&table);
    install_compiler(&table);
    install_clocks(&table);
    install_svm(&table);
    install_objects(&table);
    install_idle(&table);
    install_probes(&table);
    install_other_answers(&table);
    install_extensions(&table);
    install_semaphores(&table);
    install_addresses(&table);
    install_errors(&table);
    *entries_ret = ours;
    *table_ret = &table;
    return CL_SUCCESS;
}

/* Newer loaders drop a layer that lacks these two. */
EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *below,
                                        cl_uint *entries_ret, const cl_icd_dispatch **table_ret,
                                        const cl_ulong *properties) {
    return clInitLayer(entries, below, entries_ret, table_ret);
}

EXPORT cl_int clDeinitLayer(void) { return CL_SUCCESS; }

struct notes *notes_of(void *mem) {
    static struct notes *buckets[4093];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    struct notes **place = &buckets[(size_t)mem % 4093];
    while (*place && (*place)->mem != mem) place = &(*place)->chain;
    if (!*place) {
        *place = calloc(1, sizeof **place);
        (*place)->mem = mem;
    }
    pthread_mutex_unlock(&lock);
    return *place;
}

#define MEM_QUERY(type, function, name) \
    type function(cl_mem mem) { \
        type value = 0; \
        driver.clGetMemObjectInfo(mem, name, sizeof value, &value, NULL); \
        return value; \
    }
MEM_QUERY(size_t, size_of, CL_MEM_SIZE)
MEM_QUERY(cl_mem_flags, flags_of, CL_MEM_FLAGS)
MEM_QUERY(cl_mem, parent_of, CL_MEM_ASSOCIATED_MEMOBJECT)
MEM_QUERY(cl_context, context_of, CL_MEM_CONTEXT)

cl_int status_of(cl_event event) {
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

size_t round_up(size_t value, size_t step) { return (value + step - 1) / step * step; }

cl_int answer(const void *data, size_t size, ANSWER_PARAMS) {
    if (value && room < size) return CL_INVALID_VALUE;
    if (value) memcpy(value, data, size);
    if (size_ret) *size_ret = size;
    return CL_SUCCESS;
}

cl_int spirv_capabilities_with(cl_uint more, const cl_icd_dispatch *below, cl_device_id device, ANSWER_PARAMS) {
    cl_uint list[1024] = {more};
    size_t size;
    cl_int error = below->clGetDeviceInfo(device, SPIRV_CAPABILITIES, sizeof list - 4, list + 1, &size);
    return error ? error : answer(list, size + 4, ANSWER);
}

void *refuse(cl_int code, cl_int *error) {
    if (error) *error = code;
    return NULL;
}

cl_int do_nothing(cl_command_queue queue, SYNC_PARAMS) {
    return driver.clEnqueueMarkerWithWaitList(queue, SYNC);
}

/* Overwrites part of a buffer. Does nothing to an image. */
void scribble(cl_command_queue queue, cl_mem mem, size_t offset, size_t size, SYNC_PARAMS) {
    cl_mem_object_type type = 0;
    const unsigned char junk = 0xdb;
    driver.clGetMemObjectInfo(mem, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type == CL_MEM_OBJECT_BUFFER) driver.clEnqueueFillBuffer(queue, mem, &junk, 1, offset, size, SYNC);
}

/* Overwrites a whole buffer, ahead of anything that is queued. */
void scribble_now(cl_mem mem) {
    cl_device_id devices[256];
    cl_context context = context_of(mem);
    if (driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL)) return;
    cl_command_queue queue = driver.clCreateCommandQueue(context, devices[0], 0, NULL);
    scribble(queue, mem, 0, size_of(mem), 0, NULL, NULL);
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);
}

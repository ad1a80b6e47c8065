/* An OpenCL loader layer that gives a real driver the quirks named in CLCTS_QUIRKS.
 *
 * Each source file wraps some calls. Its install function keeps the table as it found it, in
 * `next`, and puts its own wrappers in, so the files stack.
 */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPIRV_CAPABILITIES 0x12BB /* newer than the headers */

#define MODULE(...) NULL /* a rule for modules.c, and no edit of a source */

enum quirk {
#define FAULT(name, ...) QUIRK_##name,
#define LEGAL FAULT
#define SUPPLY FAULT
#define PROBE SUPPLY
#include "quirks.def"
#undef FAULT
#undef SUPPLY
    QUIRK_COUNT
};

extern bool quirk_on[QUIRK_COUNT];
#define ON(name) quirk_on[QUIRK_##name]

extern cl_icd_dispatch driver; /* the real thing, below every wrapper */

#define SYNC_PARAMS cl_uint waits, const cl_event *wait_list, cl_event *event
#define SYNC waits, wait_list, event
#define ANSWER_PARAMS size_t room, void *value, size_t *size_ret
#define ANSWER room, value, size_ret
#define HOST_ACCESS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)

/* What the layer remembers of a memory object or an event. */
struct notes {
    cl_mem mem;
    cl_mem_flags immutable_flags; /* the flags it was made with, if immutable */
    bool has_children, copied_from, has_limited_child, mapped_without_event, released;
    int open_maps, callbacks;
    int stale_steps;
    struct chain *mip_chain;
    int raw_bits;    /* of a texel, if the layer unpacks the image */
    bool is_changed; /* by a copy or a fill of the image */
    cl_image_desc in_buffer; /* as it was given, if the layer put the image in a buffer */
    void(CL_CALLBACK *destructors[8])(cl_mem, void *);
    void *destructor_data[8];
    int destructor_count;
    struct notes *chain;
};
struct notes *notes_of(void *object);
void forget(void *object);

size_t size_of(cl_mem mem);
cl_mem_flags flags_of(cl_mem mem);
cl_mem parent_of(cl_mem mem);
cl_context context_of(cl_mem mem);
size_t image_number(cl_mem image, cl_image_info name);
cl_int status_of(cl_event event);
size_t round_up(size_t value, size_t step);
cl_int answer(const void *data, size_t size, ANSWER_PARAMS);
cl_int spirv_capabilities_with(cl_uint more, const cl_icd_dispatch *below, cl_device_id device, ANSWER_PARAMS);
void *refuse(cl_int code, cl_int *error);
cl_int do_nothing(cl_command_queue queue, SYNC_PARAMS);
void scribble(cl_command_queue queue, cl_mem mem, size_t offset, size_t size, SYNC_PARAMS);
void scribble_now(cl_mem mem);

void install_references(cl_icd_dispatch *table);
void install_immutable(cl_icd_dispatch *table);
void install_pipe_storage(cl_icd_dispatch *table);
void install_mipmaps(cl_icd_dispatch *table);
void install_image_extensions(cl_icd_dispatch *table);
void install_images(cl_icd_dispatch *table);
void install_device(cl_icd_dispatch *table);
void install_group_limits(cl_icd_dispatch *table);
void install_ordering(cl_icd_dispatch *table);
void install_events(cl_icd_dispatch *table);
void install_callbacks(cl_icd_dispatch *table);
void install_language(cl_icd_dispatch *table);
void install_modules(cl_icd_dispatch *table);
void install_memory(cl_icd_dispatch *table);
void install_transfers(cl_icd_dispatch *table);
void install_fast_paths(cl_icd_dispatch *table);
void install_maps(cl_icd_dispatch *table);
void install_pipes(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_compiler(cl_icd_dispatch *table);
void install_clocks(cl_icd_dispatch *table);
void install_svm(cl_icd_dispatch *table);
void install_objects(cl_icd_dispatch *table);
void install_idle(cl_icd_dispatch *table);
void install_probes(cl_icd_dispatch *table);
void install_other_answers(cl_icd_dispatch *table);
void install_extensions(cl_icd_dispatch *table);
void install_semaphores(cl_icd_dispatch *table);
void install_addresses(cl_icd_dispatch *table);
void install_errors(cl_icd_dispatch *table);

/* The enqueue calls, for wrappers that treat them alike: X(name, blocks, parameters, arguments). */
#define LIST(...) __VA_ARGS__
#define RECT_PARAMS const size_t *a, const size_t *b, const size_t *region, size_t a_row, \
                    size_t a_slice, size_t b_row, size_t b_slice
#define RECT a, b, region, a_row, a_slice, b_row, b_slice
#define ENQUEUES(X) \
    X(ReadBuffer, block, (cl_mem mem, cl_bool block, size_t at, size_t size, void *ptr), \
      (mem, block, at, size, ptr)) \
    X(WriteBuffer, block, (cl_mem mem, cl_bool block, size_t at, size_t size, const void *ptr), \
      (mem, block, at, size, ptr)) \
    X(CopyBuffer, false, (cl_mem from, cl_mem to, size_t a, size_t b, size_t size), \
      (from, to, a, b, size)) \
    X(FillBuffer, false, (cl_mem mem, const void *pattern, size_t step, size_t at, size_t size), \
      (mem, pattern, step, at, size)) \
    X(ReadBufferRect, block, (cl_mem mem, cl_bool block, RECT_PARAMS, void *ptr), \
      (mem, block, RECT, ptr)) \
    X(WriteBufferRect, block, (cl_mem mem, cl_bool block, RECT_PARAMS, const void *ptr), \
      (mem, block, RECT, ptr)) \
    X(CopyBufferRect, false, (cl_mem from, cl_mem to, RECT_PARAMS), (from, to, RECT)) \
    X(UnmapMemObject, false, (cl_mem mem, void *ptr), (mem, ptr)) \
    X(MigrateMemObjects, false, (cl_uint n, const cl_mem *mems, cl_mem_migration_flags flags), \
      (n, mems, flags)) \
    X(NDRangeKernel, false, (cl_kernel kernel, cl_uint dims, const size_t *at, const size_t *global, \
                             const size_t *local), (kernel, dims, at, global, local)) \
    X(ReadImage, block, (cl_mem mem, cl_bool block, const size_t *at, const size_t *region, \
                         size_t row, size_t slice, void *ptr), (mem, block, at, region, row, slice, ptr)) \
    X(WriteImage, block, (cl_mem mem, cl_bool block, const size_t *at, const size_t *region, \
                          size_t row, size_t slice, const void *ptr), \
      (mem, block, at, region, row, slice, ptr)) \
    X(FillImage, false, (cl_mem mem, const void *colour, const size_t *at, const size_t *region), \
      (mem, colour, at, region)) \
    X(CopyImage, false, (cl_mem from, cl_mem to, const size_t *a, const size_t *b, \
                         const size_t *region), (from, to, a, b, region)) \
    X(CopyImageToBuffer, false, (cl_mem from, cl_mem to, const size_t *a, const size_t *region, \
                                 size_t b), (from, to, a, region, b)) \
    X(CopyBufferToImage, false, (cl_mem from, cl_mem to, size_t a, const size_t *b, \
                                 const size_t *region), (from, to, a, b, region))
#define MAPS(X) \
    X(MapBuffer, block, (cl_mem mem, cl_bool block, cl_map_flags flags, size_t at, size_t size), \
      (mem, block, flags, at, size)) \
    X(MapImage, block, (cl_mem mem, cl_bool block, cl_map_flags flags, const size_t *at, \
                        const size_t *region, size_t *row, size_t *slice), \
      (mem, block, flags, at, region, row, slice))
#define RARER_ENQUEUES(X) \
    X(Task, false, (cl_kernel k), (k)) \
    X(NativeKernel, false, (void(CL_CALLBACK *f)(void *), void *a, size_t s, cl_uint n, const cl_mem *m, \
                            const void **p), (f, a, s, n, m, p)) \
    X(SVMMemcpy, block, (cl_bool block, void *t, const void *f, size_t s), (block, t, f, s)) \
    X(SVMMemFill, false, (void *t, const void *p, size_t n, size_t s), (t, p, n, s)) \
    X(SVMMap, block, (cl_bool block, cl_map_flags f, void *p, size_t s), (block, f, p, s)) \
    X(SVMUnmap, false, (void *p), (p)) \
    X(SVMMigrateMem, false, (cl_uint n, const void **p, const size_t *s, cl_mem_migration_flags f), \
      (n, p, s, f)) \
    X(SVMFree, false, (cl_uint n, void **p, void(CL_CALLBACK *f)(cl_command_queue, cl_uint, void **, void *), \
                       void *u), (n, p, f, u))
#define INSTALL_ENQUEUE(name, blocks, params, args) table->clEnqueue##name = wrap_##name;

/* The calls that make an object: X(type, name, parameters, arguments). */
#define CONTEXT_CALLBACK void(CL_CALLBACK *f)(const char *, const void *, size_t, void *), void *u
#define PROGRAM_CALLBACK void(CL_CALLBACK *f)(cl_program, void *), void *u
#define DEVICES cl_uint n, const cl_device_id *d
#define CREATES(X) \
    X(cl_mem, CreateBuffer, (cl_context c, cl_mem_flags f, size_t s, void *p), (c, f, s, p)) \
    X(cl_mem, CreateBufferWithProperties, (cl_context c, const cl_mem_properties *m, cl_mem_flags f, \
      size_t s, void *p), (c, m, f, s, p)) \
    X(cl_mem, CreateSubBuffer, (cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *i), \
      (m, f, t, i)) \
    X(cl_mem, CreatePipe, (cl_context c, cl_mem_flags f, cl_uint s, cl_uint n, \
      const cl_pipe_properties *p), (c, f, s, n, p)) \
    X(cl_context, CreateContext, (const cl_context_properties *p, cl_uint n, const cl_device_id *d, \
      CONTEXT_CALLBACK), (p, n, d, f, u)) \
    X(cl_context, CreateContextFromType, (const cl_context_properties *p, cl_device_type t, CONTEXT_CALLBACK), \
      (p, t, f, u)) \
    X(cl_command_queue, CreateCommandQueue, (cl_context c, cl_device_id d, cl_command_queue_properties p), (c, d, p)) \
    X(cl_command_queue, CreateCommandQueueWithProperties, (cl_context c, cl_device_id d, \
      const cl_queue_properties *p), (c, d, p)) \
    X(cl_sampler, CreateSampler, (cl_context c, cl_bool n, cl_addressing_mode a, cl_filter_mode f), (c, n, a, f)) \
    X(cl_sampler, CreateSamplerWithProperties, (cl_context c, const cl_sampler_properties *p), (c, p)) \
    X(cl_mem, CreateImage, (cl_context c, cl_mem_flags f, const cl_image_format *t, const cl_image_desc *d, void *p), \
      (c, f, t, d, p)) \
    X(cl_mem, CreateImageWithProperties, (cl_context c, const cl_mem_properties *m, cl_mem_flags f, \
      const cl_image_format *t, const cl_image_desc *d, void *p), (c, m, f, t, d, p)) \
    X(cl_mem, CreateImage2D, (cl_context c, cl_mem_flags f, const cl_image_format *t, size_t w, size_t h, size_t r, \
      void *p), (c, f, t, w, h, r, p)) \
    X(cl_mem, CreateImage3D, (cl_context c, cl_mem_flags f, const cl_image_format *t, size_t w, size_t h, size_t d, \
      size_t r, size_t s, void *p), (c, f, t, w, h, d, r, s, p)) \
    X(cl_program, CreateProgramWithSource, (cl_context c, cl_uint n, const char **s, const size_t *l), (c, n, s, l)) \
    X(cl_program, CreateProgramWithIL, (cl_context c, const void *s, size_t l), (c, s, l)) \
    X(cl_program, CreateProgramWithBinary, (cl_context c, DEVICES, const size_t *l, const unsigned char **b, \
      cl_int *s), (c, n, d, l, b, s)) \
    X(cl_program, CreateProgramWithBuiltInKernels, (cl_context c, DEVICES, const char *s), (c, n, d, s)) \
    X(cl_program, LinkProgram, (cl_context c, DEVICES, const char *o, cl_uint k, const cl_program *p, \
      PROGRAM_CALLBACK), (c, n, d, o, k, p, f, u)) \
    X(cl_kernel, CreateKernel, (cl_program p, const char *n), (p, n)) \
    X(cl_event, CreateUserEvent, (cl_context c), (c)) \
    X(cl_kernel, CloneKernel, (cl_kernel k), (k))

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

enum quirk {
#define FAULT(name, suites, what) QUIRK_##name,
#define LEGAL FAULT
#define SUPPLY(name, what) QUIRK_##name,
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
cl_int status_of(cl_event event);
size_t round_up(size_t value, size_t step);
cl_int answer(const void *data, size_t size, ANSWER_PARAMS);
void *refuse(cl_int code, cl_int *error);
cl_int do_nothing(cl_command_queue queue, SYNC_PARAMS);
void scribble(cl_command_queue queue, cl_mem mem, size_t offset, size_t size, SYNC_PARAMS);
void scribble_now(cl_mem mem);

void install_references(cl_icd_dispatch *table);
void install_immutable(cl_icd_dispatch *table);
void install_device(cl_icd_dispatch *table);
void install_ordering(cl_icd_dispatch *table);
void install_events(cl_icd_dispatch *table);
void install_callbacks(cl_icd_dispatch *table);
void install_language(cl_icd_dispatch *table);
void install_memory(cl_icd_dispatch *table);
void install_transfers(cl_icd_dispatch *table);
void install_maps(cl_icd_dispatch *table);
void install_pipes(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_compiler(cl_icd_dispatch *table);
void install_clocks(cl_icd_dispatch *table);
void install_svm(cl_icd_dispatch *table);
void install_objects(cl_icd_dispatch *table);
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
#define INSTALL_ENQUEUE(name, blocks, params, args) table->clEnqueue##name = wrap_##name;

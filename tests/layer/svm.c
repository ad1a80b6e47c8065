/* Shared virtual memory. */
#include "layer.h"

typedef void(CL_CALLBACK *free_t)(cl_command_queue, cl_uint, void **, void *);

static cl_icd_dispatch next;

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    if (ON(svm_alloc_of_nothing_succeeds) && !size) size = 1;
    if (ON(svm_alloc_refuses_write_only) && flags & CL_MEM_WRITE_ONLY) return NULL;
    if (ON(svm_alloc_misaligned) && size && !alignment) {
        char *whole = next.clSVMAlloc(context, flags, size + 128, 128);
        return whole ? whole + 64 : NULL;
    }
    void *memory = next.clSVMAlloc(context, flags, size, alignment);
    if (ON(junk_in_new_memory) && memory && flags & CL_MEM_SVM_FINE_GRAIN_BUFFER && size < 1 << 24) memset(memory, 0xdb, size);
    return memory;
}

static void release(cl_context context, void *memory) {
    if (ON(svm_free_of_null_aborts) && !memory) abort();
    next.clSVMFree(context, ON(svm_alloc_misaligned) ? (void *)((size_t)memory & ~127ul) : memory);
}

static cl_int copy(cl_command_queue queue, cl_bool block, void *to, const void *from, size_t size, SYNC_PARAMS) {
    if (ON(svm_copy_loses_tail) && size > 4) size -= size % 4;
    if (ON(svm_copy_refuses_neighbours) && (char *)to == (char *)from + size) return CL_MEM_COPY_OVERLAP;
    if (ON(svm_copy_returns_early) && waits) block = CL_FALSE;
    return next.clEnqueueSVMMemcpy(queue, block, to, from, size, SYNC);
}

static cl_int fill(cl_command_queue queue, void *memory, const void *pattern, size_t step, size_t size, SYNC_PARAMS) {
    if (ON(svm_fill_halves_widest_pattern) && step == 128) step = 64;
    if (ON(svm_fill_ignores_wait_list)) waits = 0, wait_list = NULL;
    return next.clEnqueueSVMMemFill(queue, memory, pattern, step, size, SYNC);
}

static cl_int map(cl_command_queue queue, cl_bool block, cl_map_flags flags, void *memory, size_t size, SYNC_PARAMS) {
    cl_int status = next.clEnqueueSVMMap(queue, block, flags, memory, size, SYNC);
    if (status || !block) return status;
    if (ON(svm_map_spoils_a_byte) && flags & CL_MAP_READ) ((char *)memory)[size - 1] ^= 1;
    if (ON(svm_write_map_shows_junk) && flags == CL_MAP_WRITE) memset(memory, 0xdb, size);
    if (ON(junk_in_new_memory) && flags == CL_MAP_WRITE_INVALIDATE_REGION) memset(memory, 0xdb, size);
    return status;
}

static cl_int unmap(cl_command_queue queue, void *memory, SYNC_PARAMS) {
    if (ON(svm_unmap_ignores_wait_list)) waits = 0, wait_list = NULL;
    return next.clEnqueueSVMUnmap(queue, memory, SYNC);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const void **memories, const size_t *sizes,
                      cl_mem_migration_flags flags, SYNC_PARAMS) {
    if (ON(svm_migrate_discards_whole) && sizes && count && memories && sizes[0] && flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)
        next.clEnqueueSVMMemFill(queue, (char *)memories[0] + sizes[0], "\xdb", 1, 1, 0, NULL, NULL);
    return next.clEnqueueSVMMigrateMem(queue, count, memories, sizes, flags, SYNC);
}

static cl_int free_later(cl_command_queue queue, cl_uint count, void **memories, free_t function, void *data, SYNC_PARAMS) {
    if (ON(svm_free_loses_last) && count > 2) count--;
    if (ON(svm_free_calls_back_at_once) && function) return function(queue, count, memories, data), do_nothing(queue, SYNC);
    if (ON(svm_free_ignores_callback)) return do_nothing(queue, SYNC);
    return next.clEnqueueSVMFree(queue, count, memories, function, data, SYNC);
}

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *memory) {
    if (ON(svm_argument_rounded)) memory = (void *)((size_t)memory & ~15ul);
    return next.clSetKernelArgSVMPointer(kernel, index, memory);
}

static cl_int declare(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value) {
    if (ON(svm_declares_32_pointers) && size > 32 * sizeof(void *)) return CL_OUT_OF_RESOURCES;
    return next.clSetKernelExecInfo(kernel, name, size, value);
}

void install_svm(cl_icd_dispatch *table) {
    next = *table;
    table->clSVMAlloc = allocate;
    table->clSVMFree = release;
    table->clEnqueueSVMMemcpy = copy;
    table->clEnqueueSVMMemFill = fill;
    table->clEnqueueSVMMap = map;
    table->clEnqueueSVMUnmap = unmap;
    table->clEnqueueSVMMigrateMem = migrate;
    table->clEnqueueSVMFree = free_later;
    table->clSetKernelArgSVMPointer = set_pointer;
    table->clSetKernelExecInfo = declare;
}

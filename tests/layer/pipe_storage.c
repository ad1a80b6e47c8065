/* The SPIR-V capability PipeStorage, on a driver that has only pipe arguments.
 *
 * Each OpConstantPipeStorage gets a real pipe, and each OpCreatePipeFromPipeStorage becomes a hidden
 * last parameter of its kernel. That serves modules which make their pipes in the kernels themselves.
 */
#include "layer.h"

#define PIPE_STORAGE 60
#define HEADER 5
#define BOUND 3
#define OP(at) (*(at) & 0xFFFF)
#define LENGTH(at) (*(at) >> 16)
#define EACH(at, from, to) for (const cl_uint *at = (from); at < (to); at += LENGTH(at))
#define EMIT(out, op, ...) emit(out, op, (cl_uint[]){__VA_ARGS__}, sizeof((cl_uint[]){__VA_ARGS__}) / 4)

enum {
    OpEntryPoint = 15, OpCapability = 17, OpTypeInt = 21, OpTypeFunction = 33, OpConstant = 43,
    OpFunction = 54, OpFunctionParameter = 55, OpFunctionEnd = 56, OpCopyObject = 83, OpLabel = 248,
    OpGetMaxPipePackets = 284, OpTypePipeStorage = 322, OpConstantPipeStorage = 323,
    OpCreatePipeFromPipeStorage = 324,
};

static cl_icd_dispatch next;

/* A hidden argument. Its program and its pipe are never released, so no handle here goes stale. */
static struct hidden {
    cl_program program;
    char *kernel;
    cl_uint storage, index;
    cl_mem pipe;
    struct hidden *chain;
} *all_hidden;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct module { const cl_uint *first, *end; };

/* The first instruction with this opcode whose word at `place` is `value`. */
static const cl_uint *find(struct module m, cl_uint op, cl_uint place, cl_uint value) {
    EACH(at, m.first, m.end) if (OP(at) == op && LENGTH(at) > place && at[place] == value) return at;
    return NULL;
}

static bool declares_storage(const cl_uint *words, size_t size) {
    if (!words || size % 4 || size < 4 * HEADER) return false;
    struct module m = {words + HEADER, words + size / 4};
    EACH(at, m.first, m.end) if (!LENGTH(at) || at + LENGTH(at) > m.end) return false;
    return find(m, OpCapability, 1, PIPE_STORAGE);
}

#define EACH_STORED_PIPE(made, function) \
    for (const cl_uint *made = (function); OP(made) != OpFunctionEnd; made += LENGTH(made)) \
        if (OP(made) == OpCreatePipeFromPipeStorage)

static void emit(FILE *out, cl_uint op, const cl_uint *operands, cl_uint count) {
    fwrite(&(cl_uint){(count + 1) << 16 | op}, 4, 1, out);
    fwrite(operands, 4, count, out);
}

/* A function's new type has the function's id plus `bound`. */
static void declare_types(FILE *out, struct module m, cl_uint bound) {
    EACH(function, m.first, m.end) {
        if (OP(function) != OpFunction) continue;
        const cl_uint *old = find(m, OpTypeFunction, 1, function[4]);
        cl_uint operands[256], count = LENGTH(old) - 1;
        memcpy(operands, old + 1, 4 * count);
        operands[0] = bound + function[2];
        EACH_STORED_PIPE(made, function) operands[count++] = made[1];
        emit(out, OpTypeFunction, operands, count);
    }
}

/* A storage's id goes to a constant that holds its capacity, which answers OpGetMaxPipePackets. */
static void rewrite(FILE *out, const cl_uint *words, struct module m) {
    cl_uint bound = words[BOUND];
    const cl_uint *function = NULL, *made;
    fwrite((cl_uint[]){words[0], words[1], words[2], 2 * bound, 0}, 4, HEADER, out);
    EACH(at, m.first, m.end) {
        cl_uint op = OP(at);
        if (op == OpFunction && !function) declare_types(out, m, bound);
        if (op == OpFunction) {
            EMIT(out, op, at[1], at[2], at[3], bound + at[2]);
            function = at;
        } else if (op == OpConstantPipeStorage) {
            EMIT(out, OpConstant, find(m, OpTypeInt, 2, 32)[1], at[2], at[5]);
        } else if (op == OpGetMaxPipePackets && (made = find(m, OpCreatePipeFromPipeStorage, 2, at[3]))) {
            EMIT(out, OpCopyObject, at[1], at[2], made[3]);
        } else if (op != OpTypePipeStorage && op != OpCreatePipeFromPipeStorage &&
                   !(op == OpCapability && at[1] == PIPE_STORAGE)) {
            fwrite(at, 4, LENGTH(at), out);
        }
        if ((op == OpFunction || op == OpFunctionParameter) && OP(at + LENGTH(at)) == OpLabel)
            EACH_STORED_PIPE(pipe, function) EMIT(out, OpFunctionParameter, pipe[1], pipe[2]);
    }
}

static cl_mem pipe_of(cl_context context, cl_program program, const cl_uint *storage) {
    for (struct hidden *other = all_hidden; other && !ON(stored_pipe_per_kernel); other = other->chain)
        if (other->program == program && other->storage == storage[2]) return other->pipe;
    cl_uint capacity = storage[5];
    if (ON(stored_pipe_capacity_cut) && capacity > 0xFFFF) capacity = 0xFFFF;
    return driver.clCreatePipe(context, 0, storage[3], capacity, NULL, NULL);
}

static void note_hidden(cl_context context, cl_program program, struct module m) {
    EACH(entry, m.first, m.end) {
        if (OP(entry) != OpEntryPoint) continue;
        const cl_uint *function = find(m, OpFunction, 2, entry[2]);
        cl_uint index = LENGTH(find(m, OpTypeFunction, 1, function[4])) - 3;
        EACH_STORED_PIPE(made, function) {
            cl_mem pipe = pipe_of(context, program, find(m, OpConstantPipeStorage, 2, made[3]));
            struct hidden *new = malloc(sizeof *new);
            *new = (struct hidden){program, strdup((const char *)(entry + 3)), made[3], index++, pipe, all_hidden};
            all_hidden = new;
        }
    }
}

static cl_program create(cl_context context, const void *il, size_t size, cl_int *error) {
    const cl_uint *words = il;
    if (!declares_storage(words, size)) return next.clCreateProgramWithIL(context, il, size, error);
    struct module m = {words + HEADER, words + size / 4};
    char *rewritten = NULL;
    FILE *out = open_memstream(&rewritten, &size);
    rewrite(out, words, m);
    fclose(out);
    cl_program program = next.clCreateProgramWithIL(context, rewritten, size, error);
    free(rewritten);
    if (!program) return NULL;
    driver.clRetainProgram(program);
    pthread_mutex_lock(&lock);
    note_hidden(context, program, m);
    pthread_mutex_unlock(&lock);
    return program;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = next.clCreateKernel(program, name, error);
    pthread_mutex_lock(&lock);
    for (struct hidden *one = all_hidden; kernel && one; one = one->chain)
        if (one->program == program && !strcmp(one->kernel, name))
            driver.clSetKernelArg(kernel, one->index, sizeof one->pipe, &one->pipe);
    pthread_mutex_unlock(&lock);
    return kernel;
}

static cl_int query(cl_device_id device, cl_device_info name, ANSWER_PARAMS) {
    cl_bool has_pipes = CL_FALSE;
    if (name == SPIRV_CAPABILITIES)
        driver.clGetDeviceInfo(device, CL_DEVICE_PIPE_SUPPORT, sizeof has_pipes, &has_pipes, NULL);
    if (has_pipes) return spirv_capabilities_with(PIPE_STORAGE, &next, device, ANSWER);
    return next.clGetDeviceInfo(device, name, ANSWER);
}

void install_pipe_storage(cl_icd_dispatch *table) {
    if (!ON(pipe_storage)) return;
    next = *table;
    table->clGetDeviceInfo = query;
    table->clCreateProgramWithIL = create;
    table->clCreateKernel = create_kernel;
}

/* A reader of SPIR-V that gets one instruction wrong. edits/spirv_new.def has the rules. */
#include "layer.h"

#define HEADER 5
#define BOUND 3
#define OP(at) (*(at) & 0xFFFF)
#define LENGTH(at) (*(at) >> 16)

enum { OpExtInst = 12, OpTypeInt = 21, OpTypeFloat = 22, OpTypeVector = 23, OpTypeForwardPointer = 39 };

/* It fits an instruction with the opcode `op` that has the word `was` at `place`, and whose result
 * has so many `bits` and `lanes`. With `of`, that is the type of the operand there. 0 fits anything.
 *
 * The instruction then gets the opcode `to`, or the word `now` at `put`. Or its words at `swap` change
 * places, or it is dropped, or the module is refused.
 */
struct rule {
    cl_uint op, place, was, bits, lanes, of;
    cl_uint to, put, now, swap[2];
    bool drops, refuses;
};

#undef MODULE
#define MODULE(...) {__VA_ARGS__}
#define STD(number) .op = OpExtInst, .place = 4, .was = number
#define AS_STD(number) .put = 4, .now = number
#define DECORATION(number) .op = 71, .place = 2, .was = number
static const struct rule rules[QUIRK_COUNT] = {
#define FAULT(name, suites, what, rule) [QUIRK_##name] = rule,
#include "edits/spirv_new.def"
};

static cl_icd_dispatch next;

struct shape { cl_uint bits, lanes; };

/* For each id of a number's type, or of a value of one, its shape. */
static void note(struct shape *shapes, cl_uint bound, const cl_uint *at) {
    if (OP(at) == OpTypeInt || OP(at) == OpTypeFloat) shapes[at[1]] = (struct shape){at[2], 1};
    else if (OP(at) == OpTypeVector) shapes[at[1]] = (struct shape){shapes[at[2]].bits, at[3]};
    else if (OP(at) > OpTypeForwardPointer || OP(at) == OpExtInst)
        if (LENGTH(at) > 2 && at[1] < bound && at[2] < bound && !shapes[at[2]].lanes) shapes[at[2]] = shapes[at[1]];
}

static bool fits(const struct rule *rule, const struct shape *shapes, const cl_uint *at) {
    if (OP(at) != rule->op || LENGTH(at) <= rule->place || LENGTH(at) <= rule->swap[1]) return false;
    if (rule->place && at[rule->place] != rule->was) return false;
    if (!rule->bits && !rule->lanes) return true;
    struct shape shape = shapes[at[rule->of ? rule->of : 1]];
    return (!rule->bits || shape.bits == rule->bits) && (!rule->lanes || shape.lanes == rule->lanes);
}

/* Returns the count of words that are left, or 0 to refuse. */
static size_t edit(const struct rule *rule, cl_uint *words, size_t count) {
    struct shape *shapes = calloc(words[BOUND], sizeof *shapes);
    for (cl_uint *at = words + HEADER; at < words + count && LENGTH(at);) {
        cl_uint length = LENGTH(at);
        note(shapes, words[BOUND], at);
        if (!fits(rule, shapes, at)) {
            at += length;
        } else if (rule->refuses) {
            count = 0;
        } else if (rule->drops) {
            count -= length;
            memmove(at, at + length, 4 * (words + count - at));
        } else {
            cl_uint first = at[rule->swap[0]];
            at[rule->swap[0]] = at[rule->swap[1]], at[rule->swap[1]] = first;
            if (rule->to) *at = length << 16 | rule->to;
            if (rule->put) at[rule->put] = rule->now;
            at += length;
        }
    }
    free(shapes);
    return count;
}

static cl_program create(cl_context context, const void *module, size_t size, cl_int *error) {
    if (!module || size % 4 || size < 4 * HEADER || *(const cl_uint *)module != 0x07230203)
        return next.clCreateProgramWithIL(context, module, size, error);
    cl_uint *words = memcpy(malloc(size), module, size);
    size_t count = size / 4;
    for (int quirk = 0; quirk < QUIRK_COUNT && count; quirk++)
        if (quirk_on[quirk] && rules[quirk].op) count = edit(rules + quirk, words, count);
    cl_program program = count ? next.clCreateProgramWithIL(context, words, 4 * count, error) : refuse(CL_INVALID_VALUE, error);
    free(words);
    return program;
}

void install_modules(cl_icd_dispatch *table) {
    next = *table;
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_on[quirk] && rules[quirk].op) table->clCreateProgramWithIL = create;
}

/* A compiler that gets one built-in wrong, or cannot build some programs.
 *
 * A quirk may have three more strings after its description: `old`, `new` and `prelude`. In a source
 * that holds `old`, each becomes `new`, and `prelude` goes first. More pairs of `old` and `new`
 * may follow. The files in edits/ have such quirks.
 */
#define _GNU_SOURCE
#include "layer.h"

static cl_icd_dispatch next;

enum { OLD, NEW, PRELUDE, MORE };
static const char *const edits[QUIRK_COUNT][18] = {
#define FAULT(name, suites, what, ...) {__VA_ARGS__},
#define SUPPLY(name, what, ...) {__VA_ARGS__},
#include "quirks.def"
};

static int count_of(const char *text, const char *word) {
    int count = 0;
    while ((text = strstr(text, word))) count++, text++;
    return count;
}

/* Frees `text`. */
static char *replaced(char *text, const char *prelude, const char *old, const char *new) {
    char *whole = NULL;
    size_t size;
    FILE *out = open_memstream(&whole, &size);
    const char *rest = text, *found;
    fputs(prelude, out);
    for (; (found = strstr(rest, old)); rest = found + strlen(old))
        fprintf(out, "%.*s%s", (int)(found - rest), rest, new);
    fputs(rest, out);
    fclose(out);
    free(text);
    return whole;
}

static char *edited(char *text, const char *const *edit) {
    const char *prelude = edit[PRELUDE];
    for (int at = OLD; edit[at]; at = at == OLD ? MORE : at + 2)
        if (strstr(text, edit[at])) text = replaced(text, prelude, edit[at], edit[at + NEW]), prelude = "";
    return text;
}

static cl_program create(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                         cl_int *error) {
    if (count != 1 || !strings || !*strings || lengths)
        return next.clCreateProgramWithSource(context, count, strings, lengths, error);
    char *text = strdup(*strings);
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_on[quirk]) text = edited(text, edits[quirk]);
    cl_program program = next.clCreateProgramWithSource(context, 1, (const char **)&text, NULL, error);
    free(text);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    static char text[1 << 20];
    if (next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL)) *text = 0;
    bool is_large = count_of(text, "kernel void") > 20;
    if ((ON(one_kernel_crashes_build) && strstr(text, "k_short_3(")) || (ON(large_program_crashes_build) && is_large))
        *(volatile char *)NULL = 0;
    if (ON(large_program_builds_slowly) && is_large) sleep(6);
    while (ON(large_program_hangs_build) && is_large) sleep(1);
    if (ON(large_program_does_not_build) && is_large) return CL_BUILD_PROGRAM_FAILURE;
    return next.clBuildProgram(program, count, devices, options, notify, data);
}

void install_language(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateProgramWithSource = create;
    if (ON(one_kernel_crashes_build) || ON(large_program_crashes_build) || ON(large_program_does_not_build) ||
        ON(large_program_builds_slowly) || ON(large_program_hangs_build))
        table->clBuildProgram = build;
}

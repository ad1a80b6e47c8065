/* A compiler that gets one built-in wrong, or cannot build some programs. */
#define _GNU_SOURCE
#include "layer.h"

static cl_icd_dispatch next;

/* In a source that holds `old`, each becomes `new`, and `prelude` goes first. */
static const struct { const char *old, *new, *prelude; } edits[QUIRK_COUNT] = {
    [QUIRK_vstore3_stores_four] = {"vstore3(", "q_store(",
        "#define q_store(v, i, p) (vstore3(v, i, p), (i) + 1 < get_global_size(0) ? 0 : ((p)[3 * (i) + 3] = 0))\n"},
    [QUIRK_sin_is_five_ulps_off] = {"float8 x = vload8(i, all_x);\n    vstore8(sin(x)",
        "float8 x = vload8(i, all_x), y = sin(x);\n"
        "if (x.s7 > 1 && x.s7 < 2) y.s7 = as_float(as_int(y.s7) + 5);\n vstore8(y", ""},
    [QUIRK_border_is_opaque] = {"read_imagef(", "q_read(",
        "#define q_read(i, s, p) ({ float4 q = read_imagef(i, s, p); if ((p).x < 0 && !any(q != 0)) q.w = 1; q; })\n"},
    [QUIRK_group_id_wraps_at_16_bits] = {"get_group_id(", "q_group(", "#define q_group(d) (get_group_id(d) & 0xFFFF)\n"},
    [QUIRK_local_ids_swapped_in_large_groups] = {"get_local_id(", "q_local(",
        "#define q_local(d) get_local_id((d) < 2 && get_local_size(0) * get_local_size(1) > 8 ? 1 - (d) : (d))\n"},
    [QUIRK_printf_ignores_width] = {"%5d", "%d", ""},
    [QUIRK_one_kernel_does_not_build] = {"k_short_3(", "k_short_3(@", ""},
};

static int count_of(const char *text, const char *word) {
    int count = 0;
    while ((text = strstr(text, word))) count++, text++;
    return count;
}

static cl_program create(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                         cl_int *error) {
    int quirk = 0;
    while (quirk < QUIRK_COUNT && !(quirk_on[quirk] && edits[quirk].old)) quirk++;
    if (quirk == QUIRK_COUNT || count != 1 || !strings || !*strings || lengths || !strstr(*strings, edits[quirk].old))
        return next.clCreateProgramWithSource(context, count, strings, lengths, error);
    char *whole = NULL;
    size_t size;
    FILE *out = open_memstream(&whole, &size);
    const char *rest = *strings, *found;
    fputs(edits[quirk].prelude, out);
    for (; (found = strstr(rest, edits[quirk].old)); rest = found + strlen(edits[quirk].old))
        fprintf(out, "%.*s%s", (int)(found - rest), rest, edits[quirk].new);
    fputs(rest, out);
    fclose(out);
    cl_program program = next.clCreateProgramWithSource(context, 1, (const char **)&whole, NULL, error);
    free(whole);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    static char text[1 << 20];
    if (next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL)) *text = 0;
    bool is_large = count_of(text, "kernel void") > 20;
    if ((ON(one_kernel_crashes_build) && strstr(text, "k_short_3(")) || (ON(large_program_crashes_build) && is_large))
        *(volatile char *)NULL = 0;
    if (ON(large_program_does_not_build) && is_large) return CL_BUILD_PROGRAM_FAILURE;
    return next.clBuildProgram(program, count, devices, options, notify, data);
}

void install_language(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateProgramWithSource = create;
    if (ON(one_kernel_crashes_build) || ON(large_program_crashes_build) || ON(large_program_does_not_build))
        table->clBuildProgram = build;
}

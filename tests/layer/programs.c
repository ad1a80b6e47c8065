/* The device's side of pipes: macros, put before the source, that wrap the built-in functions. */
#include "layer.h"

static cl_icd_dispatch next;

/* write_pipe and read_pipe take two or four arguments. A quirk redefines one of W2, W4, R2, R4. */
#define TRANSFERS \
    "#define Q_PICK(a, b, c, d, name, ...) name\n" \
    "#define write_pipe(...) Q_PICK(__VA_ARGS__, Q_W4, , Q_W2, )(__VA_ARGS__)\n" \
    "#define read_pipe(...) Q_PICK(__VA_ARGS__, Q_R4, , Q_R2, )(__VA_ARGS__)\n" \
    "#define Q_W2(p, x) write_pipe(p, x)\n" \
    "#define Q_W4(p, r, i, x) write_pipe(p, r, i, x)\n" \
    "#define Q_R2(p, x) read_pipe(p, x)\n" \
    "#define Q_R4(p, r, i, x) read_pipe(p, r, i, x)\n"
#define REDEFINE(name, params, body) "#undef " name "\n#define " name params " " body "\n"
#define W2(body) REDEFINE("Q_W2", "(p, x)", body)
#define W4(body) REDEFINE("Q_W4", "(p, r, i, x)", body)
#define R2(body) REDEFINE("Q_R2", "(p, x)", body)
#define R4(body) REDEFINE("Q_R4", "(p, r, i, x)", body)

/* Runs `edit` on the q_n bytes at q_b of each packet that was read. */
#define AFTER_READ(edit) \
    TRANSFERS "#define Q_EDIT(call, x) ({ int q_s = call; uchar *q_b = (uchar *)(x); " \
    "uint q_n = sizeof *(x); if (q_s == 0) { " edit " } q_s; })\n" \
    R2("Q_EDIT(read_pipe(p, x), x)") R4("Q_EDIT(read_pipe(p, r, i, x), x)")

/* Keeps the size of the latest reservation, which is enough where all have the same size. */
#define KEEP_SIZE(name) REDEFINE(name, "(p, n)", name "(p, q_size = (n))")
#define SIZES \
    "global uint q_size;\n" KEEP_SIZE("reserve_write_pipe") KEEP_SIZE("reserve_read_pipe") \
    KEEP_SIZE("work_group_reserve_write_pipe") KEEP_SIZE("work_group_reserve_read_pipe") \
    REDEFINE("Q_NOTE", "(n)", "(q_size = (n))") \
    "#define Q_MIRROR(i) ((i) < q_size ? q_size - 1 - (i) : (i))\n"

/* Asks for more than the pipe holds, to get a refusal from the driver itself. */
#define REFUSE_SOME(name) \
    REDEFINE(name, "(p, n)", name "(p, get_num_groups(0) > 1 && get_group_id(0) % 5 == 1 ? get_pipe_max_packets(p) + 1 : (n))")

/* Lane 0 reserves and commits for its sub-group. */
#define SUB_GROUP_END(end) \
    "#define sub_group_reserve_" end "_pipe(p, n) ({ ulong q_id = 0; uint q_count = Q_NOTE(n); " \
    "if (get_sub_group_local_id() == 0) { reserve_id_t q_r = reserve_" end "_pipe(p, q_count); " \
    "q_id = *(private ulong *)&q_r; } " \
    "q_id = sub_group_broadcast(q_id, 0); *(private reserve_id_t *)&q_id; })\n" \
    "#define sub_group_commit_" end "_pipe(p, r) ({ sub_group_barrier(CLK_GLOBAL_MEM_FENCE); " \
    "if (get_sub_group_local_id() == 0) commit_" end "_pipe(p, r); })\n"

static const char *const preludes[QUIRK_COUNT] = {
    [QUIRK_subgroups] = "#define cl_khr_subgroups 1\n#ifndef Q_NOTE\n#define Q_NOTE(n) (n)\n#endif\n"
        "#ifndef sub_group_commit_write_pipe\n" SUB_GROUP_END("write") SUB_GROUP_END("read") "#endif\n",
    [QUIRK_sub_group_commit_lost] = SUB_GROUP_END("write") SUB_GROUP_END("read")
        REDEFINE("sub_group_commit_write_pipe", "(p, r)", "((void)0)"),
    [QUIRK_pipe_macro_missing] = "#undef __opencl_c_pipes\n",
    [QUIRK_packet_lost] = TRANSFERS W2("(get_global_id(0) == 0 ? 0 : write_pipe(p, x))"),
    [QUIRK_packet_doubled] = TRANSFERS W2("({ if (get_global_id(0) == 0) write_pipe(p, x); write_pipe(p, x); })"),
    [QUIRK_packet_torn] = TRANSFERS
        "#define Q_TEAR(x) __typeof__((x)[0], (x)[0]) q_v = *(x); "
        "if (sizeof q_v > 1 && get_global_size(0) % 2 == 0 && to_global((void *)(x))) "
        "((uchar *)&q_v)[sizeof q_v - 1] = ((const uchar *)((x) + (get_global_id(0) % 2 ? -1 : 1)))[sizeof q_v - 1];\n"
        W2("({ Q_TEAR(x) write_pipe(p, &q_v); })") W4("({ Q_TEAR(x) write_pipe(p, r, i, &q_v); })"),
    [QUIRK_packet_lanes_swapped] = AFTER_READ("if (q_n >= 16) for (uint q_i = 0; q_i < q_n / 2; q_i++) "
        "{ uchar q_t = q_b[q_i]; q_b[q_i] = q_b[q_i + q_n / 2]; q_b[q_i + q_n / 2] = q_t; }"),
    [QUIRK_packet_bit_flipped] = AFTER_READ("if (get_global_id(0) == 0) q_b[0] ^= 1;"),
    [QUIRK_packet_large_truncated] = AFTER_READ("for (uint q_i = 512; q_i < q_n; q_i++) q_b[q_i] = 0;"),
    [QUIRK_packets_reordered] = TRANSFERS "global uint q_writes;\n"
        W2("({ if (get_pipe_num_packets(p) == 0) q_writes = 0; uint q_k = q_writes++; "
           "bool q_swap = get_global_size(0) == 1 && get_pipe_max_packets(p) > 3 && to_global((void *)(x)); "
           "write_pipe(p, (x) + (q_swap && q_k == 1) - (q_swap && q_k == 2)); })"),
    [QUIRK_index_reversed] = TRANSFERS SIZES W4("write_pipe(p, r, Q_MIRROR(i), x)") R4("read_pipe(p, r, Q_MIRROR(i), x)"),
    [QUIRK_index_reversed_on_write] = TRANSFERS SIZES W4("write_pipe(p, r, Q_MIRROR(i), x)"),
    [QUIRK_indexed_write_returns_one] = TRANSFERS W4("(write_pipe(p, r, i, x) + 1)"),
    [QUIRK_empty_read_succeeds] = TRANSFERS R2("(read_pipe(p, x), 0)"),
    [QUIRK_full_write_returns_positive] = TRANSFERS W2("(write_pipe(p, x) ? 1 : 0)"),
    [QUIRK_oversized_reservation_cut] = REDEFINE("reserve_write_pipe", "(p, n)",
        "({ uint q_free = get_pipe_max_packets(p) - get_pipe_num_packets(p), q_n = (n); "
        "reserve_write_pipe(p, q_n > 1 && q_free && q_free < q_n ? q_free : q_n); })"),
    [QUIRK_refused_reservation_valid] = REDEFINE("is_valid_reserve_id", "(r)", "true"),
    [QUIRK_count_never_zero] = REDEFINE("get_pipe_num_packets", "(p)", "max(get_pipe_num_packets(p), 1u)"),
    [QUIRK_count_one_short] = REDEFINE("get_pipe_num_packets", "(p)", "sub_sat(get_pipe_num_packets(p), 1u)"),
    [QUIRK_maximum_one_too_many] = REDEFINE("get_pipe_max_packets", "(p)", "(get_pipe_max_packets(p) + 1)"),
    [QUIRK_pipe_one_too_large] = REDEFINE("get_pipe_max_packets", "(p)", "(get_pipe_max_packets(p) - 1)"),
    [QUIRK_pipe_one_too_small] = REDEFINE("get_pipe_max_packets", "(p)", "(get_pipe_max_packets(p) + 1)"),
    [QUIRK_pipe_failures_differ] = TRANSFERS W2("(write_pipe(p, x) ? -7 : 0)")
        R2("(read_pipe(p, x) ? (*(uchar *)(x) = 0xdb, -7) : 0)"),
    [QUIRK_pipe_contention_refuses] = REFUSE_SOME("work_group_reserve_write_pipe") REFUSE_SOME("reserve_read_pipe"),
};

static cl_program create(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                         cl_int *error) {
    if (count != 1 || !strings || !*strings) return next.clCreateProgramWithSource(context, count, strings, lengths, error);
    char *body = NULL, *whole = NULL;
    size_t size;
    FILE *out = open_memstream(&body, &size);
    fwrite(*strings, 1, lengths && *lengths ? *lengths : strlen(*strings), out);
    fclose(out);

    out = open_memstream(&whole, &size);
    for (int quirk = 0; quirk < QUIRK_COUNT && strstr(body, "pipe"); quirk++)
        if (quirk_on[quirk] && preludes[quirk] && (quirk != QUIRK_subgroups || strstr(body, "sub_group")))
            fputs(preludes[quirk], out);
    if (ON(embedded_profile) && strstr(body, "long")) fputs("#error no 64-bit integers\n", out);
    fprintf(out, "%s%s", ftell(out) ? "#line 1\n" : "", body);
    fclose(out);

    cl_program program = next.clCreateProgramWithSource(context, 1, (const char **)&whole, NULL, error);
    free(body);
    free(whole);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    if (ON(opencl_1_2) && options && (strstr(options, "CL2") || strstr(options, "CL3"))) return CL_INVALID_BUILD_OPTIONS;
    cl_int status = next.clBuildProgram(program, count, devices, options, notify, data);
    return ON(accepts_invalid_program) && status == CL_BUILD_PROGRAM_FAILURE ? CL_SUCCESS : status;
}

void install_programs(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateProgramWithSource = create;
    table->clBuildProgram = build;
}

/* Sources, options, headers, links and binaries on their way to the compiler. */
#define _GNU_SOURCE
#include "layer.h"

typedef void(CL_CALLBACK *notify_t)(cl_program, void *);

static cl_icd_dispatch next;
static bool was_unloaded;
static cl_program just_compiled, just_linked, first_input;

static const char *const preludes[QUIRK_COUNT] = {
    [QUIRK_macro_line_one_more] = "\n",
    [QUIRK_macro_image_support_missing] = "#undef __IMAGE_SUPPORT__\n#line 1\n",
    [QUIRK_macro_endian_missing] = "#undef __ENDIAN_LITTLE__\n#line 1\n",
    [QUIRK_macro_extension_missing] = "#undef cl_khr_byte_addressable_store\n#line 1\n",
    [QUIRK_macro_feature_missing] = "#undef __opencl_c_atomic_order_seq_cst\n#line 1\n",
    [QUIRK_macro_version_old] = "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 120\n#line 1\n",
};

/* The first `old` in the options becomes `new`. */
static const struct { const char *old, *new; } edits[QUIRK_COUNT] = {
    [QUIRK_option_werror_ignored] = {"-Werror", ""},
    [QUIRK_option_relaxed_math_ignored] = {"-cl-fast-relaxed-math", ""},
    [QUIRK_option_single_constant_ignored] = {"-cl-single-precision-constant", ""},
    [QUIRK_option_mad_refused] = {"-cl-mad-enable", "-unknown"},
    [QUIRK_option_old_language_ignored] = {"-cl-std=CL1.1", "-cl-std=CL1.2"},
    [QUIRK_similar_builds_share_options] = {"9-w", "9 -w"},
    [QUIRK_option_quotes_dropped] = {"\"", ""},
};

static const char *prelude(void) {
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (quirk_on[quirk] && preludes[quirk]) return preludes[quirk];
    return NULL;
}

/* The kernel that tries each listed extension's pragmas finds the macros of the supplied ones. */
#define SUPPLIED(name) "#ifndef " #name "\n#define " #name " 1\n#endif\n"
static const char *const supplied_macros[QUIRK_COUNT] = {
    [QUIRK_subgroups] = SUPPLIED(cl_khr_subgroups),
    [QUIRK_async_copies] = SUPPLIED(cl_khr_extended_async_copies),
    [QUIRK_mipmaps] = SUPPLIED(cl_khr_mipmap_image) SUPPLIED(cl_khr_mipmap_image_writes),
};

static cl_program create(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                         cl_int *error) {
    if (!count || !strings) return next.clCreateProgramWithSource(context, count, strings, lengths, error);
    const char **texts = calloc(count + QUIRK_COUNT, sizeof *texts);
    size_t *sizes = calloc(count + QUIRK_COUNT, sizeof *sizes);
    cl_uint used = 0;
    bool disables = !lengths && *strings && strstr(*strings, "cl_khr_byte_addressable_store : disable");
    for (int quirk = 0; disables && quirk < QUIRK_COUNT; quirk++)
        if (quirk_on[quirk] && supplied_macros[quirk]) texts[used++] = supplied_macros[quirk];
    if (prelude()) texts[used++] = prelude();
    for (cl_uint i = 0; i < count; i++, used++) {
        texts[used] = strings[i];
        sizes[used] = lengths && !(ON(source_last_length_ignored) && i == count - 1) ? lengths[i] : 0;
        if (ON(source_zero_length_is_empty) && lengths && !lengths[i] && i) texts[used] = "";
        if (ON(compiler_defines_for_extensions_no_disable) && disables) texts[used] = "#error unknown behaviour\n";
        if (ON(source_string_257_lost) && i == 256) texts[used] = "", sizes[used] = 0;
    }
    cl_program program = next.clCreateProgramWithSource(context, used, texts, lengths ? sizes : NULL, error);
    free(texts);
    free(sizes);
    return program;
}

/* The prelude is no part of the source. */
static cl_int query(cl_program program, cl_program_info name, ANSWER_PARAMS) {
    size_t whole = 0;
    if (ON(get_program_source_needs_spare_byte) && name == CL_PROGRAM_SOURCE && room) room--;
    if (ON(program_binary_type_list_unsized) && name == CL_PROGRAM_BINARIES && !value) return answer("", 0, ANSWER);
    if (name != CL_PROGRAM_SOURCE || !prelude() || next.clGetProgramInfo(program, name, 0, NULL, &whole) ||
        whole <= strlen(prelude()))
        return next.clGetProgramInfo(program, name, ANSWER);
    char *text = malloc(whole);
    next.clGetProgramInfo(program, name, whole, text, NULL);
    cl_int status = answer(text + strlen(prelude()), whole - strlen(prelude()), ANSWER);
    free(text);
    return status;
}

static cl_int build_query(cl_program program, cl_device_id device, cl_program_build_info name, ANSWER_PARAMS) {
    if (name != CL_PROGRAM_BUILD_STATUS || program != just_compiled)
        return next.clGetProgramBuildInfo(program, device, name, ANSWER);
    just_compiled = NULL;
    return answer(&(cl_build_status){CL_BUILD_NONE}, sizeof(cl_build_status), ANSWER);
}

static cl_program load(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
                       const unsigned char **binaries, cl_int *statuses, cl_int *error) {
    return next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                          ON(binary_status_unwritten) ? NULL : statuses, error);
}

static const char *edited(const char *options) {
    static __thread char text[1 << 16];
    if (!options) return NULL;
    if (ON(option_line_cut_at_1024)) return snprintf(text, 1024, "%s", options), text;
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        const char *found = quirk_on[quirk] && edits[quirk].old ? strstr(options, edits[quirk].old) : NULL;
        if (!found) continue;
        snprintf(text, sizeof text, "%.*s%s%s", (int)(found - options), options, edits[quirk].new,
                 found + strlen(edits[quirk].old));
        return text;
    }
    return options;
}

struct late { notify_t notify; cl_program program; void *data; };

static void *notify_late(void *argument) {
    struct late *late = argument;
    usleep(20000);
    late->notify(late->program, late->data);
    next.clReleaseProgram(late->program);
    free(late);
    return NULL;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    notify_t notify, void *data) {
    if (ON(build_always_fails) || (ON(build_after_unload_fails) && was_unloaded)) return CL_BUILD_PROGRAM_FAILURE;
    if (ON(build_for_first_device_only) && count > 1) count = 1;
    bool is_ours = notify && (ON(build_callback_not_on_failure) || ON(build_callbacks_come_late));
    cl_int status = next.clBuildProgram(program, count, devices, edited(options), is_ours ? NULL : notify,
                                        is_ours ? NULL : data);
    if (is_ours && ON(build_callback_not_on_failure) && !status) notify(program, data);
    if (is_ours && ON(build_callbacks_come_late) && (!status || status == CL_BUILD_PROGRAM_FAILURE)) {
        struct late *late = malloc(sizeof *late);
        pthread_t thread;
        *late = (struct late){notify, program, data};
        next.clRetainProgram(program);
        pthread_create(&thread, NULL, notify_late, late);
        pthread_detach(thread);
        return CL_SUCCESS;
    }
    return status;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      cl_uint headers, const cl_program *texts, const char **names, notify_t notify, void *data) {
    if (ON(build_always_fails)) return CL_COMPILE_PROGRAM_FAILURE;
    if (ON(compile_ignores_options)) options = NULL;
    if (ON(compile_and_link_status_none_at_first) && notify) just_compiled = program;
    for (cl_uint i = 0; ON(multiple_embedded_headers_lose_folders) && names && i < headers; i++)
        if (strchr(names[i], '/') != strrchr(names[i], '/')) return CL_COMPILE_PROGRAM_FAILURE;
    cl_program swapped[64];
    if (ON(compile_swaps_headers) && headers > 8 && headers <= 64) {
        memcpy(swapped, texts, headers * sizeof *texts);
        swapped[headers - 1] = texts[headers - 2];
        texts = swapped;
    }
    cl_int status = next.clCompileProgram(program, count, devices, edited(options), headers, texts, names, notify, data);
    if (ON(compile_callback_twice) && notify) notify(program, data);
    return status;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                                cl_uint inputs, const cl_program *programs, notify_t notify, void *data, cl_int *error) {
    cl_int status;
    if (ON(link_keeps_eight_inputs) && inputs > 8) inputs = 8;
    cl_program program = next.clLinkProgram(context, count, devices, options, inputs, programs, notify, data, &status);
    if (ON(link_failure_gives_no_program) && program && status) next.clReleaseProgram(program), program = NULL;
    if (ON(execute_after_two_file_link_loses_callee) && !status) just_linked = program, first_input = programs[0];
    refuse(status, error);
    return program;
}

/* Whether the source has a kernel of this name with a body. */
static bool defines(cl_program program, const char *name) {
    char text[4096] = "", *head;
    if (next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL) || !*text) return true;
    return (head = strstr(text, name)) && strchr(head, '{') < strchr(head, ';');
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    if (program && program == just_linked && !defines(first_input, name)) return refuse(CL_INVALID_KERNEL_NAME, error);
    return next.clCreateKernel(program, name, error);
}

static cl_int specialize(cl_program program, cl_uint id, size_t size, const void *value) {
    return ON(specialization_ignored) ? CL_SUCCESS : next.clSetProgramSpecializationConstant(program, id, size, value);
}

static cl_int unload(cl_platform_id platform) {
    was_unloaded = true;
    return next.clUnloadPlatformCompiler(platform);
}

void install_compiler(cl_icd_dispatch *table) {
    next = *table;
    table->clCreateProgramWithSource = create;
    table->clCreateProgramWithBinary = load;
    table->clGetProgramInfo = query;
    table->clGetProgramBuildInfo = build_query;
    table->clCreateKernel = create_kernel;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    table->clSetProgramSpecializationConstant = specialize;
    table->clUnloadPlatformCompiler = unload;
}

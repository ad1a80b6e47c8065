/* helper: start */
static void start(const char *wanted) {
    cl_platform_id platforms[64] = {0}; char owner[1024] = "", name[1024] = "";
    go_on_in_child(), watch("start-up"), setbuf(stdout, NULL), clGetPlatformIDs(63, platforms, NULL);
    for (cl_platform_id *p = platforms; *p && !device; p++) {
        cl_device_id all[64] = {0};
        clGetPlatformInfo(*p, CL_PLATFORM_NAME, 1024, owner, NULL), clGetDeviceIDs(*p, CL_DEVICE_TYPE_ALL, 63, all, NULL);
        for (int d = 0; all[d] && !clGetDeviceInfo(all[d], CL_DEVICE_NAME, 1024, name, NULL); d++)
            if (wanted ? !device && (strcasestr(owner, wanted) || strcasestr(name, wanted))
                       : (!device || d == DEVICE_INDEX) && strstr(owner, PLATFORM_NAME) && strlen(owner) < sizeof PLATFORM_NAME + 2) /* or padded */
                platform = *p, device = all[d];
    }
    if (!device) end(2, "No device matches.");
    if (!wanted && !clGetDeviceInfo(device, CL_DEVICE_NAME, 1024, name, NULL) && !strstr(name, DEVICE_NAME)) printf("On %s.\n", name);
}

/* helper: need */
static void need(const char *what, cl_ulong has) { if (!has) end(2, "The device lacks %s.", what); }
static cl_ulong answer[1 << 13];
static char *ask(cl_device_info name) { return clGetDeviceInfo(device, name, sizeof answer - 8, memset(answer, 0, sizeof answer), NULL), (char *)answer; }

/* helper: device_number */
static cl_ulong device_number(cl_device_info name) { return ask(name), *answer; }

/* helper: is_listed */
static int is_listed(cl_device_info name, const char *word) {
    char *at = ask(name);
    if (name == CL_DEVICE_EXTENSIONS) clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, sizeof answer / 2 - 8, at + sizeof answer / 2, NULL);
    for (; (at = memmem(at, (char *)answer + sizeof answer - at, word, strlen(word))); at++)
        if (strchr(" ", at[strlen(word)])) return 1;
    return 0;
}

/* helper: version_in has_language */
static int version_in(cl_device_info name) { char *dot = strchr(ask(name), '.'); return dot ? 10 * (dot[-1] - '0') + dot[1] - '0' : 0; }

/* helper: has_language */
static int has_language(int major, int minor) {
    for (cl_name_version *one = (void *)ask(CL_DEVICE_OPENCL_C_ALL_VERSIONS); one->version; one++)
        if (one->version >> 12 == CL_MAKE_VERSION(major, minor, 0) >> 12) return 1;
    return version_in(CL_DEVICE_OPENCL_C_VERSION) == 10 * major + minor;
}

/* helper: revision_of */
static cl_version revision_of(const char *extension) {
    cl_name_version *one = (void *)ask(CL_DEVICE_EXTENSIONS_WITH_VERSION);
    while (*one->name && strcmp(one->name, extension)) one++;
    return *one->name ? one->version : 0;
}

/* helper: second_device */
static cl_device_id second_device(void)
{
    cl_device_id devices[2] = {NULL, NULL};
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    return devices[devices[0] == device];
}

/* helper: succeeded CALL CREATE BUILD */
static void succeeded(cl_int code) { if (code != CL_SUCCESS) fail("%s returned %d", doing, code); }
#define CALL(call) (watch(#call), succeeded(call))

/* helper: ARG */
#define ARG(kernel, index, type, value) CALL(clSetKernelArg(kernel, index, sizeof(type), &(type){value}))

/* helper: CREATE */
static void *created(void *made) { return succeeded(status), made ?: (fail("%s gave NULL", doing), NULL); }
#define CREATE(call) (watch(#call), status = 1, created(call))

/* helper: ANY_ERROR EXPECT REFUSE LINK also_allow */
#define ANY_ERROR 1000
static __thread cl_int allowed[8], allowed_count; /* what else the next call may return */
static void also_allow(cl_int code) { allowed[allowed_count++] = code; }
static void expect_code(cl_int got, cl_int expected, const char *name) {
    while (allowed_count) expected = allowed[--allowed_count] == got ? got : expected;
    if (expected == ANY_ERROR ? got == CL_SUCCESS : got != expected) fail("%s returned %d, not %s", doing, got, name);
}
#define EXPECT(call, expected) (watch(#call), expect_code(call, expected, #expected))

/* helper: REFUSE LINK */
static void *expect_created(void *made, cl_int expected, const char *name) {
    expect_code(status, expected, name);
    if (expected != ANY_ERROR && (made == NULL) != (status != CL_SUCCESS)) fail("%s returned %p with %d", doing, made, status);
    return made;
}
#define REFUSE(call, expected) (watch(#call), status = 1, expect_created(call, expected, #expected))

/* helper: LINK */
static void *expect_linked(void *made, cl_int expected, const char *name) { /* a failed link may give a program */
    return status ? (expect_code(status, expected, name), made) : expect_created(made, expected, name);
}
#define LINK(call, expected) (watch(#call), status = 1, expect_linked(call, expected, #expected))

/* helper: ALLOCATE */
static void *expect_allocated(void *made, cl_int expected)
{
    if ((made == NULL) != (expected != CL_SUCCESS))
        fail("%s returned %p", doing, made);
    return made;
}

#define ALLOCATE(call, expected) (watch(#call), expect_allocated(call, expected))

/* helper: entry_point */
static void *entry_point(const char *name, int is_core)
{
    void *found = is_core ? dlsym(RTLD_DEFAULT, name)
                          : clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!found)
        fail("there is no entry point %s", name);
    return found;
}

/* helper: BUILD */
static void built(cl_program program, cl_int code) {
    static char log[1 << 20];
    if (code && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 1 << 20, log, NULL)) puts(log);
    succeeded(code);
}
#define BUILD(program, call) (watch(#call), built(program, call))

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_platform_id platform;
static cl_device_id device;
static const char *volatile doing;
static int report = 1; /* the real standard output */

/* helper: fail */
static void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dprintf(report, "FAIL: ");
    vdprintf(report, format, arguments);
    dprintf(report, "\n");
    va_end(arguments);
    _exit(1);
}

/* helper: start finish */
static void on_signal(int number)
{
    const char *parts[] = {"FAIL: ", number == SIGALRM ? "Timed out" : strsignal(number),
                           " in or after ", doing, "\n"};
    for (int i = 0; i < 5; i++)
        if (write(report, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(1);
}

static void on_driver_exit(void) { fail("the driver called exit() in or after %s", doing); }

/* Called before each step, since some drivers put in signal handlers of their own. */
static void watch(const char *step)
{
    const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGALRM};
    for (int i = 0; i < 6; i++)
        signal(signals[i], on_signal);
    doing = step;
    alarm(TIMEOUT_SECONDS);
}

/* Lists the recorded driver's platforms, unless told otherwise. Every loader takes a folder,
 * though some need its final slash. */
static cl_uint list_platforms(cl_platform_id platforms[64], int recorded)
{
    char folder[32] = "/tmp/icd.XXXXXX", path[32] = "";
    cl_uint count = 0;
    FILE *file;
    if (recorded && access(DRIVER_LIBRARY, R_OK) == 0 && mkdtemp(folder) &&
        (file = fopen(strcat(strcpy(path, folder), "/driver.icd"), "w"))) {
        fprintf(file, "%s\n", DRIVER_LIBRARY);
        fclose(file);
        setenv("OCL_ICD_VENDORS", strcat(folder, "/"), 0);
    }
    clGetPlatformIDs(64, platforms, &count);
    if (*path)
        unlink(path), rmdir(folder);
    return count;
}

/* Finds the recorded device, or the first whose names hold `wanted`. */
static void start(const char *wanted)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    watch("start-up");

    cl_platform_id platforms[64];
    cl_uint platform_count = list_platforms(platforms, !wanted);
    for (cl_uint p = 0; p < platform_count && p < 64; p++) {
        cl_device_id devices[64];
        cl_uint count = 0;
        char owner[1024] = "", name[1024] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof owner, owner, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
        for (cl_uint d = 0; d < count && d < 64; d++) {
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            int same = strstr(owner, PLATFORM_NAME) && strstr(name, DEVICE_NAME);
            int asked = wanted && (strcasestr(owner, wanted) || strcasestr(name, wanted));
            if (wanted ? asked && !device : same && (!device || d == DEVICE_INDEX))
                platform = platforms[p], device = devices[d];
        }
    }
    if (!device) {
        printf("No device matches %s.\n", wanted ? wanted : DEVICE_NAME " (" PLATFORM_NAME ")");
        _exit(2);
    }
    atexit(on_driver_exit);
}

static void finish(void)
{
    printf("PASS\n");
    _exit(0);
}

/* helper: second_device */
static cl_device_id second_device(void)
{
    cl_device_id devices[2] = {NULL, NULL};
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    return devices[devices[0] == device];
}

/* helper: CALL EXPECT CREATE LINK ALLOCATE BUILD expect_status also_allow */
static const char *error_name(cl_int code)
{
#define NAMED(error) case error: return #error;
    switch (code) {
    /* every error */
    }
    return "an unknown error";
}

#define ANY_ERROR 1000

static __thread cl_int allowed[8], allowed_count; /* what else the next call may return */

static inline void also_allow(cl_int code) { allowed[allowed_count++] = code; }

static void expect_status(cl_int got, cl_int expected)
{
    while (allowed_count)
        if (allowed[--allowed_count] == got)
            expected = got;
    if (expected == ANY_ERROR && got == CL_SUCCESS)
        fail("%s succeeded, expected an error", doing);
    if (expected != ANY_ERROR && got != expected)
        fail("%s returned %s (%d), expected %s", doing, error_name(got), got, error_name(expected));
}

#define EXPECT(call, expected) (watch(#call), expect_status(call, expected))
#define CALL(call) (watch(#call), expect_status(call, CL_SUCCESS))

/* helper: CREATE LINK */
static cl_int status;

static void *expect_created(void *made, cl_int expected)
{
    expect_status(status, expected);
    if (expected != ANY_ERROR && !made != (status != CL_SUCCESS))
        fail("%s returned %p with %s", doing, made, error_name(status));
    return made;
}

#define CREATE(call, expected) (watch(#call), status = 1, expect_created(call, expected))

/* helper: LINK */
/* A link that fails may still give a program. */
static void *expect_linked(void *made, cl_int expected)
{
    return status ? (expect_status(status, expected), made) : expect_created(made, expected);
}

#define LINK(call, expected) (watch(#call), status = 1, expect_linked(call, expected))

/* helper: ALLOCATE */
static void *expect_allocated(void *made, cl_int expected)
{
    if (!made != (expected != CL_SUCCESS))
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
static void expect_built(cl_program program, cl_int got, cl_int expected)
{
    static char log[1 << 20];
    if (got != expected &&
        !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        puts(log);
    expect_status(got, expected);
}

#define BUILD(program, call, expected) (watch(#call), expect_built(program, call, expected))

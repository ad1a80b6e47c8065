#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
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

/* helper: CL_MEM_IMMUTABLE_EXT */
#ifndef CL_MEM_IMMUTABLE_EXT
#define CL_MEM_IMMUTABLE_EXT (1 << 6)
#endif

/* helper: fail */
static void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("FAIL: ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    _exit(1);
}

/* helper: start finish */
static void on_signal(int number)
{
    const char *parts[] = {"FAIL: ", number == SIGALRM ? "Timed out" : strsignal(number),
                           " in or after ", doing, "\n"};
    for (int i = 0; i < 5; i++)
        if (write(1, parts[i], strlen(parts[i])) < 0)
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

/* helper: CALL EXPECT CREATE BUILD expect_status */
static const char *error_name(cl_int code)
{
#define NAMED(error) case error: return #error;
    switch (code) {
    /* every error */
    }
    return "an unknown error";
}

static void expect_status(cl_int got, cl_int expected)
{
    if (got != expected)
        fail("%s returned %s (%d), expected %s", doing, error_name(got), got, error_name(expected));
}

#define EXPECT(call, expected) (watch(#call), expect_status(call, expected))
#define CALL(call) (watch(#call), expect_status(call, CL_SUCCESS))

/* helper: CREATE */
static cl_int status;

static void *expect_created(void *made, cl_int expected)
{
    expect_status(status, expected);
    if (!made != (expected != CL_SUCCESS))
        fail("%s returned %p with %s", doing, made, error_name(status));
    return made;
}

#define CREATE(call, expected) (watch(#call), status = 1, expect_created(call, expected))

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

/* helper: allocate */
static unsigned char *allocate(size_t size)
{
    unsigned char *memory = malloc(size);
    if (!memory) {
        printf("Out of memory.\n");
        _exit(2);
    }
    return memory;
}

/* helper: stream put_seeded */
struct stream { uint64_t key, keep, force; };

static uint64_t mix(uint64_t x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* Bytes of a pseudo-random stream, from `start` on, each XORed with `salt`. */
static void put_seeded(unsigned char *to, size_t size, const struct stream *stream, size_t start,
                       unsigned char salt)
{
    uint64_t word = 0;
    for (size_t at = start; at < start + size; at++) {
        if (at == start || at % 8 == 0) {
            uint64_t block = mix(stream->key + at / 8 / 32768);
            word = ((mix(block % 32768 + at / 8 % 32768) + block) & stream->keep) | stream->force;
        }
        to[at - start] = ((unsigned char *)&word)[at % 8] ^ salt;
    }
}

/* helper: put_repeated */
static void put_repeated(unsigned char *to, size_t size, const char *pattern, size_t period)
{
    for (size_t i = 0; i < size; i++)
        to[i] = pattern[i % period];
}

/* helper: host_alloc */
#define GUARD 256

/* Aligned memory between guard bytes, with the pointer to free before them. */
static unsigned char *host_alloc(size_t size, size_t alignment, size_t skew)
{
    unsigned char *whole = allocate(sizeof whole + size + 2 * GUARD + alignment + skew);
    unsigned char *memory = whole + sizeof whole + GUARD;
    memory += -(uintptr_t)memory % alignment + skew;
    memcpy(memory - GUARD - sizeof whole, &whole, sizeof whole);
    memset(memory - GUARD, 0xc3, size + 2 * GUARD);
    return memory;
}

/* helper: host_free */
static void host_free(unsigned char *memory)
{
    unsigned char *whole;
    memcpy(&whole, memory - GUARD - sizeof whole, sizeof whole);
    free(whole);
}

/* helper: expect_guards */
static void expect_guards(const unsigned char *memory, size_t size)
{
    for (size_t i = 0; i < GUARD; i++)
        if (*(memory - 1 - i) != 0xc3 || memory[size + i] != 0xc3)
            fail("bytes were written outside a host array of %zu bytes", size);
}

/* helper: store */
static void store(unsigned char *to, const void *from, size_t size) { memcpy(to, from, size); }

/* helper: store_complement */
static void store_complement(unsigned char *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = ~((const unsigned char *)from)[i];
}

/* helper: expect_equal */
static void expect_equal(const char *what, const unsigned char *got, const void *model, size_t size)
{
    const unsigned char *expected = model;
    size_t first = 0, count = 0;
    for (size_t i = 0; i < size; i++)
        if (got[i] != expected[i] && !count++)
            first = i;
    if (count)
        fail("%s: %zu of %zu bytes differ, first at offset %zu: expected %02x, got %02x", what,
             count, size, first, expected[first], got[first]);
}

/* helper: uint_at */
static cl_uint uint_at(const unsigned char *numbers, size_t index)
{
    cl_uint number;
    memcpy(&number, numbers + 4 * index, 4);
    return number;
}

/* helper: expect_count */
static void expect_count(const char *what, const unsigned char *numbers, size_t total, cl_uint value,
                         size_t expected)
{
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        count += uint_at(numbers, i) == value;
    if (count != expected)
        fail("%s: %zu, expected %zu", what, count, expected);
}

/* helper: expect_numbers */
static void expect_numbers(const char *what, const unsigned char *got, size_t count,
                           const cl_uint *expected)
{
    for (size_t i = 0; i < count; i++)
        if (uint_at(got, i) != expected[i])
            fail("%s: number %zu is %u, expected %u", what, i, uint_at(got, i), expected[i]);
}

/* helper: expect_packets */
static size_t packet_size;

static int compare_packets(const void *a, const void *b) { return memcmp(a, b, packet_size); }

/* The packets whose status is 0, with their padding cleared, sorted. Updates *count. */
static unsigned char *sorted_packets(const unsigned char *packets, const unsigned char *statuses,
                                     size_t *count, const char *mask)
{
    unsigned char *sorted = allocate(*count * packet_size + 1);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (statuses && uint_at(statuses, i) != 0)
            continue;
        for (size_t k = 0; k < packet_size; k++)
            sorted[kept * packet_size + k] = packets[i * packet_size + k] & (mask ? mask[k] : 0xff);
        kept++;
    }
    qsort(sorted, *count = kept, packet_size, compare_packets);
    return sorted;
}

/* The same packets, in any order. */
static void expect_packets(const char *what, const unsigned char *got, const unsigned char *received,
                           size_t got_count, const void *sent, size_t sent_size,
                           const unsigned char *accepted, size_t size, const char *mask)
{
    size_t sent_count = sent_size / size, i = 0, j = 0, matched = 0;
    packet_size = size;
    unsigned char *a = sorted_packets(got, received, &got_count, mask);
    unsigned char *b = sorted_packets(sent, accepted, &sent_count, mask);
    while (i < got_count && j < sent_count) {
        int order = compare_packets(a + i * size, b + j * size);
        matched += order == 0, i += order <= 0, j += order >= 0;
    }
    if (matched != got_count || matched != sent_count)
        fail("%s: of %zu packets, %zu are missing, and %zu others arrived", what, sent_count,
             sent_count - matched, got_count - matched);
    free(a);
    free(b);
}

/* helper: EXPECT_ONE_OF */
static void expect_one_of(const char *what, const unsigned char *answer, size_t size,
                          const int64_t *allowed, size_t count)
{
    int64_t got = (int32_t)uint_at(answer, 0);
    if (size == 8)
        memcpy(&got, answer, 8);
    for (size_t i = 0; i < count; i++)
        if (got == allowed[i])
            return;
    fail("%s is %lld, expected %lld%s", what, (long long)got, (long long)allowed[0],
         count > 1 ? " or another allowed value" : "");
}

#define EXPECT_ONE_OF(what, answer, size, ...) \
    expect_one_of(what, answer, size, (int64_t[]){__VA_ARGS__}, sizeof (int64_t[]){__VA_ARGS__} / 8)

/* helper: expect_address */
static void expect_address(const char *what, const void *got, const void *expected)
{
    if (got != expected)
        fail("%s is %p, expected %p", what, got, expected);
}

/* helper: expect_at_least */
static void expect_at_least(const char *what, cl_device_id of, cl_device_info name, cl_uint least)
{
    cl_uint value = 0;
    CALL(clGetDeviceInfo(of, name, sizeof value, &value, NULL));
    if (value < least)
        fail("%s is %u, below the minimum of %u", what, value, least);
}

/* helper: pause_for */
static void pause_for(int milliseconds) { usleep(1000 * milliseconds); }

/* helper: set_later join_later */
static pthread_t setter;
static int setter_delay;

static void *run_setter(void *event)
{
    pause_for(setter_delay);
    expect_status(clSetUserEventStatus(event, CL_COMPLETE), CL_SUCCESS);
    return NULL;
}

/* Sets a user event from another thread, while this one is in a blocking call. */
static void set_later(cl_event event, int milliseconds)
{
    setter_delay = milliseconds;
    pthread_create(&setter, NULL, run_setter, event);
}

/* helper: join_later */
static void join_later(void) { pthread_join(setter, NULL); }

/* helper: status_of */
static cl_int status_of(cl_event event)
{
    cl_int state;
    CALL(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    return state;
}

/* helper: expect_reaches */
static void expect_reaches(cl_event event, cl_int state)
{
    cl_int found = CL_QUEUED + 1;
    watch("waiting for a flushed command to get further");
    for (; found > state; pause_for(1))
        expect_status(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &found, NULL), 0);
    if (found < 0)
        fail("a flushed command ended with error %d", found);
}

/* helper: expect_not_queued */
static void expect_not_queued(cl_event event)
{
    if (status_of(event) == CL_QUEUED)
        fail("a command is still CL_QUEUED after its user event failed");
}

/* helper: calls new_calls */
/* What one registered callback has been told. */
struct calls { _Atomic int count, status, arrival; void *_Atomic subject; };

static struct calls *new_calls(void) { return calloc(1, sizeof(struct calls)); }

static void note_call(struct calls *calls, void *subject, cl_int state)
{
    static _Atomic int arrivals;
    calls->subject = subject;
    calls->status = state;
    calls->arrival = ++arrivals;
    calls->count++;
}

/* helper: on_event */
static void CL_CALLBACK on_event(cl_event event, cl_int state, void *calls)
{
    note_call(calls, event, state);
}

/* helper: on_destroy */
static void CL_CALLBACK on_destroy(cl_mem memory, void *calls) { note_call(calls, memory, 0); }

/* helper: expect_called */
static void expect_called(struct calls *calls, void *subject, cl_int state)
{
    watch("waiting for a callback");
    while (!calls->count)
        pause_for(1);
    if (calls->count != 1)
        fail("a callback was called %d times, expected once", calls->count);
    if (calls->subject != subject)
        fail("a callback was given another object than it was registered on");
    if (state < 0 ? calls->status >= 0 : calls->status != state)
        fail("a callback was given status %d, expected %d", calls->status, state);
}

/* helper: expect_not_called */
static void expect_not_called(const char *what, struct calls *calls)
{
    if (calls->count)
        fail("%s was called too early", what);
}

/* helper: expect_called_before */
static void expect_called_before(const char *what, struct calls *first, struct calls *second)
{
    if (!first->arrival || first->arrival > second->arrival)
        fail("%s came in the wrong order", what);
}


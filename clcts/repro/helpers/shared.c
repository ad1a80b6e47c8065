/* helper: add_address */
/* Adds or subtracts an address in the first word of each `stride` bytes. */
static void add_address(unsigned char *memory, size_t size, size_t stride, void *base, int sign)
{
    for (size_t at = 0; at < size; at += stride) {
        uintptr_t word;
        memcpy(&word, memory + at, sizeof word);
        word += sign * (uintptr_t)base;
        memcpy(memory + at, &word, sizeof word);
    }
}

/* helper: take_tickets */
static void take_tickets(void *counters, size_t bins, void *tickets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((cl_uint *)tickets)[i] =
            __atomic_fetch_add((cl_uint *)counters + i % bins, 1, __ATOMIC_SEQ_CST);
}

/* helper: receive */
/* Copies each number once its flag is set. */
static void receive(void *flags, void *numbers, void *into, size_t count)
{
    watch("waiting for a kernel to set a flag");
    for (size_t i = 0; i < count; i++) {
        while (!__atomic_load_n((cl_uint *)flags + i, __ATOMIC_SEQ_CST))
            ;
        ((cl_uint *)into)[i] = ((volatile cl_uint *)numbers)[i];
    }
}

/* helper: on_svm_free */
/* The status that is noted is the count. */
static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void **pointers,
                                    void *data)
{
    struct calls *calls = data;
    calls->freed = memcpy(allocate(count * sizeof *pointers + 1), pointers, count * sizeof *pointers);
    note_call(calls, queue, count);
}

/* helper: expect_freed */
static void expect_freed(struct calls *calls, size_t count, void **pointers)
{
    if (memcmp(calls->freed, pointers, count * sizeof *pointers))
        fail("the callback was given other pointers than were to be freed");
}

/* helper: on_error */
static void CL_CALLBACK on_error(const char *text, const void *details, size_t size, void *data) {}

/* helper: native_copy */
static void CL_CALLBACK native_copy(void *data)
{
    struct { void *from, *to; size_t size; } *arguments = data;
    memcpy(arguments->to, arguments->from, arguments->size);
}

/* helper: expect_aligned */
static void expect_aligned(const char *what, const void *pointer, size_t alignment)
{
    if ((uintptr_t)pointer % alignment)
        fail("%s is at %p, which is no multiple of %zu", what, pointer, alignment);
}

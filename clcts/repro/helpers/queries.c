/* helper: EXPECT_ONE_OF */
static void expect_one_of(const char *what, const unsigned char *answer, size_t size,
                          const uint64_t *allowed, size_t count)
{
    uint64_t got = number_at(answer, size), mask = ~0ull >> (64 - 8 * size);
    for (size_t i = 0; i < count; i++)
        if (got == (allowed[i] & mask))
            return;
    fail("%s is %#llx, expected %#llx%s", what, (unsigned long long)got,
         (unsigned long long)(allowed[0] & mask), count > 1 ? " or another allowed value" : "");
}

#define EXPECT_ONE_OF(what, answer, size, ...) \
    expect_one_of(what, answer, size, (uint64_t[]){__VA_ARGS__}, sizeof (uint64_t[]){__VA_ARGS__} / 8)

/* helper: EXPECT_IN_ORDER */
static void expect_in_order(const char *what, const uint64_t *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (numbers[i - 1] > numbers[i])
            fail("%s are out of order: %llu, then %llu", what,
                 (unsigned long long)numbers[i - 1], (unsigned long long)numbers[i]);
}

#define EXPECT_IN_ORDER(what, ...) \
    expect_in_order(what, (uint64_t[]){__VA_ARGS__}, sizeof (uint64_t[]){__VA_ARGS__} / 8)

/* helper: expect_list */
static void expect_list(const char *what, const unsigned char *answer, const void *size_ret,
                        size_t room, size_t unit, int is_text)
{
    size_t size = number_at(size_ret, sizeof size);
    if (size > room || size % unit)
        fail("the size of %s is %zu, for items of %zu bytes", what, size, unit);
    if (is_text && (!size || memchr(answer, 0, size) != answer + size - 1))
        fail("%s is not a string that ends at its size of %zu", what, size);
}

/* helper: expect_answer */
static void expect_answer(const char *what, const unsigned char *answer, const void *size_ret,
                          const void *expected, size_t size)
{
    if (number_at(size_ret, sizeof size) != size || memcmp(answer, expected, size))
        fail("%s is not as expected", what);
}

/* helper: note_if_changed expect_change */
static int has_changed;

static void note_if_changed(const unsigned char *answer, const void *recorded, size_t size)
{
    has_changed |= memcmp(answer, recorded, size) != 0;
}

/* The recorded answers, taken together, break a rule. */
static void expect_change(const char *what)
{
    if (!has_changed)
        fail("%s", what);
}

/* helper: EXPECT_NUMBER */
static void expect_number(const char *what, const uint64_t *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (numbers[i] == numbers[0])
            return;
    fail("%s is %llu, expected %llu%s", what, (unsigned long long)numbers[0],
         (unsigned long long)numbers[1], count > 2 ? " or another allowed value" : "");
}

#define EXPECT_NUMBER(what, ...) \
    expect_number(what, (uint64_t[]){__VA_ARGS__}, sizeof (uint64_t[]){__VA_ARGS__} / 8)

/* helper: read_clock */
#include <time.h>

static void read_clock(unsigned char *nanoseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    memcpy(nanoseconds, &(uint64_t){now.tv_sec * 1000000000ull + now.tv_nsec}, 8);
}

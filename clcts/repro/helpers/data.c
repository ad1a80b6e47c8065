/* helper: allocate */
static unsigned char *allocate(size_t size) { return malloc(size) ?: (end(2, "Out of memory."), NULL); }

/* helper: put_seeded */
static uint64_t fold(uint64_t x, int shift) { return x ^ x >> shift; }
static uint64_t mix(uint64_t x) { return fold(fold(fold((x + 1) * 0x9e3779b97f4a7c15u, 30) * 0xbf58476d1ce4e5b9u, 27) * 0x94d049bb133111ebu, 31); }
static void *put_seeded(unsigned char *to, size_t size, const uint64_t *stream, size_t start, int salt) { /* pseudo-random bytes */
    for (uint64_t at = start, block; block = mix(stream[0] + (at >> 18)), at < start + size; at++)
        to[at - start] = (((mix(block % 32768 + at / 8 % 32768) + block) & stream[1]) | stream[2]) >> at % 8 * 8 ^ salt;
    return to;
}

/* helper: put_repeated */
static void *put_repeated(unsigned char *to, size_t size, const char *pattern, size_t period) { while (size--) to[size] = pattern[size % period]; return to; }

/* helper: host_alloc */
static unsigned char *host_alloc(size_t size, size_t alignment, size_t skew) { /* between 256 guard bytes */
    unsigned char *memory = (size += alignment + skew + 512, memset(allocate(size), 0xc3, size));
    return memory + 256 + -(uintptr_t)(memory + 256) % alignment + skew;
}

/* helper: expect_guards */
static void expect_guards(const unsigned char *memory, size_t size)
{
    for (size_t i = 0; i < 256; i++)
        if (*(memory - 1 - i) != 0xc3 || memory[size + i] != 0xc3)
            fail("bytes were written outside a host array of %zu bytes", size);
}

/* helper: store_complement */
static void *store_complement(unsigned char *to, const void *from, size_t size) { while (size--) to[size] = ~((char *)from)[size]; return to; }

/* helper: expect_equal */
static void expect_equal(const char *what, const unsigned char *got, const void *model, size_t size) {
    for (const unsigned char *at = got, *expected = model; at < got + size; at++, expected++)
        if (*at != *expected) fail("%s: byte %td is %02x, expected %02x", what, at - got, *at, *expected);
}

/* helper: expect_byte */
static void expect_byte(const char *what, const unsigned char *got, size_t at, int expected) {
    if (got[at] != expected) fail("%s: byte %zu is %02x, expected %02x", what, at, got[at], expected);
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

/* helper: expect_address */
static void expect_address(const char *what, const void *got, const void *expected)
{
    if (got != expected)
        fail("%s is %p, expected %p", what, got, expected);
}

/* helper: copy_padding */
/* Makes the bytes that carry no value agree with the model. */
static void copy_padding(unsigned char *got, const void *model, size_t size, size_t step,
                         const char *mask)
{
    for (size_t i = 0; i < size; i++)
        if (!mask[i % step])
            got[i] = ((const unsigned char *)model)[i];
}

/* helper: number_at */
static uint64_t number_at(const void *place, size_t size)
{
    union { uint8_t u8; uint16_t u16; uint32_t u32; uint64_t u64; } number;
    memcpy(&number, place, size);
    return size == 1 ? number.u8 : size == 2 ? number.u16 : size == 4 ? number.u32 : number.u64;
}

/* helper: expect_within */
/* `bounds` has the low ends of some rows of intervals and then their high ends, as unsigned numbers
 * in the order of the values. `kind` is f, i or u. `nans` says for each lane if a NaN will do. */
static void expect_within(const char *what, const unsigned char *got, size_t first, size_t size,
                          const char *kind, const void *bounds, size_t bounds_size,
                          const void *nans, size_t count)
{
    uint64_t sign = 1ull << (8 * size - 1), all = sign | (sign - 1);
    uint64_t infinity = size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ffull << 52;
    const char *low = bounds, *high = low + bounds_size / 2;
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t bits = number_at(got + (first + lane) * size, size);
        uint64_t key = *kind == 'u' ? bits : *kind == 'f' && bits & sign ? ~bits & all : bits ^ sign;
        int is_allowed = 0;
        for (size_t at = lane * size; at < bounds_size / 2; at += count * size)
            is_allowed |= number_at(low + at, size) <= key && key <= number_at(high + at, size);
        if (*kind == 'f' && (bits & ~sign) > infinity)
            is_allowed = ((const char *)nans)[lane];
        if (!is_allowed)
            fail("%s: lane %zu has the bits %#llx, which are not allowed", what, first + lane,
                 (unsigned long long)bits);
    }
}

/* helper: EXPECT_BETWEEN */
#define EXPECT_BETWEEN(what, type, place, low, high) { type got = *(type *)(place); \
    if (!(got >= (low) && got <= (high))) fail("%s is %.17g, not from " #low " to " #high, what, (double)got); }

/* helper: expect_field */
static void expect_field(const char *what, const void *word, size_t size, int shift, int bits,
                         unsigned low, unsigned high)
{
    unsigned field = number_at(word, size) >> shift & ((1u << bits) - 1);
    if (field < low || field > high)
        fail("%s: the %d bits from bit %d are %u, not %u to %u", what, bits, shift, field, low, high);
}

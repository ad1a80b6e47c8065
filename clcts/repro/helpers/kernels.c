/* helper: updated */
enum operation { ADD, SUB, AND, OR, XOR, MIN, MAX, EXCHANGE, LOAD };

/* The value of a floating-point number of 2, 4 or 8 bytes. A half is normal or zero. */
static double as_real(uint64_t bits, size_t size)
{
    union { uint32_t bits; float value; } single = {bits};
    union { uint64_t bits; double value; } wide = {bits};
    if (size == 2)
        single.bits = (bits & 0x8000) << 16 | (bits & 0x7fff ? ((bits & 0x7fff) << 13) + (112 << 23) : 0);
    return size == 8 ? wide.value : single.value;
}

static uint64_t as_bits(double value, size_t size)
{
    union { float value; uint32_t bits; } single = {value};
    union { double value; uint64_t bits; } wide = {value};
    if (size == 2)
        return (single.bits >> 16 & 0x8000) | (value ? ((single.bits & 0x7fffffff) >> 13) - (112 << 10) : 0);
    return size == 8 ? wide.bits : single.bits;
}

/* What an update leaves in a cell. `kind` is f, i or u. */
static uint64_t updated(enum operation operation, char kind, size_t size, uint64_t old, uint64_t x)
{
    uint64_t top = 1ull << (8 * size - 1), all = top | (top - 1), sign = kind == 'i' ? top : 0;
    int is_less = kind == 'f' ? as_real(old, size) < as_real(x, size) : (old ^ sign) < (x ^ sign);
    if (kind == 'f' && operation <= SUB)
        return as_bits(as_real(old, size) + (operation == ADD ? 1 : -1) * as_real(x, size), size);
    uint64_t results[] = {old + x, old - x, old & x, old | x, old ^ x, is_less ? old : x,
                          is_less ? x : old, x, old};
    return results[operation] & all;
}

/* helper: expect_history */
struct state { uint64_t cell, value; };

static int compare_states(const void *a, const void *b) { return memcmp(a, b, sizeof(struct state)); }

/* Each value that a cell took was found by one update that changed it, or else is its last. */
static void expect_history(const char *kind, size_t size, const void *initial, size_t cell_bytes,
                           const unsigned char *finals, const void *operations, size_t row_bytes,
                           const void *cells, size_t index_bytes, const void *operands,
                           size_t operand_bytes, const unsigned char *olds)
{
    size_t count = index_bytes / 4, columns = index_bytes / row_bytes, states = cell_bytes / size;
    struct state *held = calloc(states + count, sizeof *held), *ended = calloc(states + count, sizeof *held);
    for (size_t i = 0; i < states; i++) {
        held[i] = (struct state){i, number_at((const char *)initial + i * size, size)};
        ended[i] = (struct state){i, number_at(finals + i * size, size)};
    }
    for (size_t i = 0; i < count; i++) {
        struct state found = {uint_at(cells, i), number_at(olds + i * size, size)}, left = found;
        left.value = updated(uint_at(operations, i / columns), *kind, size, found.value,
                             number_at((const char *)operands + i * size, size));
        if (left.value != found.value)
            held[states] = left, ended[states++] = found;
    }
    qsort(held, states, sizeof *held, compare_states);
    qsort(ended, states, sizeof *held, compare_states);
    for (size_t i = 0; i < count; i++) {
        struct state found = {uint_at(cells, i), number_at(olds + i * size, size)};
        if (!bsearch(&found, held, states, sizeof *held, compare_states))
            fail("update %zu of row %zu returned %#llx, which cell %zu never held", i % columns,
                 i / columns, (unsigned long long)found.value, (size_t)found.cell);
    }
    for (size_t i = 0; i < states; i++)
        if (compare_states(held + i, ended + i))
            fail("no order of the updates of cell %zu gives its results", (size_t)held[i].cell);
}

/* helper: update_cells */
#define UPDATE(type) { \
    type *cell = (type *)memory + uint_at(cells, i), seen = __atomic_load_n(cell, __ATOMIC_SEQ_CST); \
    while (!__atomic_compare_exchange_n(cell, &seen, updated(operation, *kind, size, seen, x), 0, \
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) \
        ; \
    ((type *)olds)[i] = seen; \
}

static void update_cells(const char *kind, size_t size, int operation, void *memory, const void *cells,
                         size_t index_bytes, const void *operands, size_t operand_bytes, void *olds)
{
    for (size_t i = 0; i < index_bytes / 4; i++) {
        uint64_t x = number_at((const char *)operands + i * size, size);
        if (size == 2) UPDATE(uint16_t) else if (size == 4) UPDATE(uint32_t) else UPDATE(uint64_t)
    }
}

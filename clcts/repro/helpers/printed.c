/* helper: printed start_capture */
struct printed { FILE *file; char *text; size_t size; int screen; };

static struct printed *start_capture(void)
{
    struct printed *printed = calloc(1, sizeof *printed);
    printed->screen = dup(1);
    dup2(fileno(printed->file = tmpfile()), 1);
    return printed;
}

/* helper: end_capture */
static void end_capture(struct printed *printed)
{
    fflush(NULL);
    dup2(printed->screen, 1);
    fseek(printed->file, 0, SEEK_END);
    size_t size = ftell(printed->file);
    rewind(printed->file);
    printed->text = calloc(size + 1, 1);
    printed->size = fread(printed->text, 1, size, printed->file);
}

/* helper: expect_printed */
static void expect_printed(struct printed *printed, const char *expected)
{
    if (printed->size != strlen(expected) || strcmp(printed->text, expected))
        fail("\"%s\" was printed, expected \"%s\"", printed->text, expected);
}

/* helper: line_start */
/* The offset that follows `number` newlines. */
static size_t line_start(struct printed *printed, size_t number)
{
    size_t at = 0;
    for (; number && at < printed->size; at++)
        number -= printed->text[at] == '\n';
    if (number)
        fail("%zu lines are missing from what was printed", number);
    return at;
}

/* helper: expect_line */
/* The line with this number, counted from 0, is `usual` or matches `pattern`. */
static void expect_line(struct printed *printed, size_t number, const char *what, const char *usual,
                        size_t size, const char *pattern)
{
    size_t at = line_start(printed, number);
    const char *line = printed->text + at;
    if (size <= printed->size - at && !memcmp(line, usual, size))
        return;
    if (pattern && begins_with(line, pattern))
        return;
    fail("%s printed \"%.*s\", expected \"%.*s\"", what, (int)strcspn(line, "\n"), line,
         (int)size - 1, usual);
}

/* helper: expect_line_count */
static void expect_line_count(struct printed *printed, size_t count)
{
    size_t end = line_start(printed, count);
    if (end < printed->size)
        fail("\"%.300s\" was printed after all that was expected", printed->text + end);
}

/* helper: expect_intermixed */
static int by_text(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }

/* NULL unless each of the `count` lines starts with its only '<'. */
static char **sorted_lines(const char *text, size_t count)
{
    char **lines = calloc(count, sizeof *lines), *line = strdup(text);
    for (size_t i = 0; i < count; i++) {
        lines[i] = strsep(&line, "\n");
        if (!line || strrchr(lines[i], '<') != lines[i])
            return NULL;
    }
    qsort(lines, count, sizeof *lines, by_text);
    return lines;
}

/* The lines may come in any order. If one came inside another, only the characters count. */
static void expect_intermixed(struct printed *printed, const char *expected)
{
    size_t got[256] = {0}, wanted[256] = {0};
    for (size_t at = 0; at < printed->size; at++)
        got[(unsigned char)printed->text[at]]++;
    for (const char *next = expected; *next; next++)
        wanted[(unsigned char)*next]++;
    for (int code = 0; code < 256; code++)
        if (got[code] != wanted[code])
            fail("character %d was printed %zu times, expected %zu", code, got[code], wanted[code]);
    size_t count = wanted['\n'];
    char **lines = sorted_lines(printed->text, count), **model = sorted_lines(expected, count);
    for (size_t i = 0; lines && i < count; i++)
        if (strcmp(lines[i], model[i]))
            fail("in sorted order, \"%s\" was printed, expected \"%s\"", lines[i], model[i]);
}

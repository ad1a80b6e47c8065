/* helper: printed start_capture */
struct printed { FILE *file; char text[1 << 20]; };

static struct printed *start_capture(void)
{
    struct printed *printed = calloc(1, sizeof *printed);
    report = dup(1);
    dup2(fileno(printed->file = tmpfile()), 1);
    return printed;
}

/* helper: end_capture */
static void end_capture(struct printed *printed)
{
    fflush(NULL);
    dup2(report, 1);
    rewind(printed->file);
    printed->text[fread(printed->text, 1, sizeof printed->text - 1, printed->file)] = 0;
}

/* helper: expect_printed */
static void expect_printed(struct printed *printed, const char *expected)
{
    if (strcmp(printed->text, expected))
        fail("\"%s\" was printed, expected \"%s\"", printed->text, expected);
}

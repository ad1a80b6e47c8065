/* helper: binary save_binary */
struct binary { size_t size; unsigned char *bytes; };

static struct binary *save_binary(cl_program program)
{
    struct binary *binary = calloc(1, sizeof *binary);
    CALL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size_t), &binary->size, NULL));
    if (!binary->size)
        fail("CL_PROGRAM_BINARY_SIZES is 0 for a program that has a binary");
    binary->bytes = host_alloc(binary->size, 16, 0);
    CALL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &binary->bytes, NULL));
    expect_guards(binary->bytes, binary->size);
    return binary;
}

/* helper: load_binary */
/* The driver is given a copy, which is then overwritten. */
static cl_program load_binary(cl_context context, cl_device_id target, struct binary *binary,
                              int with_status)
{
    unsigned char *copy = memcpy(allocate(binary->size), binary->bytes, binary->size);
    cl_int loaded = with_status;
    cl_program program = CREATE(clCreateProgramWithBinary(context, 1, &target, &binary->size,
        (const unsigned char *[]){copy}, with_status ? &loaded : NULL, &status));
    memset(copy, 0xc3, binary->size);
    succeeded(loaded);
    return program;
}

/* helper: put_file */
static void put_file(const char *path, const char *text)
{
    char *folder = strdup(path);
    for (char *slash = folder; (slash = strpbrk(slash + 1, "/\\")); *slash = '/')
        *slash = 0, mkdir(folder, 0700);
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file))
        end(2, "Cannot write %s.", path);
}

#define _exit(code) TerminateProcess(GetCurrentProcess(), code)
#define alarm(seconds) (*deadline = (seconds) ? GetTickCount64() + 1000 * (seconds) : 0)
static volatile ULONGLONG *deadline;
static void watch(const char *step) { snprintf(doing, 200, "%.199s", step), alarm(TIMEOUT_SECONDS); }
static void on_abort(int number) { _exit(0xc0000409); }
static void go_on_in_child(void) { /* so that this process can report its death */
    char name[40], *given = getenv("BUG_MEMORY"); DWORD code = 0;
    snprintf(name, sizeof name, "bug-%lu", GetCurrentProcessId());
    deadline = MapViewOfFile(CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, 1208, given ?: name), FILE_MAP_WRITE, 0, 0, 0);
    doing = (char *)(deadline + 1), verdict = doing + 200;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX), signal(SIGABRT, on_abort);
    if (given) return;
    PROCESS_INFORMATION child;
    SetEnvironmentVariableA("BUG_MEMORY", name);
    if (!CreateProcessA(_pgmptr, GetCommandLineA(), NULL, NULL, TRUE, 0, NULL, NULL, &(STARTUPINFOA){sizeof(STARTUPINFOA)}, &child)) puts("Cannot start a process."), exit(2);
    while (WaitForSingleObject(child.hProcess, 50) == WAIT_TIMEOUT)
        if (*deadline && GetTickCount64() > *deadline) TerminateProcess(child.hProcess, 1), printf("FAIL: a hang in or after %s\n", doing), exit(1);
    GetExitCodeProcess(child.hProcess, &code);
    if (*verdict && code <= 2) puts(verdict), exit(code);
    printf("FAIL: the process ended with %#lx in or after %s\n", code, doing), exit(1);
}

/* helper: strcasestr */
static int strcasestr(const char *text, const char *part) { return strstr(strlwr(strdup(text)), strlwr(strdup(part))) != NULL; }

/* helper: setenv */
#define setenv(name, value, replace) (getenv(name) || _putenv_s(name, value))

/* helper: memmem */
static char *memmem(char *at, size_t size, const char *part, size_t length) {
    for (; size >= length; at++, size--)
        if (!memcmp(at, part, length)) return at;
    return NULL;
}

/* helper: strsep */
static char *strsep(char **rest, const char *separator) {
    char *piece = *rest;
    if (piece && (*rest = strstr(piece, separator))) *(*rest)++ = 0;
    return piece;
}

/* helper: dlsym */
#define dlsym(library, name) ((void *)GetProcAddress(GetModuleHandleA("OpenCL.dll"), name))

/* helper: tmpfile */
#define tmpfile() fopen(_tempnam(NULL, "bug"), "w+D") /* C's own wants to write in the root of the drive */

/* helper: mkdir */
#define mkdir(folder, mode) CreateDirectoryA(folder, NULL)

/* helper: edge_alloc */
static unsigned char *edge_alloc(size_t size, int at_start) { /* beside a page that cannot be read */
    size_t page = 4096, room = (size + page - 1) / page * page;
    unsigned char *memory = VirtualAlloc(NULL, room + 2 * page, MEM_RESERVE, PAGE_NOACCESS);
    memory = VirtualAlloc(memory + page, room, MEM_COMMIT, PAGE_READWRITE);
    return at_start ? memory : memory + room - size;
}

/* helper: begins_with */
/* Whether one character of a regular expression, or one set in brackets, takes `c`. Moves past it. */
static int takes(const char **pattern, char c)
{
    const char *p = *pattern;
    int is_negated = p[0] == '[' && p[1] == '^', is_in = 0;
    if (*p != '[')
        return p += *p == '\\', *pattern = p + 1, *p == c;
    for (p += 1 + is_negated; *p != ']'; p += p[1] == '-' && p[2] != ']' ? 3 : 1)
        is_in |= *p <= c && c <= p[p[1] == '-' && p[2] != ']' ? 2 : 0];
    return *pattern = p + 1, is_in != is_negated;
}

/* `at` marks places in the text. Moves the marks past whatever the pattern matches from them, up to
 * its end or its closing parenthesis, which it returns. Only a character or a set may be repeated. */
static const char *advance(const char *p, const char *text, size_t size, char *at)
{
    char from[size + 1], ends[size + 1];
    memcpy(from, at, size + 1), memset(ends, 0, size + 1);
    for (;;) {
        const char *next = p;
        if (*p == '(') {
            p = advance(p + 1, text, size, at) + 1;
        } else if (!*p || *p == ')' || *p == '|') {
            for (size_t i = 0; i <= size; i++)
                at[i] = ends[i] |= at[i];
            if (*p != '|')
                return p;
            memcpy(at, from, size + 1), p++;
        } else {
            takes(&next, 0);
            int is_optional = *next == '*' || *next == '?', repeats = *next == '*' || *next == '+';
            for (int times = *next == '{' ? atoi(next + 1) : 1; times--;)
                for (size_t i = 0, carried = 0; i <= size; i++) {
                    int is_start = at[i] || (repeats && carried);
                    at[i] = carried || (is_optional && at[i]);
                    carried = is_start && i < size && takes(&(const char *){p}, text[i]);
                }
            p = *next == '{' ? strchr(next, '}') + 1 : next + (is_optional || repeats);
        }
    }
}

static int begins_with(const char *text, const char *pattern)
{
    size_t size = strnlen(text, 10000);
    char *at = calloc(size + 1, 1);
    *at = 1, advance(pattern + 1, text, size, at); /* after the ^ */
    return memchr(at, 1, size + 1) != NULL;
}

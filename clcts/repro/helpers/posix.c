static void watch(const char *step) { snprintf(doing, 200, "%.199s", step), alarm(TIMEOUT_SECONDS); }
static void go_on_in_child(void) { /* so that this process can report its death */
    doing = mmap(NULL, 1200, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), verdict = doing + 200;
    if (fork() <= 0 || wait(&status) <= 0) return;
    if (*verdict && WIFEXITED(status)) puts(verdict), exit(WEXITSTATUS(status));
    printf("FAIL: %s in or after %s\n", WIFEXITED(status) ? "the driver called exit()" : strsignal(WTERMSIG(status)), doing), exit(1);
}

/* helper: edge_alloc */
static unsigned char *edge_alloc(size_t size, int at_start) { /* beside a page that cannot be read */
    size_t page = getpagesize(), room = (size + page - 1) / page * page;
    unsigned char *memory = (unsigned char *)mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
    mprotect(memory, room, PROT_READ | PROT_WRITE);
    return at_start ? memory : memory + room - size;
}

/* helper: mkdir */
#include <sys/stat.h>

/* helper: begins_with */
#include <regex.h>

static int begins_with(const char *text, const char *pattern)
{
    regex_t compiled;
    return !regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) && !regexec(&compiled, text, 0, NULL, 0);
}

static cl_platform_id platform; static cl_device_id device; static cl_int status; static char *doing, *verdict;
#define end(code, ...) (snprintf(verdict, 1000, __VA_ARGS__), _exit(code))
#define fail(...) end(1, "FAIL: " __VA_ARGS__)

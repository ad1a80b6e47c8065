/* adbd also listens on vsock, which a network namespace does not confine. This denies it one. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int socket(int family, int kind, int protocol)
{
    if (family != AF_VSOCK)
        return syscall(SYS_socket, family, kind, protocol);
    errno = EAFNOSUPPORT;
    return -1;
}

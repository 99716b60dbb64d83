/* With COPPICE_MAX_WATCHES=N, the kernel seems to run out of inotify watches after N. */
#ifdef __linux__
#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int inotify_add_watch(int fd, const char *path, uint32_t events) {
    static long added;
    const char *limit = getenv("COPPICE_MAX_WATCHES");
    if (!limit || added++ < strtol(limit, NULL, 10))
        return (int)syscall(SYS_inotify_add_watch, fd, path, events);
    errno = ENOSPC;
    return -1;
}
#endif

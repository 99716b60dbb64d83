#include "io/watch.h"

#ifdef __linux__
#include <errno.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "io/path.h"

struct Watcher {
    int fd;
    Texts folders; /* By watch number. */
};

Watcher *watcher_new(void) {
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0) return NULL;
    Watcher *watcher = mem_new(sizeof *watcher);
    watcher->fd = fd;
    return watcher;
}

void watcher_free(Watcher *watcher) {
    if (!watcher) return;
    close(watcher->fd);
    texts_clear(&watcher->folders);
    free(watcher);
}

static bool is_shared(const char *path) {
    static const uint32_t types[] = {
        0x6969,     /* NFS */
        0xFF534D42, /* CIFS */
        0xFE534D42, /* SMB2 */
        0x65735546, /* FUSE, as under sshfs and virtiofs */
        0x01021997, /* 9P, as under WSL */
        0x00C36400, /* Ceph */
        0x786F4256, /* VirtualBox */
    };
    struct statfs status;
    if (statfs(path, &status) != 0) return false;
    for (size_t i = 0; i < COUNT(types); i++)
        if ((uint32_t)status.f_type == types[i]) return true;
    return false;
}

/* A folder that has gone, or cannot be read, is its parent's news. */
bool watcher_add(Watcher *watcher, const char *root, const char *folder) {
    const uint32_t events = IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY | IN_CLOSE_WRITE |
                            IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF;
    char *path = path_join(root, folder);
    int number =
        inotify_add_watch(watcher->fd, path, events | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK);
    bool ok = number < 0 ? folder[0] && errno != ENOSPC && errno != ENOMEM : !is_shared(path);
    free(path);
    if (number < 0) return ok;
    while (watcher->folders.len <= (size_t)number) array_push(&watcher->folders, NULL);
    free(watcher->folders.items[number]);
    watcher->folders.items[number] = mem_strdup(folder);
    return ok;
}

static char *path_of(const Watcher *watcher, const struct inotify_event *event) {
    bool known = event->wd >= 0 && (size_t)event->wd < watcher->folders.len &&
                 watcher->folders.items[event->wd];
    const char *folder = known ? watcher->folders.items[event->wd] : "";
    return known && event->len ? path_join(folder, event->name) : mem_strdup(folder);
}

void watcher_drain(Watcher *watcher, Texts *changed) {
    enum { MAX_READS = 64 }; /* A busy writer could keep the queue from ever emptying. */
    alignas(struct inotify_event) char chunk[1 << 14];
    for (int reads = 0; reads < MAX_READS; reads++) {
        ssize_t len = read(watcher->fd, chunk, sizeof chunk);
        if (len <= 0) return;
        for (const char *at = chunk; at < chunk + len;) {
            const struct inotify_event *event = (const void *)at;
            array_push(changed, path_of(watcher, event));
            at += sizeof *event + event->len;
        }
    }
    array_push(changed, mem_strdup(""));
}

#else

Watcher *watcher_new(void) {
    return NULL;
}

void watcher_free(Watcher *watcher) {
    (void)watcher;
}

bool watcher_add(Watcher *watcher, const char *root, const char *folder) {
    (void)watcher, (void)root, (void)folder;
    return false;
}

void watcher_drain(Watcher *watcher, Texts *changed) {
    (void)watcher;
    array_push(changed, mem_strdup(""));
}

#endif

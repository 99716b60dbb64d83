#include "io/attributes.h"

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

#include "base/str.h"

void attributes_copy(const char *from, const char *to) {
    char *names = mem_new(XATTR_LIST_MAX), *value = mem_new(XATTR_SIZE_MAX);
    ssize_t len = llistxattr(from, names, XATTR_LIST_MAX);
    for (Str rest = {names, (size_t)MAX(len, 0)}, name; str_take_until(&rest, '\0', &name);) {
        ssize_t size = lgetxattr(from, name.ptr, value, XATTR_SIZE_MAX);
        if (size >= 0) lsetxattr(to, name.ptr, value, (size_t)size, 0);
    }
    free(names);
    free(value);
}
#else
void attributes_copy(const char *from, const char *to) {
    (void)from, (void)to;
}
#endif

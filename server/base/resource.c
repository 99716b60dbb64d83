#include "base/resource.h"

#include <stdarg.h>
#include <stdio.h>

Str resource_get(const char *format, ...) {
    char path[128];
    va_list args;
    va_start(args, format);
    vsnprintf(path, sizeof path, format, args);
    va_end(args);
    for (const Resource *resource = resources; resource->path; resource++)
        if (text_eq(resource->path, path)) return resource->text;
    return (Str){0};
}

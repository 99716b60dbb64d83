/* mem.h: allocation that cannot fail, and the growable array. Running out of memory aborts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* sys/param.h has the same two, where some system header has pulled it in. */
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

void mem_init(void);                                         /* Before any thread starts. */
void *mem_new(size_t size) __attribute__((returns_nonnull)); /* Zeroed. */
void *mem_resize(void *block, size_t size) __attribute__((returns_nonnull));
char *mem_strdup(const char *text); /* NULL stays NULL. */
void mem_give_back(void);           /* Returns freed memory to the system, after a large task. */

/* Returns `items` with room for `wanted` of them, and updates `cap`. */
void *mem_reserve(void *items, size_t *cap, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));

/* The same, without a call while there is room. */
static inline void *mem_room(void *items, size_t *cap, size_t wanted, size_t item_size) {
    return items && wanted <= *cap ? items : mem_reserve(items, cap, wanted, item_size);
}

/* Zeroed is empty. The macros evaluate the array more than once. */
#define Array(Item)                                                                                \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t len, cap;                                                                           \
    }

#define ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

#define array_push(array, ...)                                                                     \
    ((array)->items = mem_room((array)->items, &(array)->cap, (array)->len + 1, ITEM_SIZE(array)), \
     (array)->items[(array)->len] = (__VA_ARGS__), (void)(array)->len++)

#define array_last(array) (&(array)->items[(array)->len - 1])

/* Removes the item that `item` points at, and keeps the order. */
#define array_remove(array, item)                                                                  \
    ((void)memmove((item), (item) + 1, (size_t)(array_last(array) - (item)) * ITEM_SIZE(array)),   \
     (void)(array)->len--)

#define array_sort(array, compare)                                                                 \
    ((array)->len ? qsort((array)->items, (array)->len, ITEM_SIZE(array), (compare)) : (void)0)

#define array_search(array, key, compare)                                                          \
    ((array)->len ? bsearch((key), (array)->items, (array)->len, ITEM_SIZE(array), (compare))      \
                  : NULL)

#define array_clear(array)                                                                         \
    (free((array)->items), (array)->items = NULL, (void)((array)->len = (array)->cap = 0))

/* Points `item` at each element in turn. The array must not grow meanwhile. */
#define EACH(item, array)                                                                          \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         (item) && (item) < (array)->items + (array)->len; (item)++)

/* For qsort: the sign of a - b. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

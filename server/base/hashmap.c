#include "base/hashmap.h"

enum { FIRST_CAP = 64 };

void hashmap_reserve(HashMap *map, size_t more) {
    HashMap old = *map;
    size_t wanted = (map->len + more) * 2;
    if (wanted <= map->cap) return;
    for (map->cap = FIRST_CAP; map->cap < wanted;) map->cap *= 2;
    map->slots = mem_new(map->cap * sizeof *map->slots);
    for (size_t i = 0; i < old.cap; i++)
        if (old.slots[i].key) *hashmap_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void hashmap_clear(HashMap *map) {
    free(map->slots);
    *map = (HashMap){0};
}

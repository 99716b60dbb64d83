#include "base/hashmap.h"

enum { FIRST_CAP = 1024 };

void hashmap_grow(HashMap *map) {
    HashMap old = *map;
    map->cap = old.cap ? old.cap * 4 : FIRST_CAP;
    map->slots = mem_new(map->cap * sizeof *map->slots);
    for (size_t i = 0; i < old.cap; i++)
        if (old.slots[i].key) *hashmap_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void hashmap_clear(HashMap *map) {
    free(map->slots);
    *map = (HashMap){0};
}

// Looking things up in a list that was read as FIELD_MAP, whose items start with their names.
#ifndef EARSHOT_SCHEMA_MAP_H
#define EARSHOT_SCHEMA_MAP_H

#include "base/text.h"

#include <string.h>

typedef struct map_view {
  const void *items;
  size_t count, item_size;
} map_view;

#define MAP(list) ((map_view){(list).items, (list).count, sizeof *(list).items})

static inline const char *map_name(map_view map, size_t index) {
  const char *name;
  memcpy(&name, (const char *)map.items + index * map.item_size, sizeof name);
  return name;
}

// The item's index, or -1.
static inline int map_find(map_view map, const char *name) {
  for (size_t i = 0; i < map.count; i++)
    if (strcmp(map_name(map, i), name) == 0)
      return (int)i;
  return -1;
}

static inline const char *map_nearest(map_view map, const char *name) {
  nearest_word nearest = {.word = name, .best = "", .distance = SIZE_MAX};
  for (size_t i = 0; i < map.count; i++)
    nearest_offer(&nearest, map_name(map, i));
  return nearest.best;
}

#endif

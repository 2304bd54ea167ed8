// Finds an item by its name. The names are borrowed and the table lives in an arena.
#ifndef EARSHOT_BASE_NAME_INDEX_H
#define EARSHOT_BASE_NAME_INDEX_H

#include "base/arena.h"

typedef struct name_index {
  struct name_entry {
    const char *name;
    void *item;
  } * entries;
  size_t capacity, count;
} name_index;

void *name_index_find(const name_index *index, const char *name);

// The name must not be there yet. False when memory runs out.
bool name_index_add(name_index *index, arena *memory, const char *name, void *item);

// The item of that name, made of `size` zeros on first use, when the name is copied too. NULL when
// memory runs out, or given a NULL name.
void *name_index_intern(name_index *index, arena *memory, const char *name, size_t size);

// The name most like a misspelt one, or "" when the index is empty.
const char *name_index_nearest(const name_index *index, const char *name);

#endif

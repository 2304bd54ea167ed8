#include "base/name_index.h"

#include "base/random.h"
#include "base/text.h"

#include <string.h>

static struct name_entry *entry_for(const name_index *index, const char *name) {
  size_t mask = index->capacity - 1, at = hash_text(0, name) & mask;
  while (index->entries[at].name && strcmp(index->entries[at].name, name) != 0)
    at = (at + 1) & mask;
  return &index->entries[at];
}

void *name_index_find(const name_index *index, const char *name) {
  return index->count ? entry_for(index, name)->item : NULL;
}

bool name_index_add(name_index *index, arena *memory, const char *name, void *item) {
  if (index->count * 2 >= index->capacity) {
    name_index grown = {.capacity = MAX(index->capacity * 2, (size_t)16), .count = index->count};
    grown.entries = arena_alloc(memory, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
      return false;
    for (size_t i = 0; i < index->capacity; i++)
      if (index->entries[i].name)
        *entry_for(&grown, index->entries[i].name) = index->entries[i];
    *index = grown;
  }
  *entry_for(index, name) = (struct name_entry){name, item};
  index->count++;
  return true;
}

void *name_index_intern(name_index *index, arena *memory, const char *name, size_t size) {
  void *item = name ? name_index_find(index, name) : NULL;
  if (item || !name)
    return item;
  item = arena_alloc(memory, 1, size);
  name = arena_print(memory, "%s", name);
  return item && name && name_index_add(index, memory, name, item) ? item : NULL;
}

const char *name_index_nearest(const name_index *index, const char *name) {
  nearest_word nearest = {.word = name};
  for (size_t i = 0; i < index->capacity; i++)
    if (index->entries[i].name)
      nearest_offer(&nearest, index->entries[i].name);
  return nearest.best ? nearest.best : "";
}

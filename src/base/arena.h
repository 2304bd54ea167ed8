// Memory that is freed all at once. An arena starts zeroed and belongs to one thread at a time.
#ifndef EARSHOT_BASE_ARENA_H
#define EARSHOT_BASE_ARENA_H

#include "base/common.h"

typedef struct arena {
  struct arena_block *newest;
} arena;

// Zeroed, or NULL when memory runs out.
void *arena_alloc(arena *memory, size_t count, size_t size);
char *arena_print(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(arena *memory);

#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }
#define EACH(item, list)                                                                           \
  for (__typeof__(&*(list).items) item = (list).items; item && item < (list).items + (list).count; \
       item++)

// Appends a zeroed item and points to it, or is NULL. Earlier items may move.
#define LIST_ADD(memory, list)                                                                     \
  (list_make_room(memory, (list), sizeof *(list)->items) ? &(list)->items[(list)->count++] : NULL)

// Adds zeroed items until there are at least `wanted`. False when memory runs out.
#define LIST_EXTEND(memory, list, wanted) list_extend(memory, (list), sizeof *(list)->items, wanted)

typedef LIST(void) any_list;
typedef LIST(const char *) text_list;

bool list_make_room(arena *memory, void *list, size_t item_size);
bool list_extend(arena *memory, void *list, size_t item_size, size_t wanted);

#endif

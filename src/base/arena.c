#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 16 << 10 };

// A poisoned gap after each piece lets AddressSanitizer see an overrun inside a block.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP_BYTES = 0 };
#endif

struct arena_block {
  struct arena_block *older;
  size_t used, size;
  alignas(max_align_t) char bytes[];
};

void *arena_alloc(arena *memory, size_t count, size_t size) {
  if (size && count > SIZE_MAX / 2 / size)
    return NULL;
  size_t bytes =
      (count * size + GAP_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  struct arena_block *block = memory->newest;
  if (!block || block->size - block->used < bytes) {
    size_t room = MAX(bytes, (size_t)BLOCK_BYTES);
    block = calloc(1, sizeof *block + room);
    if (!block)
      return NULL;
    block->older = memory->newest;
    block->size = room;
    memory->newest = block;
    ASAN_POISON_MEMORY_REGION(block->bytes, room);
  }
  ASAN_UNPOISON_MEMORY_REGION(block->bytes + block->used, count * size);
  block->used += bytes;
  return block->bytes + block->used - bytes;
}

char *arena_print(arena *memory, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = arena_alloc(memory, size, 1);
  if (!text)
    return NULL;
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void arena_free(arena *memory) {
  while (memory->newest) {
    struct arena_block *older = memory->newest->older;
    free(memory->newest);
    memory->newest = older;
  }
}

bool list_make_room(arena *memory, void *list, size_t item_size) {
  any_list grown;
  memcpy(&grown, list, sizeof grown);
  if (grown.count < grown.capacity)
    return true;
  grown.capacity = MAX(grown.count * 2, (size_t)4);
  void *items = arena_alloc(memory, grown.capacity, item_size);
  if (!items)
    return false;
  if (grown.count)
    memcpy(items, grown.items, grown.count * item_size);
  grown.items = items;
  memcpy(list, &grown, sizeof grown);
  return true;
}

bool list_extend(arena *memory, void *list, size_t item_size, size_t wanted) {
  any_list grown;
  memcpy(&grown, list, sizeof grown);
  while (grown.count < wanted && list_make_room(memory, &grown, item_size))
    grown.count++;
  memcpy(list, &grown, sizeof grown);
  return grown.count >= wanted;
}

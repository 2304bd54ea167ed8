#ifndef EARSHOT_BASE_WALK_H
#define EARSHOT_BASE_WALK_H

#include "base/arena.h"
#include "base/error.h"

// Visits a tree in byte order of names, through symbolic links, passing over hidden entries.
// Paths given to the callbacks live in `memory`; `relative` is empty for the root.
typedef struct walker {
  arena *memory;
  void *context;
  // Each returns false to stop the walk. A folder is entered unless `enter` is cleared.
  bool (*folder)(void *context, const char *path, const char *relative, bool *enter);
  bool (*file)(void *context, const char *path, const char *relative);
  bool (*trouble)(void *context, const char *path, const char *relative,
                  const earshot_error *cause);
} walker;

bool walk_folder(const walker *visit, const char *root, earshot_error *error);

#endif

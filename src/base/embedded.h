// Files that the build compiles in. A list ends with an entry that has no name.
#ifndef EARSHOT_BASE_EMBEDDED_H
#define EARSHOT_BASE_EMBEDDED_H

#include "base/common.h"

typedef struct embedded_file {
  const char *name;
  const unsigned char *bytes; // followed by a zero
  size_t size;
} embedded_file;

extern const embedded_file embedded_presets[], embedded_pages[];

#endif

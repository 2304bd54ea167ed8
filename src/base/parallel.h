#ifndef EARSHOT_BASE_PARALLEL_H
#define EARSHOT_BASE_PARALLEL_H

#include "base/common.h"

enum { MAX_WORKERS = 256 };

// The cores that this process may run on.
int usable_cores(void);

// Calls `work` for each index, in rising order, on up to `workers` threads counting the caller's.
void parallel_for(size_t count, int workers, void (*work)(void *context, size_t index, int worker),
                  void *context);

#endif

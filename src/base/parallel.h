#ifndef EARSHOT_BASE_PARALLEL_H
#define EARSHOT_BASE_PARALLEL_H

#include "base/common.h"

#include <stdatomic.h>

enum { MAX_WORKERS = 256 };

// The cores that this process may run on.
int usable_cores(void);

typedef void parallel_work(void *context, size_t index, int worker);

// Calls `work` for each index, in rising order, on up to `workers` threads counting the caller's.
void parallel_for(size_t count, int workers, parallel_work *work, void *context);

// The same, with a helper for each unit that it can take from `idle`, at the start or on the way.
// It gives them back at the end.
void parallel_borrow(size_t count, atomic_int *idle, parallel_work *work, void *context);

#endif

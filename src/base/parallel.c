#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

int usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MAX_WORKERS) : 1;
}

typedef struct crew {
  void (*work)(void *context, size_t index, int worker);
  void *context;
  size_t count;
  atomic_size_t next_index;
  atomic_int next_worker;
} crew;

static void *take_work(void *argument) {
  crew *shared = argument;
  int worker = shared->next_worker++;
  for (size_t index; (index = shared->next_index++) < shared->count;)
    shared->work(shared->context, index, worker);
  return NULL;
}

void parallel_for(size_t count, int workers, void (*work)(void *context, size_t index, int worker),
                  void *context) {
  crew shared = {.work = work, .context = context, .count = count};
  pthread_t helpers[MAX_WORKERS];
  size_t wanted = MIN(count, (size_t)MIN(workers, MAX_WORKERS)), started = 0;
  // A thread that cannot start only leaves more for the others.
  while (started + 1 < wanted && pthread_create(&helpers[started], NULL, take_work, &shared) == 0)
    started++;
  take_work(&shared);
  while (started)
    pthread_join(helpers[--started], NULL);
}

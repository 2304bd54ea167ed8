#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

int usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MAX_WORKERS) : 1;
}

typedef struct crew {
  parallel_work *work;
  void *context;
  size_t count;
  atomic_size_t next_index;
  atomic_int helpers;
} crew;

static void *help(void *argument) {
  crew *shared = argument;
  int worker = ++shared->helpers;
  for (size_t index; (index = shared->next_index++) < shared->count;)
    shared->work(shared->context, index, worker);
  return NULL;
}

// A thread that cannot start only leaves more for the others.
static bool recruit(crew *shared, atomic_int *idle, pthread_t *helper) {
  if ((*idle)-- > 0 && pthread_create(helper, NULL, help, shared) == 0)
    return true;
  ++*idle;
  return false;
}

void parallel_borrow(size_t count, atomic_int *idle, parallel_work *work, void *context) {
  crew shared = {.work = work, .context = context, .count = count};
  pthread_t helpers[MAX_WORKERS - 1];
  size_t started = 0;
  for (size_t index; (index = shared.next_index++) < count;) {
    while (started < MIN(count - index - 1, COUNT(helpers)) &&
           recruit(&shared, idle, &helpers[started]))
      started++;
    work(context, index, 0);
  }
  for (; started; ++*idle)
    pthread_join(helpers[--started], NULL);
}

void parallel_for(size_t count, int workers, parallel_work *work, void *context) {
  atomic_int idle = workers - 1;
  parallel_borrow(count, &idle, work, context);
}

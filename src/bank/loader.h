// Decodes tracks on worker threads. No call waits for a decode, except those that say so.
#ifndef EARSHOT_BANK_LOADER_H
#define EARSHOT_BANK_LOADER_H

#include "bank/cache.h"
#include "bank/library.h"
#include "mix/pcm.h"

#include <earshot/master.h>
#include <pthread.h>
#include <stdatomic.h>

// Turns a decoded clip that is not mastered yet into what the player hears.
typedef bool prepare_step(const earshot_profile *profile, earshot_clip *clip,
                          earshot_report *report, earshot_error *error);

typedef enum job_state { JOB_NONE, JOB_QUEUED, JOB_RUNNING, JOB_DONE } job_state;

// There is one for each track, linked into the list that its state calls for.
typedef struct load_job {
  struct load_job *previous, *next;
  job_state state;
  _Atomic uint64_t round; // rises when it is cancelled, so that a running decode is abandoned
  pcm *result;
  char *error;
  _Atomic double group_gain_db; // NAN until some member of its group has worked it out
} load_job;

typedef struct loader {
  const library *source;
  const mastering_rules *mastering;
  prepare_step *prepare;
  int rate;
  clip_cache *cache; // may be NULL
  bool trusts_cache; // even where a file has changed
  pthread_mutex_t lock;
  pthread_cond_t work, finished;
  load_job *jobs, short_queue, long_queue, done; // the last three are the heads of lists
  atomic_bool any_done;
  bool closing;
  pthread_t *workers;
  int worker_count;
} loader;

// The first six fields are set by the caller. Call loader_stop whatever the result.
bool loader_start(loader *self, int workers, earshot_error *error);

// Waits for running decodes.
void loader_stop(loader *self);

void loader_queue(loader *self, size_t track_index);
void loader_cancel(loader *self, size_t track_index);

// A track that is done, or -1.
ptrdiff_t loader_any_done(loader *self);

// Waits for a queued track and hands over its samples, or NULL and the cause.
pcm *loader_take(loader *self, size_t track_index, earshot_error *error);

#endif

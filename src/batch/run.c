#include "base/parallel.h"
#include "batch/batch.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static char out_of_memory[] = "out of memory";

void asset_fail(asset *file, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!file->error && vasprintf(&file->error, format, arguments) < 0)
    file->error = out_of_memory;
  va_end(arguments);
}

typedef struct job {
  asset *file;
  size_t index;
} job;

typedef struct run {
  const batch *files;
  batch_step *step;
  void *context;
  job *jobs;
  earshot_clip *scratch;
  atomic_int idle_workers; // those with no file of their own help with the long ones
  pthread_mutex_t progress_lock;
  size_t bytes, bytes_done;
} run;

static int largest_first(const void *first, const void *second) {
  const job *a = first, *b = second;
  if (a->file->bytes != b->file->bytes)
    return a->file->bytes > b->file->bytes ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

static void run_job(void *context, size_t index, int worker) {
  run *state = context;
  asset *file = state->jobs[index].file;
  earshot_error error = {0};
  earshot_clip *scratch = &state->scratch[worker];
  scratch->idle_workers = &state->idle_workers;
  state->idle_workers--;
  if (!state->step(state->context, state->jobs[index].index, file, scratch, &error))
    asset_fail(file, "%s", error.message);
  state->idle_workers++;
  if (!state->files->options.progress)
    return;
  pthread_mutex_lock(&state->progress_lock);
  state->bytes_done += file->bytes + 1;
  state->files->options.progress((double)state->bytes_done / (double)state->bytes, file->name);
  pthread_mutex_unlock(&state->progress_lock);
}

static void copy_to_twins(batch *files) {
  EACH(slot, files->assets) {
    asset *file = *slot;
    if (!file->twin)
      continue;
    file->input = file->twin->input;
    file->plan = file->twin->plan;
    file->result = file->twin->result;
    if (file->twin->recalled && !file->recalled)
      file->recalled = strdup(file->twin->recalled);
    if (file->twin->error)
      asset_fail(file, "%s", file->twin->error);
  }
}

bool batch_run(batch *files, batch_step *step, void *context, earshot_error *error) {
  int workers = MAX(files->options.jobs, 1);
  run state = {.files = files,
               .step = step,
               .context = context,
               .idle_workers = workers,
               .progress_lock = PTHREAD_MUTEX_INITIALIZER,
               .jobs = arena_alloc(&files->memory, files->assets.count, sizeof(job)),
               .scratch = arena_alloc(&files->memory, (size_t)workers, sizeof(earshot_clip))};
  if (!state.jobs || !state.scratch)
    return fail_memory(error);
  size_t count = 0;
  for (size_t i = 0; i < files->assets.count; i++) {
    asset *file = files->assets.items[i];
    if (file->error || file->twin)
      continue;
    state.jobs[count++] = (job){file, i};
    state.bytes += file->bytes + 1;
  }
  qsort(state.jobs, count, sizeof *state.jobs, largest_first);
  parallel_for(count, workers, run_job, &state);
  for (int i = 0; i < workers; i++)
    clip_release(&state.scratch[i]);
  copy_to_twins(files);
  return true;
}

size_t batch_failures(const batch *files) {
  size_t count = 0;
  EACH(file, files->assets)
    count += (*file)->error != NULL;
  return count;
}

void asset_release(asset *file) {
  if (file->error != out_of_memory)
    free(file->error);
  free(file->recalled);
  file->error = file->recalled = NULL;
}

void batch_free(batch *files) {
  EACH(file, files->assets)
    asset_release(*file);
  EACH(library, files->libraries)
    manifest_free(&(*library)->files);
  arena_free(&files->memory);
}

#include "bank/loader.h"

#include "codec/codec.h"
#include "dsp/fold.h"
#include "master/group.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void unlink_job(load_job *job) {
  if (job->state == JOB_QUEUED || job->state == JOB_DONE) {
    job->previous->next = job->next;
    job->next->previous = job->previous;
  }
  job->state = JOB_NONE;
}

static void append_job(load_job *list, load_job *job, job_state state) {
  unlink_job(job);
  job->previous = list->previous;
  job->next = list;
  list->previous = list->previous->next = job;
  job->state = state;
}

static bool make_playable(const loader *self, const track *entry, const earshot_profile *profile,
                          earshot_clip *clip, earshot_error *error) {
  if (!entry->mastered)
    return self->prepare(profile, clip, NULL, error);
  if (clip->channels > 2)
    clip_fold(clip);
  return codec_resample(clip, self->rate, clip->loop.start == 0 && clip->loop.end == clip->frames,
                        error);
}

static earshot_profile profile_of(const loader *self, const track *entry) {
  earshot_profile profile =
      track_profile(entry, self->mastering, track_material(entry, self->mastering));
  profile.rate = self->rate;
  return profile;
}

static bool in_group(const track *entry, const char *group) {
  return entry->group && !entry->mastered && strcmp(entry->group, group) == 0;
}

// Masters each member on its own to find the gain that they share. One that fails has no say.
static void find_group_gain(const loader *self, const char *group, earshot_clip *clip) {
  const manifest *files = &self->source->files;
  group_level level = {0};
  EACH(member, files->tracks) {
    FILE *stream =
        in_group(member, group) ? library_open_file(self->source, member->path, NULL) : NULL;
    if (!stream)
      continue;
    earshot_profile profile = profile_of(self, member);
    earshot_report alone;
    if (codec_read(stream, clip, NULL) && self->prepare(&profile, clip, &alone, NULL))
      group_level_add(&level, member->layered, &profile, alone.gain_db, alone.lufs);
    fclose(stream);
  }
  EACH(member, files->tracks)
    if (in_group(member, group))
      self->jobs[member - files->tracks.items].group_gain_db = group_level_gain(&level);
}

static pcm *decode(const loader *self, load_job *job, uint64_t round, earshot_clip *clip,
                   earshot_error *error) {
  const track *entry = &self->source->files.tracks.items[job - self->jobs];
  pcm *result = self->trusts_cache ? cache_find(self->cache, &(cache_key){entry->id, 0}) : NULL;
  if (result)
    return result;
  earshot_profile profile = profile_of(self, entry);
  if (entry->group && !entry->mastered) {
    if (isnan(job->group_gain_db))
      find_group_gain(self, entry->group, clip);
    profile.level.gain_db = job->group_gain_db;
  }
  FILE *stream = library_open_file(self->source, entry->path, error);
  if (!stream)
    return NULL;
  cache_key key = cache_key_for(stream, entry, &profile);
  result = cache_find(self->cache, &key);
  if (!result && codec_read(stream, clip, error) && job->round == round &&
      make_playable(self, entry, &profile, clip, error) && (result = pcm_create(clip, error)))
    cache_keep(self->cache, &key, result);
  fclose(stream);
  if (!result)
    error_prefix(error, entry->path);
  return result;
}

static load_job *next_job(loader *self) {
  if (self->short_queue.next != &self->short_queue)
    return self->short_queue.next;
  return self->long_queue.next != &self->long_queue ? self->long_queue.next : NULL;
}

// Called and left with the lock held.
static void run_job(loader *self, load_job *job, earshot_clip *clip) {
  unlink_job(job);
  job->state = JOB_RUNNING;
  uint64_t round = job->round;
  pthread_mutex_unlock(&self->lock);
  earshot_error error = {0};
  pcm *result = decode(self, job, round, clip, &error);
  char *cause = result || error.status == EARSHOT_ERROR_MEMORY ? NULL : strdup(error.message);
  pthread_mutex_lock(&self->lock);
  if (job->round != round) {
    pcm_release(result);
    free(cause);
    return;
  }
  job->result = result;
  job->error = cause;
  append_job(&self->done, job, JOB_DONE);
  self->any_done = true;
  pthread_cond_broadcast(&self->finished);
}

static void *work(void *argument) {
  loader *self = argument;
  // On Linux this lowers only the calling thread, below the game and its audio.
  setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + 5);
  earshot_clip clip = {0};
  pthread_mutex_lock(&self->lock);
  while (!self->closing) {
    load_job *job = next_job(self);
    if (job) {
      run_job(self, job, &clip);
    } else if (clip.plane[0]) {
      pthread_mutex_unlock(&self->lock);
      clip_release(&clip);
      pthread_mutex_lock(&self->lock);
    } else {
      pthread_cond_wait(&self->work, &self->lock);
    }
  }
  pthread_mutex_unlock(&self->lock);
  clip_release(&clip);
  return NULL;
}

bool loader_start(loader *self, int workers, earshot_error *error) {
  load_job *lists[] = {&self->short_queue, &self->long_queue, &self->done};
  for (size_t i = 0; i < COUNT(lists); i++)
    lists[i]->next = lists[i]->previous = lists[i];
  self->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  self->work = self->finished = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  self->jobs = calloc(self->source->files.tracks.count + 1, sizeof *self->jobs);
  self->workers = calloc((size_t)workers, sizeof *self->workers);
  if (!self->jobs || !self->workers)
    return fail_memory(error);
  for (size_t i = 0; i < self->source->files.tracks.count; i++)
    self->jobs[i].group_gain_db = NAN;
  // Signals are for the program's own threads.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  while (self->worker_count < workers &&
         pthread_create(&self->workers[self->worker_count], NULL, work, self) == 0)
    self->worker_count++;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return self->worker_count || fail(error, EARSHOT_ERROR_SYSTEM, "cannot start a loading thread");
}

void loader_stop(loader *self) {
  for (size_t i = 0; self->jobs && i < self->source->files.tracks.count; i++)
    loader_cancel(self, i);
  if (self->worker_count) {
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_broadcast(&self->work);
    pthread_mutex_unlock(&self->lock);
  }
  while (self->worker_count)
    pthread_join(self->workers[--self->worker_count], NULL);
  free(self->workers);
  free(self->jobs);
}

void loader_queue(loader *self, size_t track_index) {
  category kind = self->source->files.tracks.items[track_index].category;
  pthread_mutex_lock(&self->lock);
  append_job(kind == CATEGORY_SFX || kind == CATEGORY_VOICE ? &self->short_queue
                                                            : &self->long_queue,
             &self->jobs[track_index], JOB_QUEUED);
  pthread_mutex_unlock(&self->lock);
  pthread_cond_signal(&self->work);
}

// Called with the lock held, which it releases.
static pcm *clear_job(loader *self, load_job *job, earshot_error *error) {
  pcm *result = job->result;
  if (!result)
    (void)(job->error ? fail(error, EARSHOT_ERROR_AUDIO, "%s", job->error) : fail_memory(error));
  free(job->error);
  job->result = NULL;
  job->error = NULL;
  job->round++;
  unlink_job(job);
  self->any_done = self->done.next != &self->done;
  pthread_mutex_unlock(&self->lock);
  return result;
}

void loader_cancel(loader *self, size_t track_index) {
  pthread_mutex_lock(&self->lock);
  pcm_release(clear_job(self, &self->jobs[track_index], NULL));
}

ptrdiff_t loader_any_done(loader *self) {
  if (!atomic_load_explicit(&self->any_done, memory_order_relaxed))
    return -1;
  pthread_mutex_lock(&self->lock);
  ptrdiff_t index = self->done.next != &self->done ? self->done.next - self->jobs : -1;
  pthread_mutex_unlock(&self->lock);
  return index;
}

pcm *loader_take(loader *self, size_t track_index, earshot_error *error) {
  load_job *job = &self->jobs[track_index];
  pthread_mutex_lock(&self->lock);
  while (job->state == JOB_QUEUED || job->state == JOB_RUNNING)
    pthread_cond_wait(&self->finished, &self->lock);
  return clear_job(self, job, error);
}

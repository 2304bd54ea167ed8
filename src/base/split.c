#include "base/split.h"

#include "base/parallel.h"

enum { SHORTEST_SPAN_SECONDS = 60, FRAMES_WORTH_A_THREAD = 1 << 19 };

size_t spans_for(size_t frames, int rate) {
  size_t spans = 1;
  while (spans < MOST_SPANS && frames / (2 * spans) >= (size_t)rate * SHORTEST_SPAN_SECONDS)
    spans *= 2;
  return spans;
}

typedef struct split {
  void (*span_work)(void *context, span part);
  void (*channel_work)(void *context, int channel);
  void *context;
  size_t count, parts;
} split;

static void run_part(void *context, size_t index, int worker) {
  (void)worker;
  const split *job = context;
  if (job->channel_work)
    job->channel_work(job->context, (int)index);
  else
    job->span_work(job->context, (span){index, job->count * index / job->parts,
                                        job->count * (index + 1) / job->parts});
}

static void share_out(const earshot_clip *clip, split job) {
  atomic_int none = 0;
  bool helped = clip->idle_workers && clip->frames >= FRAMES_WORTH_A_THREAD;
  parallel_borrow(job.parts, helped ? clip->idle_workers : &none, run_part, &job);
}

void clip_each_span(const earshot_clip *clip, size_t count, void (*work)(void *context, span part),
                    void *context) {
  share_out(clip, (split){.span_work = work,
                          .context = context,
                          .count = count,
                          .parts = spans_for(clip->frames, clip->rate)});
}

void clip_each_channel(const earshot_clip *clip, void (*work)(void *context, int channel),
                       void *context) {
  share_out(clip,
            (split){.channel_work = work, .context = context, .parts = (size_t)clip->channels});
}

void earshot_clip_use_threads(earshot_clip *clip, int threads) {
  clip->own_workers = threads > 0 ? threads - 1 : usable_cores() - 1;
  clip->idle_workers = &clip->own_workers;
}

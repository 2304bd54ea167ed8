#include "base/split.h"
#include "codec/codec.h"
#include "dsp/fade.h"

#include <pthread.h>
#include <soxr.h>
#include <stdlib.h>
#include <string.h>

enum {
  FEED = 8192,   // input frames a call
  CONTEXT = 768, // frames of wrap that each edge is given, at the lower of the two rates
  SLIP = 256     // frames over which a circle absorbs the rounding of its length
};

// Where a channel's output goes: `skip` frames are dropped, and what follows the body is spare.
typedef struct destination {
  float *body;
  size_t skip, frames, done;
  float spare[SLIP];
} destination;

static void deliver(destination *to, const float *samples, size_t count) {
  size_t skipped = MIN(count, to->skip);
  to->skip -= skipped;
  samples += skipped;
  count -= skipped;
  size_t body = to->done < to->frames ? MIN(count, to->frames - to->done) : 0;
  if (body)
    memcpy(to->body + to->done, samples, body * sizeof *samples);
  to->done += body;
  for (size_t i = body; i < count && to->done < to->frames + SLIP; i++)
    to->spare[to->done++ - to->frames] = samples[i];
}

// With no input, drains the resampler.
static soxr_error_t feed(soxr_t resampler, const float *in, size_t count, destination *to) {
  float out[2 * FEED];
  for (size_t made = 1; in ? count > 0 : made > 0;) {
    size_t used = 0;
    soxr_error_t problem =
        soxr_process(resampler, in, MIN(count, (size_t)FEED), &used, out, COUNT(out), &made);
    if (problem)
      return problem;
    deliver(to, out, made);
    in = in ? in + used : NULL;
    count -= used;
  }
  return NULL;
}

static soxr_t create_resampler(int from, int to, size_t frames, soxr_error_t *problem) {
  // soxr sets its FFT tables up without a lock.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  soxr_runtime_spec_t one_thread = soxr_runtime_spec(1);
  // Larger transforms run faster, but take longer to set up.
  if (frames > (size_t)from)
    one_thread.log2_min_dft_size = 12;
  pthread_mutex_lock(&lock);
  soxr_t resampler = soxr_create(from, to, 1, problem, NULL, &quality, &one_thread);
  pthread_mutex_unlock(&lock);
  return resampler;
}

static size_t scaled(size_t frames, int from, int to) {
  return (frames * (size_t)to + (size_t)from / 2) / (size_t)from;
}

// A length of input that is a whole number of frames at both rates, so trimming it shifts nothing.
static size_t context_length(int from, int to) {
  size_t divisor = (size_t)from, other = (size_t)to;
  do {
    size_t rest = divisor % other;
    divisor = other;
    other = rest;
  } while (other);
  size_t step = MAX((size_t)from / divisor, (size_t)1),
         wanted = MAX(scaled(CONTEXT, to, from), (size_t)CONTEXT);
  return (wanted + step - 1) / step * step;
}

typedef struct conversion {
  earshot_clip *clip;
  int rate;
  bool circle;
  size_t frames, context_frames;
  float *contexts; // for each channel: what comes before it, then what comes after it
  _Atomic(soxr_error_t) problem;
} conversion;

static void resample_channel(void *argument, int channel) {
  conversion *job = argument;
  earshot_clip *clip = job->clip;
  int rate = job->rate;
  bool circle = job->circle;
  size_t frames = job->frames, context_frames = job->context_frames;
  float *context = job->contexts + 2 * context_frames * (size_t)channel;
  if (circle)
    clip_read_around(clip, channel, (earshot_loop){0, clip->frames}, -(ptrdiff_t)context_frames,
                     2 * context_frames, context);
  // Output overwrites input, so input that grows is first moved to the far end.
  float *plane = clip->plane[channel], *source = plane + (MAX(frames, clip->frames) - clip->frames);
  memmove(source, plane, clip->frames * sizeof *plane);
  destination to = {.body = plane,
                    .skip = circle ? scaled(context_frames, clip->rate, rate) : 0,
                    .frames = frames};
  soxr_error_t problem = NULL;
  soxr_t resampler = create_resampler(clip->rate, rate, clip->frames, &problem);
  if (!problem && circle)
    problem = feed(resampler, context, context_frames, &to);
  if (!problem)
    problem = feed(resampler, source, clip->frames, &to);
  if (!problem)
    problem = feed(resampler, context + context_frames, context_frames, &to);
  if (!problem)
    problem = feed(resampler, NULL, 0, &to);
  soxr_delete(resampler);
  if (circle && frames * (size_t)clip->rate != clip->frames * (size_t)rate)
    crossfade(plane, to.spare, plane, MIN(frames, (size_t)SLIP), 1);
  if (problem)
    job->problem = problem;
}

bool codec_resample(earshot_clip *clip, int rate, bool circle, earshot_error *error) {
  if (rate == clip->rate)
    return true;
  size_t frames = MAX(scaled(clip->frames, clip->rate, rate), (size_t)1),
         context_frames = context_length(clip->rate, rate);
  int from = clip->rate;
  clip->rate = MAX(from, rate);
  bool reserved = clip_reserve(clip, frames, error);
  clip->rate = from;
  if (!reserved)
    return false;
  conversion job = {.clip = clip,
                    .rate = rate,
                    .circle = circle,
                    .frames = frames,
                    .context_frames = context_frames,
                    .contexts = calloc(2 * context_frames * (size_t)clip->channels, sizeof(float))};
  if (!job.contexts)
    return fail_memory(error);
  clip_each_channel(clip, resample_channel, &job);
  free(job.contexts);
  if (job.problem)
    return fail(error, EARSHOT_ERROR_MEMORY, "cannot resample: %s", job.problem);
  if (clip->loop.end) {
    size_t length = scaled(clip->loop.end - clip->loop.start, from, rate);
    length = MAX(length, (size_t)1);
    size_t start = MIN(scaled(clip->loop.start, from, rate), frames - length);
    clip->loop = (earshot_loop){start, start + length};
  }
  clip->rate = rate;
  clip_set_frames(clip, frames);
  return true;
}

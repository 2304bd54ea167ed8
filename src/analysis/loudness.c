#include "analysis/loudness.h"

#include "base/split.h"
#include "dsp/level.h"

#include <ebur128.h>
#include <pthread.h>
#include <stdlib.h>

// The maxima are sums of short slices, since libebur128 would add its whole window up each time.
enum { SLICE_MS = 10, MOMENTARY_SLICES = 40, SHORT_TERM_SLICES = 300 };

enum { ALL_MODES = EBUR128_MODE_I | EBUR128_MODE_LRA };

struct loudness_meter {
  ebur128_state *state;
  loudness_options options;
  size_t frames, slice_frames, slices;
  size_t silent_frames, skipped_frames; // since the last sound
  double power[SHORT_TERM_SLICES], momentary_max, short_term_max;
};

static int channel_role(const earshot_clip *format, int channel, bool single_mono) {
  if (format->channels == 1)
    return single_mono ? EBUR128_CENTER : EBUR128_DUAL_MONO;
  switch (format->speakers[channel]) {
  case SPEAKER_LFE:
    return EBUR128_UNUSED;
  case SPEAKER_LEFT_SURROUND:
    return EBUR128_LEFT_SURROUND;
  case SPEAKER_RIGHT_SURROUND:
    return EBUR128_RIGHT_SURROUND;
  default:
    return EBUR128_CENTER;
  }
}

// Each ebur128_init rewrites constants that running meters read. The values never change, but it
// is still a race, so meters run under a shared lock and start under an exclusive one.
static pthread_rwlock_t constants_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

loudness_meter *loudness_open(const earshot_clip *format, loudness_options options,
                              earshot_error *error) {
  loudness_meter *meter = calloc(1, sizeof *meter);
  pthread_rwlock_wrlock(&constants_lock);
  if (meter)
    meter->state = ebur128_init((unsigned)format->channels, (unsigned long)format->rate, ALL_MODES);
  pthread_rwlock_unlock(&constants_lock);
  if (!meter || !meter->state) {
    free(meter);
    (void)fail_memory(error);
    return NULL;
  }
  for (int c = 0; c < format->channels; c++)
    ebur128_set_channel(meter->state, (unsigned)c, channel_role(format, c, options.single_mono));
  meter->options = options;
  meter->slice_frames = (size_t)format->rate * SLICE_MS / 1000;
  return meter;
}

static void end_slice(loudness_meter *meter) {
  double lufs = -INFINITY, sum = 0;
  ebur128_loudness_window(meter->state, SLICE_MS, &lufs);
  size_t newest = meter->slices++ % SHORT_TERM_SLICES;
  meter->power[newest] = pow(10, lufs / 10);
  for (size_t age = 0; age < SHORT_TERM_SLICES; age++) {
    sum += meter->power[age <= newest ? newest - age : newest + SHORT_TERM_SLICES - age];
    if (age + 1 == MOMENTARY_SLICES)
      meter->momentary_max = MAX(meter->momentary_max, sum / MOMENTARY_SLICES);
  }
  meter->short_term_max = MAX(meter->short_term_max, sum / SHORT_TERM_SLICES);
}

static bool add_interleaved(loudness_meter *meter, const float *samples, size_t frames,
                            earshot_error *error) {
  for (size_t count; frames; frames -= count, samples += count * meter->state->channels) {
    count = meter->options.maxima
                ? MIN(frames, meter->slice_frames - meter->frames % meter->slice_frames)
                : frames;
    pthread_rwlock_rdlock(&constants_lock);
    int status = ebur128_add_frames_float(meter->state, samples, count);
    pthread_rwlock_unlock(&constants_lock);
    if (status != EBUR128_SUCCESS)
      return fail_memory(error);
    meter->frames += count;
    if (meter->options.maxima && meter->frames % meter->slice_frames == 0)
      end_slice(meter);
  }
  return true;
}

static bool add_stretch(loudness_meter *meter, const earshot_clip *clip, size_t first, size_t end,
                        earshot_error *error) {
  float chunk[CHUNK * CLIP_MAX_CHANNELS];
  for (; first < end; first += CHUNK) {
    size_t count = MIN(end - first, (size_t)CHUNK);
    if (clip->channels > 1)
      clip_get_interleaved(clip, first, count, chunk);
    if (!add_interleaved(meter, clip->channels > 1 ? chunk : clip->plane[0] + first, count, error))
      return false;
  }
  return true;
}

static bool add_silence(loudness_meter *meter, size_t frames, earshot_error *error) {
  static const float silence[256 * CLIP_MAX_CHANNELS];
  for (size_t count; (count = MIN(frames, (size_t)256)); frames -= count)
    if (!add_interleaved(meter, silence, count, error))
      return false;
  return true;
}

// Most buses are silent most of the time. Once every window has emptied, whole seconds of silence
// change no figure, so they are left out.
bool loudness_add(loudness_meter *meter, const earshot_clip *piece, earshot_error *error) {
  size_t second = 10 * loudness_hop(piece->rate);
  meter->silent_frames = clip_sample_peak(piece) == 0 ? meter->silent_frames + piece->frames : 0;
  if (meter->silent_frames > 4 * second + piece->frames) {
    meter->skipped_frames += piece->frames;
    return true;
  }
  size_t owed = meter->skipped_frames % second;
  meter->skipped_frames = 0;
  return add_silence(meter, owed, error) && add_stretch(meter, piece, 0, piece->frames, error);
}

double loudness_momentary(const loudness_meter *meter) {
  double lufs = -INFINITY;
  ebur128_loudness_momentary(meter->state, &lufs);
  return lufs;
}

// Of meters that followed one another through the same audio.
static bool conclude(loudness_meter *const *meters, size_t count, loudness *result,
                     earshot_error *error) {
  loudness_meter *first = meters[0];
  size_t block = 4 * loudness_hop((int)first->state->samplerate);
  *result = (loudness){
      .momentary_max = -INFINITY, .short_term_max = -INFINITY, .is_short = first->frames < block};
  if (result->is_short && !add_silence(first, block - first->frames, error))
    return false;
  ebur128_state *states[MOST_SPANS];
  for (size_t i = 0; i < count; i++) {
    states[i] = meters[i]->state;
    result->momentary_max = fmax(result->momentary_max, power_to_db(meters[i]->momentary_max));
    result->short_term_max = fmax(result->short_term_max, power_to_db(meters[i]->short_term_max));
  }
  pthread_rwlock_rdlock(&constants_lock);
  bool measured =
      ebur128_loudness_global_multiple(states, count, &result->lufs) == EBUR128_SUCCESS &&
      ebur128_loudness_range_multiple(states, count, &result->lra) == EBUR128_SUCCESS;
  pthread_rwlock_unlock(&constants_lock);
  return measured || fail_memory(error);
}

bool loudness_close(loudness_meter *meter, loudness *result, earshot_error *error) {
  if (!meter)
    return false;
  bool measured = result && conclude(&meter, 1, result, error);
  ebur128_destroy(&meter->state);
  free(meter);
  return measured;
}

// Brings a meter to `start` as if it had run from the beginning. Each mode is switched on so that
// its first block is the one after the last that the meter before this one counted.
static bool run_up(loudness_meter *meter, const earshot_clip *clip, size_t start, size_t second) {
  meter->state->mode = EBUR128_MODE_S;
  bool added = add_stretch(meter, clip, start - 3 * second, start - 2 * second, NULL);
  meter->state->mode = EBUR128_MODE_LRA;
  added = added && add_stretch(meter, clip, start - 2 * second, start, NULL);
  meter->state->mode = ALL_MODES;
  meter->momentary_max = meter->short_term_max = 0;
  return added;
}

typedef struct relay {
  const earshot_clip *clip;
  loudness_options options;
  size_t second; // as libebur128 counts it
  loudness_meter *meters[MOST_SPANS];
  atomic_bool failed;
} relay;

static void measure_span(void *context, span seconds) {
  relay *job = context;
  loudness_meter *meter = job->meters[seconds.index] = loudness_open(job->clip, job->options, NULL);
  size_t start = seconds.first * job->second;
  if (!meter || (start && !run_up(meter, job->clip, start, job->second)) ||
      !add_stretch(meter, job->clip, start, MIN(seconds.end * job->second, job->clip->frames),
                   NULL))
    job->failed = true;
}

bool loudness_of_clip(const earshot_clip *clip, loudness_options options, loudness *result,
                      earshot_error *error) {
  relay job = {.clip = clip, .options = options, .second = 10 * loudness_hop(clip->rate)};
  size_t spans = spans_for(clip->frames, clip->rate);
  clip_each_span(clip, clip->frames / job.second + 1, measure_span, &job);
  bool measured = job.failed ? fail_memory(error) : conclude(job.meters, spans, result, error);
  for (size_t i = 0; i < spans; i++)
    loudness_close(job.meters[i], NULL, NULL);
  return measured;
}

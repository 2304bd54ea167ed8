#include "support/signals.h"

#include "support/sandbox.h"

#include <ebur128.h>
#include <stdlib.h>
#include <string.h>

void give_up(const char *what, const char *file, int line) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  abort();
}

static LIST(earshot_clip *) kept;

__attribute__((destructor)) static void free_kept(void) {
  EACH(clip, kept)
    earshot_clip_destroy(*clip);
}

earshot_clip *keep(earshot_clip *clip) {
  earshot_clip **slot = LIST_ADD(scratch(), &kept);
  MUST(clip && slot);
  return *slot = clip;
}

earshot_clip *silence(int rate, int channels, double seconds) {
  size_t frames = MAX(seconds_to_frames(seconds, rate), (size_t)1);
  float *zeros = calloc(frames * channels, sizeof *zeros);
  earshot_clip *clip = earshot_clip_create(
      &(earshot_clip_info){.rate = rate, .channels = channels, .frames = frames}, zeros, NULL);
  free(zeros);
  return keep(clip);
}

earshot_clip *copy_of(const earshot_clip *clip) {
  earshot_clip *copy = silence(clip->rate, 1, 0);
  MUST(clip_copy(copy, clip, NULL));
  return copy;
}

earshot_clip *read_clip(const char *path) {
  earshot_error error;
  earshot_clip *clip = earshot_clip_read(path, &error);
  if (!clip)
    give_up(error.message, __FILE__, __LINE__);
  return keep(clip);
}

static size_t start_at(const earshot_clip *clip, double seconds) {
  return seconds_to_frames(seconds, clip->rate);
}

static size_t end_at(const earshot_clip *clip, double seconds) {
  return seconds > 0 ? MIN(start_at(clip, seconds), clip->frames) : clip->frames;
}

earshot_clip *add_tone(earshot_clip *clip, double hz, double db, double from, double to) {
  double gain = db_to_gain(db);
  for (size_t first = start_at(clip, from), i = first, end = end_at(clip, to); i < end; i++) {
    float sample = (float)(gain * sin(2 * M_PI * hz * (double)(i - first) / clip->rate));
    for (int c = 0; c < clip->channels; c++)
      clip->plane[c][i] += sample;
  }
  return clip;
}

earshot_clip *add_noise(earshot_clip *clip, double peak_db, uint64_t seed, double from, double to) {
  random_stream random = {seed};
  double gain = db_to_gain(peak_db);
  for (int c = 0; c < clip->channels; c++)
    for (size_t i = start_at(clip, from), end = end_at(clip, to); i < end; i++)
      clip->plane[c][i] += (float)random_between(&random, -gain, gain);
  return clip;
}

earshot_clip *add_offset(earshot_clip *clip, double value) {
  for (int c = 0; c < clip->channels; c++)
    for (size_t i = 0; i < clip->frames; i++)
      clip->plane[c][i] += (float)value;
  return clip;
}

earshot_clip *dark_noise(int rate, double seconds, double corner_hz, double level_db,
                         uint64_t seed) {
  earshot_clip *clip = add_noise(silence(rate, 1, seconds), 0, seed, 0, 0);
  double state = 0, step = 1 - exp(-2 * M_PI * corner_hz / rate);
  for (size_t i = 0; i < clip->frames; i++)
    clip->plane[0][i] = (float)(state += (clip->plane[0][i] - state) * step);
  float gain = (float)db_to_gain(level_db - rms_db(clip, 0, 0, 0));
  for (size_t i = 0; i < clip->frames; i++)
    clip->plane[0][i] *= gain;
  return clip;
}

double reference_lufs(const earshot_clip *clip) {
  size_t frames = MAX(clip->frames, (size_t)(clip->rate + 5) / 10 * 4);
  float *samples = calloc(frames * clip->channels, sizeof *samples);
  earshot_clip_samples(clip, samples);
  ebur128_state *meter = ebur128_init(clip->channels, clip->rate, EBUR128_MODE_I);
  double lufs = NAN;
  ebur128_add_frames_float(meter, samples, frames);
  ebur128_loudness_global(meter, &lufs);
  ebur128_destroy(&meter);
  free(samples);
  return lufs + (clip->channels == 1 ? 10 * log10(2) : 0);
}

static double kaiser(double across) {
  double sums[2] = {0}, arguments[2] = {3 * sqrt(1 - across * across), 3};
  for (int i = 0; i < 2; i++) {
    double root = 1;
    for (int k = 1; k < 30; k++) {
      sums[i] += root * root;
      root *= arguments[i] / k;
    }
  }
  return sums[0] / sums[1];
}

// Direct windowed-sinc reconstruction on both sides of every large sample.
double reference_true_peak_db(const earshot_clip *clip, bool looped) {
  double taps[15][33], top = 0, peak = 0;
  for (int shift = 0; shift < 15; shift++) {
    for (int k = 0; k < 33; k++) {
      double distance = k - 16 - (shift - 7) / 8.0;
      taps[shift][k] =
          distance == 0 ? 1 : sin(M_PI * distance) / (M_PI * distance) * kaiser(distance / 17);
    }
  }
  long first = looped ? (long)clip->loop.start : 0,
       count = (long)(looped ? clip->loop.end : clip->frames) - first;
  for (int c = 0; c < clip->channels; c++)
    for (long i = 0; i < count; i++)
      top = fmax(top, fabsf(clip->plane[c][first + i]));
  for (long n = 0; n < count * clip->channels; n++) {
    const float *samples = clip->plane[n / count] + first;
    if (fabsf(samples[n % count]) <= top / 2)
      continue;
    double near[33];
    for (long k = 0, at = n % count - 16; k < 33; k++, at++)
      near[k] = looped || (at >= 0 && at < count) ? samples[(at + 16 * count) % count] : 0;
    for (int shift = 0; shift < 15; shift++) {
      double sum = 0;
      for (int k = 0; k < 33; k++)
        sum += near[k] * taps[shift][k];
      peak = fmax(peak, fabs(sum));
    }
  }
  return gain_to_db(peak);
}

double reference_seam(const earshot_clip *clip) {
  earshot_loop loop = clip_loop_or_whole(clip);
  long length = (long)(loop.end - loop.start), reach = MIN(clip->rate / 20, length / 2);
  double wrap = 0, around = 8.0 / 32768;
  for (int c = 0; c < clip->channels && reach > 8; c++) {
    const float *x = clip->plane[c] + loop.start;
    for (long i = 1 - reach; i < reach - 1; i++) {
      double kink = fabs((double)x[(i + length - 1) % length] - 2.0 * x[(i + length) % length] +
                         x[(i + length + 1) % length]);
      if (i == -1 || i == 0)
        wrap = fmax(wrap, kink);
      else if (i < -7 || i > 6)
        around = fmax(around, kink);
    }
  }
  return wrap / around;
}

double tone_db(const earshot_clip *clip, int channel, double hz, double from, double to) {
  size_t first = start_at(clip, from), count = end_at(clip, to) - first;
  double real = 0, imaginary = 0;
  for (size_t i = 0; i < count; i++) {
    double window = sin(M_PI * (double)i / (double)count),
           angle = 2 * M_PI * hz * (double)i / clip->rate;
    real += clip->plane[channel][first + i] * window * window * cos(angle);
    imaginary += clip->plane[channel][first + i] * window * window * sin(angle);
  }
  return gain_to_db(4 * hypot(real, imaginary) / (double)count);
}

double rms_db(const earshot_clip *clip, int channel, double from, double to) {
  double sum = 0;
  size_t first = start_at(clip, from), end = end_at(clip, to);
  for (size_t i = first; i < end; i++)
    sum += (double)clip->plane[channel][i] * clip->plane[channel][i];
  return power_to_db(sum / (double)(end - first));
}

double largest_kink(const earshot_clip *clip, double from, double to) {
  double largest = 0;
  for (int c = 0; c < clip->channels; c++)
    for (size_t i = start_at(clip, from) + 2, end = end_at(clip, to); i < end; i++)
      largest = fmax(largest,
                     fabs(clip->plane[c][i] - 2.0 * clip->plane[c][i - 1] + clip->plane[c][i - 2]));
  return largest;
}

bool same_samples(const earshot_clip *a, const earshot_clip *b) {
  bool same = a->frames == b->frames && a->channels == b->channels;
  for (int c = 0; same && c < a->channels; c++)
    same = memcmp((const void *)a->plane[c], (const void *)b->plane[c],
                  a->frames * sizeof(float)) == 0;
  return same;
}

#include "dsp/fade.h"

static double rise_at(size_t index, size_t count) {
  return ease(((double)index + 0.5) / (double)count);
}

void crossfade(float *out, const float *from, const float *to, size_t count, double correlation) {
  for (size_t i = 0; i < count; i++) {
    double rise = rise_at(i, count), fall = 1 - rise;
    double level = sqrt(rise * rise + fall * fall + 2 * correlation * rise * fall);
    out[i] = (float)((from[i] * fall + to[i] * rise) / level);
  }
}

void fade_towards(float *samples, const float *next, size_t count) {
  for (size_t i = 0; i < count; i++)
    samples[i] += (2 * next[0] - next[count - i] - samples[i]) * (float)rise_at(i, count);
}

void fade_in(float *samples, size_t count) {
  for (size_t i = 0; i < count; i++)
    samples[i] *= (float)rise_at(i, count);
}

void fade_out(float *samples, size_t count) {
  for (size_t i = 0; i < count; i++)
    samples[i] *= (float)(1 - rise_at(i, count));
}

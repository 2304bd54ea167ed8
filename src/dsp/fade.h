#ifndef EARSHOT_DSP_FADE_H
#define EARSHOT_DSP_FADE_H

#include "base/common.h"

// Writes a smooth passage from `from` to `to`; `out` may be either. The curve keeps the level
// steady for signals with the given correlation. At 1 it never exceeds the larger of the two.
void crossfade(float *out, const float *from, const float *to, size_t count, double correlation);

// Makes `count` samples arrive smoothly at `next`, when nothing leads up to it: they fade into its
// own reflection, which has the same value and slope. It reads count + 1 samples of `next`.
void fade_towards(float *samples, const float *next, size_t count);

void fade_in(float *samples, size_t count);
void fade_out(float *samples, size_t count);

#endif

// EBU R128 loudness of audio that arrives in pieces.
#ifndef EARSHOT_ANALYSIS_LOUDNESS_H
#define EARSHOT_ANALYSIS_LOUDNESS_H

#include "base/clip.h"

typedef struct loudness_meter loudness_meter;

typedef struct loudness {
  double lufs, lra, short_term_max, momentary_max;
  bool is_short;
} loudness;

typedef struct loudness_options {
  bool single_mono, maxima;
} loudness_options;

// The frames from one gating block to the next: 100 ms.
static inline size_t loudness_hop(int rate) {
  return ((size_t)rate + 5) / 10;
}

// `format` gives the rate and the speakers.
loudness_meter *loudness_open(const earshot_clip *format, loudness_options options,
                              earshot_error *error);
bool loudness_add(loudness_meter *meter, const earshot_clip *piece, earshot_error *error);

// Of the last 400 ms.
double loudness_momentary(const loudness_meter *meter);

// Frees the meter. With `result`, it first gives the measurement, which can fail.
bool loudness_close(loudness_meter *meter, loudness *result, earshot_error *error);

bool loudness_of_clip(const earshot_clip *clip, loudness_options options, loudness *result,
                      earshot_error *error);

#endif

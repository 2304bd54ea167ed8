// Runs a playback offline, as fast as it will go.
#ifndef EARSHOT_SCENARIO_RENDER_H
#define EARSHOT_SCENARIO_RENDER_H

#include "analysis/loudness.h"
#include "scenario/playback.h"

typedef struct render_options {
  playback_options playback;
  const char *output, *stems, *trace; // each may be NULL
  int bits;
  // Is given the mix piece by piece, if set.
  bool (*hear)(void *user, const playback *run, const earshot_clip *piece, earshot_error *error);
  void *user;
} render_options;

typedef struct rendering {
  playback run;
  uint64_t frames;
  loudness loudness;
  double true_peak_db;
} rendering;

// Call playback_close on the result's `run` whatever happens. No file appears unless all is well.
bool render_scenario(const scenario *story, const render_options *options, rendering *result,
                     earshot_error *error);

// The engine's summary, with the measurements of the output.
json_t *rendering_json(const rendering *result);

#endif

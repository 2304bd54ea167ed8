// Runs a playback offline, as fast as it will go.
#ifndef EARSHOT_SCENARIO_RENDER_H
#define EARSHOT_SCENARIO_RENDER_H

#include "analysis/loudness.h"
#include "scenario/playback.h"

// Follows a render. Each may be NULL.
typedef struct render_observer {
  void *user;
  bool stems; // whether `block` needs them
  bool (*opened)(void *user, playback *run, earshot_error *error);
  void (*request)(void *user, const earshot_trace_entry *entry);
  void (*steal)(void *user, earshot_handle victim, const char *thief, uint64_t frame);
  void (*start)(void *user, const voice *started, uint64_t frame);
  void (*block)(void *user, const mixer *state);
  bool (*piece)(void *user, const earshot_clip *piece, earshot_error *error);
} render_observer;

typedef struct render_options {
  playback_options playback;
  const char *output, *stems, *trace; // each may be NULL
  int bits;
  void (*progress)(double share, const char *name);
  render_observer observer;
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

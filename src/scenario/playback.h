// Turns a scenario into engine calls. Rendering to a file and playing live both go through this.
#ifndef EARSHOT_SCENARIO_PLAYBACK_H
#define EARSHOT_SCENARIO_PLAYBACK_H

#include "director/director.h"
#include "probe/prober.h"
#include "scenario/timeline.h"

// What is set here wins over the scenario.
typedef struct playback_options {
  const earshot_preset *preset;
  const char *listening, *library;
  int64_t seed; // -1 for the scenario's
  int rate, workers;
  const struct playback *again; // take its preset, catalogues and clips, whatever is on disk now
  const earshot_memory_file *files; // a library that is on no disk
  size_t file_count;
  earshot_log log;
  earshot_trace trace;
  mix_tap tap;
  clip_cache *cache;
  void (*on_steal)(void *user, earshot_handle victim, const char *thief,
                   uint64_t frame); // with the tap's user
} playback_options;

typedef LIST(earshot_handle) handle_list;

typedef struct playback {
  const scenario *story;
  earshot_engine *engine;
  earshot_director *director;
  earshot_prober *prober; // if there are boxes
  box_list boxes;
  timeline line;
  arena memory;
  handle_list *labelled; // for each label
  uint64_t scheduled, last_event, next_probe;
  uint64_t end; // NEVER until it is known
  bool traced, listening_is_fixed;
} playback;

// Checks the scenario against its library and loads what it needs. Call playback_close whatever
// the result.
bool playback_open(playback *run, const scenario *story, const playback_options *options,
                   earshot_error *error);

// Makes every call that the output before `frame` depends on.
void playback_schedule(playback *run, uint64_t frame);

void playback_end_at(playback *run, uint64_t frame);

// Once something has been scheduled: fails if it ends on its first frame.
bool playback_has_length(const playback *run, earshot_error *error);

// Visits the scenario, its presets, its catalogues and its tracks' files.
void playback_each_input(const playback *run, void (*visit)(void *context, const char *path),
                         void *context);

// Fails if writing `path` would destroy one of those.
bool playback_may_write(const playback *run, const char *path, earshot_error *error);

void playback_close(playback *run);

#endif

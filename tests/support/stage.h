// A small library in ./lib whose files are marked as mastered, so that levels come out exactly.
#ifndef EARSHOT_TESTS_SUPPORT_STAGE_H
#define EARSHOT_TESTS_SUPPORT_STAGE_H

#include "support/sandbox.h"

// level.wav holds LEVEL for 4 s and blip.wav for 0.1 s; tone.wav is 1 s of 200 Hz at that level,
// faded at both ends; wheel.wav is the same unfaded, with loop points.
#define LEVEL 0.03125

// `fields` start with a comma, if there are any.
#define TRACK(id, file, category, fields)                                                          \
  "{'id': '" id "', 'path': '" file ".wav', 'category': '" category "', 'mastered': true" fields "}"
#define SFX(id, fields) TRACK(id, "level", "sfx", fields)
#define CUE(id, resources, fields) "{'id': '" id "', 'resources': [" resources "]" fields "}"

// The items of a JSON list. `items` end with NULL.
const char *with_commas(const char *const *items);
#define ITEMS(...) with_commas((const char *const[]){__VA_ARGS__, NULL})

void stage_library(const char *tracks, const char *cues);

typedef struct scene {
  ran run;
  json_t *summary;
  earshot_clip *mix;
  const char *trace;
} scene;

// Renders s.json with every slider at 1 and no compression. `settings` end with a comma, if any.
scene stage_render(const char *settings, const char *events);

// A channel's sample as a multiple of LEVEL.
double gain_at(scene rendered, int channel, double seconds);

// The trace's outcomes, or its resources, separated by spaces.
const char *outcomes(scene rendered);
const char *resources(scene rendered);

// An engine on ./lib with its startup tracks loaded.
earshot_engine *stage_engine(earshot_config config);
earshot_clip *pull(earshot_engine *engine, double seconds);

#endif

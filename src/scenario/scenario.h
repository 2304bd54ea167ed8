// A scenario file, read but not yet checked against a library. See earshot-scenario(5).
#ifndef EARSHOT_SCENARIO_SCENARIO_H
#define EARSHOT_SCENARIO_SCENARIO_H

#include "engine/rules.h"
#include "scenario/boxes.h"

#define MAX_SCENARIO_SECONDS 86400.0

typedef enum event_kind {
  EVENT_CUE,
  EVENT_SOUND,
  EVENT_MUSIC, // in the order of earshot_kind
  EVENT_SET,
  EVENT_STOP,
  EVENT_STOP_ALL,
  EVENT_LISTENER,
  EVENT_SLIDERS,
  EVENT_LISTENING,
  EVENT_RESET_THROTTLES,
  EVENT_LOAD,
  EVENT_UNLOAD,
  EVENT_LOADED,
  EVENT_UPDATE,
  EVENT_CONTACT,
  EVENT_REVERB,
  EVENT_AIR,
  EVENT_SCREEN,
  EVENT_MISSION,
  EVENT_STATE,
  EVENT_WEATHER,
  EVENT_ACTION, // these go to the director
  EVENT_KIND_COUNT
} event_kind;

typedef enum preload { PRELOAD_ALL, PRELOAD_POLICY, PRELOAD_CAPTURED } preload;

// A number that was not given is NAN.
typedef struct event {
  event_kind kind;
  const char *id; // what it names: a cue, a track, a label or a director's event; NULL for none
  const char *label, *bus, *mode;
  size_t label_index;
  double at, every, jitter, spread, fade, volume, pitch, offset, intensity;
  double position[3], right[3], move_to[3], over, air, impulse[2], size[2];
  text_list materials;
  struct given_acoustics {
    double loss_db, lowpass_hz, send, pan;
  } acoustics;
  struct given_reverb {
    double decay, level, damping;
  } reverb;
  int count, priority, owner, channel;
  bool loop, once, wait_for_load, flag, has_acoustics, moves;
  slider_values sliders;
  pair_list facts;
} event;

typedef struct scenario {
  arena memory;
  json_t *document, *preset, *expect;
  const char *path, *preset_path, *listening;
  bool allow_unknown; // what the library lacks is dropped, rather than an error
  text_list library;  // folders that can be opened from the working directory
  double duration, load_delay;
  uint64_t seed;
  int rate, player;
  preload preload;
  slider_values sliders;
  earshot_limits limits;
  LIST(event) events;
  box_list boxes;
  size_t label_count;
} scenario;

// The key that gives an event each kind.
const char *event_key(event_kind kind);

static inline bool event_is_directed(const event *step) {
  return step->kind >= EVENT_SCREEN;
}

// Takes over `document`, which may be NULL after a failed load. Call scenario_free whatever the
// result.
bool scenario_read(scenario *story, json_t *document, const char *path, earshot_error *error);
bool scenario_load(scenario *story, const char *path, earshot_error *error);
void scenario_free(scenario *story);

#endif

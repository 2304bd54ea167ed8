// The "engine" section of a preset.
#ifndef EARSHOT_ENGINE_RULES_H
#define EARSHOT_ENGINE_RULES_H

#include "cue/space.h"
#include "schema/preset.h"

#include <earshot/engine.h>
#include <earshot/settings.h>

enum { MAX_VOICES = 4096, MIN_ENGINE_RATE = 8000, MAX_ENGINE_RATE = 192000 };

typedef struct slider_values {
  double of[EARSHOT_SLIDER_COUNT];
} slider_values;

typedef struct engine_rules {
  int rate, queue_commands;
  slider_values sliders;
  const char *listening;
  earshot_limits limits;
  bool equals_steal;
  space_rules space;
  double inaudible_gain, stop_fade_ms, ramp_ms, return_fade_ms, pcm_budget_mb, late_start_ms,
      transient_grace_seconds;
} engine_rules;

// In the order of earshot_slider. An absent slider reads as NAN, and an absent limit as 0.
extern const field slider_fields[EARSHOT_SLIDER_COUNT + 1], limit_fields[];

bool engine_rules_read(const earshot_preset *preset, engine_rules *rules, arena *memory,
                       earshot_error *error);

#endif

#include "engine/rules.h"

#define SLIDER(name, index)                                                                        \
  { FIELD_AS(name, slider_values, of[index], FIELD_NUMBER), .max = 1, .fallback = NAN }

const field slider_fields[] = {
    SLIDER("sfx", EARSHOT_SLIDER_SFX),           SLIDER("voice", EARSHOT_SLIDER_VOICE),
    SLIDER("ambience", EARSHOT_SLIDER_AMBIENCE), SLIDER("music", EARSHOT_SLIDER_MUSIC),
    SLIDER("master", EARSHOT_SLIDER_MASTER),     {0}};

const field limit_fields[] = {{INT_FIELD(earshot_limits, voices, 1, MAX_VOICES)},
                              {INT_FIELD(earshot_limits, sfx, 1, MAX_VOICES)},
                              {INT_FIELD(earshot_limits, voice, 1, MAX_VOICES)},
                              {INT_FIELD(earshot_limits, ambience, 1, MAX_VOICES)},
                              {INT_FIELD(earshot_limits, music, 1, MAX_VOICES)},
                              {0}};

static const field space_fields[] = {{NUMBER_FIELD(space_rules, full_volume_m, 0, 1e6)},
                                     {NUMBER_FIELD(space_rules, silent_m, 0.001, 1e6)},
                                     {NUMBER_FIELD(space_rules, pan_width_m, 0.001, 1e6)},
                                     {NUMBER_FIELD(space_rules, pan_depth, 0, 1)},
                                     {0}};

static const field engine_fields[] = {
    {INT_FIELD(engine_rules, rate, MIN_ENGINE_RATE, MAX_ENGINE_RATE)},
    {INT_FIELD(engine_rules, queue_commands, 16, 1000000)},
    {OBJECT_FIELD(engine_rules, sliders, slider_fields)},
    {TEXT_FIELD(engine_rules, listening)},
    {OBJECT_FIELD(engine_rules, limits, limit_fields)},
    {BOOL_FIELD(engine_rules, equals_steal)},
    {OBJECT_FIELD(engine_rules, space, space_fields)},
    {NUMBER_FIELD(engine_rules, inaudible_gain, 0, 0.1)},
    {NUMBER_FIELD(engine_rules, stop_fade_ms, 1, 100)},
    {NUMBER_FIELD(engine_rules, ramp_ms, 1, 1000)},
    {NUMBER_FIELD(engine_rules, return_fade_ms, 1, 10000)},
    {NUMBER_FIELD(engine_rules, pcm_budget_mb, 0, 1e6)},
    {NUMBER_FIELD(engine_rules, late_start_ms, 0, 10000)},
    {NUMBER_FIELD(engine_rules, transient_grace_seconds, 0, 86400)},
    {0}};

bool engine_rules_read(const earshot_preset *preset, engine_rules *rules, arena *memory,
                       earshot_error *error) {
  *rules = (engine_rules){0};
  if (!preset_read(preset, "engine", engine_fields, rules, memory, error))
    return false;
  if (rules->space.silent_m > rules->space.full_volume_m)
    return true;
  return schema_fail(&(schema_reader){.file = preset->name, .error = error},
                     AT_KEY(AT_KEY(NULL, "engine"), "space"),
                     "silent_m must be more than full_volume_m");
}

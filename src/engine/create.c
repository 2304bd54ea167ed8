#include "bank/prepare.h"
#include "base/parallel.h"
#include "engine/capture.h"
#include "engine/contacts.h"
#include "engine/ledger.h"
#include "engine/residency.h"
#include "engine/tally.h"

#include <stdlib.h>

static bool take_setting(int given, int low, int high, const char *name, int *setting,
                         earshot_error *error) {
  if (given && (given < low || given > high))
    return fail(error, EARSHOT_ERROR_INVALID, "%s must be from %d to %d, not %d", name, low, high,
                given);
  *setting = given ? given : *setting;
  return true;
}

// The built-in names may be lacking from a game's own buses, but one that its preset gives may not.
static bool check_physical_buses(const earshot_engine *engine, earshot_error *error) {
  const json_t *given = json_object_get(engine->preset->overrides, "physical");
  const char *unknown = NULL;
  if (json_object_get(json_object_get(given, "contacts"), "bus") &&
      bus_named(&engine->mix, engine->physical.contacts.bus) < 0)
    unknown = engine->physical.contacts.bus;
  EACH(name, engine->physical.probe.outdoor_buses)
    if (json_object_get(json_object_get(given, "probe"), "outdoor_buses") &&
        bus_named(&engine->mix, *name) < 0)
      unknown = *name;
  return !unknown ||
         schema_fail(&(schema_reader){.file = engine->preset->name, .error = error},
                     AT_KEY(NULL, "physical"), "there is no bus \"%s\"; the nearest is \"%s\"",
                     unknown, nearest_bus(&engine->mix, unknown));
}

static bool read_rules(earshot_engine *engine, const earshot_config *config, earshot_error *error) {
  engine_rules *rules = &engine->rules;
  if (!(engine->preset = preset_copy(config->preset, error)) ||
      !engine_rules_read(engine->preset, rules, &engine->memory, error) ||
      !mix_rules_read(engine->preset, &engine->mix, &engine->memory, error) ||
      !physical_rules_read(engine->preset, &engine->physical, &engine->memory, error) ||
      !check_physical_buses(engine, error) ||
      !mastering_rules_read(engine->preset, &engine->mastering, &engine->memory, error) ||
      !take_setting(config->rate, MIN_ENGINE_RATE, MAX_ENGINE_RATE, "the rate", &rules->rate,
                    error))
    return false;
  const int given[] = {config->limits.voices, config->limits.sfx, config->limits.voice,
                       config->limits.ambience, config->limits.music};
  int *limits[] = {&rules->limits.voices, &rules->limits.sfx, &rules->limits.voice,
                   &rules->limits.ambience, &rules->limits.music};
  for (size_t i = 0; i < COUNT(limits); i++)
    if (!take_setting(given[i], 1, MAX_VOICES, "a limit", limits[i], error))
      return false;
  int listening = listening_named(&engine->mix, rules->listening);
  if (listening < 0)
    return schema_fail(&(schema_reader){.file = engine->preset->name, .error = error},
                       AT_KEY(AT_KEY(NULL, "engine"), "listening"),
                       "no such listening preset; the nearest is \"%s\"",
                       nearest_listening(&engine->mix, rules->listening));
  engine->listening = (uint32_t)listening;
  for (int i = 0; i < EARSHOT_SLIDER_COUNT; i++)
    engine->sliders[i] = (float)rules->sliders.of[i];
  engine->stop_frames = (uint32_t)engine_frames(engine, rules->stop_fade_ms / 1000);
  engine->change_frames = (uint32_t)engine_frames(engine, engine->physical.change_ms / 1000);
  engine->ramp_frames = (uint32_t)engine_frames(engine, rules->ramp_ms / 1000);
  return true;
}

static bool link_cue(earshot_engine *engine, const cue *entry, cue_state *state,
                     earshot_error *error) {
  *state =
      (cue_state){.entry = entry,
                  .played = arena_alloc(&engine->memory, entry->pool.count, sizeof *state->played),
                  .random = {hash_text(engine->seed, entry->id)},
                  .bus = bus_for_id(&engine->mix, entry->id),
                  .chosen_bus = entry->bus ? bus_named(&engine->mix, entry->bus) : -1};
  if (entry->bus && state->chosen_bus < 0)
    return schema_fail(&(schema_reader){.file = engine->source.sheet.file, .error = error},
                       AT_KEY(AT_INDEX(AT_KEY(NULL, "cues"), state - engine->cues), "bus"),
                       "there is no bus \"%s\"; the nearest is \"%s\"", entry->bus,
                       nearest_bus(&engine->mix, entry->bus));
  return state->played || fail_memory(error);
}

static bool link_catalogues(earshot_engine *engine, earshot_error *error) {
  const library *source = &engine->source;
  engine->tracks = arena_alloc(&engine->memory, source->files.tracks.count, sizeof *engine->tracks);
  engine->cues = arena_alloc(&engine->memory, source->sheet.cues.count, sizeof *engine->cues);

  if (!engine->tracks || !engine->cues)
    return fail_memory(error);
  EACH(entry, source->files.tracks)
    *engine_track(engine, entry) =
        (track_state){.entry = entry, .due = NEVER, .bus = bus_for_id(&engine->mix, entry->id)};
  for (size_t i = 0; i < source->sheet.cues.count; i++)
    if (!link_cue(engine, &source->sheet.cues.items[i], &engine->cues[i], error))
      return false;
  return true;
}

static bool start(earshot_engine *engine, const earshot_config *config, earshot_error *error) {
  int workers = MAX(usable_cores() - 1, 1);
  if (!read_rules(engine, config, error) ||
      !take_setting(config->workers, 1, MAX_WORKERS, "workers", &workers, error) ||
      !library_open_again(&engine->source, config, engine->setup.again, error) ||
      !link_catalogues(engine, error) ||
      !((ledger_create(engine) && contacts_create(engine)) || fail_memory(error)))
    return false;
  engine->mixer = mixer_create(&engine->mix, &engine->physical, engine->rules.rate,
                               engine->ledger.slot_count, engine->setup.tap, error);
  if (!engine->mixer)
    return false;
  engine->mixer->listening = engine->listening;
  engine->loader = (loader){.source = &engine->source,
                            .mastering = &engine->mastering,
                            .prepare = prepare_clip,
                            .rate = engine->rules.rate,
                            .cache = engine->setup.cache,
                            .trusts_cache = engine->setup.again};
  if (!loader_start(&engine->loader, workers, error) ||
      (config->capture && !capture_open(engine, config->capture, error)))
    return false;
  if (!engine->setup.ignore_policies)
    load_by_policy(engine, POLICY_STARTUP);
  return true;
}

earshot_engine *engine_create(const earshot_config *config, const engine_setup *setup,
                              earshot_error *error) {
  earshot_engine *engine = malloc(sizeof *engine);
  if (!engine) {
    (void)fail_memory(error);
    return NULL;
  }
  *engine = (earshot_engine){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .setup = *setup,
                             .log = config->log,
                             .trace = config->trace,
                             .player = config->player ? config->player : 1,
                             .seed = config->seed,
                             .loads_due = NEVER};
  if (start(engine, config, error))
    return engine;
  earshot_engine_destroy(engine);
  return NULL;
}

earshot_engine *earshot_engine_create(const earshot_config *config, earshot_error *error) {
  return engine_create(config, &(engine_setup){0}, error);
}

void earshot_engine_destroy(earshot_engine *engine) {
  if (!engine)
    return;
  earshot_error error;
  if (engine->capture && !earshot_end_capture(engine, &error))
    log_warning(&engine->log, "%s", error.message);
  loader_stop(&engine->loader);
  for (size_t i = 0; engine->tracks && i < engine->source.files.tracks.count; i++)
    pcm_release(engine->tracks[i].clip);
  EACH(retired, engine->retired)
    pcm_release(retired->clip);
  mixer_destroy(engine->mixer);
  library_close(&engine->source);
  earshot_preset_destroy(engine->preset);
  arena_free(&engine->memory);
  free(engine);
}

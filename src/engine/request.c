// The path of a request: decide everything first, and commit only if it is accepted.
#include "engine/request.h"

#include "engine/capture.h"
#include "engine/ledger.h"
#include "engine/residency.h"
#include "engine/tally.h"

typedef struct decision {
  earshot_trace_entry entry;
  random_stream random; // the cue's stream, once the draws are made
  size_t variant;
  contender rank;
  float gain, pitch, sides[2];
  bool loops, spatial, holds, has_voice;
  admission granted;
} decision;

earshot_options earshot_default_options(void) {
  return (earshot_options){.volume = 1, .pitch = 1, .priority = -1};
}

static bool loads_on_play(const request *asked, const decision *made, const track_state *source) {
  load_policy policy = source->entry->load_policy;
  return made->holds || asked->options.wait_for_load || policy == POLICY_LAZY ||
         policy == POLICY_TRANSIENT;
}

static fitness fitness_of(const earshot_engine *engine, const track_state *source) {
  if (source->residency != RESIDENT)
    return (fitness[]){FIT_UNLOADED, FIT_LOADING, FIT_READY, FIT_FAILED}[source->residency];
  return track_throttle(engine, source) == EARSHOT_ACCEPTED ? FIT_READY : FIT_THROTTLED;
}

static category category_of(const request *asked, const track *entry) {
  if (asked->kind == EARSHOT_MUSIC)
    return CATEGORY_MUSIC;
  return asked->cue && asked->cue->entry->category >= 0 && entry->category != CATEGORY_VOICE
             ? (category)asked->cue->entry->category
             : entry->category;
}

static bool is_muted(const earshot_engine *engine, const request *asked, decision *made,
                     category kind) {
  placed_gains(engine, kind, made->gain, made->spatial ? &asked->options.position : NULL,
               made->sides);
  if (is_audible(engine, made->sides, asked->options.volume))
    return false;
  float flat[2];
  placed_gains(engine, kind, made->gain, NULL, flat);
  made->entry.out_of_earshot = is_audible(engine, flat, asked->options.volume);
  return true;
}

static earshot_outcome choose_variant(earshot_engine *engine, request *asked, decision *made) {
  const cue *entry = asked->cue->entry;
  made->gain = (float)entry->volume;
  if (!made->loops && is_muted(engine, asked, made, category_of(asked, entry->pool.items[0].track)))
    return EARSHOT_MUTED;
  if (engine->now < asked->cue->cooldown_ends) {
    made->entry.cooldown_left =
        (double)(asked->cue->cooldown_ends - engine->now) / engine->rules.rate;
    return EARSHOT_CUE_COOLDOWN;
  }
  fitness fit[MAX_POOL];
  bool expected = false;
  for (size_t i = 0; i < entry->pool.count; i++) {
    track_state *source = engine_track(engine, entry->pool.items[i].track);
    expected |= source->residency != UNLOADED || made->holds || asked->options.wait_for_load ||
                source->entry->load_policy == POLICY_TRANSIENT;
    if (source->residency == UNLOADED && loads_on_play(asked, made, source))
      track_load(engine, source);
    fit[i] = fitness_of(engine, source);
  }
  if (!expected)
    return EARSHOT_NO_LOADED_RESOURCE;
  made->random = asked->cue->random;
  made->variant = variant_pick(entry, fit, asked->cue->played, &made->random);
  made->gain *=
      (float)random_between(&made->random, entry->random_volume[0], entry->random_volume[1]);
  made->pitch = (float)(entry->pitch * random_between(&made->random, entry->random_pitch[0],
                                                      entry->random_pitch[1]));
  asked->track = engine_track(engine, entry->pool.items[made->variant].track);
  return EARSHOT_ACCEPTED;
}

static earshot_outcome check_track(earshot_engine *engine, const request *asked, decision *made,
                                   bool may_wait) {
  track_state *source = asked->track;
  const track *entry = source->entry;
  int priority = MAX(entry->priority, asked->cue ? asked->cue->entry->priority : 0);
  made->entry.resource = entry->id;
  made->gain *= (float)entry->volume;
  made->rank = (contender){engine->ledger.serial + 1,
                           asked->options.priority >= 0 ? asked->options.priority : priority,
                           category_of(asked, entry), entry->pinned, false};
  bool silent = is_muted(engine, asked, made, made->rank.category);
  if (silent && !made->loops)
    return EARSHOT_MUTED;
  if (loads_on_play(asked, made, source) && source->residency == UNLOADED)
    track_load(engine, source);
  if (source->residency != RESIDENT && !(source->residency == LOADING && made->holds)) {
    bool waits = may_wait && source->residency == LOADING &&
                 (asked->options.wait_for_load || entry->load_policy == POLICY_TRANSIENT);
    return waits ? EARSHOT_PENDING : EARSHOT_RESOURCE_NOT_LOADED;
  }
  earshot_outcome throttle = track_throttle(engine, source);
  if (throttle == EARSHOT_RESOURCE_COOLDOWN)
    made->entry.cooldown_left = (double)(source->cooldown_ends - engine->now) / engine->rules.rate;
  // Music and loops start from the waiting list when they cannot start at once.
  if (throttle != EARSHOT_ACCEPTED || silent || source->residency != RESIDENT ||
      asked->kind == EARSHOT_MUSIC)
    return throttle;
  made->granted = ledger_admit(engine, &made->rank, source, engine->rules.equals_steal);
  made->has_voice = made->granted.outcome == EARSHOT_ACCEPTED;
  if (made->granted.rival >= 0 && (made->has_voice || !made->loops)) {
    const instance *rival = engine->ledger.voiced[made->granted.rival];
    made->entry.rival = rival->leaving ? NULL : rival->asked.tally->id;
    made->entry.evicted = made->has_voice && !rival->leaving ? rival->handle : 0;
  }
  return made->loops ? EARSHOT_ACCEPTED : made->granted.outcome;
}

static earshot_outcome decide(earshot_engine *engine, request *asked, decision *made,
                              bool may_wait) {
  const earshot_options *options = &asked->options;
  if (options->owner && options->owner != engine->player)
    return EARSHOT_AUDIENCE_FILTERED;
  if (asked->cue ? !asked->cue->entry->pool.count : !asked->track)
    return EARSHOT_UNBOUND;
  made->gain = made->pitch = 1;
  made->loops =
      options->loop || (asked->kind == EARSHOT_MUSIC && !options->once &&
                        !json_is_false(json_object_get(asked->track->entry->entry, "loop")));
  made->holds = made->loops || asked->kind == EARSHOT_MUSIC;
  made->spatial =
      asked->cue ? asked->cue->entry->spatial && options->has_position : options->has_position;
  earshot_outcome outcome = asked->cue ? choose_variant(engine, asked, made) : EARSHOT_ACCEPTED;
  return outcome == EARSHOT_ACCEPTED ? check_track(engine, asked, made, may_wait) : outcome;
}

static int route(const earshot_engine *engine, const request *asked, category kind) {
  const int choices[] = {asked->bus, asked->cue ? asked->cue->chosen_bus : -1,
                         engine->mix.always[kind] ? engine->mix.default_bus[kind] : -1,
                         asked->cue ? asked->cue->bus : -1, asked->track->bus};
  for (size_t i = 0; i < COUNT(choices); i++)
    if (choices[i] >= 0)
      return choices[i];
  return engine->mix.default_bus[kind];
}

// Whatever else the channel was waiting to load is no longer wanted.
static void cancel_other_music(earshot_engine *engine, const instance *wanted) {
  ledger_stop_all(engine,
                  (selection){.music = true,
                              .channel = wanted->asked.options.channel,
                              .only_held = true,
                              .except = wanted},
                  0);
}

static void commit(earshot_engine *engine, const request *asked, const decision *made,
                   instance *sound) {
  track_state *source = asked->track;
  if (asked->cue) {
    asked->cue->cooldown_ends =
        engine->now + engine_frames(engine, asked->cue->entry->cooldown_ms / 1000);
    asked->cue->random = made->random;
    asked->cue->played[made->variant] = ++asked->cue->plays;
  }
  source->cooldown_ends = engine->now + engine_frames(engine, source->entry->cooldown_ms / 1000);
  source->instances++;
  track_use(source);
  engine->ledger.serial++;
  sound->phase = PHASE_HELD;
  sound->asked = *asked;
  sound->asked.bus = route(engine, asked, made->rank.category);
  sound->rank = made->rank;
  sound->loops = made->loops;
  sound->spatial = made->spatial;
  sound->gain = made->gain;
  sound->pitch = made->pitch;
  memcpy(sound->sides, made->sides, sizeof sound->sides);
  if (asked->kind == EARSHOT_MUSIC)
    cancel_other_music(engine, sound);
  if (made->has_voice) {
    // A request that waited for its load may have been given acoustics meanwhile.
    if (sound->has_acoustics)
      place_instance(engine, sound, sound->sides);
    ledger_begin(engine, sound);
    ledger_voice(engine, sound, made->granted);
  } else {
    engine->ledger.unsettled = true;
  }
}

static void keep_pending(earshot_engine *engine, const request *asked, instance *sound) {
  sound->asked = *asked;
  sound->rank.serial = ++engine->ledger.serial;
  snprintf(sound->reason, sizeof sound->reason, "%s",
           asked->options.reason ? asked->options.reason : "");
  sound->asked.options.reason = asked->options.reason ? sound->reason : NULL;
  sound->ends = engine->now + engine_frames(engine, engine->rules.late_start_ms / 1000) + 1;
  engine->ledger.due = MIN(engine->ledger.due, sound->ends);
}

// `sound` is the request's pending instance, if it has one.
static earshot_result settle_request(earshot_engine *engine, request asked, instance *sound) {
  decision made = {0};
  earshot_outcome outcome = decide(engine, &asked, &made, !sound);
  bool kept = outcome == EARSHOT_ACCEPTED || outcome == EARSHOT_PENDING;
  if (kept && !sound && !(sound = ledger_add(engine, PHASE_PENDING)))
    outcome = EARSHOT_QUEUE_FULL;
  if (outcome == EARSHOT_PENDING)
    keep_pending(engine, &asked, sound);
  if (outcome == EARSHOT_ACCEPTED)
    commit(engine, &asked, &made, sound);
  made.entry.outcome = outcome;
  made.entry.handle = kept && sound ? sound->handle : 0;
  if (outcome != EARSHOT_PENDING)
    tally_outcome(engine, &asked, &made.entry);
  if (!kept && sound)
    ledger_remove(engine, sound);
  return (earshot_result){outcome, made.entry.handle, made.entry.out_of_earshot};
}

void request_abandon(earshot_engine *engine, instance *pending) {
  tally_outcome(engine, &pending->asked,
                &(earshot_trace_entry){.outcome = EARSHOT_RESOURCE_NOT_LOADED,
                                       .resource = pending->asked.track->entry->id});
  ledger_remove(engine, pending);
}

void request_resume(earshot_engine *engine, instance *pending) {
  if (engine->now >= pending->ends)
    request_abandon(engine, pending);
  else if (pending->asked.track->residency != LOADING)
    settle_request(engine, pending->asked, pending);
  else
    engine->ledger.due = MIN(engine->ledger.due, pending->ends);
}

static float sane(float value, double low, double high, float otherwise) {
  return isfinite(value) ? (float)clamp(value, low, high) : otherwise;
}

static earshot_options sane_options(const earshot_engine *engine, const earshot_options *given) {
  earshot_options options = given ? *given : earshot_default_options();
  options.volume = sane(options.volume, 0, MAX_VOLUME, 1);
  options.pitch = sane(options.pitch, 1.0 / MAX_PITCH, MAX_PITCH, 1);
  options.fade = sane(options.fade, 0, MAX_FADE_SECONDS, 0);
  options.offset = sane(options.offset, 0, CLIP_MAX_HOURS * 3600, 0);
  options.priority = (int)clamp(options.priority, -1, MAX_PRIORITY);
  options.channel = (int)clamp(options.channel, 0, engine->rules.limits.music - 1);
  options.has_position = options.has_position && vector_is_finite(options.position);
  return options;
}

// Asking for the music that a channel is playing already lets it play on.
static earshot_result play_on(earshot_engine *engine, const request *asked) {
  instance *current = asked->kind == EARSHOT_MUSIC
                          ? ledger_find_music(engine, asked->options.channel, asked->track)
                          : NULL;
  if (!current || (asked->options.owner && asked->options.owner != engine->player))
    return (earshot_result){0};
  cancel_other_music(engine, current);
  current->asked.options.volume = asked->options.volume;
  current->volume_frames = fade_frames(engine, asked->options.fade, engine->ramp_frames);
  ledger_refresh(engine, current);
  tally_outcome(
      engine, asked,
      &(earshot_trace_entry){.resource = asked->track->entry->id, .handle = current->handle});
  return (earshot_result){.handle = current->handle};
}

earshot_result engine_request(earshot_engine *engine, earshot_kind kind, const char *id,
                              const earshot_options *options, const char *file, int line) {
  engine_enter(engine);
  id = id ? id : "";
  request asked = {.kind = kind,
                   .options = sane_options(engine, options),
                   .file = file,
                   .line = line,
                   .bus = -1};
  const cue *entry = kind == EARSHOT_CUE ? cue_find(&engine->source.sheet, id) : NULL;
  if (entry)
    asked.cue = &engine->cues[entry - engine->source.sheet.cues.items];
  if (kind != EARSHOT_CUE)
    asked.track = engine_find_track(engine, id);
  if (asked.options.bus)
    asked.bus = bus_named(&engine->mix, asked.options.bus);
  earshot_result result = {.outcome = EARSHOT_QUEUE_FULL};
  if (tally_open(engine, &asked, id)) {
    result = play_on(engine, &asked);
    if (!result.handle)
      result = settle_request(engine, asked, NULL);
    if (engine->capture)
      capture_request(engine, &asked, id, result);
  }
  engine_leave(engine);
  return result;
}

earshot_result earshot_request(earshot_engine *engine, earshot_kind kind, const char *id,
                               const earshot_options *options, const char *file, int line) {
  earshot_result result = engine_request(engine, kind, id, options, file, line);
  if (silenced_by_distance(result) && engine->on_out_of_earshot)
    engine->on_out_of_earshot(engine->observer, id, file, line);
  return result;
}

void engine_refuse(earshot_engine *engine, const char *id, const earshot_trace_entry *why) {
  engine_enter(engine);
  request asked = {.tally = tally_named(engine, id),
                   .file = why->file,
                   .line = why->line,
                   .options.reason = why->reason};
  earshot_trace_entry entry = *why;
  if (asked.tally)
    tally_outcome(engine, &asked, &entry);
  engine_leave(engine);
}

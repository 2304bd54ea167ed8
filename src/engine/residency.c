#include "engine/residency.h"

#include "cue/query.h"
#include "engine/capture.h"
#include "engine/ledger.h"

#define EVERY_POLICY (~0U)

static size_t index_of(const earshot_engine *engine, const track_state *source) {
  return (size_t)(source - engine->tracks);
}

static void set_due(earshot_engine *engine, track_state *source, double seconds) {
  source->due = engine->now + engine_frames(engine, seconds);
  engine->loads_due = MIN(engine->loads_due, source->due);
}

void track_load(earshot_engine *engine, track_state *source) {
  if (source->residency == LOADING || source->residency == RESIDENT)
    return;
  source->residency = LOADING;
  engine->stats.loading++;
  loader_queue(&engine->loader, index_of(engine, source));
  if (engine->setup.landing == LAND_AFTER_DELAY)
    set_due(engine, source, engine->setup.load_delay);
}

void load_by_policy(earshot_engine *engine, load_policy policy) {
  EACH(entry, engine->source.files.tracks)
    if (entry->load_policy == policy)
      track_load(engine, engine_track(engine, entry));
}

static void start_grace(earshot_engine *engine, track_state *source) {

  if (source->users || source->residency != RESIDENT ||
      source->entry->load_policy != POLICY_TRANSIENT || engine->setup.keep_transients)
    return;
  set_due(engine, source, engine->rules.transient_grace_seconds);
}

void track_use(track_state *source) {
  source->users++;
  if (source->residency == RESIDENT)
    source->due = NEVER;
}

void track_unuse(earshot_engine *engine, track_state *source) {
  source->users--;
  start_grace(engine, source);
}

static void land(earshot_engine *engine, track_state *source) {
  earshot_error cause;
  source->clip = loader_take(&engine->loader, index_of(engine, source), &cause);
  source->residency = source->clip ? RESIDENT : FAILED;
  source->due = NEVER;
  engine->stats.loading--;
  if (source->clip)
    engine->stats.resident_bytes += source->clip->bytes;
  else
    log_warning(&engine->log, "%s did not load: %s", source->entry->id, cause.message);
  engine->ran_out_of_memory |= !source->clip && cause.status == EARSHOT_ERROR_MEMORY;
  double megabytes = (double)engine->stats.resident_bytes / (1 << 20);
  if (source->clip && megabytes > engine->rules.pcm_budget_mb) {
    engine->stats.budget_overruns++;
    log_warning(&engine->log, "%s brings resident audio to %.1f MB, over the budget of %g MB",
                source->entry->id, megabytes, engine->rules.pcm_budget_mb);
  }
  if (engine->capture)
    capture_event(engine, json_pack("{ss}", "loaded", source->entry->id));
  start_grace(engine, source);
  engine->ledger.unsettled |= engine->ledger.unvoiced.count > 0;
  engine_settle(engine);
}

static void unload(earshot_engine *engine, track_state *source) {
  if (source->residency == UNLOADED)
    return;
  if (engine->capture)
    capture_event(engine, json_pack("{ss}", "unload", source->entry->id));
  if (source->users || source->residency == LOADING)
    ledger_stop_all(engine, (selection){.track = source}, 0);
  if (source->residency == LOADING) {
    loader_cancel(&engine->loader, index_of(engine, source));
    engine->stats.loading--;
  } else if (source->clip) {
    retired_clip *retired = LIST_ADD(&engine->memory, &engine->retired);
    // With no memory to note it in, it is safer left loaded than freed under the mixer.
    if (!retired)
      return;
    *retired =
        (retired_clip){.clip = source->clip, .unused_from = ledger_last_read(engine, source->clip)};
    engine->stats.resident_bytes -= source->clip->bytes;
  }
  source->clip = NULL;
  source->residency = UNLOADED;
  source->due = NEVER;
}

// A clip is freed only once the mixer has confirmed that no voice reads it.
static void free_retired(earshot_engine *engine) {
  size_t kept = 0;
  EACH(retired, engine->retired) {
    if (!retired->receipt && engine->now >= retired->unused_from)
      retired->receipt =
          engine_send(engine, (mix_command){.kind = COMMAND_FORGET, .clip = retired->clip});
    if (retired->receipt && engine->mixer->queue.done >= retired->receipt)
      pcm_release(retired->clip);
    else
      engine->retired.items[kept++] = *retired;
  }
  engine->retired.count = kept;
}

void residency_catch_up(earshot_engine *engine) {
  for (ptrdiff_t done;
       engine->setup.landing == LAND_WHEN_DONE && (done = loader_any_done(&engine->loader)) >= 0;)
    land(engine, &engine->tracks[done]);
  if (engine->now >= engine->loads_due) {
    engine->loads_due = NEVER;
    for (track_state *source = engine->tracks;
         source < engine->tracks + engine->source.files.tracks.count; source++) {
      if (source->due <= engine->now)
        (source->residency == LOADING ? land : unload)(engine, source);
      engine->loads_due = MIN(engine->loads_due, source->due);
    }
  }
  if (engine->retired.count)
    free_retired(engine);
}

static void load_on_request(earshot_engine *engine, track_state *source) {
  if (engine->capture && source->residency != LOADING && source->residency != RESIDENT)
    capture_event(engine, json_pack("{ss}", "load", source->entry->id));
  track_load(engine, source);
}

static void change_by_policy(earshot_engine *engine, unsigned policies,
                             void (*change)(earshot_engine *, track_state *)) {
  engine_enter(engine);
  if (engine->setup.ignore_policies && policies != EVERY_POLICY)
    policies = 0;
  EACH(entry, engine->source.files.tracks)
    if (policies >> entry->load_policy & 1)
      change(engine, engine_track(engine, entry));
  engine_leave(engine);
}

void earshot_load_screen(earshot_engine *engine) {
  change_by_policy(engine, 1 << POLICY_SCREEN, load_on_request);
}

void earshot_load_mission(earshot_engine *engine) {
  change_by_policy(engine, 1 << POLICY_MISSION, load_on_request);
}

void earshot_unload_mission(earshot_engine *engine) {
  change_by_policy(engine, 1 << POLICY_MISSION | 1 << POLICY_LAZY, unload);
}

static bool change_track(earshot_engine *engine, const char *id,
                         void (*change)(earshot_engine *, track_state *)) {
  engine_enter(engine);
  track_state *source = engine_find_track(engine, id);
  if (source)
    change(engine, source);
  engine_leave(engine);
  return source;
}

bool earshot_load(earshot_engine *engine, const char *id) {
  return change_track(engine, id, load_on_request);
}

bool earshot_unload(earshot_engine *engine, const char *id) {
  return change_track(engine, id, unload);
}

static void land_if_loading(earshot_engine *engine, track_state *source) {
  if (source->residency == LOADING)
    land(engine, source);
}

void engine_land(earshot_engine *engine, const char *id) {
  change_track(engine, id, land_if_loading);
}

void earshot_wait_for_loads(earshot_engine *engine) {
  change_by_policy(engine, EVERY_POLICY, land_if_loading);
}

// Where a track stands now, and whether anything throttles it.
static residency standing(earshot_engine *engine, const char *id, bool *throttled) {
  engine_enter(engine);
  const track_state *source = engine_find_track(engine, id);
  residency state = source ? source->residency : UNLOADED;
  if (source && throttled)
    *throttled = track_throttle(engine, source) != EARSHOT_ACCEPTED;
  engine_leave(engine);
  return state;
}

residency engine_residency(earshot_engine *engine, const track *entry) {
  return standing(engine, entry->id, NULL);
}

bool earshot_is_decoded(earshot_engine *engine, const char *id) {
  return standing(engine, id, NULL) == RESIDENT;
}

bool earshot_is_ready(earshot_engine *engine, const char *id) {
  bool throttled = false;
  residency state = standing(engine, id, &throttled);
  return (state == RESIDENT || state == LOADING) && !throttled;
}

size_t earshot_find_tracks(const earshot_engine *engine, const earshot_pair *tags, size_t tag_count,
                           const char **ids, size_t capacity) {
  size_t found = 0;
  EACH(entry, engine->source.files.tracks)
    if (track_matches(entry, tags, tag_count) && found++ < capacity)
      ids[found - 1] = entry->id;
  return found;
}

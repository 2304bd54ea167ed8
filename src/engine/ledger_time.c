// How instances change as time passes and the game moves things.
#include "engine/ledger.h"
#include "engine/request.h"

#include <stdlib.h>

void placed_gains(const earshot_engine *engine, category kind, float gain,
                  const earshot_vector *position, float sides[2]) {
  sides[0] = sides[1] = 1;
  if (position && engine->has_listener)
    space_gains(&engine->rules.space, &engine->listener, *position, sides);
  for (int c = 0; c < 2; c++)
    sides[c] *= gain * engine->sliders[kind] * engine->sliders[EARSHOT_SLIDER_MASTER];
}

void place_instance(const earshot_engine *engine, const instance *sound, float sides[2]) {
  placed_gains(engine, sound->rank.category, sound->gain,
               sound->spatial ? &sound->asked.options.position : NULL, sides);
  if (!sound->has_acoustics)
    return;
  float through[2];
  pan_gains(sound->acoustics.pan, db_to_gain(-sound->acoustics.loss_db), through);
  for (int c = 0; c < 2; c++)
    sides[c] *= through[c];
}

void instance_catch_up(const earshot_engine *engine, instance *sound) {
  if (sound->phase < PHASE_VIRTUAL || sound->updated == engine->now)
    return;
  ramp_advance(&sound->volume, engine->now - sound->updated);
  playhead_advance(&sound->head, engine->now - sound->updated, sound->clip, sound->loops);
  sound->updated = engine->now;
}

// A loop gives up its voice once it has finished fading to nothing.
static bool falls_silent(const earshot_engine *engine, const instance *sound) {
  return sound->loops && !sound->leaving && !is_audible(engine, sound->sides, sound->volume.target);
}

void ledger_plan_ahead(earshot_engine *engine, instance *sound) {
  instance_catch_up(engine, sound);
  sound->ends =
      sound->loops ? NEVER : engine->now + playhead_frames_left(&sound->head, sound->clip);
  if (sound->leaving)
    sound->ends = MIN(sound->ends, sound->fade_ends);
  sound->due = falls_silent(engine, sound)
                   ? engine->now + MAX(sound->volume.frames, engine->ramp_frames)
                   : sound->ends;
  engine->ledger.due = MIN(engine->ledger.due, sound->due);
}

void ledger_refresh(earshot_engine *engine, instance *sound) {
  bool voiced = sound->phase == PHASE_VOICED;
  engine->ledger.unsettled |= !voiced;
  if (sound->phase < PHASE_VIRTUAL)
    return;
  // With the mixer behind, only the latest values are kept, and sent when there is room.
  if (voiced && engine_queue_is_full(engine)) {
    engine->unsent = true;
    return;
  }
  instance_catch_up(engine, sound);
  mix_command changes[4], *change = changes;
  float sides[2];
  place_instance(engine, sound, sides);
  if (sides[0] != sound->sides[0] || sides[1] != sound->sides[1])
    *change++ =
        (mix_command){.kind = COMMAND_SIDES,
                      .frames = sound->has_acoustics ? engine->change_frames : engine->ramp_frames,
                      .gains = {sides[0], sides[1]}};
  memcpy(sound->sides, sides, sizeof sides);
  float muffle = instance_muffle(engine, sound);
  if (muffle != sound->muffle || sound->acoustics.send != sound->send)
    *change++ =
        (mix_command){.kind = COMMAND_ACOUSTICS,
                      .frames = engine->change_frames,
                      .gains = {sound->muffle = muffle, sound->send = sound->acoustics.send}};
  if (sound->volume_frames) {
    ramp_to(&sound->volume, sound->asked.options.volume, sound->volume_frames);
    *change++ = (mix_command){
        .kind = COMMAND_VOLUME, .frames = sound->volume_frames, .gains = {sound->volume.target}};
  }
  if (sound->pitch_frames) {
    playhead_bend(&sound->head, pitch_to_step((double)sound->pitch * sound->asked.options.pitch),
                  sound->pitch_frames);
    *change++ = (mix_command){
        .kind = COMMAND_PITCH, .frames = sound->pitch_frames, .step = sound->head.target_step};
  }
  sound->volume_frames = sound->pitch_frames = 0;
  for (mix_command *each = changes; voiced && each < change; each++) {
    each->slot = sound->slot;
    engine_send(engine, *each);
  }
  if (voiced && change > changes)
    ledger_plan_ahead(engine, sound);
}

void ledger_refresh_all(earshot_engine *engine) {
  engine->unsent = false;
  if (engine->reverb_unsent)
    engine_send_reverb(engine);
  engine->ledger.unsettled |= engine->ledger.unvoiced.count > 0;
  for (size_t slot = 0; slot < engine->ledger.playing.count; slot++)
    if (engine->ledger.voiced[slot])
      ledger_refresh(engine, engine->ledger.voiced[slot]);
}

void ledger_expire(earshot_engine *engine) {
  voice_ledger *ledger = &engine->ledger;
  ledger->due = NEVER;
  ledger->unsettled |= ledger->unvoiced.count > 0;
  for (size_t slot = 0; slot < ledger->playing.count; slot++) {
    instance *sound = ledger->voiced[slot];
    if (!sound)
      continue;
    if (sound->due > engine->now)
      ledger->due = MIN(ledger->due, sound->due);
    else if (sound->ends <= engine->now)
      ledger_remove(engine, sound);
    else
      ledger_unvoice(engine, sound);
  }
}

uint64_t ledger_one_shots_end(const earshot_engine *engine) {
  uint64_t end = engine->ledger.last_end;
  EACH(each, engine->ledger.all) {
    const instance *sound = *each;
    bool endless = sound->loops && !sound->leaving;
    if (sound->phase != PHASE_FREE && !endless)
      end = MAX(end, sound->phase == PHASE_VOICED ? sound->ends : NEVER);
  }
  return end;
}

void ledger_begin(earshot_engine *engine, instance *sound) {
  const earshot_options *options = &sound->asked.options;
  sound->phase = PHASE_VIRTUAL;
  sound->clip = sound->asked.track->clip;
  sound->began = sound->updated = engine->now;
  sound->volume = (ramp){options->volume, options->volume, 0};
  sound->volume_frames = sound->pitch_frames = 0;
  sound->head = (playhead){.step = ONE_FRAME};
  if (options->offset > 0)
    playhead_advance(&sound->head, engine_frames(engine, options->offset), sound->clip,
                     sound->loops);
  sound->head.step = sound->head.target_step = pitch_to_step((double)sound->pitch * options->pitch);
  sound->asked.track->starts++;
  // The old music has played on until now, so that a slow load leaves no gap.
  if (sound->asked.kind == EARSHOT_MUSIC)
    ledger_stop_all(engine,
                    (selection){.music = true, .channel = options->channel, .except = sound},
                    options->fade);
}

static int strongest_first(const void *first, const void *second) {
  const instance *a = *(instance *const *)first, *b = *(instance *const *)second;
  if (a->rank.priority != b->rank.priority)
    return b->rank.priority - a->rank.priority;
  return a->rank.serial < b->rank.serial ? -1 : 1;
}

static void wake(earshot_engine *engine, instance *sound, bool full[CATEGORY_COUNT]) {
  const track_state *source = sound->asked.track;
  if (source->residency == LOADING)
    return;
  if (source->residency != RESIDENT) {

    ledger_remove(engine, sound);
    return;
  }
  if (sound->phase == PHASE_HELD)
    ledger_begin(engine, sound);
  if (full[sound->rank.category] && !source->entry->pinned)
    return;
  place_instance(engine, sound, sound->sides);
  if (falls_silent(engine, sound))
    return;
  admission verdict = ledger_admit(engine, &sound->rank, source, false);
  if (verdict.outcome == EARSHOT_ACCEPTED) {
    ledger_voice(engine, sound, verdict);
    return;
  }
  full[sound->rank.category] = true;
  // A busy queue or a fading slot clears by itself, with nothing else to prompt another try.
  if (verdict.rival < 0)
    engine->ledger.due = MIN(engine->ledger.due, engine->now + engine->stop_frames);
}

void ledger_wake(earshot_engine *engine) {
  voice_ledger *ledger = &engine->ledger;
  size_t count = ledger->unvoiced.count;
  instance **order = ledger->scratch.items;
  if (count) {
    memcpy(order, ledger->unvoiced.items, count * sizeof *order);
    qsort(order, count, sizeof *order, strongest_first);
  }
  bool full[CATEGORY_COUNT] = {0};
  for (size_t i = 0; i < count; i++) {
    if (order[i]->phase == PHASE_PENDING)
      request_resume(engine, order[i]);
    else if (order[i]->phase == PHASE_HELD || order[i]->phase == PHASE_VIRTUAL)
      wake(engine, order[i], full);
  }
  ledger->unsettled = false;
}

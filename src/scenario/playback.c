#include "scenario/playback.h"

#include "engine/ledger.h"
#include "engine/residency.h"

static earshot_vector vector_from(const double value[3]) {
  return (earshot_vector){(float)value[0], (float)value[1], (float)value[2]};
}

static void label_sound(playback *run, handle_list *handles, earshot_handle handle) {
  // Before the list grows, it sheds the sounds that have ended.
  if (handles->count == handles->capacity) {
    size_t kept = 0;
    EACH(each, *handles)
      if (earshot_is_playing(run->engine, *each))
        handles->items[kept++] = *each;
    handles->count = kept;
  }
  earshot_handle *added = LIST_ADD(&run->memory, handles);
  if (added)
    *added = handle;
  else
    run->line.out_of_memory = true;
}

static void set_acoustics(playback *run, const event *step, earshot_handle handle) {
  const struct given_acoustics *given = &step->acoustics;
  if (step->has_acoustics)
    earshot_set_acoustics(run->engine, handle,
                          &(earshot_acoustics){(float)given->loss_db, (float)given->lowpass_hz,
                                               (float)given->send, (float)given->pan});
}

static void start_sound(playback *run, const event *step, const occurrence *when) {
  char reason[32];
  if (run->traced)
    snprintf(reason, sizeof reason, "events[%u]", when->event);
  earshot_options options = {.volume = (float)step->volume,
                             .pitch = (float)step->pitch,
                             .fade = (float)step->fade,
                             .offset = (float)step->offset,
                             .priority = step->priority,
                             .owner = step->owner,
                             .channel = step->channel,
                             .loop = step->loop,
                             .once = step->once,
                             .wait_for_load = step->wait_for_load,
                             .bus = step->bus,
                             .reason = run->traced ? reason : NULL};
  options.has_position = timeline_position(&run->line, when, &options.position);
  if (step->kind == EVENT_CONTACT) {
    earshot_contact contact = {step->id,
                               step->materials.count > 1 ? step->materials.items[1] : NULL,
                               timeline_draw(&run->line, when, DRAW_IMPULSE, step->impulse),
                               timeline_draw(&run->line, when, DRAW_SIZE, step->size),
                               options.has_position,
                               options.position};
    engine_contacts(run->engine, &contact, 1,
                    &(earshot_trace_entry){.file = run->story->path, .reason = options.reason});
  } else if (event_is_directed(step)) {
    earshot_director_event(run->director, step->id, step->facts.items, step->facts.count, &options,
                           run->story->path, 0);
  } else if (!step->id) {
    earshot_stop_music(run->engine, step->channel, options.fade);
  } else {
    earshot_handle handle = earshot_request(run->engine, (earshot_kind)step->kind, step->id,
                                            &options, run->story->path, 0)
                                .handle;
    if (handle && step->label)
      label_sound(run, &run->labelled[step->label_index], handle);
    set_acoustics(run, step, handle);
  }
}

// The engine ignores the numbers that the event left out, since they are NAN.
static void change_sounds(playback *run, const event *step, const occurrence *when) {
  earshot_vector position;
  bool placed = timeline_position(&run->line, when, &position);
  float fade = (float)step->fade;
  EACH(handle, run->labelled[step->label_index]) {
    if (step->kind == EVENT_STOP) {
      earshot_stop(run->engine, *handle, fade);
      continue;
    }
    if (placed)
      earshot_set_position(run->engine, *handle, position);
    if (when->repeat)
      continue;
    earshot_set_volume(run->engine, *handle, (float)step->volume, fade);
    earshot_set_pitch(run->engine, *handle, (float)step->pitch, fade);
    set_acoustics(run, step, *handle);
  }
}

static void carry_out(playback *run, const occurrence *when) {
  const event *step = &run->story->events.items[when->event];
  earshot_engine *engine = run->engine;
  earshot_listener listener = {.right = isnan(step->right[0]) ? (earshot_vector){1, 0, 0}
                                                              : vector_from(step->right),
                               .mode = step->mode};
  earshot_schedule(engine, when->frame);
  switch (step->kind) {
  case EVENT_SET:
  case EVENT_STOP:
    change_sounds(run, step, when);
    break;
  case EVENT_STOP_ALL:
    earshot_stop_all(engine, (float)step->fade);
    break;
  case EVENT_LISTENER:
    earshot_set_listener(engine, timeline_position(&run->line, when, &listener.position) ? &listener
                                                                                         : NULL);
    break;
  case EVENT_REVERB:
    earshot_set_reverb(engine,
                       &(earshot_reverb){(float)step->reverb.decay,
                                         step->reverb.decay > 0 ? (float)step->reverb.level : 0,
                                         (float)step->reverb.damping});
    break;
  case EVENT_AIR:
    earshot_set_air(engine, (float)step->air);
    break;
  case EVENT_SLIDERS:
    for (earshot_slider i = 0; i < EARSHOT_SLIDER_COUNT; i++)
      earshot_set_slider(engine, i, (float)step->sliders.of[i]);
    break;
  case EVENT_LISTENING:
    earshot_set_listening(engine, run->listening_is_fixed ? NULL : step->id);
    break;
  case EVENT_RESET_THROTTLES:
    earshot_reset_throttles(engine);
    break;
  case EVENT_LOAD:
    earshot_load(engine, step->id);
    break;
  case EVENT_UNLOAD:
    earshot_unload(engine, step->id);
    break;
  case EVENT_LOADED:
    engine_land(engine, step->id);
    break;
  case EVENT_UPDATE:
    earshot_update(engine);
    break;
  default:
    start_sound(run, step, when);
  }
  // A loop that comes back into earshot is as new as a sound that starts.
  if (run->prober && step->kind != EVENT_CONTACT)
    prober_probe_new(run->prober);
  run->last_event = when->frame;
}

void playback_end_at(playback *run, uint64_t frame) {
  run->end = frame;
  // A game's mix went on past the end of its capture.
  if (run->story->preload != PRELOAD_CAPTURED)
    run->engine->mixer->end = MAX(frame, (uint64_t)1);
}

bool playback_has_length(const playback *run, earshot_error *error) {
  return run->end ||
         fail(error, EARSHOT_ERROR_INVALID,
              "%s: nothing in it is heard and ends by itself, so it needs a \"duration\"",
              run->story->path);
}

void playback_schedule(playback *run, uint64_t frame) {
  uint64_t horizon = frame + run->engine->mixer->output.delay;
  // A block at a time, as a game would update each frame. A capture lists its own updates.
  for (; run->scheduled < MIN(horizon, run->end + (run->end != NEVER)); run->scheduled += BLOCK) {
    earshot_schedule(run->engine, run->scheduled);
    if (run->director)
      earshot_update(run->engine);
    if (run->prober && run->scheduled >= run->next_probe) {
      prober_probe(run->prober);
      run->next_probe += engine_frames(run->engine, 1 / run->engine->physical.probe.per_second);
    }
    uint64_t until = MIN(run->scheduled + BLOCK, run->director ? run->end : NEVER);
    for (occurrence next; timeline_next(&run->line, until, &next);)
      carry_out(run, &next);
    uint64_t end = run->end == NEVER && timeline_is_over(&run->line)
                       ? ledger_one_shots_end(run->engine)
                       : NEVER;
    const earshot_reverb *room = &run->engine->reverb;
    if (end && end != NEVER && room->level > 0)
      end += engine_frames(run->engine, room->decay);
    if (end != NEVER)
      playback_end_at(run, MAX(end, run->last_event));
  }
}

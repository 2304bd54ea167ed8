// Calls that change sounds that are playing.
#include "engine/capture.h"
#include "engine/contacts.h"
#include "engine/ledger.h"

void earshot_stop(earshot_engine *engine, earshot_handle handle, float seconds) {
  engine_enter(engine);
  instance *sound = ledger_find(engine, handle);
  if (sound && engine->capture)
    capture_change(engine, json_pack("{so}", "stop", capture_name(handle)), seconds);
  if (sound)
    ledger_stop(engine, sound, seconds);
  engine_leave(engine);
}

void earshot_stop_music(earshot_engine *engine, int channel, float seconds) {
  engine_enter(engine);
  if (engine->capture && channel >= 0 && channel < engine->rules.limits.music)
    capture_change(engine, json_pack("{snsi}", "music", "channel", channel), seconds);
  ledger_stop_all(engine, (selection){.music = true, .channel = channel}, seconds);
  engine_leave(engine);
}

void earshot_stop_all(earshot_engine *engine, float seconds) {
  engine_enter(engine);
  if (engine->capture)
    capture_change(engine, json_pack("{sb}", "stop_all", true), seconds);
  ledger_stop_all(engine, (selection){0}, seconds);
  contacts_stop_all(engine, fade_frames(engine, seconds, 0));
  engine->times_all_stopped++;
  engine_leave(engine);
}

void earshot_set_volume(earshot_engine *engine, earshot_handle handle, float volume,
                        float seconds) {
  engine_enter(engine);
  instance *sound = ledger_find(engine, handle);
  if (sound && isfinite(volume)) {
    sound->asked.options.volume = (float)clamp(volume, 0, MAX_VOLUME);
    sound->volume_frames = fade_frames(engine, seconds, engine->ramp_frames);
    if (engine->capture)
      capture_change(
          engine,
          json_pack("{sosf}", "set", capture_name(handle), "volume", sound->asked.options.volume),
          seconds);
    ledger_refresh(engine, sound);
  }
  engine_leave(engine);
}

void earshot_set_pitch(earshot_engine *engine, earshot_handle handle, float pitch, float seconds) {
  engine_enter(engine);
  instance *sound = ledger_find(engine, handle);
  if (sound && isfinite(pitch)) {
    sound->asked.options.pitch = (float)clamp(pitch, 1.0 / MAX_PITCH, MAX_PITCH);
    sound->pitch_frames = fade_frames(engine, seconds, engine->ramp_frames);
    if (engine->capture)
      capture_change(
          engine,
          json_pack("{sosf}", "set", capture_name(handle), "pitch", sound->asked.options.pitch),
          seconds);
    ledger_refresh(engine, sound);
  }
  engine_leave(engine);
}

void earshot_set_position(earshot_engine *engine, earshot_handle handle, earshot_vector position) {
  engine_enter(engine);
  instance *sound = ledger_find(engine, handle);
  if (sound && vector_is_finite(position)) {
    sound->asked.options.position = position;
    sound->asked.options.has_position = true;
    sound->spatial = !sound->asked.cue || sound->asked.cue->entry->spatial;
    if (engine->capture)
      capture_event(engine, json_pack("{soso}", "set", capture_name(handle), "position",
                                      capture_vector(position)));
    ledger_refresh(engine, sound);
  }
  engine_leave(engine);
}

double earshot_playhead(earshot_engine *engine, earshot_handle handle) {
  engine_enter(engine);
  const instance *sound = ledger_find(engine, handle);
  double seconds = -1;
  if (sound) {
    // On a copy, so that asking changes nothing.
    instance now = *sound;
    instance_catch_up(engine, &now);
    seconds = (double)now.head.position / (double)ONE_FRAME / engine->rules.rate;
  }
  engine_leave(engine);
  return seconds;
}

bool earshot_is_playing(earshot_engine *engine, earshot_handle handle) {
  return earshot_playhead(engine, handle) >= 0;
}

static void move_listener(earshot_engine *engine, const earshot_listener *listener) {
  double length = vector_length(listener->right);
  float scale = length > 1e-20 ? (float)(1 / length) : 0;
  snprintf(engine->listener_mode, sizeof engine->listener_mode, "%s",
           listener->mode && *listener->mode ? listener->mode : "listener");
  for (char *space = engine->listener_mode; (space = strchr(space, ' '));)
    *space = '_';
  engine->listener = (earshot_listener){
      listener->position,
      {listener->right.x * scale, listener->right.y * scale, listener->right.z * scale},
      engine->listener_mode};
}

void earshot_set_listener(earshot_engine *engine, const earshot_listener *listener) {
  if (listener && !(vector_is_finite(listener->position) && vector_is_finite(listener->right)))
    return;
  engine_enter(engine);
  engine->has_listener = listener;
  if (listener)
    move_listener(engine, listener);
  if (engine->capture)
    capture_listener(engine, listener);
  ledger_refresh_all(engine);
  engine_leave(engine);
}

void earshot_reset_throttles(earshot_engine *engine) {
  engine_enter(engine);
  if (engine->capture)
    capture_event(engine, json_pack("{sb}", "reset_throttles", true));
  for (size_t i = 0; i < engine->source.files.tracks.count; i++)
    engine->tracks[i].cooldown_ends = 0;
  for (size_t i = 0; i < engine->source.sheet.cues.count; i++)
    engine->cues[i].cooldown_ends = 0;
  engine_leave(engine);
}

// Occlusion, air and the reverb, as a game or the prober sets them.
#include "engine/capture.h"
#include "engine/ledger.h"

float air_corner_hz(const earshot_engine *engine, const earshot_vector *position) {
  if (!position || !engine->has_listener || engine->air == 0)
    return 0;
  // Air takes off decibels in proportion to distance and to the square of frequency.
  return (
      float)(engine->physical.air_hz_at_one_metre /
             sqrt(engine->air *
                  fmax(vector_length(vector_between(engine->listener.position, *position)), 1)));
}

float instance_muffle(const earshot_engine *engine, const instance *sound) {
  double corners[] = {sound->acoustics.lowpass_hz,
                      air_corner_hz(engine,
                                    sound->spatial ? &sound->asked.options.position : NULL)},
         dullness = 0;
  for (size_t i = 0; i < COUNT(corners); i++)
    dullness += corners[i] > 0 ? 1 / (corners[i] * corners[i]) : 0;
  if (dullness == 0)
    return 0;
  // The pole at which two sections together fall off as one analogue section would at low
  // frequencies, which also holds for a corner above half the rate.
  double spread = dullness * engine->rules.rate * engine->rules.rate / (8 * M_PI * M_PI);
  return (float)(2 * spread / (2 * spread + 1 + sqrt(4 * spread + 1)));
}

static float within(float value, double low, double high, float had) {
  return isnan(value) ? had : (float)clamp(value, low, high);
}

void earshot_set_acoustics(earshot_engine *engine, earshot_handle handle,
                           const earshot_acoustics *acoustics) {
  earshot_acoustics wanted = acoustics ? *acoustics : (earshot_acoustics){0};
  engine_enter(engine);
  instance *sound = ledger_find(engine, handle);
  const earshot_acoustics *had = sound ? &sound->acoustics : &wanted;
  wanted = (earshot_acoustics){
      within(wanted.loss_db, 0, MAX_LOSS_DB, had->loss_db),
      wanted.lowpass_hz <= 0 ? 0 : within(wanted.lowpass_hz, 20, MAX_CORNER_HZ, had->lowpass_hz),
      within(wanted.send, 0, 1, had->send), within(wanted.pan, -1, 1, had->pan)};
  if (sound && (had->loss_db != wanted.loss_db || had->lowpass_hz != wanted.lowpass_hz ||
                had->send != wanted.send || had->pan != wanted.pan)) {
    sound->acoustics = wanted;
    sound->has_acoustics = true;
    if (engine->capture)
      capture_event(engine, json_pack("{sos{sfsfsfsf}}", "set", capture_name(handle), "acoustics",
                                      "loss_db", wanted.loss_db, "lowpass_hz", wanted.lowpass_hz,
                                      "send", wanted.send, "pan", wanted.pan));
    ledger_refresh(engine, sound);
  }
  engine_leave(engine);
}

void engine_send_reverb(earshot_engine *engine) {
  engine->reverb_unsent = engine_queue_is_full(engine);
  engine->unsent |= engine->reverb_unsent;
  if (!engine->reverb_unsent)
    engine_send(engine, (mix_command){.kind = COMMAND_REVERB,
                                      .frames = engine->change_frames,
                                      .reverb = engine->reverb});
}

void engine_drain_reverb(earshot_engine *engine, float share, uint32_t frames) {
  if (engine->reverb.level > 0)
    engine_send(engine,
                (mix_command){.kind = COMMAND_DRAIN_REVERB, .frames = frames, .gains = {share}});
}

void earshot_set_reverb(earshot_engine *engine, const earshot_reverb *reverb) {
  earshot_reverb wanted = reverb ? *reverb : (earshot_reverb){0};
  engine_enter(engine);
  const earshot_reverb *had = &engine->reverb;
  wanted = (earshot_reverb){within(wanted.decay, MIN_DECAY_SECONDS, MAX_DECAY_SECONDS,
                                   MAX(had->decay, (float)MIN_DECAY_SECONDS)),
                            within(wanted.level, 0, MAX_REVERB_LEVEL, had->level),
                            within(wanted.damping, 0, 1, had->damping)};
  if (wanted.level > 0 || engine->reverb.level > 0) {
    engine->reverb = wanted;
    if (engine->capture)
      capture_event(engine, json_pack("{s{sfsfsf}}", "reverb", "decay", wanted.decay, "level",
                                      wanted.level, "damping", wanted.damping));
    engine_send_reverb(engine);
  }
  engine_leave(engine);
}

void earshot_set_air(earshot_engine *engine, float amount) {
  engine_enter(engine);
  engine->air = within(amount, 0, MAX_AIR, engine->air);
  if (engine->capture)
    capture_event(engine, json_pack("{sf}", "air", engine->air));
  ledger_refresh_all(engine);
  engine_leave(engine);
}

#include "engine/capture.h"
#include "engine/contacts.h"
#include "engine/ledger.h"

void earshot_set_slider(earshot_engine *engine, earshot_slider slider, float value) {
  if ((unsigned)slider >= EARSHOT_SLIDER_COUNT || !isfinite(value))
    return;
  engine_enter(engine);
  float before = engine->sliders[slider];
  engine->sliders[slider] = (float)clamp(value, 0, 1);
  // Sends come after the sliders, so the tail would otherwise outlast a mute.
  if (slider == EARSHOT_SLIDER_MASTER && engine->sliders[slider] < before)
    engine_drain_reverb(engine, engine->sliders[slider] / before, engine->change_frames);
  if (engine->capture)
    capture_event(engine, json_pack("{s{sf}}", "sliders", slider_fields[slider].key,
                                    engine->sliders[slider]));
  ledger_refresh_all(engine);
  contacts_send_volume(engine);
  engine_leave(engine);
}

float earshot_get_slider(earshot_engine *engine, earshot_slider slider) {
  engine_enter(engine);
  float value = (unsigned)slider < EARSHOT_SLIDER_COUNT ? engine->sliders[slider] : 0;
  engine_leave(engine);
  return value;
}

bool earshot_set_listening(earshot_engine *engine, const char *name) {
  int index = name ? listening_named(&engine->mix, name) : -1;
  if (index < 0)
    return false;
  engine_enter(engine);
  engine->listening = (uint32_t)index;
  if (engine->capture)
    capture_event(engine, json_pack("{ss}", "listening", name));
  engine_send(engine, (mix_command){.kind = COMMAND_LISTENING, .choice = engine->listening});
  engine_leave(engine);
  return true;
}

const char *earshot_get_listening(earshot_engine *engine) {
  engine_enter(engine);
  const char *name = engine->mix.listening.items[engine->listening].name;
  engine_leave(engine);
  return name;
}

void engine_silence_buses(earshot_engine *engine, uint32_t buses) {
  engine_enter(engine);
  engine_send(engine, (mix_command){.kind = COMMAND_SILENCE_BUSES, .choice = buses});
  engine_leave(engine);
}

bool earshot_save_settings(earshot_engine *engine, const char *path, earshot_error *error) {
  json_t *sliders = json_object();
  for (earshot_slider i = 0; i < EARSHOT_SLIDER_COUNT; i++)
    sliders =
        json_with(sliders, slider_fields[i].key, json_rounded(earshot_get_slider(engine, i), 7));
  json_t *document = json_pack("{sisoss}", "version", 1, "sliders", sliders, "listening",
                               earshot_get_listening(engine));
  bool saved = document_save(document, path, error);
  json_decref(document);
  return saved;
}

typedef struct saved_settings {
  int version;
  slider_values sliders;
  const char *listening;
} saved_settings;

static void apply(earshot_engine *engine, const schema_reader *reader,
                  const saved_settings *saved) {
  for (earshot_slider i = 0; i < EARSHOT_SLIDER_COUNT; i++) {
    double value = saved->sliders.of[i];
    if (value < 0 || value > 1)
      schema_warn(reader, AT_KEY(AT_KEY(NULL, "sliders"), slider_fields[i].key),
                  "%g is out of range, so %g is used", value, clamp(value, 0, 1));
    if (!isnan(value))
      earshot_set_slider(engine, i, (float)clamp(value, 0, 1));
  }
  if (saved->listening && !earshot_set_listening(engine, saved->listening))
    schema_warn(reader, AT_KEY(NULL, "listening"),
                "there is no listening preset \"%s\", so \"%s\" stays", saved->listening,
                earshot_get_listening(engine));
}

bool earshot_load_settings(earshot_engine *engine, const char *path, earshot_error *error) {
  field any_sliders[COUNT(slider_fields)];
  for (size_t i = 0; i < COUNT(any_sliders); i++) {
    any_sliders[i] = slider_fields[i];
    any_sliders[i].max = 1e300;
    any_sliders[i].min = -1e300;
  }
  const field fields[] = {{INT_FIELD(saved_settings, version, 1, 1)},
                          {OBJECT_FIELD(saved_settings, sliders, any_sliders)},
                          {TEXT_FIELD(saved_settings, listening)},
                          {0}};
  json_t *document = document_load(path, error);
  schema_reader reader = {.file = path, .error = error, .log = &engine->log};
  saved_settings saved = {0};
  bool read = document && schema_read(&reader, NULL, document, fields, &saved);
  if (read)
    apply(engine, &reader, &saved);
  json_decref(document);
  return read;
}

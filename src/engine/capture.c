#include "engine/capture.h"

#include "base/path.h"

#include <inttypes.h>
#include <stdlib.h>

// Twelve digits bring back every float, and every frame of a day.
#define EXACT (JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

struct capture {
  output_file file;
  bool has_events, incomplete;
};

static void write_json(struct capture *log, const char *before, json_t *value) {
  fputs(before, log->file.stream);
  log->incomplete |= !value || json_dumpf(value, log->file.stream, EXACT) != 0;
  json_decref(value);
}

// The folders as the capture's own folder sees them, so that it moves with the project.
static json_t *folders_json(const earshot_engine *engine, const char *path) {
  arena memory = {0};
  json_t *folders = json_array();
  EACH(folder, engine->source.folders) {
    const char *relative = path_from(&memory, path_folder(&memory, path), *folder);
    if (relative)
      folders = json_with_item(folders, json_text(relative));
  }
  arena_free(&memory);
  return json_array_size(folders) ? folders : json_with_item(folders, json_string("."));
}

bool capture_open(earshot_engine *engine, const char *path, earshot_error *error) {
  struct capture *log = arena_alloc(&engine->memory, 1, sizeof *log);
  if (!log)
    return fail_memory(error);
  if (!output_open(&log->file, path, error))
    return false;
  const earshot_limits *limits = &engine->rules.limits;
  fprintf(log->file.stream,
          "{\"version\": 1, \"preload\": \"captured\", \"rate\": %d, \"seed\": \"%" PRIu64
          "\", \"player\": %d,\n",
          engine->rules.rate, engine->seed, engine->player);
  write_json(log, "\"library\": ", folders_json(engine, path));
  write_json(log, ",\n\"limits\": ",
             json_pack("{sisisisisi}", "voices", limits->voices, "sfx", limits->sfx, "voice",
                       limits->voice, "ambience", limits->ambience, "music", limits->music));
  write_json(log, ",\n\"preset\": ", json_incref(engine->preset->overrides));
  fputs(",\n\"events\": [", log->file.stream);
  engine->capture = log;
  return true;
}

void capture_event(earshot_engine *engine, json_t *event) {
  json_t *timed = json_pack("{sf}", "at", (double)engine->now / engine->rules.rate);
  engine->capture->incomplete |= json_object_update_new(timed, event) != 0;
  write_json(engine->capture, engine->capture->has_events ? ",\n" : "\n", timed);
  engine->capture->has_events = true;
}

void capture_change(earshot_engine *engine, json_t *event, float seconds) {
  capture_event(engine, seconds > 0
                            ? json_with(event, "fade", json_real(MIN(seconds, MAX_FADE_SECONDS)))
                            : event);
}

json_t *capture_name(earshot_handle handle) {
  return json_sprintf("%" PRIx64, handle);
}

json_t *capture_vector(earshot_vector vector) {
  return json_pack("[fff]", vector.x, vector.y, vector.z);
}

void capture_request(earshot_engine *engine, const request *asked, const char *id,
                     earshot_result result) {
  // A replay's queue is never full, and a dropped request changes nothing.
  if (result.outcome == EARSHOT_QUEUE_FULL || !*id)
    return;
  const earshot_options *options = &asked->options;
  json_t *event = json_with(json_object(), (const char *[]){"cue", "sound", "music"}[asked->kind],
                            json_text(id));
  if (options->volume != 1)
    event = json_with(event, "volume", json_real(options->volume));
  if (options->pitch != 1)
    event = json_with(event, "pitch", json_real(options->pitch));
  if (options->offset > 0)
    event = json_with(event, "offset", json_real(options->offset));
  if (options->priority >= 0)
    event = json_with(event, "priority", json_integer(options->priority));
  if (options->owner)
    event = json_with(event, "owner", json_integer(options->owner));
  if (options->channel && asked->kind == EARSHOT_MUSIC)
    event = json_with(event, "channel", json_integer(options->channel));
  if (options->loop || options->once)
    event = json_with(event, "loop", json_boolean(options->loop));
  if (options->wait_for_load)
    event = json_with(event, "wait_for_load", json_true());
  if (options->has_position)
    event = json_with(event, "position", capture_vector(options->position));
  if (asked->bus >= 0)
    event = json_with(event, "bus", json_string(options->bus));
  if (result.handle)
    event = json_with(event, "as", capture_name(result.handle));
  capture_change(engine, event, options->fade);
}

void capture_listener(earshot_engine *engine, const earshot_listener *listener) {
  capture_event(engine, json_pack("{so}", "listener",
                                  !listener ? json_null()
                                            : json_pack("{sososo}", "position",
                                                        capture_vector(listener->position), "right",
                                                        capture_vector(listener->right), "mode",
                                                        json_text(listener->mode))));
}

bool earshot_end_capture(earshot_engine *engine, earshot_error *error) {
  engine_enter(engine);
  struct capture *log = engine->capture;
  engine->capture = NULL;
  uint64_t end = MAX(engine->now, (uint64_t)1);
  engine_leave(engine);
  if (!log)
    return fail(error, EARSHOT_ERROR_INVALID, "nothing is being captured");
  write_json(log, "\n],\n\"duration\": ", json_real((double)end / engine->rules.rate));
  fputs("}\n", log->file.stream);
  return output_close(&log->file, !log->incomplete || fail_memory(error), error);
}

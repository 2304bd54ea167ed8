#include "cli/play/subject.h"

#include "base/path.h"
#include "codec/codec.h"
#include "schema/document.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool is_scenario(const options *given) {
  return !given->cue && !codec_knows_extension(given->operands[0]);
}

bool subject_rate(const options *given, int *rate, earshot_error *error) {
  scenario story = {0};
  bool read = !is_scenario(given) || scenario_load(&story, given->operands[0], error);
  *rate = story.rate;
  scenario_free(&story);
  return read;
}

static deck *open_document(json_t *document, const char *name, const playback_options *wanted,
                           earshot_error *error) {
  scenario story;
  if (scenario_read(&story, document, name, error))
    return deck_open(&story, wanted, error);
  scenario_free(&story);
  return NULL;
}

// With every gain at unity and the limiter out of the way, so that it is the mastered file.
static json_t *file_scenario(bool loops) {
  json_t *document = json_pack(
      "{s:s, s:s, s:{s:i}, s:[{s:s, s:s, s:b}], s:{s:{s:{s:i, s:i}, s:{s:{}}, s:{s:{}}}}}",
      "library", ".", "listening", "file", "sliders", "master", 1, "events", "sound", "file", "bus",
      "file", "loop", loops, "preset", "mix", "limiter", "ceiling", 1, "knee_db", 0, "listening",
      "file", "buses", "file");
  return loops ? json_with(document, "duration", json_real(MAX_SCENARIO_SECONDS)) : document;
}

static void keep_cause(void *error, const char *message) {
  error_set(error, EARSHOT_ERROR_AUDIO, "%s", message);
}

static deck *open_file(const options *given, playback_options wanted, earshot_error *error) {
  const char *path = given->operands[0];
  char real[PATH_MAX];
  if (!realpath(path, real)) {
    error_set_system(error, "open", path);
    return NULL;
  }
  json_t *entries =
      json_pack("{s:[{s:s, s:o, s:s, s:s}]}", "tracks", "id", "file", "path", json_text(real),
                "category", "sfx", "material",
                material_names[given->material < 0 ? EARSHOT_MATERIAL_EFFECT : given->material]);
  char *text = entries ? json_dumps(entries, 0) : NULL;
  earshot_error cause = {0};
  wanted.files = &(earshot_memory_file){MANIFEST_FILE, text, text ? strlen(text) : 0};
  wanted.file_count = 1;
  wanted.log = (earshot_log){keep_cause, &cause};
  wanted.library = NULL;
  deck *opened = text ? open_document(file_scenario(false), path, &wanted, error) : NULL;
  if (opened && opened->run.engine->tracks[0].clip->sealed) {
    deck_close(opened);
    opened = open_document(file_scenario(true), path, &wanted, error);
  }
  if (opened)
    opened->run.engine->log = (earshot_log){0};
  else if (cause.status)
    *error = cause;
  free(text);
  json_decref(entries);
  return opened;
}

deck *subject_open(const options *given, playback_options wanted, earshot_error *error) {
  if (wanted.again)
    return open_document(json_incref(wanted.again->story->document), wanted.again->story->path,
                         &wanted, error);
  earshot_preset *preset = earshot_preset_load(given->preset_path, error);
  if (!preset)
    return NULL;
  wanted.preset = preset;
  deck *opened;
  if (given->cue)
    opened = open_document(
        json_pack("{s:s, s:[{s:o}]}", "library", ".", "events", "cue", json_text(given->cue)),
        "--cue", &wanted, error);
  else if (is_scenario(given))
    opened =
        open_document(document_load(given->operands[0], error), given->operands[0], &wanted, error);
  else
    opened = open_file(given, wanted, error);
  // The event was ours, not the user's.
  const char *cause = !opened && given->cue ? strstr(error->message, "events[0].cue: ") : NULL;
  if (cause)
    memmove(error->message, strchr(cause, ' ') + 1, strlen(strchr(cause, ' ')));
  earshot_preset_destroy(preset);
  return opened;
}

static void stamp_file(void *stamp, const char *path) {
  struct stat file = {0};
  stat(path, &file);
  const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctim.tv_sec,
                            (uint64_t)file.st_ctim.tv_nsec};
  *(uint64_t *)stamp = hash_bytes(*(uint64_t *)stamp, facts, sizeof facts);
}

uint64_t subject_stamp(const deck *playing, const options *given) {
  uint64_t stamp = 0;
  playback_each_input(&playing->run, stamp_file, &stamp);
  if (given->preset_path)
    stamp_file(&stamp, given->preset_path);
  return stamp;
}

#include "batch/synthesise.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/walk.h"
#include "cue/manifest.h"
#include "schema/document.h"
#include "synth/sound.h"

#include <strings.h>

typedef struct take {
  const sound *whole;
  int number;
  const char *id, *path, *output;
  bool failed;
} take;

typedef struct build {
  const synth_options *options;
  arena memory;
  json_t *documents, *tracks, *cues;
  LIST(take) takes;
  name_index ids, paths;
  earshot_error *error;
} build;

// The entries that a sound adds to the catalogues: ours first, then whatever the recipe says.
static json_t *merged(json_t *entry, json_t *additions) {
  if (!additions || json_object_update_recursive(entry, additions) == 0)
    return entry;
  json_decref(entry);
  return NULL;
}

static bool claim(build *state, const schema_reader *reader, const place *at, name_index *names,
                  const char *name) {
  const char *holder = name_index_find(names, name);
  if (holder)
    return schema_fail(reader, at, "\"%s\" is already made by %s", name, holder);
  char *file = arena_print(&state->memory, "%s", reader->file);
  return (file && name_index_add(names, &state->memory, name, file)) || fail_memory(state->error);
}

static bool add_take(build *state, const schema_reader *reader, const place *at, const sound *whole,
                     int number) {
  arena *memory = &state->memory;
  take *made = LIST_ADD(memory, &state->takes);
  const char *suffix = whole->takes > 1 ? arena_print(memory, "_%02d", number + 1) : "";
  if (!made || !suffix)
    return fail_memory(state->error);
  *made = (take){.whole = whole,
                 .number = number,
                 .id = arena_print(memory, "%s%s", whole->id, suffix),
                 .path = arena_print(memory, "%.*s%s.wav",
                                     (int)(path_extension(whole->path) - whole->path), whole->path,
                                     suffix)};
  made->output = path_join(memory, state->options->folder, made->path);
  if (!made->id || !made->output)
    return fail_memory(state->error);
  json_t *entry =
      json_pack("{sssssss{ss}s{ss}}", "id", made->id, "path", made->path, "category", "sfx", "tags",
                "source", "synth", "provenance", "recipe", path_name(reader->file));
  if (whole->loop)
    entry = json_with(entry, "loop", json_true());
  state->tracks = json_with_item(state->tracks, merged(entry, whole->track));
  return (state->tracks || fail_memory(state->error)) &&
         claim(state, reader, AT_KEY(at, "id"), &state->ids, made->id) &&
         claim(state, reader, AT_KEY(at, "path"), &state->paths, made->path);
}

static bool add_sound(build *state, const schema_reader *reader, const place *at,
                      const sound *whole) {
  if (whole->track && !track_check_fields(reader, AT_KEY(at, "track"), whole->track))
    return false;
  if (whole->cue && !json_is_object(whole->cue))
    return schema_fail(reader, AT_KEY(at, "cue"), "expected an object");
  for (int number = 0; number < whole->takes; number++)
    if (!add_take(state, reader, at, whole, number))
      return false;
  if (!whole->cue)
    return true;
  json_t *resources = json_array();
  for (size_t i = state->takes.count - (size_t)whole->takes; i < state->takes.count; i++)
    resources = json_with_item(resources, json_string(state->takes.items[i].id));
  state->cues = json_with_item(
      state->cues,
      merged(json_pack("{ssso}", "id", whole->id, "resources", resources), whole->cue));
  return state->cues || fail_memory(state->error);
}

static bool add_recipe(void *context, const char *path, const char *relative) {
  build *state = context;
  if (*relative && strcasecmp(path_extension(path), ".json") != 0)
    return true;
  json_t *document = document_load(path, state->error);
  if (!document)
    return false;
  if (json_array_append_new(state->documents, document) != 0)
    return fail_memory(state->error);
  if (*relative && (json_object_get(document, "events") || json_object_get(document, "tracks") ||
                    json_object_get(document, "cues")))
    return true;
  recipe book;
  if (!recipe_read(&book, document, path, &state->memory, state->error))
    return false;
  schema_reader reader = {.file = path, .memory = &state->memory, .error = state->error};
  EACH(whole, book.sounds)
    if (!add_sound(state, &reader, AT_INDEX(AT_KEY(NULL, "sounds"), whole - book.sounds.items),
                   whole))
      return false;
  return true;
}

static void render_take(void *context, size_t index, int worker) {
  (void)worker;
  build *state = context;
  take *made = &state->takes.items[index];
  earshot_clip clip = {0};
  earshot_error error;
  made->failed = !sound_render(made->whole, made->number, &clip, &error) ||
                 !earshot_clip_write(&clip, made->output, NULL, &error);
  if (made->failed)
    log_warning(state->options->log, "%s: %s", made->id, error.message);
  clip_release(&clip);
}

static bool save_catalogue(build *state, const char *name, const char *key, json_t *entries) {
  const char *path = path_join(&state->memory, state->options->folder, name);
  json_t *document = path ? json_pack("{sO}", key, entries) : NULL;
  bool saved = document_save(document, path, state->error);
  json_decref(document);
  return saved;
}

// A library that holds anything but rendered recipes is not ours to replace.
static bool folder_is_ours(build *state) {
  const char *path = path_join(&state->memory, state->options->folder, MANIFEST_FILE);
  if (!path || !path_exists(path))
    return path || fail_memory(state->error);
  manifest files;
  bool ours = manifest_read(&files, document_load(path, state->error), path, NULL, state->error);
  EACH(entry, files.tracks)
    if (ours && !pairs_have(entry->tags, "source", "synth"))
      ours = fail(state->error, EARSHOT_ERROR_INVALID,
                  "%s holds %s, which no recipe made; render into another folder", path, entry->id);
  manifest_free(&files);
  return ours;
}

bool synthesise_library(const char *const *paths, size_t count, const synth_options *options,
                        synth_totals *totals, earshot_error *error) {
  build state = {.options = options,
                 .documents = json_array(),
                 .tracks = json_array(),
                 .cues = json_array(),
                 .error = error};
  bool going = true;
  for (size_t i = 0; going && i < count; i++)
    going = walk_folder(&(walker){.memory = &state.memory, .context = &state, .file = add_recipe},
                        paths[i], error);
  going = going &&
          (state.takes.count || fail(error, EARSHOT_ERROR_INVALID, "no recipe was found")) &&
          folder_is_ours(&state) && make_folders(options->folder, error);
  if (going)
    parallel_for(state.takes.count, options->jobs, render_take, &state);
  *totals = (synth_totals){0};
  EACH(made, state.takes)
    ++*(made->failed ? &totals->failed : &totals->written);
  going = going && save_catalogue(&state, "audio_cues.json", "cues", state.cues) &&
          save_catalogue(&state, MANIFEST_FILE, "tracks", state.tracks);
  json_decref(state.documents);
  json_decref(state.tracks);
  json_decref(state.cues);
  arena_free(&state.memory);
  return going;
}

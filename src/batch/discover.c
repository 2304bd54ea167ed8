#include "base/path.h"
#include "base/walk.h"
#include "batch/batch.h"
#include "codec/codec.h"
#include "schema/document.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct search {
  batch *files;
  const char *root_name;
  earshot_error *error;
} search;

static asset *add_asset(search *state, const char *path, const char *name,
                        earshot_material material) {
  batch *files = state->files;
  asset *file = path && name ? arena_alloc(&files->memory, 1, sizeof *file) : NULL,
        **slot = file ? LIST_ADD(&files->memory, &files->assets) : NULL;
  if (!slot) {
    (void)fail_memory(state->error);
    return NULL;
  }
  struct stat status;
  file->path = path;
  file->name = file->relative = name;
  file->material =
      files->options.material >= 0 ? (earshot_material)files->options.material : material;
  file->profile = &files->rules.profiles[file->material];
  file->bytes = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
  return *slot = file;
}

static bool add_track(search *state, const library_folder *library, const track *entry) {
  batch *files = state->files;
  asset *file = add_asset(state, path_join(&files->memory, library->folder, entry->path),
                          path_join(&files->memory, library->relative, entry->path),
                          track_material(entry, &files->rules));
  if (!file)
    return false;
  file->track = entry;
  file->library = library;
  if (!entry->mastering && !entry->layered && !json_object_get(entry->entry, "loop"))
    return true;
  earshot_profile *own = arena_alloc(&files->memory, 1, sizeof *own);
  if (!own)
    return fail_memory(state->error);
  *own = track_profile(entry, &files->rules, file->material);
  own->rate = files->options.rate ? files->options.rate : own->rate;
  file->profile = own;
  return true;
}

static bool add_library(search *state, const char *folder, const char *relative,
                        const char *manifest_path) {
  batch *files = state->files;
  library_folder *library = arena_alloc(&files->memory, 1, sizeof *library),
                 **slot = library ? LIST_ADD(&files->memory, &files->libraries) : NULL;
  if (!slot)
    return fail_memory(state->error);
  *slot = library;
  library->folder = folder;
  library->relative = relative;
  if (!manifest_read(&library->files, document_load(manifest_path, state->error), manifest_path,
                     files->options.log, state->error))
    return false;
  EACH(entry, library->files.tracks)
    if (!add_track(state, library, entry))
      return false;
  return true;
}

static bool visit_folder(void *context, const char *path, const char *relative, bool *enter) {
  search *state = context;
  batch *files = state->files;
  const char *manifest_path = path_join(&files->memory, path, MANIFEST_FILE),
             *marker = path_join(&files->memory, path, OUTPUT_MARKER);
  if (!manifest_path || !marker)
    return fail_memory(state->error);
  *enter = !*relative || !path_exists(marker);
  if (!*enter || !path_exists(manifest_path))
    return true;
  *enter = false;
  return add_library(state, path, relative, manifest_path);
}

static bool visit_file(void *context, const char *path, const char *relative) {
  search *state = context;
  if (!codec_knows_extension(path))
    return true;
  int material = material_from_folders(&state->files->rules, relative);
  if (material < 0)
    material = material_from_folders(&state->files->rules, state->root_name);
  return add_asset(state, path, relative,
                   material < 0 ? EARSHOT_MATERIAL_EFFECT : (earshot_material)material);
}

static bool visit_trouble(void *context, const char *path, const char *relative,
                          const earshot_error *cause) {
  asset *file = add_asset(context, path, *relative ? relative : path, EARSHOT_MATERIAL_EFFECT);
  if (file)
    asset_fail(file, "%s", cause->message);
  return file;
}

// The folder's name as it was given, or its real one when it was given as "." or "..".
static const char *own_name(arena *memory, const char *path) {
  char real[PATH_MAX];
  const char *tidy = path_tidy(memory, path);
  if (!tidy)
    return NULL;
  const char *name = path_name(tidy);
  if ((!*name || strcmp(name, "..") == 0) && realpath(path, real))
    name = path_name(real);
  return arena_print(memory, "%s/", name);
}

static bool add_path(search *state, const char *path) {
  batch *files = state->files;
  if (!path_is_folder(path)) {
    asset *file = add_asset(state, path, path, EARSHOT_MATERIAL_EFFECT);
    if (file)
      file->relative = path_name(path);
    return file;
  }
  size_t before = files->assets.count;
  state->root_name = own_name(&files->memory, path);
  if (!state->root_name)
    return fail_memory(state->error);
  if (!walk_folder(&(walker){&files->memory, state, visit_folder, visit_file, visit_trouble}, path,
                   state->error))
    return false;
  return files->assets.count > before ||
         visit_trouble(state, path, "",
                       &(earshot_error){.message = "there is no audio in this folder"});
}

bool batch_discover(batch *files, const batch_options *options, const char *const *paths,
                    size_t count, earshot_error *error) {
  *files = (batch){.options = *options};
  if (!mastering_rules_read(options->preset, &files->rules, &files->memory, error))
    return false;
  for (int i = 0; options->rate && i < EARSHOT_MATERIAL_COUNT; i++)
    files->rules.profiles[i].rate = options->rate;
  search state = {.files = files, .error = error};
  for (size_t i = 0; i < count; i++)
    if (!add_path(&state, paths[i]))
      return false;
  return true;
}

#include "bank/library.h"

#include "base/file.h"
#include "base/path.h"
#include "schema/document.h"

#include <limits.h>

// Allocates nothing, so that a lack of memory is never taken for a missing file.
static const char *folder_holding(const library *source, const char *path) {
  EACH(folder, source->folders) {
    char candidate[PATH_MAX];
    int length = snprintf(candidate, sizeof candidate, "%s/%s", **folder ? *folder : ".", path);
    if (length < PATH_MAX && path_exists(candidate))
      return *folder;
  }
  return NULL;
}

const char *library_locate(const library *source, const char *path, arena *memory,
                           const earshot_memory_file **held) {
  *held = NULL;
  if (*path == '/')
    return path;
  const char *folder = folder_holding(source, path);
  if (folder)
    return path_join(memory, folder, path);
  *held = name_index_find(&source->in_memory, path);
  return *held || !source->folders.count ? path : path_join(memory, source->folders.items[0], path);
}

FILE *library_open_file(const library *source, const char *path, earshot_error *error) {
  arena memory = {0};
  const earshot_memory_file *held;
  const char *found = library_locate(source, path, &memory, &held);
  FILE *stream = NULL;
  // fmemopen takes a writable pointer even to read.
  union {
    const void *given;
    void *taken;
  } bytes = {held ? held->bytes : NULL};
  if (!found || (held && !(stream = fmemopen(bytes.taken, held->size, "rb"))))
    (void)fail_memory(error);
  else if (!held && !source->folders.count && *path != '/')
    error_set(error, EARSHOT_ERROR_SYSTEM, "cannot open %s: it is not among the files in memory",
              path);
  else if (!held)
    stream = input_open(found, error);
  arena_free(&memory);
  return stream;
}

bool library_has_file(const library *source, const char *path) {
  return *path == '/' ? path_exists(path)
                      : folder_holding(source, path) || name_index_find(&source->in_memory, path);
}

static bool add_folder(library *source, const char *folder) {
  const char **added = LIST_ADD(&source->memory, &source->folders);
  return added && (*added = arena_print(&source->memory, "%s", folder));
}

static bool add_sources(library *source, const earshot_config *config) {
  if (config->library && !add_folder(source, config->library))
    return false;
  for (size_t i = 0; i < config->search_path_count; i++)
    if (!add_folder(source, config->search_paths[i]))
      return false;
  for (size_t i = 0; i < config->file_count; i++) {
    earshot_memory_file *held = arena_alloc(&source->memory, 1, sizeof *held);
    const char *path = path_tidy(&source->memory, config->files[i].path);
    if (!held || !path)
      return false;
    *held = config->files[i];
    if (!name_index_find(&source->in_memory, path) &&
        !name_index_add(&source->in_memory, &source->memory, path, held))
      return false;
  }
  return true;
}

bool library_open(library *source, const earshot_config *config, earshot_error *error) {
  return library_open_again(source, config, NULL, error);
}

bool library_open_again(library *source, const earshot_config *config, const library *before,
                        earshot_error *error) {
  *source = (library){0};
  if (!add_sources(source, config))
    return fail_memory(error);
  if (before)
    return manifest_read(&source->files, json_incref(before->files.document), before->files.file,
                         NULL, error) &&
           (!before->sheet.document ||
            cue_sheet_read(&source->sheet, json_incref(before->sheet.document), before->sheet.file,
                           &source->files, NULL, error));
  const earshot_memory_file *held;
  const char *manifest_name = library_locate(source, MANIFEST_FILE, &source->memory, &held),
             *cues_name = library_locate(source, CUES_FILE, &source->memory, &held);
  if (!manifest_name || !cues_name)
    return fail_memory(error);
  const earshot_log *log = config->log.write ? &config->log : NULL;
  if (!manifest_read(
          &source->files,
          document_read(library_open_file(source, MANIFEST_FILE, error), manifest_name, error),
          manifest_name, log, error))
    return false;
  return !library_has_file(source, CUES_FILE) ||
         cue_sheet_read(
             &source->sheet,
             document_read(library_open_file(source, CUES_FILE, error), cues_name, error),
             cues_name, &source->files, log, error);
}

void library_close(library *source) {
  cue_sheet_free(&source->sheet);
  manifest_free(&source->files);
  arena_free(&source->memory);
}

// Where outputs go, and the refusal of any that would destroy something.
#include "base/file.h"
#include "base/path.h"
#include "batch/batch.h"
#include "schema/document.h"

#include <stdlib.h>
#include <sys/stat.h>

// Names a file by what it is rather than how it is reached. Empty if it does not exist.
static const char *identity(arena *memory, const char *path) {
  struct stat status;
  return stat(path, &status) == 0
             ? arena_print(memory, "%llx:%llx", (unsigned long long)status.st_dev,
                           (unsigned long long)status.st_ino)
             : "";
}

static const char *output_for(batch *files, const asset *file, const char *subfolder,
                              const char *extension) {
  arena *memory = &files->memory;
  return path_join(memory, path_join(memory, files->options.output_folder, subfolder),
                   path_with_extension(memory, file->relative, extension));
}

bool batch_guard_outputs(batch *files, const char *subfolder, const char *extension,
                         earshot_error *error) {
  name_index inputs = {0};
  EACH(file, files->assets) {
    const char *key = identity(&files->memory, (*file)->path);
    if (!key || (*key && !name_index_find(&inputs, key) &&
                 !name_index_add(&inputs, &files->memory, key, *file)))
      return fail_memory(error);
  }
  EACH(file, files->assets) {
    const char *output = output_for(files, *file, subfolder, extension),
               *key = output ? identity(&files->memory, output) : NULL;
    if (!key)
      return fail_memory(error);
    const asset *victim = name_index_find(&inputs, key);
    if (path_escapes((*file)->relative))
      asset_fail(*file, "its path leads out of the library, so its output would land outside %s",
                 files->options.output_folder);
    else if (victim)
      asset_fail(*file, "its output %s would replace the input %s", output, victim->path);
  }
  return true;
}

static bool same_work(const asset *a, const asset *b) {
  const track none = {0}, *first = a->track ? a->track : &none,
              *second = b->track ? b->track : &none;
  bool same_group =
      strcmp(first->group ? first->group : "", second->group ? second->group : "") == 0;
  return path_same_file(a->path, b->path) && same_group && first->mastered == second->mastered &&
         profile_fingerprint(a->profile) == profile_fingerprint(b->profile);
}

static void refuse_collision(asset *file, const asset *other) {
  if (strcmp(file->path, other->path) == 0 && file->track && other->track)
    asset_fail(file, "its output %s would collide: tracks %s and %s master this file differently",
               file->output, file->track->id, other->track->id);
  else
    asset_fail(file, "its output %s would collide with that of %s", file->output, other->path);
}

// Marks an output folder that starts out empty, so that a search from above passes it over. One
// that held files already may hold sources, which must stay inputs to stay protected.
static bool mark_output_folder(batch *files, earshot_error *error) {
  const char *folder = files->options.output_folder,
             *marker = path_join(&files->memory, folder, OUTPUT_MARKER);
  if (!marker)
    return fail_memory(error);
  return make_folders(folder, error) &&
         (!path_is_empty_folder(folder) || create_empty_file(marker, error));
}

bool batch_assign_outputs(batch *files, const char *subfolder, const char *extension,
                          earshot_error *error) {
  EACH(library, files->libraries) {
    const char *target =
        path_join(&files->memory, files->options.output_folder, (*library)->relative);
    if (!target)
      return fail_memory(error);
    if (path_same_file(target, (*library)->folder))
      return fail(error, EARSHOT_ERROR_INVALID,
                  "the outputs would replace inputs: %s is the library itself", target);
  }
  name_index outputs = {0};
  EACH(slot, files->assets) {
    asset *file = *slot;
    file->output = output_for(files, file, subfolder, extension);
    if (!file->output)
      return fail_memory(error);
    if (file->error || !path_exists(file->path))
      continue;
    asset *first = name_index_find(&outputs, file->output);
    if (!first) {
      if (!name_index_add(&outputs, &files->memory, file->output, file))
        return fail_memory(error);
    } else if (same_work(file, first)) {
      file->twin = first;
    } else {
      refuse_collision(file, first);
      refuse_collision(first, file);
    }
  }
  return batch_guard_outputs(files, subfolder, extension, error) &&
         mark_output_folder(files, error);
}

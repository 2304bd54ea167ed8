// The manifest against what is on disk.
#include "base/path.h"
#include "base/walk.h"
#include "check/check.h"
#include "codec/codec.h"

#include <ctype.h>

typedef struct disk {
  inspection *state;
  name_index exact, folded; // of the files' relative paths
  text_list audio;
  earshot_error *error;
} disk;

static char *fold_case(arena *memory, const char *path) {
  char *folded = arena_print(memory, "%s", path);
  for (char *letter = folded; letter && *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  return folded;
}

static bool note_file(void *context, const char *path, const char *relative) {
  disk *seen = context;
  arena *memory = &seen->state->memory;
  char *folded = fold_case(memory, relative), *spelt = arena_print(memory, "%s", relative);
  const char **listed = codec_knows_extension(path) ? LIST_ADD(memory, &seen->audio) : &relative;
  if (listed)
    *listed = relative;
  return (listed && folded && spelt && name_index_add(&seen->exact, memory, relative, spelt) &&
          (name_index_find(&seen->folded, folded) ||
           name_index_add(&seen->folded, memory, folded, spelt))) ||
         fail_memory(seen->error);
}

static bool pass_outputs_over(void *context, const char *path, const char *relative, bool *enter) {
  disk *seen = context;
  const char *marker = path_join(&seen->state->memory, path, OUTPUT_MARKER);
  *enter = !*relative || !marker || !path_exists(marker);
  return true;
}

static bool note_trouble(void *context, const char *path, const char *relative,
                         const earshot_error *cause) {
  add_problem(((disk *)context)->state, RULE_unreadable_file, relative, path, "%s", cause->message);
  return true;
}

bool check_paths(inspection *state, earshot_error *error) {
  disk seen = {.state = state, .error = error};
  if (!walk_folder(&(walker){&state->memory, &seen, pass_outputs_over, note_file, note_trouble},
                   state->folder, error))
    return false;
  name_index listed = {0};
  EACH(entry, state->tracks->tracks) {
    const char *folded = fold_case(&state->memory, entry->path),
               *path = path_join(&state->memory, state->folder, entry->path);
    if (!folded || !path)
      return fail_memory(error);
    char *on_disk = name_index_find(&seen.exact, entry->path);
    if (!on_disk && (on_disk = name_index_find(&seen.folded, folded)))
      add_problem(state, RULE_path_case, entry->id, state->tracks->file,
                  "the manifest says %s and the disk says %s; the letter case differs, which fails "
                  "on Linux and consoles",
                  entry->path, on_disk);
    else if (!path_exists(path))
      add_problem(state, RULE_missing_file, entry->id, state->tracks->file, "%s is missing",
                  entry->path);
    if (on_disk && !name_index_find(&listed, on_disk) &&
        !name_index_add(&listed, &state->memory, on_disk, on_disk))
      return fail_memory(error);
  }
  EACH(relative, seen.audio) {
    const char *path = path_join(&state->memory, state->folder, *relative);
    if (!path)
      return fail_memory(error);
    if (!name_index_find(&listed, *relative))
      add_problem(state, RULE_unlisted_file, *relative, path, "%s is in no manifest entry",
                  *relative);
  }
  return true;
}

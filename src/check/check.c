#include "check/check.h"

#include "base/path.h"
#include "schema/document.h"

#include <stdarg.h>
#include <stdlib.h>

void add_problem(inspection *state, check_rule rule, const char *id, const char *file,
                 const char *format, ...) {
  if (!state->rules.rules[rule])
    return;
  char message[1400];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  problem found = {rule,
                   state->rules.rules[rule],
                   arena_print(&state->memory, "%s", id),
                   arena_print(&state->memory, "%s", file),
                   arena_print(&state->memory, "%s", message),
                   state->problems.count};
  problem *added =
      found.id && found.file && found.message ? LIST_ADD(&state->memory, &state->problems) : NULL;
  if (added)
    *added = found;
  else
    state->out_of_memory = true;
}

static int gravest_first(const void *first, const void *second) {
  const problem *a = first, *b = second;
  if (a->severity != b->severity)
    return (int)b->severity - (int)a->severity;
  return a->rule != b->rule ? (int)a->rule - (int)b->rule : a->order < b->order ? -1 : 1;
}

static bool open_library(inspection *state, earshot_error *error) {
  const char *manifest_path = path_join(&state->memory, state->folder, MANIFEST_FILE),
             *cues_path = path_join(&state->memory, state->folder, CUES_FILE);
  if (!manifest_path || !cues_path)
    return fail_memory(error);
  if (!path_exists(manifest_path))
    return fail(error, EARSHOT_ERROR_INVALID, "%s is not a library: it has no " MANIFEST_FILE,
                state->folder);
  if (!batch_discover(&state->files, &state->options->batch, &state->folder, 1, error))
    return false;
  state->tracks = &state->files.libraries.items[0]->files;
  if (path_exists(cues_path) &&
      !cue_sheet_read(&state->sheet, document_load(cues_path, error), cues_path, state->tracks,
                      state->options->batch.log, error))
    return false;
  state->wiring = arena_alloc(&state->memory, state->sheet.cues.count, sizeof *state->wiring);
  return state->wiring || fail_memory(error);
}

bool check_library(inspection *state, const char *folder, const check_options *options,
                   earshot_error *error) {
  *state = (inspection){.options = options, .folder = folder};
  if (!check_rules_read(options->batch.preset, &state->rules, error) ||
      !open_library(state, error) || !check_audio(state, error) || !check_paths(state, error) ||
      !check_catalogues(state, error) || !check_usage(state, error) || !check_recipes(state, error))
    return false;
  if (state->problems.count)
    qsort(state->problems.items, state->problems.count, sizeof(problem), gravest_first);
  return !state->out_of_memory || fail_memory(error);
}

void inspection_free(inspection *state) {
  cue_sheet_free(&state->sheet);
  batch_free(&state->files);
  arena_free(&state->memory);
}

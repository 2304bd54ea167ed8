#include "batch/synthesise.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "batch/cookbook.h"
#include "cue/cues.h"
#include "schema/document.h"
#include "synth/sound.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef struct job {
  const take *made;
  const char *output;
  bool failed;
} job;

typedef struct build {
  const synth_options *options;
  cookbook book;
  manifest files;
  cue_sheet sheet;
  LIST(job) jobs;
} build;

// The folder's catalogues, or empty ones.
static bool open_catalogues(build *state, earshot_error *error) {
  const char *tracks = path_join(&state->book.memory, state->options->folder, MANIFEST_FILE),
             *cues = path_join(&state->book.memory, state->options->folder, CUES_FILE);
  (void)fail_memory(error);
  return tracks && cues &&
         manifest_read(&state->files,
                       path_exists(tracks) ? document_load(tracks, error)
                                           : json_pack("{s[]}", "tracks"),
                       tracks, NULL, error) &&
         cue_sheet_read(&state->sheet,
                        path_exists(cues) ? document_load(cues, error) : json_pack("{s[]}", "cues"),
                        cues, &state->files, NULL, error);
}

static bool is_picked(const take *made, const char *pattern) {
  return !pattern || fnmatch(pattern, made->id, 0) == 0 ||
         fnmatch(pattern, made->whole->id, 0) == 0;
}

static bool choose_jobs(build *state, synth_totals *totals, earshot_error *error) {
  arena *memory = &state->book.memory;
  name_index by_stem = {0};
  if (!index_tracks_by_stem(&by_stem, memory, &state->files))
    return fail_memory(error);
  EACH(made, state->book.takes) {
    if (!is_picked(made, state->options->pattern))
      continue;
    const char *output = path_join(memory, state->options->folder, made->path);
    const track *rival = state->options->force ? NULL : take_rival(made, &state->files, &by_stem);
    if (rival)
      log_warning(state->options->log,
                  "%s is kept: it comes from \"%s\", not from %s; --force replaces it", rival->path,
                  track_source(rival), made->recipe_file);
    totals->kept += rival != NULL;
    if (rival)
      continue;
    if (output && sound_reads(made->whole, output))
      return fail(error, EARSHOT_ERROR_INVALID,
                  "%s: writing %s would replace a recording that it is made from", made->id,
                  output);
    job *added = output ? LIST_ADD(memory, &state->jobs) : NULL;
    if (!added)
      return fail_memory(error);
    *added = (job){.made = made, .output = output};
  }
  if (state->jobs.count || totals->kept)
    return true;
  return state->book.takes.count ? fail(error, EARSHOT_ERROR_INVALID, "no recipe's id matches %s",
                                        state->options->pattern)
                                 : fail(error, EARSHOT_ERROR_INVALID, "no recipe was found");
}

static void render_job(void *context, size_t index, int worker) {
  (void)worker;
  build *state = context;
  job *task = &state->jobs.items[index];
  earshot_clip clip = {0};
  earshot_error error;
  task->failed = !sound_render(task->made->whole, task->made->number, &clip, &error) ||
                 !earshot_clip_write(&clip, task->output, NULL, &error);
  if (task->failed)
    log_warning(state->options->log, "%s failed: %s", task->made->id, error.message);
  clip_release(&clip);
}

// An entry that is there already keeps its place, and whatever keys the recipe does not set.
static bool enter(json_t *list, ptrdiff_t index, json_t *entry) {
  if (index < 0)
    return json_array_append(list, entry) == 0;
  json_t *existing = json_array_get(list, (size_t)index);
  json_object_del(existing, "mastered");
  json_object_del(existing, "provenance");
  return json_object_update_recursive(existing, entry) == 0;
}

static bool save_catalogues(build *state, earshot_error *error) {
  json_t *tracks = json_object_get(state->files.document, "tracks"),
         *cues = json_object_get(state->sheet.document, "cues");
  typedef struct places {
    ptrdiff_t track, cue;
  } places;
  // Found first, because the indices point into the JSON that is about to change.
  places *found = arena_alloc(&state->book.memory, state->jobs.count, sizeof *found);
  if (!found)
    return fail_memory(error);
  for (size_t i = 0; i < state->jobs.count; i++) {
    const take *made = state->jobs.items[i].made;
    const track *entry = manifest_find(&state->files, made->id);
    const cue *wired =
        made->cue ? cue_find(&state->sheet, json_string_value(json_object_get(made->cue, "id")))
                  : NULL;
    found[i] =
        (places){entry && strcmp(entry->id, made->id) == 0 ? entry - state->files.tracks.items : -1,
                 wired ? wired - state->sheet.cues.items : -1};
  }
  for (size_t i = 0; i < state->jobs.count; i++) {
    const job *task = &state->jobs.items[i];
    if (!task->failed && (!enter(tracks, found[i].track, task->made->entry) ||
                          (task->made->cue && !enter(cues, found[i].cue, task->made->cue))))
      return fail_memory(error);
  }
  return document_save(state->sheet.document, state->sheet.file, error) &&
         document_save(state->files.document, state->files.file, error);
}

bool synthesise_library(const char *const *paths, size_t count, const synth_options *options,
                        synth_totals *totals, earshot_error *error) {
  build state = {.options = options};
  *totals = (synth_totals){0};
  bool going = cookbook_read(&state.book, paths, count, error) && open_catalogues(&state, error) &&
               choose_jobs(&state, totals, error) && make_folders(options->folder, error);
  if (going)
    parallel_for(state.jobs.count, options->jobs, render_job, &state);
  EACH(task, state.jobs)
    ++*(task->failed ? &totals->failed : &totals->written);
  going = going && save_catalogues(&state, error);
  cue_sheet_free(&state.sheet);
  manifest_free(&state.files);
  cookbook_free(&state.book);
  return going;
}

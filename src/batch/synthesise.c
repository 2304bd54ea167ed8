#include "batch/synthesise.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "batch/cookbook.h"
#include "cue/cues.h"
#include "schema/document.h"
#include "synth/sound.h"

#include <fnmatch.h>
#include <unistd.h>

typedef struct job {
  const take *made;
  const char *output;
  json_t *old_entry, *old_cue;
  bool failed, sets_cue;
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
    bool unlisted = !rival && !state->options->force && output &&
                    !name_index_find(&by_stem, made->stem) && path_exists(output);
    if (unlisted)
      log_warning(state->options->log,
                  "%s is kept: it is in no manifest, so it may be anyone's; --force replaces it",
                  made->path);
    totals->kept += rival || unlisted;
    if (rival || unlisted)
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
  task->failed =
      !sound_render(task->made->whole, task->made->number, &clip, state->options->log, &error) ||
      !earshot_clip_write(&clip, task->output, NULL, &error);
  if (task->failed)
    log_warning(state->options->log, "%s failed: %s", task->made->id, error.message);
  clip_release(&clip);
}

// An entry that is there already keeps its place and the game's own keys; the recipe gives the
// rest.
static bool enter(json_t *list, json_t *existing, json_t *entry, const field *known) {
  if (!existing)
    return json_array_append(list, entry) == 0;
  for (; known->key; known++)
    if (!json_object_get(entry, known->key))
      json_object_del(existing, known->key);
  return json_object_update(existing, entry) == 0;
}

static bool is_ours(const track *entry) {
  return strcmp(track_source(entry), SYNTH_SOURCE) == 0;
}

// A cue that plays another pipeline's tracks is not the recipe's to rewire.
static json_t *find_cue(build *state, job *task) {
  const cue *wired =
      task->made->cue
          ? cue_find(&state->sheet, json_string_value(json_object_get(task->made->cue, "id")))
          : NULL;
  task->sets_cue = task->made->cue;
  if (!wired)
    return NULL;
  EACH(member, wired->pool)
    task->sets_cue = task->sets_cue && (state->options->force || is_ours(member->track));
  if (!task->sets_cue)
    log_warning(state->options->log,
                "the cue %s is kept: it plays tracks that no recipe made; --force rewires it",
                wired->id);
  return json_array_get(json_object_get(state->sheet.document, "cues"),
                        (size_t)(wired - state->sheet.cues.items));
}

// Whether the track is a take that a sound just rendered no longer has.
static bool is_leftover(build *state, const name_index *sounds, const track *entry) {
  const char *number = strrchr(entry->id, '_');
  bool numbered = number && strlen(number) == 3 && strspn(number + 1, "0123456789") == 2;
  const char *stem =
      numbered ? arena_print(&state->book.memory, "%.*s", (int)(number - entry->id), entry->id)
               : entry->id;
  return is_ours(entry) && !name_index_find(&state->book.ids, entry->id) && stem &&
         name_index_find(sounds, stem);
}

static bool save_catalogues(build *state, earshot_error *error) {
  arena *memory = &state->book.memory;
  json_t *tracks = json_object_get(state->files.document, "tracks"),
         *cues = json_object_get(state->sheet.document, "cues");
  // All is looked up first, because the catalogues point into the JSON that is about to change.
  name_index sounds = {0};
  EACH(task, state->jobs) {
    const track *entry = manifest_find(&state->files, task->made->id);
    task->old_entry = entry && strcmp(entry->id, task->made->id) == 0 ? entry->entry : NULL;
    task->old_cue = find_cue(state, task);
    if (!task->failed && !name_index_intern(&sounds, memory, task->made->whole->id, 1))
      return fail_memory(error);
  }
  for (size_t i = state->files.tracks.count; i-- > 0;) {
    track *entry = &state->files.tracks.items[i];
    if (!is_leftover(state, &sounds, entry))
      continue;
    const char *path = path_join(memory, state->options->folder, entry->path);
    if (path && !path_escapes(entry->path) && !name_index_find(&state->book.paths, entry->path))
      unlink(path);
    json_array_remove(tracks, i);
  }
  EACH(task, state->jobs)
    if (!task->failed &&
        (!enter(tracks, task->old_entry, task->made->entry, track_fields) ||
         (task->sets_cue && !enter(cues, task->old_cue, task->made->cue, cue_fields))))
      return fail_memory(error);
  return document_save(state->sheet.document, state->sheet.file, error) &&
         document_save(state->files.document, state->files.file, error);
}

bool synthesise_library(const char *const *paths, size_t count, const synth_options *options,
                        synth_totals *totals, earshot_error *error) {
  build state = {.options = options};
  *totals = (synth_totals){0};
  int lock = cookbook_read(&state.book, paths, count, error) && make_folders(options->folder, error)
                 ? lock_folder(options->folder, error)
                 : -1;
  bool going = lock >= 0 && open_catalogues(&state, error) && choose_jobs(&state, totals, error);
  if (going)
    parallel_for(state.jobs.count, options->jobs, render_job, &state);
  EACH(task, state.jobs)
    ++*(task->failed ? &totals->failed : &totals->written);
  going = going && save_catalogues(&state, error);
  cue_sheet_free(&state.sheet);
  manifest_free(&state.files);
  cookbook_free(&state.book);
  if (lock >= 0)
    close(lock);
  return going;
}

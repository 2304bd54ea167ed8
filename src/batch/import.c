#include "batch/import.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/conform.h"
#include "codec/codec.h"
#include "schema/document.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define IMPORT_SOURCE "import"

bool import_rules_read(const earshot_preset *preset, import_rules *rules, earshot_error *error) {
  static const field fields[] = {{NUMBER_FIELD(import_rules, silence_db, -150, -10)},
                                 {NUMBER_FIELD(import_rules, fade_in_ms, 0, 1000)},
                                 {NUMBER_FIELD(import_rules, fade_out_ms, 0, 10000)},
                                 {NUMBER_FIELD(import_rules, ceiling_db, -40, 0)},
                                 {NUMBER_FIELD(import_rules, music_lufs, -60, 0)},
                                 {NUMBER_FIELD(import_rules, bed_lufs, -60, 0)},
                                 {NUMBER_FIELD(import_rules, max_limiting_db, 0, 40)},
                                 {0}};
  return preset_read(preset, "import", fields, rules, NULL, error);
}

typedef struct importing {
  const import_request *request;
  library source;
  import_rules rules;
  mastering_rules mastering;
  track entry; // the one that is replaced, or a stand-in for the new one
  const char *output;
  earshot_clip clip;
  conforming job;
} importing;

static const track *find_track(const importing *state, const char *id, earshot_error *error) {
  const track *entry = manifest_find(&state->source.files, id);
  if (!entry)
    error_set(error, EARSHOT_ERROR_INVALID,
              "%s: there is no track \"%s\"; the nearest is \"%s\", and --add makes a new one",
              state->source.files.file, id, name_index_nearest(&state->source.files.by_name, id));
  return entry;
}

static int format_of(const char *path) {
  for (int format = 0; *path_extension(path) && format_names[format]; format++)
    if (strcasecmp(path_extension(path) + 1, format_names[format]) == 0)
      return format;
  return -1;
}

static bool choose_entry(importing *state, earshot_error *error) {
  const import_request *request = state->request;
  const manifest *files = &state->source.files;
  arena *memory = &state->source.memory;
  EACH(other, files->tracks)
    if (other->mastered && (request->adds || other == manifest_find(files, request->id)))
      return fail(error, EARSHOT_ERROR_INVALID,
                  "%s is mastered already; import into its source library, and master that again",
                  other->id);
  if (request->path && format_of(request->path) < 0)
    return fail(error, EARSHOT_ERROR_INVALID, "%s must end in .wav, .flac, .ogg or .opus",
                request->path);
  if (!request->adds) {
    const track *old = find_track(state, request->id, error);
    if (old)
      state->entry = *old;
    return old;
  }
  if (manifest_find(files, request->id))
    return fail(error, EARSHOT_ERROR_INVALID, "%s already has \"%s\"; --replace replaces it",
                files->file, request->id);
  category kind =
      request->category < 0 ? CATEGORY_SFX : category_from_choice((category)request->category);
  const char *like = files->tracks.count && format_of(files->tracks.items[0].path) >= 0
                         ? path_extension(files->tracks.items[0].path)
                         : ".wav";
  const char *path =
      path_tidy(memory, request->path ? request->path
                                      : arena_print(memory, "%s/%s%s", category_names[kind],
                                                    request->id, like));
  state->entry = (track){.id = request->id, .path = path, .category = kind, .material = -1};
  return path || fail_memory(error);
}

// The file keeps its name unless that is in a format which cannot be written, or is shared.
static bool choose_output(importing *state, earshot_error *error) {
  track *entry = &state->entry;
  arena *memory = &state->source.memory;
  bool is_new = state->request->adds || format_of(entry->path) < 0;
  if (format_of(entry->path) < 0)
    entry->path = path_with_extension(memory, entry->path, ".wav");
  if (!(state->output = path_join(memory, state->request->folder, entry->path)))
    return fail_memory(error);
  if (path_escapes(entry->path))
    return fail(error, EARSHOT_ERROR_INVALID, "%s lies outside the library", entry->path);
  if (path_same_file(state->output, state->request->file))
    return fail(error, EARSHOT_ERROR_INVALID, "writing %s would replace the input", state->output);
  if (is_new && path_exists(state->output))
    return fail(error, EARSHOT_ERROR_INVALID, "%s is already there, and is not this track's file",
                state->output);
  EACH(other, state->source.files.tracks)
    if (other->entry != entry->entry && strcmp(other->path, entry->path) == 0)
      return fail(error, EARSHOT_ERROR_INVALID, "%s is also the file of %s, which would change too",
                  entry->path, other->id);
  state->job.encoding = (earshot_encoding){.format = (earshot_format)format_of(entry->path),
                                           .quality = state->request->quality};
  return true;
}

static bool choose_level(importing *state, earshot_error *error) {
  const import_request *request = state->request;
  conforming *job = &state->job;
  const track *model = request->match  ? find_track(state, request->match, error)
                       : request->adds ? NULL
                                       : manifest_find(&state->source.files, request->id);
  if (request->match && !model)
    return false;
  category kind = state->entry.category;
  job->is_bed = job->to_mono = kind == CATEGORY_AMBIENCE;
  job->goal = kind == CATEGORY_MUSIC ? (level){MEASURE_LUFS, state->rules.music_lufs}
              : job->is_bed          ? (level){MEASURE_LUFS_ONE_CHANNEL, state->rules.bed_lufs}
                                     : (level){MEASURE_NONE, NAN};
  if (!model || (!request->match && !library_has_file(&state->source, model->path)))
    return true;
  const char *path = path_join(&state->source.memory, request->folder, model->path);
  earshot_clip *old = path ? earshot_clip_read(path, error) : NULL;
  if (!old) {
    error_prefix(error, "the level to match is unknown, so give another track's with --match");
    return false;
  }
  if (!request->match)
    job->encoding.bits =
        job->encoding.format == EARSHOT_FORMAT_WAV ? old->bits : MIN(old->bits, 24);
  job->to_mono = job->is_bed && old->channels == 1;
  job->goal.measure = kind == CATEGORY_MUSIC || job->is_bed ? MEASURE_LUFS : MEASURE_RMS;
  bool measured = measure_level(old, &job->goal, error);
  earshot_clip_destroy(old);
  if (!isfinite(job->goal.db))
    job->goal.measure = MEASURE_NONE;
  return measured;
}

// The old provenance is about the old recording, so none of it carries over.
static json_t *provenance_json(const importing *state) {
  const import_request *request = state->request;
  const char(*tags)[CLIP_TAG_SIZE] = state->clip.tags;
  const pair facts[] = {{"file", path_name(request->file)},
                        {"title", tags[TAG_TITLE]},
                        {"author", request->author ? request->author : tags[TAG_ARTIST]},
                        {"copyright", tags[TAG_COPYRIGHT]},
                        {"licence", request->licence},
                        {"origin", request->origin}};
  json_t *provenance = json_object();
  for (size_t i = 0; i < COUNT(facts); i++)
    if (facts[i].value && *facts[i].value)
      provenance = json_with(provenance, facts[i].key, json_text(facts[i].value));
  return provenance;
}

static json_t *updated_entry(importing *state) {
  const track *old = &state->entry;
  json_t *entry = old->entry ? json_deep_copy(old->entry)
                             : json_pack("{sosnss}", "id", json_text(old->id), "path", "category",
                                         category_names[old->category]);
  json_t *tags = json_object_get(entry, "tags");

  entry = json_with(entry, "path", json_text(old->path));
  entry = json_with(entry, "tags",
                    json_with(json_is_object(tags) && entry ? json_incref(tags) : json_object(),
                              "source", json_string(IMPORT_SOURCE)));
  return json_with(entry, "provenance", provenance_json(state));
}

// Both files are complete before either takes its place.
static bool write_both(importing *state, json_t *entry, earshot_error *error) {
  manifest *files = &state->source.files;
  json_t *tracks = json_object_get(files->document, "tracks");
  size_t index = state->request->adds
                     ? 0
                     : (size_t)(manifest_find(files, state->request->id) - files->tracks.items);
  output_file audio = {0}, catalogue = {0};
  json_t *old = state->request->adds ? NULL : json_incref(json_array_get(tracks, index));
  bool ready =
      ((old ? json_array_set(tracks, index, entry) : json_array_append(tracks, entry)) == 0 ||
       fail_memory(error)) &&
      output_open(&audio, state->output, error) && output_open(&catalogue, files->file, error);
  rewind(state->job.encoded);
  ready = ready && ((copy_stream(state->job.encoded, audio.stream) &&
                     document_print_like(files->document, files->file, catalogue.stream) &&
                     fflush(catalogue.stream) == 0) ||
                    fail_system(error, "write", state->output));
  json_decref(old);
  return output_close(&catalogue, output_close(&audio, ready, error), error);
}

static json_t *account_json(const importing *state, json_t *entry) {
  static const char *const measures[] = {NULL, "rms", "lufs", "lufs_one_channel"};
  const conforming *job = &state->job;
  return json_pack(
      "{sosbsos{sososo}sosososososisisIsO}", "id", json_text(state->entry.id), "applied",
      state->request->apply, "output", json_text(state->output), "level", "measure",
      json_text(measures[job->goal.measure]), "wanted_db", json_rounded(job->goal.db, 2),
      "reached_db", json_rounded(job->reached.db, 2), "trimmed_head",
      json_rounded(job->trimmed_head, 4), "trimmed_tail", json_rounded(job->trimmed_tail, 4),
      "gain_db", json_rounded(job->report.gain_db, 2), "limiter_db",
      json_rounded(job->report.limiter_db, 2), "true_peak_db",
      json_rounded(job->report.true_peak_db, 2), "rate", job->report.info.rate, "channels",
      job->report.info.channels, "frames", (json_int_t)job->report.info.frames, "entry", entry);
}

static bool prepare(importing *state, earshot_error *error) {
  const import_request *request = state->request;
  conforming *job = &state->job;
  if (!library_open(&state->source,
                    &(earshot_config){.library = request->folder, .log = *request->log}, error) ||
      !import_rules_read(request->preset, &state->rules, error) ||
      !mastering_rules_read(request->preset, &state->mastering, &state->source.memory, error) ||
      !choose_entry(state, error) || !choose_output(state, error) || !choose_level(state, error))
    return false;
  job->rules = &state->rules;
  job->keeps_length = state->entry.loop || state->entry.layered;
  job->profile = track_profile(&state->entry, &state->mastering,
                               track_material(&state->entry, &state->mastering));
  bool conformed = codec_read_path(request->file, &state->clip, error) &&
                   conform_recording(&state->clip, job, error);
  if (conformed && job->goal.measure && fabs(job->reached.db - job->goal.db) > 0.1)
    conformed =
        fail(error, EARSHOT_ERROR_AUDIO,
             "under the ceiling it reaches only %.1f dB, not %.1f, even with %.1f dB of limiting",
             job->reached.db, job->goal.db, job->report.limiter_db);
  if (!conformed && error->status == EARSHOT_ERROR_AUDIO)
    error_prefix(error, request->file);
  return conformed;
}

json_t *import_recording(const import_request *request, earshot_error *error) {
  importing state = {.request = request};
  json_t *entry = NULL, *account = NULL;
  int lock = lock_folder(request->folder, error);
  if (lock < 0)
    return NULL;
  if (prepare(&state, error)) {
    entry = updated_entry(&state);
    account = entry ? account_json(&state, entry) : NULL;
    if (!(account || fail_memory(error)) || (request->apply && !write_both(&state, entry, error))) {
      json_decref(account);
      account = NULL;
    }
  }
  json_decref(entry);
  if (state.job.encoded)
    fclose(state.job.encoded);
  clip_release(&state.clip);
  library_close(&state.source);
  close(lock);
  return account;
}

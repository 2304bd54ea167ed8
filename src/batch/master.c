#include "batch/master.h"

#include "base/file.h"
#include "base/path.h"
#include "base/random.h"
#include "batch/asset_json.h"
#include "batch/groups.h"
#include "batch/records.h"
#include "batch/steps.h"
#include "codec/codec.h"
#include "cue/cues.h"
#include "master/deliver.h"

#include <stdlib.h>
#include <strings.h>

typedef struct mastering {
  const master_job *job;
  const char *folder;
  char extension[8];
} mastering;

static bool copy_file(const char *path, FILE *to, earshot_error *error) {
  FILE *from = input_open(path, error);
  if (!from)
    return false;
  bool copied = copy_stream(from, to) || fail_system(error, "read", path);
  fclose(from);
  return copied;
}

static bool write_output(const mastering *run, asset *file, earshot_clip *clip,
                         const earshot_encoding *encoding, uint64_t *digest, earshot_error *error) {
  // Coding a lossy file again would only lose more.
  bool copies = file->track && file->track->mastered && format_is_lossy(encoding->format) &&
                strcasecmp(path_extension(file->path), run->extension) == 0 &&
                file->input.info.rate == clip->rate;
  output_file out;
  if (!output_open(&out, file->output, error))
    return false;
  bool written =
      copies ? copy_file(file->path, out.stream, error)
             : deliver_to_stream(&file->plan, clip, encoding, out.stream, &file->result, error) ||
                   output_blame(&out, error);
  return output_close(
      &out,
      written && (digest_stream(out.stream, digest) || fail_system(error, "write", file->output)),
      error);
}

static bool recall(const mastering *run, asset *file, const char *name, record *kept) {
  uint64_t digest;
  if (run->job->force || !record_load(run->folder, name, kept))
    return false;
  output_tidy(file->output);
  if (digest_file(file->output, &digest) && digest == kept->output)
    file->recalled = kept->text;
  else
    free(kept->text);
  return file->recalled;
}

static bool master_step(void *context, size_t index, asset *file, earshot_clip *clip,
                        earshot_error *error) {
  (void)index;
  const mastering *run = context;
  earshot_encoding encoding = run->job->encoding;
  if (!encoding_settle(&encoding, file->profile->rate, error))
    return false;
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%s:%s", run->extension, file->relative);
  record kept = {0};
  bool keyed = run->folder && asset_key(file, &kept.key);
  kept.key += (uint64_t)(format_is_lossy(encoding.format) ? encoding.quality : encoding.bits);
  if (keyed && recall(run, file, name, &kept))
    return true;
  if (!asset_measure(file, clip, EARSHOT_SCOPE_LEVELS, false, error) ||
      !asset_master(file, clip, error))
    return false;
  if (!run->folder)
    return true;
  if (!write_output(run, file, clip, &encoding, &kept.output, error))
    return false;
  json_t *work = asset_work_json(file);
  kept.text = work ? json_dumps(work, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
  bool recorded = record_save(run->folder, name, &kept, error);
  free(kept.text);
  json_decref(work);
  return recorded;
}

// By name, so that a file stays in its shard as others come and go. A group stays together.
static void keep_shard(batch *files, const master_job *job) {
  size_t kept = 0;
  EACH(slot, files->assets) {
    asset *file = *slot;
    if (hash_text(0, asset_group(file) ? asset_group(file) : file->relative) %
                (uint64_t)job->shard_count +
            1 ==
        (uint64_t)job->shard)
      files->assets.items[kept++] = file;
    else
      asset_release(file);
  }
  files->assets.count = kept;
}

// The same whichever files failed or fell to this shard, so that every shard writes the same.
static json_t *mastered_manifest(batch *files, const library_folder *source,
                                 const char *extension) {
  json_t *document = json_deep_copy(source->files.document),
         *entries = json_object_get(document, "tracks");
  bool complete = document;
  for (size_t i = 0; complete && i < source->files.tracks.count; i++) {
    json_t *entry = json_array_get(entries, i);
    const char *path =
        path_with_extension(&files->memory, source->files.tracks.items[i].path, extension);
    if (path && path_escapes(path))
      continue;
    complete = json_object_set_new(entry, "path", json_string(path)) == 0 &&
               json_object_set_new(entry, "mastered", json_true()) == 0 &&
               (files->options.material < 0 ||
                json_object_set_new(entry, "material",
                                    json_string(material_names[files->options.material])) == 0);
  }
  if (complete)
    return document;
  json_decref(document);
  return NULL;
}

static bool write_catalogues(batch *files, const library_folder *source, const mastering *run,
                             earshot_error *error) {
  arena *memory = &files->memory;
  const char *folder = path_join(memory, run->folder, source->relative),
             *manifest_path = path_join(memory, folder, MANIFEST_FILE);
  const char *cues = path_join(memory, source->folder, CUES_FILE),
             *cues_path = path_join(memory, folder, CUES_FILE);
  if (!manifest_path || !cues || !cues_path)
    return fail_memory(error);
  output_file out;
  if (path_exists(cues) && !(output_open(&out, cues_path, error) &&
                             output_close(&out, copy_file(cues, out.stream, error), error)))
    return false;
  json_t *document = mastered_manifest(files, source, run->extension);
  bool saved = document_save(document, manifest_path, error);
  json_decref(document);
  return saved;
}

// Another library's catalogues are replaced only if mastering wrote them.
static bool may_write_catalogues(batch *files, const library_folder *source, earshot_error *error) {
  const char *path = path_join(
      &files->memory, path_join(&files->memory, files->options.output_folder, source->relative),
      MANIFEST_FILE);
  if (!path)
    return fail_memory(error);
  EACH(other, files->libraries)
    if (*other != source && strcmp((*other)->relative, source->relative) == 0)
      return fail(error, EARSHOT_ERROR_INVALID, "the catalogues of %s and %s would collide at %s",
                  (*other)->folder, source->folder, path);
  manifest there;
  bool ours = true;
  if (manifest_read(&there, document_load(path, NULL), path, NULL, NULL))
    EACH(entry, there.tracks)
      ours = ours && (entry->mastered || path_escapes(entry->path));
  manifest_free(&there);
  return ours || fail(error, EARSHOT_ERROR_INVALID,
                      "%s belongs to a library of sources, which the outputs would replace", path);
}

bool batch_master(batch *files, const master_job *job, earshot_error *error) {
  mastering run = {.job = job, .folder = files->options.output_folder};
  earshot_encoding encoding = job->encoding;
  if (!encoding_settle(&encoding, files->rules.profiles[0].rate, error))
    return false;
  snprintf(run.extension, sizeof run.extension, ".%s", format_names[encoding.format]);
  EACH(source, files->libraries)
    if (run.folder && !may_write_catalogues(files, *source, error))
      return false;
  if (run.folder && !batch_assign_outputs(files, "", run.extension, error))
    return false;
  if (job->shard_count)
    keep_shard(files, job);
  if (!batch_share_gains(files, run.folder, job->force, error) ||
      !batch_run(files, master_step, &run, error))
    return false;
  EACH(source, files->libraries)
    if (run.folder && !write_catalogues(files, *source, &run, error))
      return false;
  return true;
}

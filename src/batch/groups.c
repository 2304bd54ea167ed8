#include "batch/groups.h"

#include "base/random.h"
#include "batch/records.h"
#include "batch/steps.h"
#include "master/group.h"

#include <limits.h>
#include <stdlib.h>

bool asset_key(const asset *file, uint64_t *key) {
  uint64_t facts[] = {0, profile_fingerprint(file->profile), file->track && file->track->mastered};
  bool read = digest_file(file->path, &facts[0]);
  *key = hash_bytes(hash_text(0, EARSHOT_VERSION), facts, sizeof facts);
  return read;
}

typedef struct survey {
  const char *folder;
  bool force;
} survey;

static bool measure_alone(void *context, size_t index, asset *file, earshot_clip *clip,
                          earshot_error *error) {
  (void)index;
  const survey *how = context;
  if (!asset_group(file))
    return true;
  char name[PATH_MAX], text[80], *rest;
  snprintf(name, sizeof name, "alone:%s", file->relative);
  record kept = {0};
  bool keyed = how->folder && asset_key(file, &kept.key);
  if (keyed && !how->force && record_load(how->folder, name, &kept)) {
    file->result.gain_db = strtod(kept.text, &rest);
    file->result.lufs = strtod(rest, NULL);
    free(kept.text);
    return true;
  }
  if (!asset_measure(file, clip, EARSHOT_SCOPE_PLAN, false, error) ||
      !asset_master(file, clip, error))
    return false;
  snprintf(text, sizeof text, "%a %a\n", file->result.gain_db, file->result.lufs);
  kept.text = text;
  return !keyed || record_save(how->folder, name, &kept, error);
}

typedef struct group {
  group_level level;
  const asset *broken;
} group;

static group *group_of(batch *files, name_index *groups, const asset *file) {
  return name_index_intern(
      groups, &files->memory,
      arena_print(&files->memory, "%s\n%s", file->library->folder, asset_group(file)),
      sizeof(group));
}

// Without one member the gain could come out differently, and upset the balance with its old
// output.
static bool share_gain(batch *files, asset *file, const group *peers) {
  earshot_profile *shared = arena_alloc(&files->memory, 1, sizeof *shared);
  if (!shared)
    return false;
  *shared = *file->profile;
  shared->level.gain_db = group_level_gain(&peers->level);
  file->profile = shared;
  if (peers->broken)
    asset_fail(file, "it shares its gain with %s, which failed", peers->broken->name);
  return true;
}

bool batch_share_gains(batch *files, const char *folder, bool force, earshot_error *error) {
  bool any = false;
  EACH(file, files->assets)
    any = any || asset_group(*file);
  if (!any)
    return true;
  if (!batch_run(files, measure_alone, &(survey){folder, force}, error))
    return false;
  name_index groups = {0};
  for (int pass = 0; pass < 2; pass++) {
    EACH(slot, files->assets) {
      asset *file = *slot;
      if (!asset_group(file) || file->twin)
        continue;
      group *peers = group_of(files, &groups, file);
      if (!peers || (pass && !share_gain(files, file, peers)))
        return fail_memory(error);
      if (!pass && file->error)
        peers->broken = file;
      else if (!pass)
        group_level_add(&peers->level, file->track->layered, file->profile, file->result.gain_db,
                        file->result.lufs);
    }
  }
  return true;
}

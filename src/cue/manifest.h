// audio_manifest.json: the files of a library.
#ifndef EARSHOT_CUE_MANIFEST_H
#define EARSHOT_CUE_MANIFEST_H

#include "master/profile.h"
#include "mix/rules.h"

#define MANIFEST_FILE "audio_manifest.json"

typedef enum load_policy {
  POLICY_STARTUP,
  POLICY_SCREEN,
  POLICY_MISSION,
  POLICY_LAZY,
  POLICY_TRANSIENT
} load_policy;

extern const char *const policy_names[];

enum { MAX_PRIORITY = 255 };
#define MAX_VOLUME 16.0
#define MAX_COOLDOWN_MS 86400000.0

typedef struct track {
  const char *id, *path, *group;
  text_list aliases;
  category category;
  load_policy load_policy;
  pair_list tags;
  int priority, max_instances; // 0 instances is no limit
  double cooldown_ms, volume;
  bool loop, pinned, mastered, layered;
  int material; // -1 when the entry leaves it to the rules
  json_t *provenance, *mastering, *entry;
} track;

typedef struct manifest {
  arena memory;
  json_t *document;
  const char *file;
  LIST(track) tracks;
  name_index by_name; // ids and aliases; the first of two that clash wins
} manifest;

// Takes over `document`. Call manifest_free whatever the result.
bool manifest_read(manifest *files, json_t *document, const char *file, const earshot_log *log,
                   earshot_error *error);
void manifest_free(manifest *files);

static inline const track *manifest_find(const manifest *files, const char *name) {
  return name_index_find(&files->by_name, name);
}

// Checks part of an entry that one of our own files holds, such as a recipe.
bool track_check_fields(const schema_reader *reader, const place *at, json_t *object);

extern const field track_fields[];

earshot_material track_material(const track *entry, const mastering_rules *rules);

// The material's profile with the entry's own wishes laid over it.
earshot_profile track_profile(const track *entry, const mastering_rules *rules,
                              earshot_material material);

#endif

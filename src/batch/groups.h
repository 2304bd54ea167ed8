#ifndef EARSHOT_BATCH_GROUPS_H
#define EARSHOT_BATCH_GROUPS_H

#include "batch/batch.h"

static inline const char *asset_group(const asset *file) {
  return file->track && !file->track->mastered ? file->track->group : NULL;
}

// A hash of the file's bytes, its profile and the tool's version. False if it cannot be read.
bool asset_key(const asset *file, uint64_t *key);

// Gives each member of a group a profile with the gain that the group shares. With a `folder`,
// what is measured is recorded there, and recalled unless `force` is set.
bool batch_share_gains(batch *files, const char *folder, bool force, earshot_error *error);

#endif

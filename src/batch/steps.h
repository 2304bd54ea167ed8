// The work that a batch does on one file.
#ifndef EARSHOT_BATCH_STEPS_H
#define EARSHOT_BATCH_STEPS_H

#include "batch/batch.h"

// Decodes the file into `clip` and fills in its `input`.
bool asset_measure(asset *file, earshot_clip *clip, earshot_scope scope, bool single_mono,
                   earshot_error *error);

// Masters a measured clip, and fills in `plan` and `result`. A track that is marked as mastered
// only has its rate changed, and its ceiling held.
bool asset_master(asset *file, earshot_clip *clip, earshot_error *error);

bool batch_analyse(batch *files, bool single_mono, earshot_error *error);

#endif

#ifndef EARSHOT_BATCH_ASSET_JSON_H
#define EARSHOT_BATCH_ASSET_JSON_H

#include "batch/batch.h"
#include "schema/document.h"

// One entry of the "files" list that `analyse` and `master` print.
json_t *asset_json(const asset *file, bool mastered);

// The part of that which mastering works out, and which a later run can recall.
json_t *asset_work_json(const asset *file);

// Prints the whole document an entry at a time, so that a large batch is never held twice.
bool batch_print_json(const batch *files, bool mastered, FILE *stream);

#endif

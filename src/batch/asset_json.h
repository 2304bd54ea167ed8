#ifndef EARSHOT_BATCH_ASSET_JSON_H
#define EARSHOT_BATCH_ASSET_JSON_H

#include "batch/batch.h"
#include "schema/document.h"

// One entry of the "files" list that `analyse` and `master` print.
json_t *asset_json(const asset *file, bool mastered);

// Prints the whole document an entry at a time, so that a large batch is never held twice.
bool batch_print_json(const batch *files, bool mastered, FILE *stream);

#endif

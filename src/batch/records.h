// What earlier runs into an output folder did, kept as a small file for each piece of work.
// Records hold no times and no absolute paths, so they are the same on every machine.
#ifndef EARSHOT_BATCH_RECORDS_H
#define EARSHOT_BATCH_RECORDS_H

#include "base/error.h"

#include <stdio.h>

#define RECORDS_FOLDER ".earshot-cache"

// A hash of all that the stream holds.
bool digest_stream(FILE *stream, uint64_t *digest);
bool digest_file(const char *path, uint64_t *digest);

typedef struct record {
  uint64_t key;    // of all that the work depends on
  uint64_t output; // the digest of what it wrote
  char *text;
} record;

// The record named `name`, if it is whole and has `found->key`. The caller frees its text.
bool record_load(const char *folder, const char *name, record *found);
bool record_save(const char *folder, const char *name, const record *made, earshot_error *error);

#endif

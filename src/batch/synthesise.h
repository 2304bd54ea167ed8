// Renders recipes into a library, which may hold other tracks already.
#ifndef EARSHOT_BATCH_SYNTHESISE_H
#define EARSHOT_BATCH_SYNTHESISE_H

#include "base/error.h"

typedef struct synth_options {
  const char *folder;
  const char *pattern; // for ids, as the shell has them; NULL for all
  bool force;
  int jobs;
  const earshot_log *log;
} synth_options;

typedef struct synth_totals {
  size_t written, kept, failed; // those kept belong to another pipeline
} synth_totals;

bool synthesise_library(const char *const *paths, size_t count, const synth_options *options,
                        synth_totals *totals, earshot_error *error);

#endif

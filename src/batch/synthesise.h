// Renders recipes into a library.
#ifndef EARSHOT_BATCH_SYNTHESISE_H
#define EARSHOT_BATCH_SYNTHESISE_H

#include "base/error.h"

typedef struct synth_options {
  const char *folder;
  int jobs;
  const earshot_log *log;
} synth_options;

typedef struct synth_totals {
  size_t written, failed;
} synth_totals;

// A path is a recipe, or a folder in which each JSON file that is not a scenario is one.
bool synthesise_library(const char *const *paths, size_t count, const synth_options *options,
                        synth_totals *totals, earshot_error *error);

#endif

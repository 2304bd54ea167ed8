// Lints a library: its catalogues, its files and how the game uses it.
#ifndef EARSHOT_CHECK_CHECK_H
#define EARSHOT_CHECK_CHECK_H

#include "batch/batch.h"
#include "check/rules.h"
#include "cue/cues.h"

typedef struct problem {
  check_rule rule;
  severity severity;
  const char *id, *file, *message; // the file can be opened from the working directory
  size_t order;
} problem;

typedef struct check_options {
  batch_options batch;
  text_list sources, summaries, recipes;
} check_options;

// What is known of how a cue is wired up.
typedef struct wiring {
  bool fired, heard;
  size_t loadable; // resources whose files decode
} wiring;

typedef struct inspection {
  const check_options *options;
  check_rules rules;
  batch files; // an asset for each track
  const char *folder;
  const manifest *tracks;
  cue_sheet sheet;
  wiring *wiring; // for each cue
  arena memory;
  LIST(problem) problems; // errors first, then by rule
  bool out_of_memory;
} inspection;

// Call inspection_free whatever the result.
bool check_library(inspection *state, const char *folder, const check_options *options,
                   earshot_error *error);
void inspection_free(inspection *state);

void add_problem(inspection *state, check_rule rule, const char *id, const char *file,
                 const char *format, ...) PRINTF_LIKE(5, 6);

// The parts of a check, in the order in which they run.
bool check_audio(inspection *state, earshot_error *error);
bool check_paths(inspection *state, earshot_error *error);
bool check_catalogues(inspection *state, earshot_error *error);
bool check_usage(inspection *state, earshot_error *error);
bool check_recipes(inspection *state, earshot_error *error);

// Declared, fired, loaded and heard, for each cue.
bool write_wiring(const inspection *state, const char *path, earshot_error *error);
bool write_credits(inspection *state, const char *path, earshot_error *error);

#endif

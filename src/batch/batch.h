// Many files at once: finding them, naming their outputs and working through them in parallel.
#ifndef EARSHOT_BATCH_BATCH_H
#define EARSHOT_BATCH_BATCH_H

#include "base/clip.h"
#include "cue/manifest.h"

#include <earshot/master.h>

typedef struct asset {
  const char *path;     // to open
  const char *name;     // to report
  const char *relative; // where its output goes, before the extension changes
  const char *output;
  const track *track; // NULL outside a library
  const struct library_folder *library;
  earshot_material material;
  const earshot_profile *profile;
  size_t bytes;
  const struct asset *twin; // an earlier asset with the same file, profile and output
  char *error;              // why it failed, or NULL
  char *recalled;           // its JSON from an earlier run, if that is still good
  earshot_analysis input;
  earshot_plan plan;
  earshot_report result;
} asset;

typedef struct batch_options {
  const earshot_preset *preset;
  const earshot_log *log;
  const char *output_folder; // NULL when nothing is written
  int material;              // -1 to go by the rules
  int rate;                  // 0 for the profile's
  int jobs;
  void (*progress)(double share, const char *name); // from one worker at a time
} batch_options;

typedef struct library_folder {
  const char *folder, *relative;
  manifest files;
} library_folder;

typedef struct batch {
  batch_options options;
  arena memory;
  mastering_rules rules;
  LIST(asset *) assets;
  LIST(library_folder *) libraries;

} batch;

// Fails only on an invalid catalogue or preset. Call batch_free whatever the result.
bool batch_discover(batch *files, const batch_options *options, const char *const *paths,
                    size_t count, earshot_error *error);

// Names each output, and fails the assets whose output would replace an input or another output.
// `subfolder`, which may be empty, lies inside the output folder.
bool batch_assign_outputs(batch *files, const char *subfolder, const char *extension,
                          earshot_error *error);

// Fails the assets for which some further file, named like an output, would replace an input.
bool batch_guard_outputs(batch *files, const char *subfolder, const char *extension,
                         earshot_error *error);

// `scratch` is the worker's own clip. A step that fails, fails only its asset.
typedef bool batch_step(void *context, size_t index, asset *file, earshot_clip *scratch,
                        earshot_error *error);

// Runs the step on each asset that has not failed, the largest first.
bool batch_run(batch *files, batch_step *step, void *context, earshot_error *error);

void asset_fail(asset *file, const char *format, ...) PRINTF_LIKE(2, 3);
void asset_release(asset *file);
size_t batch_failures(const batch *files);
void batch_free(batch *files);

// A file in an output folder which says that nothing there is a source.
#define OUTPUT_MARKER ".earshot-output"

#endif

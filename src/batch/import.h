// Brings a recording into a library at a matched level.
#ifndef EARSHOT_BATCH_IMPORT_H
#define EARSHOT_BATCH_IMPORT_H

#include "bank/library.h"
#include "base/clip.h"

typedef struct import_rules {
  double silence_db, fade_in_ms, fade_out_ms, ceiling_db, music_lufs, bed_lufs, max_limiting_db;
} import_rules;

bool import_rules_read(const earshot_preset *preset, import_rules *rules, earshot_error *error);

typedef struct import_request {
  const char *file, *folder, *id;
  bool adds;         // a new track, rather than a replacement
  int category;      // of a new track, or -1
  const char *path;  // of a new track in the library, or NULL
  const char *match; // a track whose level a new one takes, or NULL
  const char *origin, *author, *licence;
  int quality;
  bool apply;
  const earshot_preset *preset;
  const earshot_log *log;
} import_request;

// Says what it did or, without `apply`, would do.
json_t *import_recording(const import_request *request, earshot_error *error);

#endif

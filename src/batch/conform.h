// Makes a recording fit to stand in a library: trimmed, faded and at a given level.
#ifndef EARSHOT_BATCH_CONFORM_H
#define EARSHOT_BATCH_CONFORM_H

#include "batch/import.h"

#include <earshot/master.h>

typedef enum level_measure {
  MEASURE_NONE,
  MEASURE_RMS,
  MEASURE_LUFS,
  MEASURE_LUFS_ONE_CHANNEL
} level_measure;

typedef struct level {
  level_measure measure;
  double db;
} level;

bool measure_level(const earshot_clip *clip, level *found, earshot_error *error);

typedef struct conforming {
  const import_rules *rules;
  earshot_profile profile;
  level goal;
  bool to_mono, is_bed, keeps_length;
  earshot_encoding encoding;
  // What came of it.
  double trimmed_head, trimmed_tail; // seconds
  level reached;
  earshot_report report;
  FILE *encoded; // a temporary file, for the caller to close
} conforming;

bool conform_recording(earshot_clip *clip, conforming *job, earshot_error *error);

#endif

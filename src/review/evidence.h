// What the looks at a mix add up to for each sound: over its life, and within each window of time
// that an expectation asks about.
#ifndef EARSHOT_REVIEW_EVIDENCE_H
#define EARSHOT_REVIEW_EVIDENCE_H

#include "review/expect.h"

enum { MASKERS_KEPT = 8 };

typedef struct masker {
  const cue_history *cue; // NULL for the threshold of hearing
  int bus;
  float share;
} masker;

typedef struct evidence {
  double weight, weighted_db;
  uint64_t frames; // for which it was looked at
  masker maskers[MASKERS_KEPT];
  expectation *window; // NULL for the whole life, which comes first
  struct evidence *next;
} evidence;

typedef struct case_file {
  history *past;
  expectation_list expectations;
  arena *memory; // which outlasts the run
  LIST(evidence *) by_record;
} case_file;

// The first of a sound's evidence, which it makes if need be. NULL when memory runs out.
evidence *evidence_for(case_file *file, size_t record);

// Adds any for windows that hold `frame` and that the sound has not been in before.
bool evidence_open_windows(case_file *file, size_t record, uint64_t frame);

static inline bool evidence_covers(const evidence *found, uint64_t frame) {
  return !found->window || expectation_covers(found->window, frame);
}

void evidence_blame(evidence *found, masker suspect);

// Fills in the history's margins and the windows' sounds. False when memory runs out.
bool evidence_conclude(case_file *file, uint64_t end);

#endif

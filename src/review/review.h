// A render with whatever is needed to judge it. What is not asked for costs nothing.
#ifndef EARSHOT_REVIEW_REVIEW_H
#define EARSHOT_REVIEW_REVIEW_H

#include "review/audibility.h"
#include "review/expect.h"
#include "review/gauge.h"
#include "review/series.h"
#include "scenario/render.h"

typedef struct review_options {
  render_options render; // but for its observer
  bool judges;           // measure what the expectations need
  bool margins, bus_levels;
  bool for_report;    // keep the audio and the series, and all of the above
  const char *report; // a file that will be written, to check against the inputs; or NULL
  const char *delivery;
} review_options;

typedef struct review {
  review_options options;
  rendering result;
  review_rules rules;
  arena memory;
  expectation_list expectations;
  history past;
  case_file margins;
  audibility *ears;
  LIST(gauge) gauges; // with `bus_levels`, each bus's comes first
  series lines;
  earshot_clip audio, piece;
  bool failed;
  earshot_error *error;
} review;

// Call review_free whatever the result. The scenario must outlast it.
bool review_run(review *self, const scenario *story, const review_options *options,
                earshot_error *error);
void review_free(review *self);

// How one cue's sounds fared. The margins are NAN if none was measured.
typedef struct cue_standing {
  size_t requests, accepted, stolen, masked, outcomes[EARSHOT_PENDING];
  double median_margin_db;
  const request_record *worst;
} cue_standing;

// One for each of the history's cues, or NULL when memory runs out.
cue_standing *review_standings(review *self);

// The render's summary, with each cue's margins if they were measured.
json_t *review_json(review *self);

#endif

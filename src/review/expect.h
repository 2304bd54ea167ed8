// A scenario's "expect" list.
#ifndef EARSHOT_REVIEW_EXPECT_H
#define EARSHOT_REVIEW_EXPECT_H

#include "review/history.h"
#include "review/rules.h"
#include "scenario/playback.h"

// Each end is NAN when it is not given.
typedef struct bounds {
  double min, max;
} bounds;

static inline bool bounds_given(bounds range) {
  return !isnan(range.min) || !isnan(range.max);
}

// What can be expected. The drops by reason follow, one for each outcome.
typedef enum quantity {
  QUANTITY_REQUESTS,
  QUANTITY_ACCEPTED,
  QUANTITY_STOLEN,
  QUANTITY_DROPPED,
  QUANTITY_MARGIN,
  QUANTITY_LUFS,
  QUANTITY_LRA,
  QUANTITY_TRUE_PEAK,
  QUANTITY_DROPPED_AS,
  QUANTITY_COUNT = QUANTITY_DROPPED_AS + EARSHOT_PENDING
} quantity;

const char *quantity_name(int which);

typedef struct expectation {
  const char *cue, *bus, *delivery;
  double from, to;
  bounds wanted[QUANTITY_COUNT];
  bool from_option, names_track;
  uint64_t from_frame, to_frame;
  int bus_index; // -1 for the whole mix
  size_t gauge;
  LIST(request_record) sounds; // those of its window, with their margins inside it
} expectation;

typedef LIST(expectation) expectation_list;

#define NO_END (NEVER / 2)

static inline bool has_window(const expectation *hope) {
  return hope->from > 0 || isfinite(hope->to);
}

static inline bool expects_margins_in_window(const expectation *hope) {
  return has_window(hope) && bounds_given(hope->wanted[QUANTITY_MARGIN]);
}

static inline bool expectation_covers(const expectation *hope, uint64_t frame) {
  return frame >= hope->from_frame && frame < hope->to_frame;
}

// Whether the request is for its cue, or for its track by any route.
bool expectation_concerns(const expectation *hope, const request_record *record);

static inline bool expects_levels(const expectation *hope) {
  return hope->delivery || bounds_given(hope->wanted[QUANTITY_LUFS]) ||
         bounds_given(hope->wanted[QUANTITY_LRA]) || bounds_given(hope->wanted[QUANTITY_TRUE_PEAK]);
}

// `delivery`, if given, adds an expectation for that delivery preset.
bool expectations_read(const scenario *story, const char *delivery, expectation_list *list,
                       arena *memory, earshot_error *error);

// Checks their names against the library and the preset, and turns deliveries into bounds.
bool expectations_link(expectation_list list, const playback *run, const review_rules *rules,
                       earshot_error *error);

#endif

// A scenario's "expect" list.
#ifndef EARSHOT_REVIEW_EXPECT_H
#define EARSHOT_REVIEW_EXPECT_H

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
  int bus_index; // -1 for the whole mix
  size_t gauge;
} expectation;

typedef LIST(expectation) expectation_list;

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

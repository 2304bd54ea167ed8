#ifndef EARSHOT_REVIEW_DIFF_H
#define EARSHOT_REVIEW_DIFF_H

#include "review/review.h"

// A list of what differs, the largest first: "kind" (cue, bus or mix), "name", "quantity",
// "before", "after" and "note". Both reviews need margins and bus levels.
json_t *review_diff(review *before, review *after);

#endif

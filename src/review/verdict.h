#ifndef EARSHOT_REVIEW_VERDICT_H
#define EARSHOT_REVIEW_VERDICT_H

#include "review/review.h"

// A list with an object for each bound that was checked: "expect" (its index), "subject",
// "quantity", "value", "passed" and "message", which for a failure says when and why.
json_t *review_verdicts(const review *self);

#endif

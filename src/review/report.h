#ifndef EARSHOT_REVIEW_REPORT_H
#define EARSHOT_REVIEW_REPORT_H

#include "review/review.h"

// One page that holds the audio and all that happened. The review must be `for_report`.
bool report_write(review *self, const char *path, earshot_error *error);

#endif

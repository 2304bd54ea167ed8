#ifndef EARSHOT_REVIEW_PREVIEW_H
#define EARSHOT_REVIEW_PREVIEW_H

#include "batch/batch.h"

// Writes each asset before and after mastering, and index.html, into the batch's output folder.
// With a folder of `scenarios`, it renders each with a report and links those too.
bool preview_write(batch *files, const char *scenarios, earshot_error *error);

#endif

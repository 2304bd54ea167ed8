#ifndef EARSHOT_REVIEW_PREVIEW_H
#define EARSHOT_REVIEW_PREVIEW_H

#include "batch/batch.h"

// Writes each asset before and after mastering, and index.html, into the batch's output folder.
bool preview_write(batch *files, earshot_error *error);

#endif

// Sharing the work on one clip with idle workers. Where it is cut depends on the clip alone, so no
// result depends on how many helped.
#ifndef EARSHOT_BASE_SPLIT_H
#define EARSHOT_BASE_SPLIT_H

#include "base/clip.h"

enum { MOST_SPANS = 16 };

typedef struct span {
  size_t index, first, end;
} span;

// A power of two, as many as leave each a minute or more.
size_t spans_for(size_t frames, int rate);

// Shares `count` units of any kind out evenly among the clip's spans.
void clip_each_span(const earshot_clip *clip, size_t count, void (*work)(void *context, span part),
                    void *context);

void clip_each_channel(const earshot_clip *clip, void (*work)(void *context, int channel),
                       void *context);

#endif

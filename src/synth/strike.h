#ifndef EARSHOT_SYNTH_STRIKE_H
#define EARSHOT_SYNTH_STRIKE_H

#include "base/clip.h"
#include "base/random.h"
#include "synth/recipe.h"

// Fills `out`, which has room for a whole number of cells, with one playing of a layer through
// its filters and, unless it is `steady`, its envelope. `hit->length` includes the release.
// A slice is cut from `recording`, which is mono at `rate`.
void strike_render(const layer *part, const earshot_clip *recording, const strike *hit, bool steady,
                   int rate, random_stream *random, float *out, size_t frames);

#endif

// The loudness and true peak of the mix, or of one bus, over a stretch of a render.
#ifndef EARSHOT_REVIEW_GAUGE_H
#define EARSHOT_REVIEW_GAUGE_H

#include "analysis/loudness.h"
#include "dsp/true_peak.h"
#include "mix/mixer.h"

typedef struct gauge {
  int bus; // -1 for the mix
  uint64_t from, to;
  loudness_meter *meter;
  peak_meter peaks;
  bool reaches_end;
  loudness loudness;
  double true_peak_db;
} gauge;

// `piece` is stereo, with room for a block, and is overwritten. `end` is the render's.
bool gauge_feed(gauge *self, const mixer *state, uint64_t end, earshot_clip *piece,
                earshot_error *error);

// Fills in the results if `conclude` is set, and frees the meter.
bool gauge_close(gauge *self, bool conclude, earshot_error *error);

#endif

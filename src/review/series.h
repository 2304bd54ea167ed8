// How a render changes over time, for drawing.
#ifndef EARSHOT_REVIEW_SERIES_H
#define EARSHOT_REVIEW_SERIES_H

#include "analysis/loudness.h"
#include "mix/mixer.h"
#include "schema/document.h"

enum { SERIES_BLOCKS = 16 };

typedef struct series_column {
  float lufs, limiter_gain, voices, bus_power[MAX_BUSES], bus_gain[MAX_BUSES];
} series_column;

typedef struct series {
  arena memory;
  LIST(series_column) columns;
  loudness_meter *meter;
  size_t blocks;
} series;

// `piece` is stereo, with room for a block, and is overwritten.
bool series_add(series *lines, const mixer *state, uint64_t end, earshot_clip *piece,
                earshot_error *error);

// Whole tenths of a decibel, which keeps a long render's page small.
json_t *series_json(const series *lines, const mix_rules *mix, int rate);

void series_free(series *lines);

#endif

// A model of masking: critical bands on the Bark scale, Schroeder's spreading function, and
// Terhardt's threshold in quiet.
#ifndef EARSHOT_REVIEW_HEARING_H
#define EARSHOT_REVIEW_HEARING_H

#include "base/common.h"

enum { BANDS = 24 };

typedef struct band_powers {
  float ear[2][BANDS];
} band_powers;

typedef struct hearing {
  float upper_hz[BANDS], centre_hz[BANDS];
  float spread[BANDS][BANDS]; // from one band into each
  float threshold[BANDS];     // as a mean square, with full scale at the given level
  float sensitivity[BANDS];
} hearing;

void hearing_init(hearing *model, double full_scale_spl);

int hearing_band(const hearing *model, double hz);

// The excitation that a sound's powers cause.
void hearing_excite(const hearing *model, const band_powers *powers, band_powers *excitation);

#endif

// Filter design. Sections are state-variable filters, whose state stays accurate in single
// precision even with a corner of a few hertz.
#ifndef EARSHOT_DSP_FILTER_H
#define EARSHOT_DSP_FILTER_H

#include "base/clip.h"
#include "dsp/kernels.h"

enum { CASCADE_MAX_SECTIONS = CELL / 2 };

// The response (high s^2 + band s + low) / (s^2 + damping s + 1), with s = 1 at the corner.
typedef struct section {
  double warped_corner, damping, high, band, low;
} section;

section section_make(double hz, double q, int rate, double high, double band, double low);
section section_bell(double hz, double q, double gain_db, int rate);
section section_high_shelf(double hz, double gain_db, int rate);

// Unity gain at `hz`.
section section_band_pass(double hz, double q, int rate);

// Whether a corner lies safely under half the rate.
static inline bool filter_fits(double hz, int rate) {
  return hz < 0.48 * rate;
}

double section_step(const section *filter, double state[2], double input);

void cascade_design(cascade *system, const section *sections, int count);

// The state in which a filter enters a channel that has been looping whole for `seconds`.
cascade_state cascade_state_from_wrap(const cascade *system, const earshot_clip *clip, int channel,
                                      double seconds);

#endif

// True peak: eight times oversampled, with 32 taps a phase.
#ifndef EARSHOT_DSP_TRUE_PEAK_H
#define EARSHOT_DSP_TRUE_PEAK_H

#include "base/clip.h"
#include "dsp/kernels.h"

const peak_filter *true_peak_filter(void);

// The true peak of a mono or stereo stream. Starts zeroed.
typedef struct peak_meter {
  float recent[2][2 * PEAK_REACH + CELL], peak;
  size_t waiting; // samples in `recent` beyond the first 2 * PEAK_REACH
} peak_meter;

void peak_meter_add(peak_meter *meter, const earshot_clip *piece);

// Ends the stream with silence.
float peak_meter_finish(peak_meter *meter);

// The true peak of the clip played once and, if it has a loop, across the wrap. When `peaks` is
// given it receives each cell's own, exact wherever that is over `floor`; else `floor` is unused.
float clip_true_peak(const earshot_clip *clip, float *peaks, float floor);

#endif

// True peak: eight times oversampled, with 32 taps a phase.
#ifndef EARSHOT_DSP_TRUE_PEAK_H
#define EARSHOT_DSP_TRUE_PEAK_H

#include "base/clip.h"
#include "dsp/kernels.h"

const peak_filter *true_peak_filter(void);

sample_stats channel_survey(const earshot_clip *clip, int channel);
float clip_sample_peak(const earshot_clip *clip);

// The true peak of the clip played once and, if it has a loop, across the wrap. When `peaks` is
// given it receives each cell's own, exact wherever that is over `floor`; else `floor` is unused.
float clip_true_peak(const earshot_clip *clip, float *peaks, float floor);

#endif

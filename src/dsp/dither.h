#ifndef EARSHOT_DSP_DITHER_H
#define EARSHOT_DSP_DITHER_H

#include "dsp/kernels.h"

// Rounds samples that start at frame `position` of a channel to `bits`. The dither is fixed by
// channel and position, so any stretch comes out as it does within the whole. Both buffers are
// used up to a whole number of cells.
static inline void dither_samples(const float *in, size_t count, int channel, size_t position,
                                  int bits, int32_t *out) {
  kernels()->quantise(in, out, cells_for(count), bits,
                      (uint32_t)position + (uint32_t)channel * 0x61C88647U);
}

#endif

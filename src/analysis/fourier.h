// Power spectra of Hann-windowed frames.
#ifndef EARSHOT_ANALYSIS_FOURIER_H
#define EARSHOT_ANALYSIS_FOURIER_H

#include "base/error.h"

typedef struct fourier {
  size_t size, bins;
  float *window, *frame;
  void *spectrum, *plan;
} fourier;

// The nearest size to `wanted` that transforms quickly.
size_t fourier_quick_size(double wanted);

bool fourier_open(fourier *transform, size_t size, earshot_error *error);

// Adds to `power`, bin by bin, the mean square of the frame that starts at `first`. Whatever lies
// outside the `count` samples is silence.
void fourier_add_power(fourier *transform, const float *samples, size_t count, ptrdiff_t first,
                       float *power);

void fourier_close(fourier *transform);

#endif

// The vector kernels. Each is written once and compiled for every instruction set, and all of
// them give the same bits. They work in cells of 16 samples.
#ifndef EARSHOT_DSP_KERNELS_H
#define EARSHOT_DSP_KERNELS_H

#include "base/common.h"

#include <stdalign.h>

enum {
  CELL = 16,
  CHUNK = 2048,    // samples that a multi-step pass handles at a time, to stay in the cache
  PEAK_REACH = 16, // samples that the true-peak filter reads on each side
  PEAK_PHASES = 8
};

static inline size_t cells_for(size_t samples) {
  return (samples + CELL - 1) / CELL;
}

// A chain of filters as one linear system that advances a cell at a time. Row i of each matrix is
// the response to input sample i, or to state variable i.
typedef struct cascade {
  alignas(64) float input_to_output[CELL][CELL];
  float input_to_state[CELL][CELL], state_to_output[CELL][CELL], state_to_state[CELL][CELL];
  int order;
} cascade;

typedef struct cascade_state {
  alignas(64) float value[CELL];
} cascade_state;

// Taps for phases 1/8 to 4/8, split into the parts that are even and odd about the interval's
// middle, so that one product serves a phase and its mirror image.
typedef struct peak_filter {
  float even[PEAK_PHASES / 2][PEAK_REACH], odd[PEAK_PHASES / 2][PEAK_REACH];
} peak_filter;

typedef struct sample_stats {
  double sum;
  float peak; // not finite if any sample is not
  size_t clipped;
} sample_stats;

// A decaying sine: its next cell as complex numbers, and the turn that takes them a cell on.
typedef struct resonator {
  float real[CELL], imaginary[CELL], turn_real, turn_imaginary;
} resonator;

// Positions in a clip count frames in 32.32 fixed point.
#define ONE_FRAME ((uint64_t)1 << 32)

// A stretch of one voice, over which its gains and its speed change in straight lines.
typedef struct pcm_run {
  const int16_t *source[2]; // the same plane twice for mono; readable for PCM_PADDING further
  uint64_t fraction, step;
  int64_t bend; // added to the step each frame
  float gain[2], slope[2];
  size_t count;
} pcm_run;

enum { MAX_PITCH = 8, PCM_PADDING = (MAX_PITCH + 4) * CELL };

typedef struct kernel_table {
  const char *name;
  // `out` may be `in`.
  void (*filter)(const cascade *system, cascade_state *state, const float *in, float *out,
                 size_t cells);
  // The sum of squares, of any count of samples.
  double (*energy)(const float *in, size_t count);
  // Adds each cell's sum of squares to `energies`.
  void (*cell_energies)(const float *in, size_t cells, float *energies);
  // Raises each of `peaks` to its cell's true peak. One that is under `floor` may read low.
  void (*cell_peaks)(const peak_filter *filter, const float *in, size_t cells, float floor,
                     float *peaks);
  // Multiplies by `scale` and by a line through cells + 1 `gains`. `out` may be `in`.
  void (*apply_gains)(const float *in, float *out, size_t cells, const float *gains, float scale);
  // Applies such a line of gains to the part of `signal` that is `band`.
  void (*apply_band_gains)(float *signal, const float *band, size_t cells, const float *gains);
  // Adds to `stats`.
  void (*survey)(const float *in, size_t cells, sample_stats *stats);
  // Rounds to `bits` with triangular dither that depends only on `position` + index. Silence and
  // samples that need no rounding get none.
  void (*quantise)(const float *in, int32_t *out, size_t cells, int bits, uint32_t position);
  // Adds resonators to `out`, and advances them.
  void (*ring)(resonator *modes, size_t count, float *out, size_t cells);
  // Adds a run, with cubic interpolation, to buffers that have a cell to spare after it.
  void (*mix)(const pcm_run *run, float *left, float *right);
  // Adds `in` to `out` under a gain that starts at `gain` and changes by `slope` each sample.
  void (*add_scaled)(const float *in, float *out, size_t cells, float gain, float slope);
} kernel_table;

// The widest table that this CPU runs, or the one that the variable EARSHOT_CPU names.
const kernel_table *kernels(void);

// Every table that this CPU runs, narrowest first, then NULL.
const kernel_table *kernels_at_level(int level);

#endif

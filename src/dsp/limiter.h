// The gain computer that mastering and the mix bus share. It takes the gain that each cell needs,
// holds the lowest in a sliding window and averages inside that window, so it cannot overshoot.
#ifndef EARSHOT_DSP_LIMITER_H
#define EARSHOT_DSP_LIMITER_H

#include "dsp/kernels.h"

enum { LIMITER_MAX_WINDOW = 512 };

typedef struct limiter {
  int ramp, hold; // in cells
  float release, recovered;
  int needed_at, held_at, cells_since_needed, cells_at_unity;
  double held_sum;
  float needed[LIMITER_MAX_WINDOW], held[LIMITER_MAX_WINDOW];
} limiter;

void limiter_init(limiter *state, double lookahead_ms, double release_ms, int rate);

// Takes the gain that the next cell needs, and gives the gain for the start of the cell that is
// limiter_delay() before it.
float limiter_step(limiter *state, float needed);

static inline int limiter_delay(const limiter *state) {
  return state->ramp;
}

#endif

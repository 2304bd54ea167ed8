#include "dsp/limiter.h"

// The gain is at its lowest from a cell before a peak to a cell after it, because the true-peak
// filter reaches that far.
enum { GUARD_CELLS = 3 };

void limiter_init(limiter *state, double lookahead_ms, double release_ms, int rate) {
  int ramp =
      (int)clamp(round(lookahead_ms * rate / 1000 / CELL), 2, LIMITER_MAX_WINDOW - GUARD_CELLS);
  *state = (limiter){.ramp = ramp,
                     .hold = ramp + GUARD_CELLS,
                     .release = glide_step(release_ms, rate, CELL),
                     .recovered = 1,
                     .held_sum = ramp};
  state->cells_since_needed = state->hold;
  state->cells_at_unity = state->ramp;
  for (int i = 0; i < state->hold; i++)
    state->needed[i] = state->held[i] = 1;
}

static float lowest_needed(limiter *state, float needed) {
  state->needed[state->needed_at] = needed;
  state->needed_at = state->needed_at + 1 < state->hold ? state->needed_at + 1 : 0;
  state->cells_since_needed = needed < 1 ? 0 : MIN(state->cells_since_needed + 1, state->hold);
  float lowest = 1;
  for (int i = 0; state->cells_since_needed < state->hold && i < state->hold; i++)
    lowest = MIN(lowest, state->needed[i]);
  return lowest;
}

float limiter_step(limiter *state, float needed) {
  if (needed >= 1 && state->cells_at_unity == state->ramp)
    return 1;
  // The constant finishes the release, which would otherwise only approach unity.
  float released = state->recovered + (1 - state->recovered) * state->release + 1e-7F;
  float lowest = lowest_needed(state, needed);
  state->recovered = MIN(released, lowest);
  state->held_sum += (double)state->recovered - state->held[state->held_at];
  state->held[state->held_at] = state->recovered;
  state->held_at = state->held_at + 1 < state->ramp ? state->held_at + 1 : 0;
  state->cells_at_unity = state->recovered < 1 ? 0 : state->cells_at_unity + 1;
  if (state->cells_at_unity == state->ramp)
    state->held_sum = state->ramp;
  return (float)(state->held_sum / state->ramp);
}

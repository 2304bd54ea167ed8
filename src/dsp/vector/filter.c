#include "dsp/vector/lanes.h"

// `order` is a constant at each call, so the loops unroll and unused state costs nothing.
INLINE void filter_of_order(const cascade *system, cascade_state *state, const float *in,
                            float *out, size_t cells, size_t order) {
  size_t state_parts = (order + WIDTH - 1) / WIDTH;
  floats now[PARTS];
  memcpy(now, state->value, sizeof now);
  for (; cells; cells--, in += CELL, out += CELL) {
    floats output[PARTS] = {0}, next[PARTS] = {0};
    UNROLLED
    for (size_t i = 0; i < CELL; i++) {
      UNROLLED
      for (size_t p = 0; p < PARTS; p++) {
        if (p >= i / WIDTH)
          output[p] += load(system->input_to_output[i] + p * WIDTH) * in[i];
        if (p < state_parts)
          next[p] += load(system->input_to_state[i] + p * WIDTH) * in[i];
      }
    }
    UNROLLED
    for (size_t i = 0; i < order; i++) {
      float variable = now[i / WIDTH][i % WIDTH];
      UNROLLED
      for (size_t p = 0; p < PARTS; p++) {
        output[p] += load(system->state_to_output[i] + p * WIDTH) * variable;
        if (p < state_parts)
          next[p] += load(system->state_to_state[i] + p * WIDTH) * variable;
      }
    }
    UNROLLED
    for (size_t p = 0; p < PARTS; p++) {
      now[p] = next[p];
      store(out + p * WIDTH, output[p]);
    }
  }
  memcpy(state->value, now, sizeof now);
}

void KERNEL(filter)(const cascade *system, cascade_state *state, const float *in, float *out,
                    size_t cells) {
  if (system->order <= 2)
    filter_of_order(system, state, in, out, cells, 2);
  else if (system->order <= 4)
    filter_of_order(system, state, in, out, cells, 4);
  else if (system->order <= 8)
    filter_of_order(system, state, in, out, cells, 8);
  else
    filter_of_order(system, state, in, out, cells, CELL);
}

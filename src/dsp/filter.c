#include "dsp/filter.h"

#include <string.h>

section section_make(double hz, double q, int rate, double high, double band, double low) {
  return (section){tan(M_PI * hz / rate), 1 / q, high, band / q, low};
}

section section_bell(double hz, double q, double gain_db, int rate) {
  double root = db_to_gain(gain_db / 2);
  return section_make(hz, q * root, rate, 1, root * root, 1);
}

section section_high_shelf(double hz, double gain_db, int rate) {
  double root = db_to_gain(gain_db / 2);
  section shelf = section_make(hz, M_SQRT1_2, rate, root * root, root, 1);
  shelf.warped_corner *= sqrt(root);
  return shelf;
}

section section_band_pass(double hz, double q, int rate) {
  return section_make(hz, q, rate, 0, 1, 0);
}

double section_step(const section *filter, double state[2], double input) {
  double g = filter->warped_corner;
  double high =
      (input - (filter->damping + g) * state[0] - state[1]) / (1 + g * (g + filter->damping));
  double band = g * high + state[0], low = g * band + state[1];
  state[0] = g * high + band;
  state[1] = g * band + low;
  return filter->high * high + filter->band * band + filter->low * low;
}

// Runs the sections for one cell from a single unit: an input sample, or a state variable.
static void respond(const section *sections, int count, int unit_input, int unit_state,
                    float *output, float *state_after) {
  double state[CELL] = {0};
  if (unit_state >= 0)
    state[unit_state] = 1;
  for (int i = 0; i < CELL; i++) {
    double value = i == unit_input;
    for (ptrdiff_t s = 0; s < count; s++)
      value = section_step(&sections[s], state + 2 * s, value);
    output[i] = (float)value;
  }
  for (int i = 0; i < CELL; i++)
    state_after[i] = (float)state[i];
}

void cascade_design(cascade *system, const section *sections, int count) {
  memset(system, 0, sizeof *system);
  system->order = 2 * count;
  for (int i = 0; i < CELL; i++)
    respond(sections, count, i, -1, system->input_to_output[i], system->input_to_state[i]);
  for (int i = 0; i < system->order; i++)
    respond(sections, count, -1, i, system->state_to_output[i], system->state_to_state[i]);
}

cascade_state cascade_state_from_wrap(const cascade *system, const earshot_clip *clip, int channel,
                                      double seconds) {
  cascade_state state = {0};
  float chunk[CHUNK];
  for (ptrdiff_t at = -(ptrdiff_t)(seconds_to_frames(seconds, clip->rate) / CHUNK + 1) * CHUNK;
       at < 0; at += CHUNK) {
    clip_read_around(clip, channel, (earshot_loop){0, clip->frames}, at, CHUNK, chunk);
    kernels()->filter(system, &state, chunk, chunk, CHUNK / CELL);
  }
  return state;
}

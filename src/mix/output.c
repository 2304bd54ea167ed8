// The listening preset's compression and the ceiling, as one gain curve on true peaks.
#include "mix/mixer.h"

// Levels here are in octaves of amplitude.
#define DB_PER_OCTAVE 6.0206

// How much a level is brought down. `slope` is 1 - 1/ratio.
static float soft_knee(float over_threshold, float knee, float slope) {
  if (over_threshold <= -knee / 2)
    return 0;
  if (over_threshold >= knee / 2)
    return slope * over_threshold;
  return slope * (over_threshold + knee / 2) * (over_threshold + knee / 2) / (2 * knee);
}

static void compute_gains(mixer *state) {
  output_stage *output = &state->output;
  const listening_rule *listening = &state->rules->listening.items[state->listening];
  float knee = (float)(state->rules->limiter.knee_db / DB_PER_OCTAVE),
        slope = (float)(1 - 1 / listening->ratio);
  float ceiling = log2f((float)state->rules->limiter.ceiling),
        threshold = log2f((float)listening->threshold);
  float untouched = exp2f((slope > 0 ? MIN(threshold, ceiling) : ceiling) - knee / 2),
        peaks[BLOCK_CELLS] = {0};
  for (int c = 0; c < 2; c++)
    state->table->cell_peaks(output->detector, output->waiting[c] + output->delay - CELL,
                             BLOCK_CELLS, untouched, peaks);
  output->gains[0] = output->gains[BLOCK_CELLS];
  for (int cell = 0; cell < BLOCK_CELLS; cell++) {
    float needed = 1;
    if (peaks[cell] > untouched) {
      float level = log2f(peaks[cell]), reduction = soft_knee(level - threshold, knee, slope);
      needed = exp2f(-reduction - soft_knee(level - reduction - ceiling, knee, 1));
    }
    output->gains[cell + 1] = limiter_step(&output->computer, needed);
  }
}

void output_add(mixer *state, size_t stem, size_t channel, const float *samples, float gain,
                float slope) {
  output_stage *output = &state->output;
  state->table->add_scaled(samples, output->waiting[channel] + output->delay, BLOCK_CELLS, gain,
                           slope);
  if (state->tap.stems)
    state->table->add_scaled(samples, output->waiting[2 + 2 * stem + channel] + output->delay,
                             BLOCK_CELLS, gain, slope);
}

void output_limit(mixer *state) {
  output_stage *output = &state->output;
  uint64_t end = atomic_load_explicit(&state->end, memory_order_relaxed);
  size_t live = end && end < state->frame + BLOCK ? MAX(end, state->frame) - state->frame : BLOCK;
  for (size_t i = 0; live < BLOCK && i < output->plane_count; i++)
    memset(output->waiting[i] + output->delay + live, 0, (BLOCK - live) * sizeof(float));
  compute_gains(state);
  for (size_t i = 0; i < output->plane_count; i++) {
    float *line = output->waiting[i];
    state->table->apply_gains(line, output->ready[i], BLOCK_CELLS, output->gains, 1);
    memmove(line, line + BLOCK, output->delay * sizeof *line);
    memset(line + output->delay, 0, BLOCK * sizeof *line);
  }
}

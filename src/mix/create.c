// All of the mixer's allocation, kept apart from the code that renders.
#include "dsp/true_peak.h"
#include "mix/mixer.h"

#include <stdlib.h>

static bool create_output(mixer *state, int rate) {
  output_stage *output = &state->output;
  limiter_init(&output->computer, state->rules->limiter.lookahead_ms,
               state->rules->limiter.release_ms, rate);
  output->detector = true_peak_filter();
  // One cell for the detector to see past a cell, and one for the gain at a cell's far end.
  output->delay = (size_t)(limiter_delay(&output->computer) + 2) * CELL;
  output->plane_count = 2 + (state->tap.stems ? 2 * (state->rules->buses.count + 1) : 0);
  output->gains[BLOCK_CELLS] = 1;
  output->waiting = arena_alloc(&state->memory, output->plane_count, sizeof(float *));
  output->ready = arena_alloc(&state->memory, output->plane_count, sizeof(float *));
  float *samples = arena_alloc(&state->memory, output->plane_count,
                               (output->delay + (size_t)2 * BLOCK) * sizeof *samples);
  if (!output->waiting || !output->ready || !samples)
    return false;
  for (size_t i = 0; i < output->plane_count; i++, samples += output->delay + (size_t)2 * BLOCK) {
    output->ready[i] = samples;
    output->waiting[i] = samples + BLOCK;
  }
  // The delay's worth of silence that comes out first is skipped.
  state->handed_out = BLOCK + output->delay;
  return true;
}

// Pages that are never touched cost nothing, so an engine with no contacts or reverb pays none.
static bool create_physical(mixer *state) {
  const struct contact_rules *contacts = &state->physical->contacts;
  int bus = bus_named(state->rules, contacts->bus);
  state->contacts.bus = bus >= 0 ? bus : state->rules->default_bus[CATEGORY_SFX];
  state->contacts.bodies =
      arena_alloc(&state->memory, (size_t)contacts->pool, sizeof(ringing_body));
  state->contacts.active = arena_alloc(&state->memory, (size_t)contacts->pool, sizeof(uint32_t));
  state->room.memory_size = reverb_size(state->rate);
  state->room.memory = arena_alloc(&state->memory, state->room.memory_size, sizeof(float));
  if (state->room.memory)
    reverb_init(&state->room.network, state->room.memory, state->rate);
  return state->contacts.bodies && state->contacts.active && state->room.memory;
}

mixer *mixer_create(const mix_rules *rules, const physical_rules *physical, int rate, size_t slots,
                    mix_tap tap, earshot_error *error) {
  mixer *state = aligned_alloc(alignof(mixer), sizeof *state);
  if (state) {
    memset(state, 0, sizeof *state);
    state->rules = rules;
    state->physical = physical;
    state->rate = rate;
    state->table = kernels();
    state->tap = tap;
    state->glide_down = glide_step(rules->glide_down_ms, rate, BLOCK);
    state->glide_up = glide_step(rules->glide_up_ms, rate, BLOCK);
    state->output_gain = (float)db_to_gain(rules->output_gain_db);
    state->slots = arena_alloc(&state->memory, slots, sizeof *state->slots);
    state->active = arena_alloc(&state->memory, slots, sizeof *state->active);
    if (state->slots && state->active && create_output(state, rate) && create_physical(state) &&
        queue_reserve(&state->queue, 2 * slots))
      return state;
  }
  mixer_destroy(state);
  (void)fail_memory(error);
  return NULL;
}

void mixer_destroy(mixer *state) {
  if (!state)
    return;
  arena_free(&state->queue.memory);
  arena_free(&state->memory);
  free(state);
}

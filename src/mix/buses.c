// Density, ducking and stacking, and the sum of the buses.
#include "mix/mixer.h"

static float target_gain(const mixer *state, size_t index, int dense_voices) {
  const bus_rule *rule = &state->rules->buses.items[index];
  double gain = rule->gain * rule->listening_gain[state->listening],
         crowding = dense_voices / state->rules->density_free_voices;
  if (rule->density && crowding > 1)
    gain /= sqrt(crowding);
  if (rule->stacking && state->buses[index].voices > 1)
    gain /= sqrt(state->buses[index].voices);
  if (rule->ducked)
    gain *= state->duck;
  return state->silenced >> index & 1 ? 0 : (float)gain;
}

static void add_bus(mixer *state, size_t index, float from, float to) {
  mix_bus *bus = &state->buses[index];

  float scale = PCM_SCALE * state->output_gain, gain = from * scale,
        slope = (to - from) * scale / BLOCK;
  for (size_t c = 0; c < 2; c++)
    output_add(state, index, c, bus->samples[c], gain, slope);
  memset(bus->samples, 0, sizeof bus->samples);
  if (bus->sends && state->room.is_on)
    state->table->add_scaled(bus->send, state->room.input, BLOCK_CELLS, gain, slope);
  if (bus->sends)
    memset(bus->send, 0, sizeof bus->send);
  bus->used = bus->sends = false;
}

void buses_sum(mixer *state) {
  size_t count = state->rules->buses.count;
  int dense_voices = 0;
  for (size_t i = 0; i < count; i++)
    dense_voices += state->rules->buses.items[i].density ? state->buses[i].voices : 0;
  for (size_t i = 0; i < count; i++) {
    mix_bus *bus = &state->buses[i];
    float target = target_gain(state, i, dense_voices), from = state->frame ? bus->gain : target;
    bus->gain = from + (target - from) * (target < from ? state->glide_down : state->glide_up);
    if (bus->used)
      add_bus(state, i, from, bus->gain);
  }
}

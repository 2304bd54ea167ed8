// The ledger and the mixer both work a contact out with this, so they agree on when it ends.
#include "base/random.h"
#include "mix/physical.h"

static void insert_by_length(impact_modes *out, body_mode mode, uint32_t frames) {
  size_t at = out->count++;
  for (; at && out->frames[at - 1] < frames; at--) {
    out->modes[at] = out->modes[at - 1];
    out->frames[at] = out->frames[at - 1];
  }
  out->modes[at] = mode;
  out->frames[at] = frames;
}

void impact_excite(const physical_rules *rules, const impact *hit, int rate, impact_modes *out) {
  const struct contact_rules *how = &rules->contacts;
  size_t bodies = hit->materials[1] < 0 ? 1 : 2;
  // The softer body sets how long the two touch, and a shorter touch excites higher modes.
  double hardness = MIN(rules->materials.items[hit->materials[0]].hardness_hz,
                        rules->materials.items[hit->materials[bodies - 1]].hardness_hz);
  double corner = hardness * pow(hit->impulse, how->brightening),
         level = hit->impulse * db_to_gain(how->level_db) / sqrt((double)bodies);
  double silence = db_to_gain(how->silence_db) / MAX(hit->sides[0], hit->sides[1]);
  random_stream random = {hit->seed};
  out->count = 0;
  for (size_t body = 0; body < bodies; body++) {
    // The size is the first body's: the second is what it struck.
    double size = body ? 1 : hit->size;
    EACH(rest, rules->materials.items[hit->materials[body]].modes) {
      body_mode mode = {.hz = rest->hz / size * (1 + how->detune * random_between(&random, -1, 1))};
      mode.decay =
          rest->decay * sqrt(size) * (1 + how->decay_spread * random_between(&random, -1, 1));
      double touch = mode.hz / corner, air = hit->air_hz > 0 ? mode.hz / hit->air_hz : 0;
      mode.gain = rest->gain * level *
                  exp(how->gain_spread_db * random_between(&random, -1, 1) * (M_LN10 / 20)) /
                  sqrt((1 + touch * touch * touch * touch) * (1 + air * air));
      if (mode.gain > silence && mode.hz < 0.48 * rate)
        insert_by_length(
            out, mode, (uint32_t)(mode.decay * log(mode.gain / silence) / (3 * M_LN10) * rate) + 1);
    }
  }
}

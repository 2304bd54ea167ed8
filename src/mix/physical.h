// The "physical" section of a preset, and the modes that a contact sets ringing.
#ifndef EARSHOT_MIX_PHYSICAL_H
#define EARSHOT_MIX_PHYSICAL_H

#include "dsp/resonator.h"
#include "schema/preset.h"

enum { MATERIAL_MODES = 8, CONTACT_MODES = 2 * MATERIAL_MODES };

#define MAX_IMPULSE 16.0
#define MAX_SIZE 32.0
#define MAX_LOSS_DB 200.0
#define MAX_CORNER_HZ 1e6
#define MIN_DECAY_SECONDS 0.05
#define MAX_DECAY_SECONDS 30.0
#define MAX_REVERB_LEVEL 4.0
#define MAX_AIR 100.0

extern const field body_mode_fields[];

typedef struct material_rule {
  const char *name;
  double hardness_hz, absorption, transmission_db;
  LIST(body_mode) modes;
} material_rule;

typedef struct physical_rules {
  LIST(material_rule) materials;
  struct contact_rules {
    int pool;
    const char *bus;
    double level_db, silence_db, brightening, detune, decay_spread, gain_spread_db;
  } contacts;
  double air_hz_at_one_metre, change_ms;
  struct probe_rules {
    int rays, bounces;
    double per_second, reach_m, average_seconds, emitter_radius_m, wall_hz, reverb_level,
        reverb_damping, indoor_gain, indoor_hz;
    text_list outdoor_buses;
  } probe;
} physical_rules;

bool physical_rules_read(const earshot_preset *preset, physical_rules *rules, arena *memory,
                         earshot_error *error);

// All that decides how a contact sounds. It is small enough to send to the mixer.
typedef struct impact {
  uint64_t seed;
  int32_t materials[2]; // the second is -1 when there is none
  float impulse, size, air_hz, sides[2];
} impact;

typedef struct impact_modes {
  body_mode modes[CONTACT_MODES]; // longest heard first
  uint32_t frames[CONTACT_MODES]; // until each is too quiet to keep
  size_t count;
} impact_modes;

void impact_excite(const physical_rules *rules, const impact *hit, int rate, impact_modes *out);

#endif

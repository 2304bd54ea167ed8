// The "mix" section of a preset: buses, what moves their gains, and the output stage.
#ifndef EARSHOT_MIX_RULES_H
#define EARSHOT_MIX_RULES_H

#include "schema/preset.h"

enum { MAX_BUSES = 32 };

// What the reverb's return is called among the stems.
#define REVERB_STEM "reverb-return"

typedef enum category {
  CATEGORY_SFX,
  CATEGORY_VOICE,
  CATEGORY_AMBIENCE,
  CATEGORY_MUSIC,
  CATEGORY_COUNT
} category;

// The name after the last category is another spelling of ambience.
extern const char *const category_names[];

static inline category category_from_choice(category choice) {
  return choice == CATEGORY_COUNT ? CATEGORY_AMBIENCE : choice;
}

typedef struct named_number {
  const char *name;
  double value;
} named_number;

typedef struct bus_rule {
  const char *name;
  double gain;
  text_list prefixes;
  LIST(category) default_for, always_for;
  bool density, stacking, ducked;
  LIST(struct duck_rule {
    int min_priority;
    double gain;
  })
  ducks;
  LIST(named_number) listening;
  double *listening_gain; // for each listening preset
} bus_rule;

typedef struct listening_rule {
  const char *name;
  double threshold, ratio;
} listening_rule;

typedef struct mix_rules {
  double output_gain_db, glide_down_ms, glide_up_ms, density_free_voices;
  struct limiter_rule {
    double ceiling, knee_db, lookahead_ms, release_ms;
  } limiter;
  LIST(listening_rule) listening;
  text_list ignored_prefixes;
  LIST(bus_rule) buses;
  int default_bus[CATEGORY_COUNT];
  bool always[CATEGORY_COUNT]; // the category takes its bus whatever its id
} mix_rules;

bool mix_rules_read(const earshot_preset *preset, mix_rules *rules, arena *memory,
                    earshot_error *error);

// These give -1 when there is none.
int bus_named(const mix_rules *rules, const char *name);
int bus_for_id(const mix_rules *rules, const char *id);
int listening_named(const mix_rules *rules, const char *name);

const char *nearest_bus(const mix_rules *rules, const char *name);
const char *nearest_listening(const mix_rules *rules, const char *name);

// The gain to which a sound on this bus, at this priority, brings the ducked buses.
float bus_duck(const bus_rule *bus, int priority);

#endif

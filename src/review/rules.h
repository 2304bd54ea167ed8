// The "review" section of a preset.
#ifndef EARSHOT_REVIEW_RULES_H
#define EARSHOT_REVIEW_RULES_H

#include "schema/preset.h"

typedef struct delivery_rule {
  const char *name;
  double lufs, tolerance_lu, true_peak_db;
} delivery_rule;

typedef struct review_rules {
  double full_scale_spl, masked_below_db;
  struct diff_rules {
    double loudness_lu, margin_db; // the smallest changes that count
  } diff;
  LIST(delivery_rule) delivery;
} review_rules;

bool review_rules_read(const earshot_preset *preset, review_rules *rules, arena *memory,
                       earshot_error *error);

#endif

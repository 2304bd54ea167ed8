// The "check" section of a preset.
#ifndef EARSHOT_CHECK_RULES_H
#define EARSHOT_CHECK_RULES_H

#include "schema/preset.h"

#include <earshot/analysis.h>

#define CHECK_RULES(X)                                                                             \
  X(missing_file)                                                                                  \
  X(unreadable_file)                                                                               \
  X(path_case)                                                                                     \
  X(unlisted_file)                                                                                 \
  X(duplicate_id)                                                                                  \
  X(duplicate_alias)                                                                               \
  X(unknown_resource)                                                                              \
  X(unbound_cue)                                                                                   \
  X(silent_cue)                                                                                    \
  X(unloadable_pool)                                                                               \
  X(missing_provenance)                                                                            \
  X(over_full_scale)                                                                               \
  X(leading_silence)                                                                               \
  X(boundary_click)                                                                                \
  X(loop_click)                                                                                    \
  X(target_out_of_reach)                                                                           \
  X(bed_rate)                                                                                      \
  X(bed_too_bright)                                                                                \
  X(pcm_budget)                                                                                    \
  X(never_fired)                                                                                   \
  X(dead_rule)                                                                                     \
  X(stale_recipe)

#define RULE_CONSTANT(name) RULE_##name,
typedef enum check_rule { CHECK_RULES(RULE_CONSTANT) CHECK_RULE_COUNT } check_rule;

typedef enum severity { SEVERITY_OFF, SEVERITY_WARNING, SEVERITY_ERROR } severity;

extern const char *const check_rule_names[], *const severity_names[];

typedef struct check_rules {
  severity rules[CHECK_RULE_COUNT];
  double silence_db, leading_silence_ms, boundary_step_db, click_seam, bed_margin_db;
  earshot_band bed_body, bed_presence;
} check_rules;

bool check_rules_read(const earshot_preset *preset, check_rules *rules, earshot_error *error);

#endif

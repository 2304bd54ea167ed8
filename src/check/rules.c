#include "check/rules.h"

#define RULE_NAME(name) #name,
const char *const check_rule_names[] = {CHECK_RULES(RULE_NAME) NULL};
const char *const severity_names[] = {"off", "warning", "error", NULL};

#define SEVERITY_FIELD(name)                                                                       \
  {.key = #name,                                                                                   \
   .offset = RULE_##name * sizeof(severity),                                                       \
   .type = FIELD_CHOICE,                                                                           \
   .choices = severity_names},
static const field severity_fields[] = {CHECK_RULES(SEVERITY_FIELD){0}};

static const field check_fields[] = {{OBJECT_FIELD(check_rules, rules, severity_fields)},
                                     {NUMBER_FIELD(check_rules, silence_db, -150, 0)},
                                     {NUMBER_FIELD(check_rules, leading_silence_ms, 0, 1e6)},
                                     {NUMBER_FIELD(check_rules, boundary_step_db, -150, 0)},
                                     {NUMBER_FIELD(check_rules, click_seam, 0, 1000)},
                                     {NUMBER_FIELD(check_rules, bed_margin_db, -100, 100)},
                                     {RANGE_FIELD(check_rules, bed_body, 1, 24000)},
                                     {RANGE_FIELD(check_rules, bed_presence, 1, 24000)},
                                     {0}};

bool check_rules_read(const earshot_preset *preset, check_rules *rules, earshot_error *error) {
  return preset_read(preset, "check", check_fields, rules, NULL, error);
}

#include "review/rules.h"

static const field delivery_fields[] = {
    {NUMBER_FIELD(delivery_rule, lufs, -70, 0), .required = true},
    {NUMBER_FIELD(delivery_rule, tolerance_lu, 0, 70), .required = true},
    {NUMBER_FIELD(delivery_rule, true_peak_db, -70, 20), .required = true},
    {0}};

static const field diff_fields[] = {{NUMBER_FIELD(struct diff_rules, loudness_lu, 0.001, 100)},
                                    {NUMBER_FIELD(struct diff_rules, margin_db, 0.001, 100)},
                                    {0}};

static const field review_fields[] = {
    {NUMBER_FIELD(review_rules, full_scale_spl, 40, 140)},
    {NUMBER_FIELD(review_rules, masked_below_db, -60, 60)},
    {OBJECT_FIELD(review_rules, diff, diff_fields)},
    {MAP_FIELD(review_rules, delivery, OBJECT_ITEM(delivery_fields))},
    {0}};

bool review_rules_read(const earshot_preset *preset, review_rules *rules, arena *memory,
                       earshot_error *error) {
  return preset_read(preset, "review", review_fields, rules, memory, error);
}

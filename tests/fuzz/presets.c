// A preset laid over the defaults, and then the reader of every section.
#include "batch/import.h"
#include "check/rules.h"
#include "director/rules.h"
#include "engine/rules.h"
#include "fuzz/fuzz.h"
#include "master/profile.h"
#include "mix/physical.h"
#include "review/rules.h"

// A failure in one does not stop the rest: the library reads only the sections that it needs.
static void read_sections(const earshot_preset *preset, earshot_error *error) {
  arena memory = {0};
  mastering_rules_read(preset, &(mastering_rules){0}, &memory, error);
  mix_rules_read(preset, &(mix_rules){0}, &memory, error);
  engine_rules_read(preset, &(engine_rules){0}, &memory, error);
  rule_set_read(preset, &(rule_set){0}, &memory, error);
  check_rules_read(preset, &(check_rules){0}, error);
  physical_rules_read(preset, &(physical_rules){0}, &memory, error);
  review_rules_read(preset, &(review_rules){0}, &memory, error);
  import_rules_read(preset, &(import_rules){0}, error);
  arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  json_t *overrides = parse_input(bytes, size);
  earshot_preset *preset = overrides ? preset_overlay(NULL, overrides, INPUT_NAME, &error) : NULL;
  json_decref(overrides);
  if (preset)
    read_sections(preset, &error);
  earshot_preset_destroy(preset);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}

// A scenario and its expectations. It is not played, since that would open its library.
#include "fuzz/fuzz.h"
#include "review/expect.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  scenario story;
  if (scenario_read(&story, parse_input(bytes, size), INPUT_NAME, &error))
    expectations_read(&story, size % 2 ? "console" : NULL, &(expectation_list){0}, &story.memory,
                      &error);
  scenario_free(&story);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}

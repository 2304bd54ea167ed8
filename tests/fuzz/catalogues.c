// One document serves as both catalogues, since each passes over the other's key.
#include "cue/cues.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  manifest files;
  cue_sheet sheet = {0};
  if (manifest_read(&files, parse_input(bytes, size), INPUT_NAME, &quiet_log, &error))
    cue_sheet_read(&sheet, json_incref(files.document), INPUT_NAME, &files, &quiet_log, &error);
  cue_sheet_free(&sheet);
  manifest_free(&files);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}

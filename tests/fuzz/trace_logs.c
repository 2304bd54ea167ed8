// A playtest's log, read against a small library.
#include "fuzz/fuzz.h"
#include "scenario/trace_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static library source;
  earshot_error error;
  earshot_config config = library_in_memory();
  if (!source.files.document && !library_open(&source, &config, &error))
    abort();
  FILE *stream = open_input(bytes, size);
  json_decref(trace_log_events(stream, INPUT_NAME, &source, &error));
  fclose(stream);
  return 0;
}

#include "base/file.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/options.h"
#include "scenario/trace_log.h"
#include "schema/document.h"

static bool convert(const options *given, const library *source, arena *memory,
                    earshot_error *error) {
  const char *log = given->operands[0],
             *inputs[] = {log, source->files.file, source->sheet.file ? source->sheet.file : log};
  for (size_t i = 0; i < COUNT(inputs); i++)
    if (path_same_file(inputs[i], given->output))
      return fail(error, EARSHOT_ERROR_INVALID, "writing %s would replace an input", given->output);
  const char *folder = path_folder(memory, given->output);
  FILE *stream = folder || fail_memory(error) ? input_open(log, error) : NULL;
  if (!stream)
    return false;
  json_t *events = trace_log_events(stream, log, source, error);
  fclose(stream);
  bool written = events && make_folders(folder, error);
  json_t *story = written ? json_pack("{sisosbsO}", "version", 1, "library",
                                      json_text(path_from(memory, folder, given->library)),
                                      "allow_unknown", true, "events", events)
                          : NULL;
  written = written && document_save(story, given->output, error);
  if (written)
    console_note("%zu events written to %s", json_array_size(events), given->output);
  json_decref(story);
  json_decref(events);
  return written;
}

static int run(const options *given) {
  if (!given->output || !given->library)
    return usage_error(&convert_command,
                       "give the game's library with --library, and a scenario to write with -o");
  library source;
  earshot_error error;
  bool converted =
      library_open(&source, &(earshot_config){.library = given->library, .log = console_log},
                   &error) &&
      convert(given, &source, &source.memory, &error);
  library_close(&source);
  return converted ? 0 : console_fail(&error);
}

const command convert_command = {"convert",
                                 "LOG --library DIR -o SCENARIO",
                                 "Turn a playtest's trace log into a scenario",
                                 "output library quiet",
                                 1,
                                 1,
                                 run};

// Which cues the game fires: by its source code, or by the summaries of its runs.
#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "check/check.h"
#include "codec/codec.h"
#include "schema/document.h"

#include <ctype.h>

typedef struct search {
  inspection *state;
  earshot_error *error;
} search;

typedef struct word {
  char text[256];
  size_t length;
} word;

static void extend_or_end(inspection *state, word *token, int byte, bool ends) {
  if (!ends) {
    token->text[MIN(token->length, sizeof token->text - 1)] = (char)byte;
    token->length++;
    return;
  }
  token->text[MIN(token->length, sizeof token->text - 1)] = '\0';
  const cue *entry = token->length ? cue_find(&state->sheet, token->text) : NULL;
  if (entry)
    state->wiring[entry - state->sheet.cues.items].fired = true;
  token->length = 0;
}

// An id counts when it is a whole word, or all that stands between two quotes.
static bool scan_source(void *context, const char *path, const char *relative) {
  const search *scan = context;
  if (codec_knows_extension(path) || strcmp(path_name(path), CUES_FILE) == 0 ||
      strcmp(path_name(path), MANIFEST_FILE) == 0)
    return true;
  FILE *stream = input_open(path, scan->error);
  if (!stream)
    return *relative;
  word bare = {0}, quoted = {0};
  for (int byte = 1; byte > 0;) {
    byte = getc_unlocked(stream);
    extend_or_end(scan->state, &bare, byte,
                  byte <= 0 || !(isalnum(byte) || byte >= 0x80 || strchr("._-", byte)));
    extend_or_end(scan->state, &quoted, byte, byte <= 0 || strchr("\"'`\n", byte));
  }
  fclose(stream);
  return true;
}

static bool read_summary(inspection *state, const char *path, earshot_error *error) {
  json_t *summary = document_load(path, error), *cues = json_object_get(summary, "cues");
  bool valid = summary && (json_is_object(cues) ||
                           fail(error, EARSHOT_ERROR_INVALID,
                                "%s: expected a summary, with an object \"cues\"", path));
  for (size_t i = 0; valid && i < state->sheet.cues.count; i++) {
    const json_t *counts = json_object_get(cues, state->sheet.cues.items[i].id);
    state->wiring[i].fired |= json_number_value(json_object_get(counts, "requests")) > 0;
    state->wiring[i].heard |= json_number_value(json_object_get(counts, "accepted")) > 0;
  }
  json_decref(summary);
  return valid;
}

static bool pass_over(void *context, const char *path, const char *relative,
                      const earshot_error *cause) {
  (void)path, (void)relative;
  log_warning(((search *)context)->state->options->batch.log, "%s", cause->message);
  return true;
}

bool check_usage(inspection *state, earshot_error *error) {
  const check_options *options = state->options;
  EACH(path, options->sources)
    if (!walk_folder(
            &(walker){&state->memory, &(search){state, error}, NULL, scan_source, pass_over}, *path,
            error))
      return false;
  EACH(path, options->summaries)
    if (!read_summary(state, *path, error))
      return false;
  for (size_t i = 0;
       (options->sources.count || options->summaries.count) && i < state->sheet.cues.count; i++)
    if (!state->wiring[i].fired)
      add_problem(state, RULE_never_fired, state->sheet.cues.items[i].id, state->sheet.file, "%s",
                  options->sources.count ? "no source file names it" : "no run asked for it");
  return true;
}

// The wiring table and the credits.
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "check/check.h"
#include "schema/document.h"

#include <stdlib.h>
#include <strings.h>

static void write_row(FILE *stream, bool csv, const char *const cells[], size_t count) {
  if (!csv)
    write_markdown_row(stream, cells, count);
  for (size_t i = 0; csv && i < count; i++) {
    write_csv_field(stream, cells[i]);
    fputs(i + 1 < count ? "," : "\r\n", stream);
  }
}

static const char *answer(bool known, bool yes) {
  return !known ? "unknown" : yes ? "yes" : "no";
}

bool write_wiring(const inspection *state, const char *path, earshot_error *error) {
  output_file file;
  if (!output_open(&file, path, error))
    return false;
  bool csv = strcasecmp(path_extension(path), ".csv") == 0,
       has_runs = state->options->summaries.count;
  const char *const headings[] = {"cue", "declared", "fired", "loaded", "heard"};
  write_row(file.stream, csv, headings, COUNT(headings));
  if (!csv)
    fputs("| --- | --- | --- | --- | --- |\n", file.stream);
  for (size_t i = 0; i < state->sheet.cues.count; i++) {
    const cue *entry = &state->sheet.cues.items[i];
    const wiring *wired = &state->wiring[i];
    char loaded[64];
    snprintf(loaded, sizeof loaded, "%zu of %zu", wired->loadable, entry->resources.count);
    const char *const cells[] = {entry->id, importance_names[entry->importance],
                                 answer(has_runs || state->options->sources.count, wired->fired),
                                 loaded, answer(has_runs, wired->heard)};
    write_row(file.stream, csv, cells, COUNT(cells));
  }
  return output_close(&file, true, error);
}

typedef struct credit {
  json_t *provenance;
  text_list paths;
} credit;

static void write_provenance(FILE *stream, json_t *value) {
  const char *key, *separator = "";
  json_t *item;
  size_t index;
  if (json_is_string(value))
    write_markdown_text(stream, json_string_value(value));
  if (json_is_number(value))
    fprintf(stream, "%.15g", json_number_value(value));
  if (json_is_boolean(value))
    fputs(json_is_true(value) ? "yes" : "no", stream);
  json_array_foreach(value, index, item) {
    fputs(index ? ", " : "", stream);
    write_provenance(stream, item);
  }
  json_object_foreach(value, key, item) {
    fputs(separator, stream);
    write_markdown_text(stream, key);
    fputs(": ", stream);
    write_provenance(stream, item);
    separator = "; ";
  }
}

// Files with the same provenance are listed together.
bool write_credits(inspection *state, const char *path, earshot_error *error) {
  name_index by_text = {0};
  LIST(credit *) credits = {0};
  EACH(entry, state->tracks->tracks) {
    char *dumped = entry->provenance
                       ? json_dumps(entry->provenance, JSON_ENCODE_ANY | JSON_SORT_KEYS)
                       : strdup("");
    const char *key = dumped ? arena_print(&state->memory, "%s", dumped) : NULL, **listed = NULL;
    free(dumped);
    credit *shared = key ? name_index_intern(&by_text, &state->memory, key, sizeof *shared) : NULL,
           **slot = shared && !shared->paths.count ? LIST_ADD(&state->memory, &credits) : &shared;
    if (!shared || !slot || !(listed = LIST_ADD(&state->memory, &shared->paths)))
      return fail_memory(error);
    *slot = shared;
    *listed = entry->path;
    shared->provenance = entry->provenance;
  }
  output_file file;
  if (!output_open(&file, path, error))
    return false;
  fputs("# Audio credits\n", file.stream);
  EACH(shared, credits) {
    fputs((*shared)->provenance ? "\n## " : "\n## No provenance recorded", file.stream);
    write_provenance(file.stream, (*shared)->provenance);
    fputs("\n\n", file.stream);
    EACH(listed, (*shared)->paths) {
      fputs("- ", file.stream);
      write_markdown_text(file.stream, *listed);
      fputc('\n', file.stream);
    }
  }
  return output_close(&file, true, error);
}

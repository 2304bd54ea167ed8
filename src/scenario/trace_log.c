#include "scenario/trace_log.h"

#include "base/text.h"
#include "scenario/scenario.h"
#include "schema/document.h"

#include <stdlib.h>

#define LINE_MARK "audio cue ["

// A clock that goes back further than this has been reset, rather than read by two threads.
#define RESET_SECONDS 0.5

typedef struct log_line {
  double seconds, position[3];
  const char *mode, *cue, *outcome;
} log_line;

// Ends the text at `mark`, and steps past it. NULL if there is no such mark.
static char *cut_at(char **text, const char *mark) {
  char *start = *text, *found = start ? strstr(start, mark) : NULL;
  *text = found ? found + strlen(mark) : NULL;
  if (found)
    *found = '\0';
  return found ? start : NULL;
}

static double number_before(char **text, const char *mark) {
  const char *digits = cut_at(text, mark);
  return digits ? text_to_number(digits) : NAN;
}

static bool parse_line(char *text, log_line *line) {
  *line = (log_line){.seconds = number_before(&text, "s ")};
  bool placed = text && strcspn(text, " ") < strcspn(text, "]");
  line->mode = cut_at(&text, placed ? " " : "] ");
  for (int i = 0; placed && i < 3; i++)
    line->position[i] = number_before(&text, i < 2 ? "," : "] ");
  line->cue = cut_at(&text, " -> ");
  if (!cut_at(&text, ": ") || !line->cue || !*line->cue)
    return false;
  line->outcome = text;
  return line->seconds >= 0 &&
         fabs(line->position[0]) + fabs(line->position[1]) + fabs(line->position[2]) < 1e7;
}

static json_t *listener_json(const log_line *line) {
  if (strcmp(line->mode, "none") == 0)
    return json_null();
  return json_pack("{s[fff]so}", "position", line->position[0], line->position[1],
                   line->position[2], "mode", json_text(line->mode));
}

// The log does not say who owned an event or where it was, so those two drops are written in.
static json_t *request_json(const log_line *line, double at, const library *source) {
  const track *entry =
      cue_find(&source->sheet, line->cue) ? NULL : manifest_find(&source->files, line->cue);
  json_t *step = json_pack("{soso}", "at", json_rounded(at, 6),
                           !entry                              ? "cue"
                           : entry->category == CATEGORY_MUSIC ? "music"
                                                               : "sound",
                           json_text(line->cue));
  if (entry && entry->category == CATEGORY_AMBIENCE)
    step = json_with(step, "loop", json_true());
  if (text_starts_with(line->outcome, "audience_filtered"))
    step = json_with(step, "owner", json_integer(2));
  return text_starts_with(line->outcome, "muted") ? json_with(step, "volume", json_integer(0))
                                                  : step;
}

json_t *trace_log_events(FILE *stream, const char *name, const library *source,
                         earshot_error *error) {
  json_t *events = json_array(), *listener = json_null();
  char *text = NULL;
  size_t room = 0, number = 0;
  double offset = 0, latest = 0;
  const char *problem = NULL;
  while (events && !problem && getline(&text, &room, stream) >= 0) {
    number++;
    char *mark = strstr(text, LINE_MARK);
    log_line line;
    if (!mark)
      continue;
    if (!parse_line(mark + strlen(LINE_MARK), &line)) {
      // A game that crashes leaves half a line at the end.
      problem = feof(stream) ? NULL
                             : "expected \"audio cue [TIMEs MODE X,Y,Z] CUE -> RESOURCE: OUTCOME\"";
      continue;
    }
    offset += line.seconds < latest - RESET_SECONDS ? latest : 0;
    latest = line.seconds;
    if (offset + latest > MAX_SCENARIO_SECONDS)
      problem = "it runs past the limit of 24 hours";
    json_t *now = listener_json(&line);
    if (!json_equal(now, listener))
      events = json_with_item(
          events, json_pack("{sosO}", "at", json_rounded(offset + latest, 6), "listener", now));
    json_decref(listener);
    listener = now;
    events = json_with_item(events, request_json(&line, offset + latest, source));
  }
  free(text);
  json_decref(listener);
  if (!problem && json_array_size(events) && !ferror(stream))
    return events;
  if (problem)
    error_set(error, EARSHOT_ERROR_INVALID, "%s:%zu: %s", name, number, problem);
  else if (events && !ferror(stream))
    error_set(error, EARSHOT_ERROR_INVALID,
              "%s: no line holds \"" LINE_MARK "\"; the log must be UTF-8 text", name);
  else
    error_set_system(error, "read", name);
  json_decref(events);
  return NULL;
}

#include "cli/summary.h"

#include "cli/console.h"
#include "schema/document.h"

#include <stdlib.h>

playback_options playback_options_from(const options *given) {
  return (playback_options){.preset = given->preset,
                            .listening = given->listening,
                            .library = given->library,
                            .seed = given->seed,
                            .workers = given->jobs,
                            .log = console_log};
}

static long long count_of(const json_t *counts, const char *key) {
  return json_integer_value(json_object_get(counts, key));
}

static const char *level_of(const json_t *object, const char *key, char text[32]) {
  const json_t *value = json_object_get(object, key);
  return level_text(json_is_number(value) ? json_number_value(value) : NAN, text);
}

static void print_counts(const char *name, const json_t *counts) {
  printf("%8lld %8lld %6lld  %s", count_of(counts, "requests"), count_of(counts, "accepted"),
         count_of(counts, "stolen"), name);
  const char *reason, *separator = "  (dropped: ";
  json_t *count, *dropped = json_object_get(counts, "dropped");
  json_object_foreach(dropped, reason, count) {
    printf("%s%lld %s", separator, json_integer_value(count), reason);
    separator = ", ";
  }
  fputs(json_object_size(dropped) ? ")" : "", stdout);
  const char *masker = json_string_value(json_object_get(json_object_get(counts, "masker"), "cue"));
  if (json_is_null(json_object_get(counts, "median_margin_db")))
    printf("  (half of its sounds or more never sounded)");
  else if (json_is_null(json_object_get(counts, "margin_db")))
    printf("  (margin: median %s dB; one at least never sounded)",
           level_of(counts, "median_margin_db", (char[32]){0}));
  else if (json_object_get(counts, "margin_db"))
    printf("  (margin: median %s dB, worst %s dB%s%s)",
           level_of(counts, "median_margin_db", (char[32]){0}),
           level_of(counts, "margin_db", (char[32]){0}), masker ? " against " : "",
           masker ? masker : "");
  printf("%s\n",
         count_of(counts, "requests") && !count_of(counts, "accepted") ? "  NEVER HEARD" : "");
}

static void print_table(json_t *summary) {
  puts("requests accepted stolen  cue");
  const char *id;
  json_t *counts, *output = json_object_get(summary, "output");
  json_object_foreach(json_object_get(summary, "cues"), id, counts)
    print_counts(id, counts);
  print_counts("in all", summary);
  char texts[3][32];
  printf("%.2f s, ", (double)count_of(output, "frames") / (double)count_of(output, "rate"));
  if (json_object_get(summary, "underruns"))
    printf("%lld late commands, %lld underruns\n", count_of(summary, "late_commands"),
           count_of(summary, "underruns"));
  else
    printf("%s LUFS, range %s LU, %s dBTP\n", level_of(output, "lufs", texts[0]),
           level_of(output, "lra", texts[1]), level_of(output, "true_peak_db", texts[2]));
}

int print_summary(json_t *summary, const options *given) {
  if (!summary)
    return console_fail(&(earshot_error){EARSHOT_ERROR_MEMORY, "out of memory"});
  if (given->json)
    document_print(summary, stdout);
  else if (!given->quiet)
    print_table(summary);
  json_decref(summary);
  return EXIT_SUCCESS;
}

#include "review/diff.h"
#include "base/escape.h"
#include "base/parallel.h"
#include "cli/console.h"
#include "cli/summary.h"

#include <stdlib.h>

static const char *text_of(const json_t *change, const char *key) {
  const char *text = json_string_value(json_object_get(change, key));
  return text ? text : "";
}

static const char *value_of(const json_t *change, const char *key, char text[32]) {
  const json_t *value = json_object_get(change, key);
  snprintf(text, 32, "%.10g", round(json_number_value(value) * 10) / 10 + 0.0);
  return json_is_null(value) ? "silent" : text;
}

static void print_change(const json_t *change, bool markdown) {
  char before[32], after[32];
  const char *cells[] = {text_of(change, "kind"),          text_of(change, "name"),
                         text_of(change, "quantity"),      value_of(change, "before", before),
                         value_of(change, "after", after), text_of(change, "note")};
  if (markdown) {
    write_markdown_row(stdout, cells, COUNT(cells));
    return;
  }
  if (strcmp(cells[0], "mix") != 0)
    printf("%s ", cells[0]);
  printf("%s: %s %s -> %s%s%s\n", cells[1], cells[2], cells[3], cells[4], *cells[5] ? "; " : "",
         cells[5]);
}

static int print_changes(json_t *changes, const options *given) {
  json_t *document = json_with(json_object(), "changes", changes), *change;
  if (!document)
    return console_fail(&(earshot_error){EARSHOT_ERROR_MEMORY, "out of memory"});
  size_t count = json_array_size(changes), index;
  if (given->json)
    document_print(document, stdout);
  else if (!count && !given->quiet)
    puts("No cue's outcomes or margins have changed, and nor has any loudness.");
  else if (given->markdown)
    puts("### Changes to the mix\n\n| | Name | What | Before | After | For example |\n| --- | --- "
         "| --- | ---: | ---: | --- |");
  json_array_foreach(changes, index, change)
    if (!given->json && !given->quiet)
      print_change(change, given->markdown);
  json_decref(document);
  return count ? EXIT_FAILED : EXIT_SUCCESS;
}

typedef struct side {
  scenario story;
  review_options wanted;
  review heard;
  earshot_error error;
  bool ran;
} side;

static void run_side(void *sides, size_t index, int worker) {
  (void)worker;
  side *own = (side *)sides + index;
  own->ran = review_run(&own->heard, &own->story, &own->wanted, &own->error);
}

static int run(const options *given) {
  if (given->operand_count == 1 && !given->to_library && !given->to_preset)
    return usage_error(&diff_command, "give a second scenario, --to-library or --to-preset");
  if (given->json && given->markdown)
    return usage_error(&diff_command,
                       "--json and --markdown both print to standard output; give one");
  clip_cache cache = CLIP_CACHE_INIT;
  earshot_error error;
  earshot_preset *other = given->to_preset ? earshot_preset_load(given->to_preset, &error) : NULL;
  side *sides = calloc(2, sizeof *sides);
  bool ran = (other || !given->to_preset) && (sides || fail_memory(&error));
  for (size_t i = 0; ran && i < 2; i++) {
    sides[i].wanted = (review_options){.render = {.playback = playback_options_from(given),
                                                  .progress = i ? console_progress : NULL},
                                       .margins = true,
                                       .bus_levels = true};
    playback_options *playing = &sides[i].wanted.render.playback;
    playing->cache = &cache;
    if (i && other)
      playing->preset = other;
    if (i && given->to_library)
      playing->library = given->to_library;
    ran = scenario_load(&sides[i].story, given->operands[i * (given->operand_count - 1)], &error);
    // Expectations play no part, and one library may lack a cue that they name.
    sides[i].story.expect = NULL;
    sides[i].story.allow_unknown |= given->to_library != NULL;
  }
  if (ran) {
    parallel_for(2, given->jobs, run_side, sides);
    ran = sides[0].ran && sides[1].ran;
    error = sides[sides[0].ran].error;
  }
  int status = ran ? print_changes(review_diff(&sides[0].heard, &sides[1].heard), given)
                   : console_fail(&error);
  for (int i = 0; sides && i < 2; i++) {
    review_free(&sides[i].heard);
    scenario_free(&sides[i].story);
  }
  free(sides);
  earshot_preset_destroy(other);
  cache_free(&cache);
  return status;
}

const command diff_command = {
    "diff",
    "SCENARIO [SCENARIO]",
    "Show what changed in the mix",
    "library to-library to-preset seed listening markdown preset jobs json quiet",
    1,
    2,
    run};

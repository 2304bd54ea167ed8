#include "base/escape.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/junit.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "review/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct trial {
  const scenario *story;
  int64_t seed;
  bool is_first;
  json_t *verdicts; // NULL if it could not be run
  earshot_error error;
} trial;

typedef struct campaign {
  const options *given;
  clip_cache cache;
  arena memory;
  LIST(scenario) stories;
  LIST(trial) trials;
  json_t *runs;
  bool junit_is_input;
} campaign;

static void run_trial(void *context, size_t index, int worker) {
  (void)worker;
  campaign *all = context;
  trial *one = &all->trials.items[index];
  review_options wanted = {.render.playback = playback_options_from(all->given),
                           .judges = true,
                           .delivery = all->given->delivery};
  playback_options *playing = &wanted.render.playback;
  playing->seed = one->seed;
  playing->cache = &all->cache;
  playing->workers = 1;
  if (!one->is_first)
    playing->log = (earshot_log){0};
  review heard;
  one->error = (earshot_error){EARSHOT_ERROR_MEMORY, "out of memory"};
  if (review_run(&heard, one->story, &wanted, &one->error))
    one->verdicts = review_verdicts(&heard);
  review_free(&heard);
}

// Reads a scenario, and loads its tracks on every core before its seeds run on one each.
static bool add_scenario(campaign *all, const char *path, earshot_error *error) {
  const options *given = all->given;
  scenario *story = &all->stories.items[all->stories.count++];
  playback_options loading = playback_options_from(given);
  loading.cache = &all->cache;
  loading.log = (earshot_log){0};
  playback run = {0};
  bool loaded = scenario_load(story, path, error) && playback_open(&run, story, &loading, error);
  if (given->junit && (path_same_file(given->junit, path) ||
                       (run.engine && !playback_may_write(&run, given->junit, NULL))))
    all->junit_is_input = true;
  playback_close(&run);
  for (int i = 0; loaded && i < MAX(given->seeds, 1); i++) {
    trial *added = LIST_ADD(&all->memory, &all->trials);
    if (!added)
      return fail_memory(error);
    // The scenario's own seed is left for it to give, since it may not fit on a command line.
    *added =
        (trial){.story = story,
                .seed = given->seed < 0 && i == 0
                            ? -1
                            : (int64_t)(((given->seed < 0 ? story->seed : (uint64_t)given->seed) +
                                         (uint64_t)i) &
                                        INT32_MAX),
                .is_first = i == 0};
  }
  if (loaded && !json_array_size(story->expect) && !given->delivery)
    log_warning(&console_log, "%s expects nothing, so it only has to render", path);
  return loaded;
}

static uint64_t seed_of(const trial *one) {
  return one->seed < 0 ? one->story->seed : (uint64_t)one->seed;
}

static const char *command_for(campaign *all, const trial *one) {
  const options *given = all->given;
  const pair extras[] = {{"--library", given->library},
                         {"--preset", given->preset_path},
                         {"--listening", given->listening},
                         {"--delivery", given->delivery}};
  char text[4 * PATH_MAX] = "";
  FILE *stream = fmemopen(text, sizeof text - 1, "w");
  if (!stream)
    return NULL;
  fputs(*one->story->path == '-' ? "earshot test ./" : "earshot test ", stream);
  write_shell_word(stream, one->story->path);
  if (seed_of(one) <= INT32_MAX)
    fprintf(stream, " --seed %" PRIu64, seed_of(one));
  for (size_t i = 0; i < COUNT(extras); i++) {
    if (!extras[i].value)
      continue;
    fprintf(stream, " %s ", extras[i].key);
    write_shell_word(stream, extras[i].value);
  }
  fclose(stream);
  return arena_print(&all->memory, "%s", text);
}

// Each failure with its reasons indented below it, then the command that repeats it. "" if none.
static const char *failures_of(campaign *all, const trial *one) {
  const char *text = one->verdicts ? "" : arena_print(&all->memory, "  %s\n", one->error.message);
  size_t index;
  json_t *verdict;
  json_array_foreach(one->verdicts, index, verdict) {
    if (!text || json_is_true(json_object_get(verdict, "passed")))
      continue;
    text = arena_print(&all->memory, "%s  %s: ", text,
                       json_string_value(json_object_get(verdict, "subject")));
    for (const char *line = json_string_value(json_object_get(verdict, "message")), *indent = "";
         text && *line; indent = "    ") {
      size_t length = strcspn(line, "\n");
      text = arena_print(&all->memory, "%s%s%.*s\n", text, indent, (int)length, line);
      line += length + (line[length] != '\0');
    }
  }
  const char *again = text && *text ? command_for(all, one) : "";
  return !text || !again ? NULL
         : *text         ? arena_print(&all->memory, "%s  to repeat: %s\n", text, again)
                         : "";
}

// A seed too large for JSON's integers is text, as it is in a scenario.
static json_t *seed_json(uint64_t seed) {
  return seed > INT64_MAX ? json_sprintf("%" PRIu64, seed) : json_integer((json_int_t)seed);
}

// Takes over `seed`.
static void add_run(campaign *all, const junit_case *test, json_t *seed, const char *again,
                    const char *problem, json_t *verdicts) {
  all->runs = json_with_item(
      all->runs, json_pack("{sososbsososO?}", "scenario", json_text(test->group), "seed", seed,
                           "passed", !test->failed, "command", json_text(again), "error",
                           json_text(problem), "expectations", verdicts));
}

static int report(campaign *all, junit_cases *cases) {
  const options *given = all->given;
  size_t unloadable = cases->count, failed = unloadable;
  int status = EXIT_SUCCESS;
  bool all_seeds_pass = true;
  EACH(one, all->trials) {
    const char *failures = failures_of(all, one);
    junit_case *test = LIST_ADD(&all->memory, cases);
    const char *name = arena_print(&all->memory, "seed %" PRIu64, seed_of(one));
    if (!failures || !test || !name)
      continue;
    *test = (junit_case){one->story->path, name, *failures ? failures : NULL, *failures};
    failed += test->failed;
    status =
        MAX(status, !one->verdicts && one->error.status == EARSHOT_ERROR_INVALID ? EXIT_USAGE
                                                                                 : test->failed);
    if (!one->verdicts && given->json)
      console_error("%s", one->error.message);
    if (test->failed && !given->json)
      printf("FAIL %s, %s\n%s", one->story->path, name, failures);
    all_seeds_pass = (one->is_first || all_seeds_pass) && !test->failed;
    bool is_last = one + 1 == all->trials.items + all->trials.count || one[1].is_first;
    if (!given->json && !given->quiet && is_last && all_seeds_pass)
      printf("ok   %s, %s: %zu met\n", one->story->path, one->is_first ? name : "every seed",
             json_array_size(one->verdicts));
    add_run(all, test, seed_json(seed_of(one)), command_for(all, one),
            one->verdicts ? NULL : one->error.message, one->verdicts);
  }
  json_t *document = json_pack("{sIsIso}", "passed", (json_int_t)(cases->count - failed), "failed",
                               (json_int_t)failed, "runs", all->runs);
  if (given->json)
    document_print(document, stdout);
  bool complete = document && json_array_size(all->runs) == all->trials.count + unloadable;
  json_decref(document);
  console_note("%zu run%s passed, %zu failed", cases->count - failed,
               cases->count - failed == 1 ? "" : "s", failed);
  return complete ? status : console_fail(&(earshot_error){EARSHOT_ERROR_MEMORY, "out of memory"});
}

static int run(const options *given) {
  campaign all = {.given = given, .cache = CLIP_CACHE_INIT, .runs = json_array()};
  earshot_error error = {EARSHOT_ERROR_MEMORY, "out of memory"};
  junit_cases cases = {0};
  all.stories.items = arena_alloc(&all.memory, given->operand_count, sizeof(scenario));
  int status = all.stories.items ? EXIT_SUCCESS : console_fail(&error);
  for (size_t i = 0; all.stories.items && i < given->operand_count; i++) {
    if (add_scenario(&all, given->operands[i], &error))
      continue;
    int failure = console_fail(&error);
    status = MAX(status, failure);
    junit_case *test = LIST_ADD(&all.memory, &cases);
    if (!test)
      continue;
    *test = (junit_case){given->operands[i], "loads", arena_print(&all.memory, "%s", error.message),
                         true};
    add_run(&all, test, json_null(), NULL, error.message, NULL);
  }
  parallel_for(all.trials.count, given->jobs, run_trial, &all);
  int outcome = report(&all, &cases);
  if (all.junit_is_input)
    outcome = usage_error(&test_command, "writing %s would replace an input", given->junit);
  else if (given->junit && !junit_write(given->junit, "earshot test", cases, &error))
    outcome = console_fail(&error);
  EACH(one, all.trials)
    json_decref(one->verdicts);
  EACH(story, all.stories)
    scenario_free(story);
  cache_free(&all.cache);
  arena_free(&all.memory);
  return MAX(status, outcome);
}

const command test_command = {"test",
                              "SCENARIO...",
                              "Check scenarios' expectations",
                              "seeds seed delivery listening library junit preset jobs json quiet",
                              1,
                              SIZE_MAX,
                              run};

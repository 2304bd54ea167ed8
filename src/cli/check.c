#include "check/check.h"
#include "base/escape.h"
#include "base/path.h"
#include "check/junit.h"
#include "cli/console.h"
#include "cli/options.h"
#include "schema/document.h"

// More warnings than this of one rule would bury the rest; the other forms of output have them all.
enum { WARNINGS_SHOWN = 10 };

static void print_text(const inspection *state) {
  size_t counts[CHECK_RULE_COUNT] = {0}, shown[CHECK_RULE_COUNT] = {0};
  EACH(found, state->problems)
    counts[found->rule]++;
  EACH(found, state->problems) {
    size_t before = shown[found->rule]++;
    if (found->severity == SEVERITY_ERROR || before < WARNINGS_SHOWN)
      printf("%s: %s: %s [%s]\n", severity_names[found->severity], found->id, found->message,
             check_rule_names[found->rule]);
    else if (before == WARNINGS_SHOWN)
      printf("warning: and %zu more; --json lists them [%s]\n", counts[found->rule] - before,
             check_rule_names[found->rule]);
  }
}

static void print_annotation(const problem *found) {
  printf("::%s file=", severity_names[found->severity]);
  write_annotation_text(stdout, found->file, true);
  printf(",title=%s::", check_rule_names[found->rule]);
  write_annotation_text(stdout, found->id, false);
  fputs(": ", stdout);
  write_annotation_text(stdout, found->message, false);
  putchar('\n');
}

static bool print_json(const inspection *state, earshot_error *error) {
  json_t *list = json_array();
  EACH(found, state->problems)
    list = json_with_item(
        list, json_pack("{sssssososo}", "severity", severity_names[found->severity], "rule",
                        check_rule_names[found->rule], "id", json_text(found->id), "file",
                        json_text(found->file), "message", json_text(found->message)));
  json_t *document = json_with(json_object(), "problems", list);
  document_print(document, stdout);
  json_decref(document);
  return document || fail_memory(error);
}

// A case for each problem, and one that passes for each rule that found none.
static bool write_junit(inspection *state, const char *path, earshot_error *error) {
  junit_cases cases = {.items =
                           arena_alloc(&state->memory, state->problems.count + CHECK_RULE_COUNT,
                                       sizeof(junit_case))};
  if (!cases.items)
    return fail_memory(error);
  bool fired[CHECK_RULE_COUNT] = {0};
  EACH(found, state->problems) {
    cases.items[cases.count++] = (junit_case){check_rule_names[found->rule], found->id,
                                              found->message, found->severity == SEVERITY_ERROR};
    fired[found->rule] = true;
  }
  for (int rule = 0; rule < CHECK_RULE_COUNT; rule++)
    if (state->rules.rules[rule] && !fired[rule])
      cases.items[cases.count++] = (junit_case){.group = check_rule_names[rule], .name = "library"};
  return junit_write(path, "earshot check", cases, error);
}

static bool is_input(const inspection *state, const options *given, const char *path) {
  bool input = path_same_file(path, state->tracks->file) ||
               (state->sheet.file && path_same_file(path, state->sheet.file)) ||
               (given->preset_path && path_same_file(path, given->preset_path));
  EACH(summary, given->summaries)
    input = input || path_same_file(path, *summary);
  EACH(file, state->files.assets)
    input = input || path_same_file(path, (*file)->path);
  return input;
}

static bool write_files(inspection *state, const options *given, earshot_error *error) {
  const char *const outputs[] = {given->junit, given->wiring, given->credits};
  for (size_t i = 0; i < COUNT(outputs); i++)
    if (outputs[i] && is_input(state, given, outputs[i]))
      return fail(error, EARSHOT_ERROR_INVALID, "writing %s would replace an input", outputs[i]);
  return (!given->junit || write_junit(state, given->junit, error)) &&
         (!given->wiring || write_wiring(state, given->wiring, error)) &&
         (!given->credits || write_credits(state, given->credits, error));
}

static int report(const inspection *state, const options *given) {
  size_t errors = 0;
  EACH(found, state->problems) {
    errors += found->severity == SEVERITY_ERROR;
    if (given->github)
      print_annotation(found);
    else if (given->quiet && !given->json && found->severity == SEVERITY_ERROR)
      console_error("%s: %s", found->id, found->message);
  }
  if (!given->json && !given->github && !given->quiet)
    print_text(state);
  console_note("%zu tracks and %zu cues checked: %zu errors, %zu warnings",
               state->tracks->tracks.count, state->sheet.cues.count, errors,
               state->problems.count - errors);
  return errors ? EXIT_FAILED : 0;
}

static int run(const options *given) {
  if (given->json && given->github)
    return usage_error(&check_command,
                       "--json and --github both print to standard output; give one");
  check_options wanted = {{.preset = given->preset,
                           .log = &console_log,
                           .material = -1,
                           .jobs = given->jobs,
                           .progress = console_progress},
                          given->sources,
                          given->summaries,
                          given->recipes};
  inspection state;
  earshot_error error;
  bool ran = check_library(&state, given->operands[0], &wanted, &error) &&
             write_files(&state, given, &error) && (!given->json || print_json(&state, &error));
  int status = ran ? report(&state, given) : console_fail(&error);
  inspection_free(&state);
  return status;
}

const command check_command = {
    "check",
    "LIBRARY",
    "Lint a library's catalogues and files",
    "source summary recipes wiring credits junit github preset jobs json quiet",
    1,
    1,
    run};

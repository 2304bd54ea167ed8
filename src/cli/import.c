#include "batch/import.h"
#include "cli/console.h"
#include "cli/options.h"
#include "schema/document.h"

static double number(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static void print_account(const json_t *account, const options *given) {
  const json_t *level = json_object_get(account, "level");
  const char *measure = json_string_value(json_object_get(level, "measure"));
  printf("%s -> %s\n", given->operands[0], json_string_value(json_object_get(account, "output")));
  printf("  trim: %.3f s from the start and %.3f s from the end, leaving %.3f s\n",
         number(account, "trimmed_head"), number(account, "trimmed_tail"),
         number(account, "frames") / number(account, "rate"));
  printf("  gain: %+.1f dB, ", number(account, "gain_db"));
  if (measure)
    printf("to %.2f %s for a goal of %.2f\n", number(level, "reached_db"),
           *measure == 'r' ? "dB RMS" : "LUFS", number(level, "wanted_db"));
  else
    printf("with no level to match; --match ID takes another track's\n");
  printf("  peak: %.1f dBTP, after %.1f dB of limiting\n  entry: ", number(account, "true_peak_db"),
         number(account, "limiter_db"));
  json_dumpf(json_object_get(account, "entry"), stdout, JSON_REAL_PRECISION(15));
  putchar('\n');
}

static int run(const options *given) {
  if (!given->library || !given->replace == !given->add)
    return usage_error(&import_command, "give --library, and either --replace or --add");
  if (given->replace && (given->category >= 0 || given->path))
    return usage_error(&import_command, "--category and --path go with --add");
  import_request request = {.file = given->operands[0],
                            .folder = given->library,
                            .id = given->add ? given->add : given->replace,
                            .adds = given->add,
                            .category = given->category,
                            .path = given->path,
                            .match = given->match,
                            .origin = given->origin,
                            .author = given->author,
                            .licence = given->licence,
                            .quality = given->quality,
                            .apply = given->apply,
                            .preset = given->preset,
                            .log = &console_log};
  earshot_error error = {EARSHOT_ERROR_MEMORY, "out of memory"};
  json_t *account = import_recording(&request, &error);
  if (!account)
    return console_fail(&error);
  if (given->json)
    document_print(account, stdout);
  else if (!given->quiet)
    print_account(account, given);
  console_note(given->apply ? "imported" : "nothing was written; --apply does it");
  json_decref(account);
  return 0;
}

const command import_command = {
    "import",
    "FILE --library DIR (--replace ID | --add ID)",
    "Replace or add an asset at a matched level",
    "library replace add category path match origin author licence quality apply preset json quiet",
    1,
    1,
    run};

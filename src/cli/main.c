#include "base/text.h"
#include "batch/import.h"
#include "check/rules.h"
#include "cli/console.h"
#include "cli/options.h"
#include "director/rules.h"
#include "engine/rules.h"
#include "master/profile.h"
#include "mix/physical.h"
#include "review/rules.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&analyse_command, &master_command, &preview_command,
                                          &render_command,  &play_command,   &convert_command,
                                          &check_command,   &test_command,   &diff_command,
                                          &synth_command,   &import_command};

static void print_overview(FILE *stream) {
  fputs("Usage: earshot COMMAND [OPTION]...\nWhat will the player hear?\n\n", stream);
  for (size_t i = 0; i < COUNT(commands); i++)
    fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
  fputs("\nSee 'earshot COMMAND --help' or earshot(1).\n", stream);
}

// A mistake in any section is reported at once, whichever ones this command reads.
static bool preset_is_valid(const earshot_preset *preset, earshot_error *error) {
  arena memory = {0};
  bool valid = mastering_rules_read(preset, &(mastering_rules){0}, &memory, error) &&
               mix_rules_read(preset, &(mix_rules){0}, &memory, error) &&
               engine_rules_read(preset, &(engine_rules){0}, &memory, error) &&
               rule_set_read(preset, &(rule_set){0}, &memory, error) &&
               check_rules_read(preset, &(check_rules){0}, error) &&
               physical_rules_read(preset, &(physical_rules){0}, &memory, error) &&
               review_rules_read(preset, &(review_rules){0}, &memory, error) &&
               import_rules_read(preset, &(import_rules){0}, error);
  arena_free(&memory);
  return valid;
}

static int run(const command *chosen, int argc, char **argv) {
  options given;
  int status = options_parse(chosen, argc, argv, &given);
  earshot_error error;
  if (status < 0) {
    console_set_quiet(given.quiet);
    given.preset = earshot_preset_load(given.preset_path, &error);
    status = given.preset && (!given.preset_path || preset_is_valid(given.preset, &error))
                 ? chosen->run(&given)
                 : console_fail(&error);
  }
  earshot_preset_destroy(given.preset);
  arena_free(&given.memory);
  return status;
}

static int dispatch(int argc, char **argv) {
  if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
      strcmp(argv[1], "help") == 0) {
    print_overview(argc < 2 ? stderr : stdout);
    return argc < 2 ? EXIT_USAGE : EXIT_SUCCESS;
  }
  if (strcmp(argv[1], "--version") == 0)
    return puts("earshot " EARSHOT_VERSION) == EOF;
  nearest_word nearest = {.word = argv[1]};
  for (size_t i = 0; i < COUNT(commands); i++) {
    if (strcmp(argv[1], commands[i]->name) == 0)
      return run(commands[i], argc - 1, argv + 1);
    nearest_offer(&nearest, commands[i]->name);
  }
  console_error("unknown command '%s'; the nearest is '%s'", argv[1], nearest.best);
  return EXIT_USAGE;
}

int main(int argc, char **argv) {
  // A closed pipe or a file size limit becomes an error that is cleaned up after and reported.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  int status = dispatch(argc, argv);
  bool flushed = fflush(stdout) == 0;
  if (flushed && !ferror(stdout))
    return status;
  console_error("cannot write to standard output: %s",
                flushed ? "it was closed or full" : strerror(errno));
  return status ? status : EXIT_FAILED;
}

// The command line. Each option is defined once; a command lists the ones that apply to it.
#ifndef EARSHOT_CLI_OPTIONS_H
#define EARSHOT_CLI_OPTIONS_H

#include "base/arena.h"

#include <earshot/preset.h>
#include <stdio.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef struct options {
  const char *const *operands;
  size_t operand_count;
  const char *output, *preset_path, *listening, *library, *stems, *trace, *cue, *device, *junit,
      *wiring, *credits;
  const char *report, *delivery, *to_library, *to_preset, *scenarios;
  const char *only, *replace, *add, *path, *match, *origin, *author, *licence;
  text_list sources, summaries, recipes;
  int jobs, material, format, rate, bits, seed, buffer, quality, category, seeds;
  struct shard {
    int number, count;
  } shard;
  bool json, quiet, no_dual_mono, report_only, watch, loop, list_devices, force, github, apply,
      audibility, markdown;
  earshot_preset *preset;
  arena memory;
} options;

typedef struct command {
  const char *name, *operands, *summary;
  const char *option_names; // separated by spaces
  size_t min_operands, max_operands;
  int (*run)(const options *given);
} command;

// Returns -1 to go on, or else the status to exit with.
int options_parse(const command *chosen, int argc, char **argv, options *given);

void options_print_help(const command *chosen);

int usage_error(const command *chosen, const char *format, ...) PRINTF_LIKE(2, 3);

extern const command test_command, diff_command, import_command, play_command, convert_command,
    check_command, analyse_command, master_command, preview_command, render_command, synth_command;

#endif

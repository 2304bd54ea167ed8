#include "batch/synthesise.h"
#include "cli/console.h"
#include "cli/options.h"

static int run(const options *given) {
  if (!given->output)
    return usage_error(&synth_command, "give an output folder with -o");
  synth_totals totals;
  earshot_error error;
  if (!synthesise_library(
          given->operands, given->operand_count,
          &(synth_options){given->output, given->only, given->force, given->jobs, &console_log},
          &totals, &error))
    return console_fail(&error);
  console_note("%zu rendered into %s, %zu kept, %zu failed", totals.written, given->output,
               totals.kept, totals.failed);
  return totals.failed ? EXIT_FAILED : 0;
}

const command synth_command = {"synth",
                               "RECIPE... -o DIR",
                               "Render recipes into a library",
                               "output only force jobs quiet",
                               1,
                               SIZE_MAX,
                               run};

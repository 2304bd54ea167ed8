#include "base/path.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "review/report.h"

#include <strings.h>

static int run(const options *given) {
  if (given->output && strcasecmp(path_extension(given->output), ".wav") != 0)
    return usage_error(&render_command, "the output is a WAV file, so its name must end in .wav");
  review_options wanted = {.render = {.playback = playback_options_from(given),
                                      .output = given->output,
                                      .stems = given->stems,
                                      .trace = given->trace,
                                      .bits = given->bits,
                                      .progress = console_progress},
                           .margins = given->audibility,
                           .for_report = given->report,
                           .report = given->report};
  scenario story;
  review heard = {0};
  earshot_error error;
  bool rendered = scenario_load(&story, given->operands[0], &error) &&
                  review_run(&heard, &story, &wanted, &error) &&
                  (!given->report || report_write(&heard, given->report, &error));
  int status = rendered ? print_summary(review_json(&heard), given) : console_fail(&error);
  review_free(&heard);
  scenario_free(&story);
  return status;
}

const command render_command = {
    "render",
    "SCENARIO [-o FILE]",
    "Render a scenario offline",
    "output bits seed listening library stems trace audibility report preset jobs json quiet",
    1,
    1,
    run};

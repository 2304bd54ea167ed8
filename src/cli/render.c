#include "scenario/render.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/summary.h"

#include <strings.h>

static bool show_progress(void *frames, const playback *run, const earshot_clip *piece,
                          earshot_error *error) {
  (void)error;
  uint64_t before = *(uint64_t *)frames, done = *(uint64_t *)frames += piece->frames;
  if (run->end != NEVER && (done >> 21 != before >> 21 || done == run->end))
    console_progress((double)done / (double)run->end, run->story->path);
  return true;
}

static int run(const options *given) {
  if (given->output && strcasecmp(path_extension(given->output), ".wav") != 0)
    return usage_error(&render_command, "the output is a WAV file, so its name must end in .wav");
  uint64_t frames = 0;
  render_options wanted = {.playback = playback_options_from(given),
                           .output = given->output,
                           .stems = given->stems,
                           .trace = given->trace,
                           .bits = given->bits,
                           .hear = show_progress,
                           .user = &frames};
  scenario story;
  rendering result = {0};
  earshot_error error;
  bool rendered = scenario_load(&story, given->operands[0], &error) &&
                  render_scenario(&story, &wanted, &result, &error);
  int status = rendered ? print_summary(rendering_json(&result), given) : console_fail(&error);
  playback_close(&result.run);
  scenario_free(&story);
  return status;
}

const command render_command = {
    "render",
    "SCENARIO [-o FILE]",
    "Render a scenario offline",
    "output bits seed listening library stems trace preset jobs json quiet",
    1,
    1,
    run};

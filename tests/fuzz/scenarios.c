// A scenario and its expectations, and its opening played on a library in memory.
#include "fuzz/fuzz.h"
#include "review/expect.h"
#include "scenario/playback.h"

enum { PLAYED_FRAMES = 4096, MOST_OCCURRENCES = 2000 };

// A preset's path would open a file.
static bool is_affordable(const scenario *story) {
  double occurrences = 0;
  EACH(step, story->events)
    occurrences += step->count;
  return !story->preset_path && occurrences <= MOST_OCCURRENCES;
}

static void play_opening(const scenario *story, earshot_error *error) {
  static float mix[2 * PLAYED_FRAMES];
  earshot_config library = library_in_memory();
  playback run;
  if (playback_open(&run, story,
                    &(playback_options){.seed = -1,
                                        .workers = 1,
                                        .files = library.files,
                                        .file_count = library.file_count,
                                        .log = quiet_log},
                    error)) {
    playback_schedule(&run, PLAYED_FRAMES);
    earshot_render(run.engine, mix, PLAYED_FRAMES);
    for (size_t i = 0; i < COUNT(mix); i++)
      if (!isfinite(mix[i]))
        abort();
  }
  playback_close(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  earshot_error error;
  scenario story;
  if (scenario_read(&story, parse_input(bytes, size), INPUT_NAME, &error) &&
      expectations_read(&story, size % 2 ? "console" : NULL, &(expectation_list){0}, &story.memory,
                        &error) &&
      is_affordable(&story))
    play_opening(&story, &error);
  scenario_free(&story);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  return mutate_json(bytes, size, room, seed);
}

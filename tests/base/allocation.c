// Each of our own allocations fails in turn. The job must then fail with a message, or come out
// the same as ever. The linker sends those allocations through the functions here.
#include "batch/master.h"
#include "check/check.h"
#include "review/report.h"
#include "support/expect.h"
#include "support/stage.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_long until_failure = -1;

static bool fails(void) {
  if (until_failure < 0 || until_failure-- != 0)
    return false;
  errno = ENOMEM;
  return true;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
  return fails() ? NULL : __real_malloc(size);
}
void *__wrap_calloc(size_t count, size_t size) {
  return fails() ? NULL : __real_calloc(count, size);
}
void *__wrap_realloc(void *block, size_t size) {
  return fails() ? NULL : __real_realloc(block, size);
}

static void set_up(void) {
  enter_sandbox();
  stage_library(ITEMS("{'id': 'song', 'path': 'short.wav', 'category': 'music', 'tags': "
                      "{'ambient_state': 'peaceful'}}",
                      TRACK("a", "blip", "sfx", "")),
                CUE("c", "'a'", ", 'spatial': true"));
  write_clip("lib/short.wav", dark_noise(44100, 0.1, 300, -20, 1));
  write_json(
      "s.json",
      "{'library': 'lib', 'duration': 0.1, 'boxes': [{'min': [0, 0, 1], 'max': [1, 1, 2], "
      "'material': 'wood'}], 'expect': [{'bus': 'music', 'lufs': {'max': 0}}],"
      "'events': [{'listener': {'position': [0, 0, 0]}}, {'music': 'song'}, {'cue': 'c', 'count': "
      "9, 'spread': 9, 'as': 'x'}, {'contact': 'wood'}, {'at': 0.05, 'stop': 'x'}]}");
}

TestSuite(failed_allocations, .init = set_up, .fini = leave_sandbox);

static void fail_each(bool (*job)(earshot_error *), const char *output) {
  earshot_error error;
  cr_assert(job(&error), "%s", error.message);
  shell("mv %s expected", output);
  long failures = 0;
  for (long turn = 0, left = -1; left < 0; turn++) {
    error = (earshot_error){0};
    until_failure = turn;
    bool done = job(&error);
    left = atomic_exchange(&until_failure, -1);
    failures += !done;
    if (done)
      cr_expect(same_bytes(output, "expected"), "allocation %ld changed the result", turn);
    else
      cr_expect(strstr(error.message, "memory"), "allocation %ld: %s", turn, error.message);
    remove(output);
  }
  expect_at_least(failures, 5);
  cr_expect_str_eq(shell("find . -name '*.part'").out, "");
}

static bool master_library(earshot_error *error) {
  earshot_preset *preset = earshot_preset_load(NULL, error);
  batch files = {0};
  bool done =
      preset &&
      batch_discover(&files,
                     &(batch_options){.preset = preset, .output_folder = "out", .material = -1},
                     (const char *[]){"lib"}, 1, error) &&
      batch_master(&files, &(master_job){.force = true}, error);
  EACH(file, files.assets)
    if ((*file)->error)
      done = fail(error, EARSHOT_ERROR_MEMORY, "%s", (*file)->error);
  batch_free(&files);
  earshot_preset_destroy(preset);
  return done;
}

static bool review_scenario(earshot_error *error) {
  scenario story;
  review heard = {0};
  bool done = scenario_load(&story, "s.json", error) &&
              review_run(&heard, &story,
                         &(review_options){.render = {.playback = {.seed = -1, .workers = 1},
                                                      .output = "mix.wav",
                                                      .bits = 32},
                                           .for_report = true},
                         error) &&
              report_write(&heard, "r.html", error);
  review_free(&heard);
  scenario_free(&story);
  return done;
}

Test(failed_allocations, in_mastering) {
  fail_each(master_library, "out/short.wav");
}

Test(failed_allocations, in_a_render_and_its_report) {
  fail_each(review_scenario, "mix.wav");
}

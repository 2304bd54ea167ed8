#include "support/expect.h"
#include "support/stage.h"

#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(engine, SANDBOXED);

static void note(void *text, const char *message) {
  *(const char **)text = TEXT("%s%s\n", *(const char **)text, message);
}

static void note_trace(void *text, const earshot_trace_entry *entry) {
  char line[512];
  earshot_trace_print(entry, line, sizeof line);
  note(text, line);
}

Test(engine, a_stale_handle_is_ignored_and_the_trace_names_the_caller) {
  stage_library(ITEMS(TRACK("ui.blip", "blip", "sfx", ", 'aliases': ['beep']"), SFX("ui.long", "")),
                "");
  const char *trace = "";
  earshot_engine *engine = stage_engine((earshot_config){.trace = {note_trace, &trace}});
  earshot_handle first = earshot_play_sound(engine, "beep", NULL).handle;
  expect_contains(trace, TEXT("ui.blip -> ui.blip: accepted (%s:%d)", __FILE__, __LINE__ - 1));
  cr_expect(earshot_is_playing(engine, first));
  pull(engine, 0.2);
  earshot_handle second = earshot_play_sound(engine, "ui.long", NULL).handle;
  const earshot_handle stale[] = {first, 0, UINT64_MAX, second + 1};
  for (size_t i = 0; i < COUNT(stale); i++) {
    cr_expect_not(earshot_is_playing(engine, stale[i]));
    earshot_set_volume(engine, stale[i], 0, 0);
    earshot_stop(engine, stale[i], 0);
  }
  earshot_set_volume(engine, second, NAN, NAN);
  expect_near(pull(engine, 0.1)->plane[0][4000], 0.7 * 0.63 * LEVEL, 1e-6);
  earshot_stop_all(engine, 0);
  expect_equal(rms_db(pull(engine, 0.1), 0, 0.02, 0), -INFINITY);
  expect_equal(earshot_play_cue(engine, "no such cue", NULL).outcome, EARSHOT_UNBOUND);
  char *summary = earshot_summary(engine, NULL);
  expect_contains(summary, "\"never_accepted\": [\n    \"no such cue\"");
  free(summary);
  earshot_engine_destroy(engine);
}

Test(engine, fades_take_their_time_and_music_crossfades_at_equal_power) {
  stage_library(ITEMS(SFX("ui.a", ""), TRACK("one", "level", "music", ""),
                      TRACK("two", "level", "music", ", 'volume': 2")),
                "");
  scene out = stage_render("", "{'sound': 'ui.a', 'fade': 1, 'as': 'a'}, {'at': 1, 'set': 'a', "
                               "'volume': 3, 'fade': 1}, {'at': 2.5, 'stop': 'a', 'fade': 0.02}");
  const double times[] = {0.25, 1.5, 2.2, 2.51}, gains[] = {0.25, 2, 3, 1.5};
  for (size_t i = 0; i < COUNT(times); i++)
    expect_near(gain_at(out, 0, times[i]) / 0.63, gains[i], 1e-3);
  expect_equal(out.mix->frames, 2.52 * 48000);
  out = stage_render(
      "'duration': 4,",
      "{'music': 'one'}, {'at': 0.5, 'music': 'one'}, {'at': 1, 'music': 'two', 'fade': 1}, {'at': "
      "2.5, 'music': 'one', 'channel': 3}, {'at': 3, 'music': null}");
  expect_near(gain_at(out, 0, 1.5) / 0.5, 3 * M_SQRT1_2, 1e-3);
  expect_near(gain_at(out, 0, 2.7) / 0.5, 3, 1e-3);
  expect_near(gain_at(out, 0, 3.5) / 0.5, 1, 1e-3);
  expect_equal(number_at(out.summary, "resources/one"), 2);
}

Test(engine, the_ledger_knows_the_frame_on_which_a_bent_voice_ends) {
  stage_library(TRACK("ui.a", "level", "sfx", ""), "");
  for (int seconds = 1; seconds < 6; seconds += 2) {
    const char *events = TEXT("{'sound': 'ui.a', 'pitch': 0.9, 'as': 'a'}, {'at': 0.3137, 'set': "
                              "'a', 'pitch': 3.3, 'fade': %d}",
                              seconds);
    size_t frames = stage_render("", events).mix->frames;
    const earshot_clip *longer = stage_render("'duration': 4,", events).mix;
    cr_expect(longer->plane[0][frames - 1] != 0 && longer->plane[0][frames] == 0);
  }
}

#define POLICIES                                                                                   \
  ITEMS(SFX("startup", ""),                                                                        \
        SFX("screen", ", 'load_policy': 'screen', 'tags': {'k': ['a', 'b'], 'n': 1}"),             \
        SFX("mission", ", 'load_policy': 'mission', 'tags': {'k': 'b'}"),                          \
        SFX("lazy", ", 'load_policy': 'lazy'"),                                                    \
        TRACK("transient", "blip", "sfx", ", 'load_policy': 'transient', 'cooldown_ms': 50"))

static const char *decoded(earshot_engine *engine) {
  const char *names[] = {"startup", "screen", "mission", "lazy", "transient"}, *list = "";
  earshot_wait_for_loads(engine);
  for (size_t i = 0; i < COUNT(names); i++)
    list = earshot_is_decoded(engine, names[i]) ? TEXT("%s%s ", list, names[i]) : list;
  return list;
}

Test(engine, each_policy_loads_and_frees_when_it_should) {
  stage_library(POLICIES, "");
  write_json("p.json", "{'engine': {'pcm_budget_mb': 1}}");
  earshot_preset *preset = earshot_preset_load("p.json", NULL);
  const char *log = "";
  earshot_engine *engine = stage_engine((earshot_config){.preset = preset, .log = {note, &log}});
  earshot_preset_destroy(preset);
  cr_expect_str_eq(decoded(engine), "startup ");
  earshot_load_screen(engine);
  earshot_load_mission(engine);
  cr_expect(earshot_is_ready(engine, "mission") && !earshot_is_ready(engine, "lazy"));
  expect_equal(earshot_play_sound(engine, "lazy", NULL).outcome, EARSHOT_RESOURCE_NOT_LOADED);
  earshot_result late = earshot_play_sound(engine, "transient", NULL);
  expect_equal(late.outcome, EARSHOT_PENDING);
  cr_expect_str_eq(decoded(engine), "startup screen mission lazy transient ");
  cr_expect(earshot_is_playing(engine, late.handle) && !earshot_is_ready(engine, "transient"));
  expect_equal(earshot_get_stats(engine).resident_bytes, (4 * 192000 + 4800) * 2);
  expect_contains(log, "over the budget of 1 MB");
  expect_at_least(earshot_get_stats(engine).budget_overruns, 1);
  earshot_handle playing = earshot_play_sound(engine, "mission", NULL).handle;
  pull(engine, 0.2);
  earshot_unload_mission(engine);
  cr_expect_not(earshot_is_playing(engine, playing));
  pull(engine, 4.5);
  cr_expect_str_eq(decoded(engine), "startup screen transient ");
  pull(engine, 1);
  cr_expect_str_eq(decoded(engine), "startup screen ");
  const char *found[1];
  expect_equal(earshot_find_tracks(engine, (earshot_pair[]){{"k", "b"}}, 1, found, 1), 2);
  expect_equal(earshot_find_tracks(engine, (earshot_pair[]){{"k", "a"}, {"k", "z"}, {"n", "1"}}, 3,
                                   found, 1),
               1);
  cr_expect_str_eq(found[0], "screen");
  earshot_engine_destroy(engine);
}

Test(engine, a_slow_load_holds_a_loop_delays_a_transient_and_leaves_the_old_music_on) {
  stage_library(ITEMS(POLICIES, TRACK("old", "level", "music", ""),
                      TRACK("new", "level", "music", ", 'load_policy': 'lazy', 'volume': 2")),
                "");
  scene out =
      stage_render("'preload': 'policy', 'load_delay': 0.5, 'duration': 2,",
                   "{'at': 0.1, 'sound': 'lazy', 'loop': true}, {'at': 0.1, 'sound': 'transient'}");
  cr_expect_str_eq(outcomes(out), "accepted resource_not_loaded");
  cr_expect(gain_at(out, 0, 0.599) == 0 && gain_at(out, 0, 0.61) > 0.39);
  out = stage_render("'preload': 'policy', 'load_delay': 0.08,", "{'sound': 'transient'}");
  cr_expect(gain_at(out, 0, 0.079) == 0 && gain_at(out, 0, 0.09) > 0.39);
  out = stage_render("'preload': 'policy', 'load_delay': 1, 'duration': 2,",
                     "{'music': 'old'}, {'at': 0.1, 'music': 'new'}");
  expect_near(gain_at(out, 0, 1.09), 0.5, 1e-4);
  expect_near(gain_at(out, 0, 1.2), 1, 1e-4);
}

Test(engine, a_file_on_disk_wins_over_one_in_memory) {
  stage_library(ITEMS(SFX("ui.a", ""), TRACK("ui.b", "held", "sfx", "")), "");
  write_clip("loud.wav", add_offset(silence(48000, 1, 1), 4 * LEVEL));
  earshot_memory_file files[] = {
      {.path = "level.wav"}, {.path = "./held.wav"}, {.path = "audio_manifest.json"}};
  for (int i = 0; i < 3; i++)
    files[i].bytes = read_bytes(i < 2 ? "loud.wav" : "lib/audio_manifest.json", &files[i].size);
  shell("rm lib/audio_manifest.json");
  earshot_engine *engine = stage_engine((earshot_config){.library = "nowhere",
                                                         .search_paths = (const char *[]){"lib"},
                                                         .search_path_count = 1,
                                                         .files = files,
                                                         .file_count = 3});
  earshot_play_sound(engine, "ui.a", NULL);
  earshot_play_sound(engine, "ui.b", NULL);
  expect_near(pull(engine, 0.1)->plane[0][100], 0.7 * 0.63 * 5 * LEVEL, 1e-6);
  earshot_engine_destroy(engine);
}

Test(engine, plays_what_master_writes) {
  write_clip("lib/song.wav", dark_noise(32000, 1, 300, -12, 1));
  write_json("lib/audio_manifest.json",
             "{'tracks': [{'id': 'song', 'path': 'song.wav', 'category': 'music'}]}");
  scene out =
      stage_render("'duration': 1.5, 'sliders': {'master': 1, 'music': 0.5},", "{'music': 'song'}");
  expect_status(shell("earshot master lib -o out"), 0);
  const earshot_clip *file = read_clip("out/song.wav");
  size_t differing = 0;
  for (size_t i = 240; i < out.mix->frames; i++)
    differing += out.mix->plane[0][i] != file->plane[0][i % file->frames] / 4;
  expect_equal(differing, 0);
}

Test(engine, a_full_queue_drops_starts_and_loses_no_change) {
  stage_library(SFX("ui.a", ""), "");
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_handle handle = earshot_play_sound(engine, "ui.a", NULL).handle;
  for (int i = 1; i <= 100000; i++)
    earshot_set_volume(engine, handle, (float)i / 50000, 0);
  expect_equal(earshot_play_sound(engine, "ui.a", NULL).outcome, EARSHOT_QUEUE_FULL);
  pull(engine, 0.01);
  earshot_update(engine);
  expect_near(pull(engine, 0.1)->plane[0][4000], 2 * 0.7 * 0.63 * LEVEL, 1e-6);
  earshot_engine_destroy(engine);
}

Test(engine, settings_come_back_and_are_clamped) {
  stage_library("", "");
  const char *log = "";
  earshot_engine *first = stage_engine((earshot_config){0}),
                 *second = stage_engine((earshot_config){.log = {note, &log}});
  earshot_set_slider(first, EARSHOT_SLIDER_MUSIC, 0.2F);
  cr_assert(earshot_set_listening(first, "night") && !earshot_set_listening(first, "dawn"));
  cr_assert(earshot_save_settings(first, "saved.json", NULL) &&
            earshot_load_settings(second, "saved.json", NULL));
  expect_equal(earshot_get_slider(second, EARSHOT_SLIDER_MUSIC), 0.2F);
  cr_expect_str_eq(earshot_get_listening(second), "night");
  write_json("saved.json", "{'sliders': {'master': 7}}");
  cr_expect(earshot_load_settings(second, "saved.json", NULL));
  expect_equal(earshot_get_slider(second, EARSHOT_SLIDER_MASTER), 1);
  expect_contains(log, "sliders.master: 7 is out of range");
  earshot_engine_destroy(first);
  earshot_engine_destroy(second);
}

#ifndef __SANITIZE_ADDRESS__
// In strict mode, the kernel kills a process that makes any call but read, write and exit.
Test(engine, rendering_makes_no_system_call) {
  stage_library(TRACK("a", "tone", "sfx", ""), "");
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_options options = earshot_default_options();
  for (int i = 0; i < 40; i++) {
    options.priority = i;
    options.pitch = 0.5F + (float)i / 10;
    options.volume = 16;
    earshot_schedule(engine, (uint64_t)i * 500);
    earshot_play_sound(engine, "a", &options);
  }
  static float samples[2 * 48000];
  pid_t child = fork();
  if (child == 0) {
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0)
      _exit(77);
    earshot_render(engine, samples, 48000);
    syscall(SYS_exit, samples[20001] == 0);
  }
  int status;
  waitpid(child, &status, 0);
  earshot_engine_destroy(engine);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 77)
    cr_skip_test("strict seccomp is not available here");
  expect_equal(status, 0);
}
#endif

#include "support/expect.h"
#include "support/stage.h"

TestSuite(cues, SANDBOXED);

static size_t occurrences(const char *text, const char *part) {
  return strstr(text, part) ? 1 + occurrences(strstr(text, part) + 1, part) : 0;
}

Test(cues, each_drop_has_its_reason_and_spends_nothing) {
  stage_library(ITEMS(SFX("a", ", 'cooldown_ms': 500"), SFX("once", ", 'max_instances': 1"),
                      SFX("later", ", 'load_policy': 'mission'"), TRACK("gone", "gone", "sfx", "")),
                ITEMS(CUE("c", "'a'", ", 'cooldown_ms': 200, 'spatial': true"),
                      CUE("shares", "'a'", ""), CUE("empty", "'nothing'", ""),
                      CUE("once", "'once'", ""), CUE("later", "'later'", ""),
                      CUE("gone", "'gone'", "")));
  scene out = stage_render(
      "'preload': 'policy',",
      "{'listener': {'position': [0, 0, 0]}}, {'cue': 'c', 'owner': 2}, {'cue': 'empty', 'count': "
      "2}, {'cue': 'c', 'position': [90, 0, 0]}, {'cue': 'c', 'volume': 0},"
      "{'cue': 'c', 'owner': 1}, {'at': 0.19, 'cue': 'c'}, {'at': 0.2, 'cue': 'c'}, {'at': 0.4, "
      "'cue': 'shares', 'position': [1, 0, 0], 'count': 2}, {'at': 0.5, 'cue': 'c'},"
      "{'at': 0.5, 'reset_throttles': true}, {'at': 0.5, 'cue': 'c'}, {'at': 1, 'cue': 'later', "
      "'count': 2}, {'at': 1, 'cue': 'gone'}, {'at': 1, 'cue': 'once', 'count': 2}, {'at': 5, "
      "'cue': 'once'}");
  cr_expect_str_eq(
      outcomes(out),
      "audience_filtered unbound unbound muted muted accepted cue_cooldown resource_cooldown "
      "resource_cooldown resource_cooldown accepted accepted "
      "no_loaded_resource no_loaded_resource resource_not_loaded accepted instance_limit accepted");
  const char *warnings[] = {"bound to nothing", "load_policy", "not \"spatial\"",
                            "unknown resource \"nothing\"", "gone did not load"};
  for (size_t i = 0; i < COUNT(warnings); i++)
    cr_expect_eq(occurrences(out.run.err, warnings[i]), 1, "%s", warnings[i]);
  cr_expect(json_equal(at(out.summary, "never_accepted"),
                       shell("echo '[\"empty\", \"shares\", \"later\", \"gone\"]'").json));
  expect_contains(
      out.trace,
      "audio cue [0.190s listener 0.0,0.0,0.0] c -> -: cue_cooldown (s.json events[6])\n");
}

Test(cues, only_a_higher_priority_steals_and_it_takes_the_lowest_and_oldest) {
  stage_library(ITEMS(SFX("ui.a", ""), SFX("ui.high", ", 'priority': 5"),
                      TRACK("line", "level", "voice", "")),
                ITEMS(CUE("ui.mid", "'ui.a'", ", 'priority': 3"),
                      CUE("ui.raised", "'ui.high'", ", 'priority': 1")));
  scene out = stage_render(
      "'duration': 1, 'limits': {'voices': 3, 'voice': 1},",
      "{'cue': 'ui.mid', 'volume': 1}, {'sound': 'ui.a', 'volume': 2}, {'at': 0.1, 'sound': "
      "'ui.a', 'volume': 4}, {'at': 0.2, 'sound': 'ui.a'},"
      "{'at': 0.3, 'cue': 'ui.raised', 'volume': 8}, {'at': 0.4, 'cue': 'ui.raised', 'volume': 0}");
  cr_expect_str_eq(outcomes(out), "accepted accepted accepted global_priority accepted muted");
  expect_near(gain_at(out, 0, 0.25) / 0.63, 7, 1e-3);
  expect_near(gain_at(out, 0, 0.3025) / 0.63, 14, 0.02);
  expect_near(gain_at(out, 0, 0.5) / 0.63, 13, 1e-3);
  expect_equal(number_at(out.summary, "cues/ui.a/stolen"), 1);
  cr_expect_str_eq(
      outcomes(stage_render("", "{'sound': 'line', 'count': 3}, {'sound': 'line', 'priority': 1}")),
      "accepted accepted category_priority accepted");
  expect_equal(number_at(stage_render("'preset': {'engine': {'equals_steal': true}},",
                                      "{'sound': 'line', 'count': 5, 'every': 0.1}")
                             .summary,
                         "stolen"),
               3);
  expect_equal(number_at(stage_render("", "{'sound': 'ui.a', 'count': 50}").summary, "accepted"),
               16);
  expect_equal(
      number_at(stage_render("'limits': {'sfx': 4096},", "{'sound': 'ui.a', 'count': 50}").summary,
                "dropped/global_priority"),
      18);
}

Test(cues, a_pinned_sound_has_its_own_slot_and_is_never_stolen) {
  stage_library(ITEMS(SFX("ui.a", ", 'priority': 9"), SFX("ui.pin", ", 'pinned': true")), "");
  scene out = stage_render("'limits': {'voices': 1},",
                           "{'sound': 'ui.a'}, {'sound': 'ui.pin', 'count': 2, 'volume': 2}, "
                           "{'at': 1, 'sound': 'ui.a', 'priority': 200, 'volume': 4}");
  cr_expect_str_eq(outcomes(out), "accepted accepted global_priority accepted");
  expect_near(gain_at(out, 0, 2) / 0.63, 6, 1e-3);
}

Test(cues, a_loop_that_is_stolen_muted_or_far_away_keeps_its_place_and_returns) {
  stage_library(ITEMS(TRACK("ui.ramp", "ramp", "sfx", ""),
                      TRACK("ui.thief", "blip", "sfx", ", 'priority': 9")),
                "");
  earshot_clip *ramp = silence(48000, 1, 4);
  for (size_t i = 0; i < ramp->frames; i++)
    ramp->plane[0][i] = (float)(LEVEL * (double)i / 48000);
  write_clip("lib/ramp.wav", ramp);
  const char *absences[] = {
      "{'at': 1, 'sound': 'ui.thief', 'volume': 0.001, 'every': 0.1, 'count': 10, 'priority': 9}",
      "{'at': 1, 'sliders': {'sfx': 0}}, {'at': 2, 'sliders': {'sfx': 1}}",
      "{'at': 1, 'set': 'a', 'volume': 0}, {'at': 1.2, 'sound': 'ui.thief', 'priority': 0}, {'at': "
      "2, 'set': 'a', 'volume': 1}",
      "{'at': 1, 'listener': {'position': [500, 0, 0]}}, {'at': 1.2, 'sound': 'ui.thief', "
      "'priority': 0}, {'at': 2, 'listener': null}"};
  for (size_t i = 0; i < COUNT(absences); i++) {
    scene out = stage_render("'duration': 3.5, 'limits': {'sfx': 1},",
                             TEXT("{'sound': 'ui.ramp', 'loop': true, 'position': [0, 0, 0], 'as': "
                                  "'a'}, %s, {'at': 3, 'stop': 'a'}",
                                  absences[i]));
    expect_equal(number_at(out.summary, "accepted"), number_at(out.summary, "requests"));
    expect_near(gain_at(out, 0, 1.55), 0, 0.002);
    expect_near(gain_at(out, 0, 2.5) / 0.63, 2.5, 0.003);
    expect_equal(gain_at(out, 0, 3.1), 0);
    expect_equal(number_at(out.summary, "resources/ui.ramp"), 1);
  }
}

Test(cues, distance_and_pan_follow_the_curve_as_things_move) {
  stage_library(SFX("ui.a", ""), CUE("ui.c", "'ui.a'", ", 'spatial': true"));
  scene out = stage_render("", "{'cue': 'ui.c', 'position': [13, 0, 0], 'as': 'a'}, {'at': 0.5, "
                               "'listener': {'position': [0, 0, 0], 'right': [2, 0, 0]}},"
                               "{'at': 1, 'set': 'a', 'position': [0, 0, 52]}, {'at': 1.5, "
                               "'listener': {'position': [0, 0, 0], 'right': [0, 0, -1]}}");
  const double expected[][2] = {
      {1, 1}, {cos(0.425 * M_PI / 2), 1}, {0.25, 0.25}, {0.25, 0.25 * cos(0.85 * M_PI / 2)}};
  for (int i = 0; i < 8; i++)
    expect_near(gain_at(out, i % 2, 0.25 + 0.25 * (i - i % 2)) / 0.63, expected[i / 2][i % 2],
                1e-4);
}

#define TAKE(id) TRACK(id, "blip", "sfx", "")
#define TAKES ITEMS(TAKE("a"), TAKE("b"), TAKE("c"), TAKE("d"))

Test(cues, variants_avoid_recent_picks_and_ignore_other_cues) {
  stage_library(TAKES,
                ITEMS(CUE("four", "'a', 'b', 'c', 'd'", ""), CUE("other", "'a', 'b', 'c'", "")));
  const char *picks = resources(stage_render("", "{'cue': 'four', 'every': 0.02, 'count': 200}"));
  for (size_t i = 4; i < strlen(picks); i += 2)
    cr_expect(picks[i] != picks[i - 2] && picks[i] != picks[i - 4]);
  for (const char *take = "abcd"; *take; take++)
    expect_between(occurrences(picks, (char[]){*take, 0}), 35, 65);
  const char *mixed = resources(stage_render(
      "", "{'cue': 'other', 'count': 2}, {'cue': 'four', 'every': 0.02, 'count': 200}"));
  cr_expect_str_eq(mixed + 4, picks);
  cr_expect_str_neq(
      resources(stage_render("'seed': 2,", "{'cue': 'four', 'every': 0.02, 'count': 200}")), picks);
}

Test(cues, variants_follow_weights_prefer_those_off_cooldown_and_vary_within_range) {
  stage_library(ITEMS(TAKES, TRACK("slow", "blip", "sfx", ", 'cooldown_ms': 60000")),
                ITEMS(CUE("w", "'a', 'b', 'c', 'd'", ", 'weights': [1, 9, 9, 0]"),
                      CUE("s", "'slow', 'a', 'b'", ", 'weights': [1]"),
                      CUE("ui.r", "'a'",
                          ", 'random_volume': [0.5, 0.6], 'pitch': 2, 'random_pitch': [1, 1.25]")));
  scene out = stage_render("", "{'cue': 'w', 'every': 0.02, 'count': 1100}");
  // After b or c it is picked one time in ten, which comes to one pick in eleven.
  expect_between(number_at(out.summary, "resources/a"), 75, 125);
  cr_expect_null(at(out.summary, "resources/d"));
  out = stage_render("", "{'cue': 's', 'every': 0.02, 'count': 50}");
  expect_equal(number_at(out.summary, "accepted"), 50);
  expect_contains(out.run.err, "equal ones are used");
  out = stage_render("", "{'cue': 'ui.r', 'every': 0.1, 'count': 20}");
  for (int i = 0; i < 19; i++) {
    expect_between(gain_at(out, 0, 0.1 * i + 0.039) / 0.63, 0.5, 0.6);
    expect_equal(gain_at(out, 0, 0.1 * i + 0.0501), 0);
    cr_expect_neq(gain_at(out, 0, 0.1 * i + 0.02), gain_at(out, 0, 0.1 * i + 0.12));
  }
}

#include "base/path.h"
#include "support/expect.h"
#include "support/stage.h"

TestSuite(scenarios, SANDBOXED);

Test(scenarios, a_mistake_names_the_file_the_path_and_the_nearest_id) {
  stage_library(ITEMS(SFX("ui.click", ""), TRACK("gone", "gone", "music", "")),
                CUE("combat.hit", "'ui.click'", ""));
  const char *cases[][2] = {
      {"{'cue': 'combat.hti'}",
       "s.json: events[1].cue: there is no cue \"combat.hti\"; the nearest is \"combat.hit\""},
      {"{'sound': 'ui.clik'}", "nearest is \"ui.click\""},
      {"{'music': 'gone'}", "gone.wav, is missing"},
      {"{'cue': 'combat.hit', 'volum': 1}",
       "events[1].volum: unknown key; the nearest is \"volume\""},
      {"{'at': 1, 'soud': 'a'}", "nearest is \"sound\""},
      {"{'at': -1, 'cue': 'combat.hit'}", "events[1].at: expected a number from 0"},
      {"{'stop': 'bde'}", "nearest is \"bed\""},
      {"{'cue': 'combat.hit', 'position': [1, 2]}", "a list of 3 numbers"},
      {"{'cue': 'combat.hit', 'bus': 'musik'}", "nearest is \"music\""},
      {"{'cue': 'combat.hit', 'count': 1e12, 'every': 1}", "events[1].count"},
      {"{'cue': 'combat.hit', 'every': 1e-12}", "the limit is"},
      {"{'listening': 'nite'}", "nearest is \"night\""},
      {"{'action': 'selct'}", "nearest is \"select\""},
      {"{'set': 'bed'}", "to set"},
      {"7", "expected an object"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_json(
        "s.json",
        "{'library': 'lib', 'duration': 1, 'events': [{'sound': 'ui.click', 'as': 'bed'}, %s]}",
        cases[i][0]);
    expect_failure(shell("earshot render s.json -o out.wav"), 2, cases[i][1]);
    cr_expect_not(path_exists("out.wav"));
  }
}

Test(scenarios, events_are_sorted_stably_and_repeats_are_scattered_within_bounds) {
  stage_library(ITEMS(TRACK("a", "blip", "sfx", ""), TRACK("b", "blip", "sfx", ""),
                      TRACK("ui.c", "blip", "sfx", "")),
                "");
  cr_expect_str_eq(
      resources(stage_render("", "{'at': 2, 'sound': 'b'}, {'at': 1, 'sound': 'a', 'every': 1, "
                                 "'count': 3}, {'at': 2, 'sound': 'ui.c'}")),
      "a b a ui.c a");
  scene out = stage_render("'duration': 20,",
                           "{'listener': {'position': [0, 0, 0]}}, {'sound': 'ui.c', 'every': 0.2, "
                           "'jitter': 0.05, 'position': [0, 0, 52], 'spread': 19}");
  expect_equal(number_at(out.summary, "requests"), 100);
  double lowest = 1, highest = 0, on_time = 0;
  for (int i = 0; i < 100; i++) {
    double gain = fmax(gain_at(out, 0, 0.2 * i + 0.075), gain_at(out, 1, 0.2 * i + 0.075)) / 0.63;
    lowest = fmin(lowest, gain), highest = fmax(highest, gain);
    on_time += gain_at(out, 0, 0.2 * i + 0.025) != 0;
    expect_equal(gain_at(out, 0, 0.2 * i + 0.16), 0);
  }
  expect_between(lowest, 0.0625, 0.12);
  expect_between(highest, 0.45, 0.5625);
  expect_between(on_time, 35, 65);
}

Test(scenarios, an_output_never_replaces_an_input) {
  stage_library(SFX("a", ""), "");
  stage_render("", "{'sound': 'a'}");
  expect_failure(shell("earshot render s.json -o lib/level.wav"), 2, "would replace an input");
  expect_failure(shell("ln s.json s.txt; earshot render s.json -o new.wav --trace s.txt"), 2,
                 "would replace an input");
  cr_expect_not(path_exists("new.wav"));
}

Test(scenarios, the_corpus_plays_from_menu_to_victory_with_no_gap_or_click) {
  need_corpus();
  write_json("s.json",
             "{'library': '%s', 'duration': 40, 'events': [{'screen': 'menu'}, {'at': 5, "
             "'mission': {'id': 'm', 'faction': 'roman', 'title': 'The old road'}},"
             "{'at': 5, 'state': 'peaceful'}, {'at': 12, 'weather': 'rain', 'intensity': 0.6}, "
             "{'at': 18, 'state': 'combat'}, {'at': 30, 'state': 'victory'}]}",
             in_corpus("standard-of-iron"));
  ran run = shell("earshot render s.json --json --bits 32 --stems stems");
  cr_expect_str_eq(run.err, "");
  const char *tracks[] = {"music.menu.rome_vs_carthage",       "ambient.roman_road",
                          "music.base.management_camp",        "ambient.weather_rain",
                          "music.combat.defensive_hold_roman", "music.stinger.victory_roman"};
  for (size_t i = 0; i < COUNT(tracks); i++)
    expect_equal(number_at(run.json, TEXT("resources/%s", tracks[i])), 1);
  expect_equal(number_at(run.json, "cues/state.victory/accepted"), 1);
  const earshot_clip *music = read_clip("stems/music.wav");
  for (int half = 2; half < 74; half++)
    expect_at_least(rms_db(music, 0, half * 0.5, half * 0.5 + 0.5), -60);
  const double changes[] = {5, 7, 18, 20, 30, 32};
  for (size_t i = 0; i < COUNT(changes); i++)
    expect_at_most(largest_kink(music, changes[i] - 0.001, changes[i] + 0.001),
                   1.5 * fmax(largest_kink(music, changes[i] - 0.05, changes[i] - 0.001),
                              largest_kink(music, changes[i] + 0.001, changes[i] + 0.05)));
}

#include "support/expect.h"
#include "support/stage.h"

static void set_up(void) {
  enter_sandbox();
  stage_library(ITEMS(TRACK("ui.pair", "pair", "sfx", ""), TRACK("ui.burst", "burst", "sfx", ""),
                      TRACK("weather.rain", "pair", "ambience", "")),
                "");
  write_clip("lib/pair.wav",
             add_tone(add_tone(silence(48000, 1, 1), 100, -20, 0, 0), 6000, -20, 0, 0));
  write_clip("lib/burst.wav", dark_noise(48000, 0.05, 300, -12, 1));
}

TestSuite(physical, .init = set_up, .fini = leave_sandbox);

#define LISTENER "{'listener': {'position': [0, 1.5, 0]}}"

Test(physical, each_mode_of_each_material_rings_at_its_frequency_and_decay) {
  const char *name;
  json_t *material,
      *materials = at(read_json(in_checkout("presets/physical.json")), "physical/materials");
  expect_equal(json_object_size(materials), 5);
  json_object_foreach(materials, name, material) {
    const earshot_clip *mix =
        stage_render("'duration': 2,", TEXT("{'contact': '%s', 'impulse': 2}", name)).mix;
    for (int m = 0; m < 8; m++) {
      double hz = number_at(material, TEXT("modes/%d/hz", m)),
             decay = number_at(material, TEXT("modes/%d/decay", m)), window = decay * 0.6,
             best = hz, loudest = -INFINITY;
      for (int step = -20; step <= 20; step++) {
        double level = tone_db(mix, 0, hz * (1 + step / 2000.0), 0, window);
        best = level > loudest ? hz * (1 + step / 2000.0) : best;
        loudest = fmax(level, loudest);
      }
      expect_near(best / hz, 1, 0.005);
      expect_near(60 * 0.25 / (loudest - tone_db(mix, 0, best, decay / 4, decay / 4 + window)), 1,
                  0.05);
    }
  }
}

Test(physical, harder_is_brighter_larger_is_lower_and_no_two_are_alike) {
  double brightness[2];
  for (int i = 0; i < 2; i++) {
    const earshot_clip *mix =
        stage_render("'duration': 1,", TEXT("{'contact': 'steel', 'impulse': %g}", i ? 2 : 0.1))
            .mix;
    brightness[i] = tone_db(mix, 0, 6353, 0, 0.02) - tone_db(mix, 0, 523, 0, 0.02);
  }
  expect_at_least(brightness[1] - brightness[0], 10);
  const earshot_clip *both =
      stage_render("'duration': 1,", "{'contact': ['steel', 'glass'], 'size': 2}").mix;
  expect_at_least(fmin(tone_db(both, 0, 523 / 2.0, 0, 0.1), tone_db(both, 0, 2467, 0, 0.05)) -
                      tone_db(both, 0, 380, 0, 0.1),
                  30);
  scene twice =
      stage_render("'duration': 2,", "{'at': 0.1003, 'contact': 'wood', 'every': 1, 'count': 2}");
  cr_expect(twice.mix->plane[0][4814] == 0 && twice.mix->plane[0][4815] != 0 &&
            gain_at(twice, 0, 0.11) != gain_at(twice, 0, 1.11));
  expect_equal(number_at(twice.summary, "cues/contact.wood/accepted"), 2);
}

Test(physical, contacts_have_their_own_pool_lose_the_quietest_and_obey_space) {
  scene out =
      stage_render("'duration': 1, 'preset': {'physical': {'contacts': {'pool': 2}}},", LISTENER
                   ", {'sound': 'ui.pair', 'count': 16, 'volume': 0.001}, {'contact': 'steel'}, "
                   "{'contact': 'glass', 'impulse': 0.1},"
                   "{'at': 0.1, 'contact': 'wood', 'impulse': 0.003}, {'at': 0.1, 'contact': "
                   "'wood'}, {'at': 0.1, 'contact': 'steel', 'position': [95, 0, 0]}");
  expect_contains(outcomes(out), "accepted accepted category_priority accepted muted");
  cr_expect(number_at(out.summary, "cues/contact.glass/stolen") == 1 &&
            number_at(out.summary, "cues/contact.steel/stolen") == 0);
  expect_at_most(tone_db(out.mix, 0, 1319, 0.4, 0.6), -100);
  out = stage_render(
      "'duration': 1,", LISTENER
      ", {'contact': 'steel', 'position': [13, 1.5, 0]}, {'at': 0.3, 'sliders': {'sfx': 0}}");
  expect_near(rms_db(out.mix, 0, 0, 0.3) - rms_db(out.mix, 1, 0, 0.3),
              gain_to_db(cos(0.425 * M_PI / 2)), 0.01);
  expect_equal(rms_db(out.mix, 1, 0.34, 0), -INFINITY);
  expect_equal(number_at(stage_render("'duration': 0.1,",
                                      "{'contact': 'steel', 'count': 2048, 'impulse': 0.01}")
                             .summary,
                         "accepted"),
               2048);
}

Test(physical, a_stolen_or_stopped_contact_fades) {
  const char *endings[] = {"'stop_all': true", "'contact': 'drum', 'impulse': 1.1"};
  for (size_t i = 0; i < COUNT(endings); i++) {
    const earshot_clip *mix =
        stage_render("'duration': 1, 'preset': {'physical': {'contacts': {'pool': 1}, 'materials': "
                     "{'drum': {'modes': [{'hz': 50, 'decay': 3}]}}}},",
                     TEXT("{'contact': 'drum'}, {'at': 0.505, %s}", endings[i]))
            .mix;
    expect_at_most(largest_kink(mix, 0.1, 0), 7e-4);
  }
}

Test(physical, acoustics_set_by_the_game_and_air_dull_a_sound_smoothly) {
  scene out = stage_render(
      "'duration': 3,",
      "{'sound': 'ui.pair', 'loop': true, 'as': 'a'}, {'at': 1, 'set': 'a', 'acoustics': "
      "{'loss_db': 6, 'lowpass_hz': 1000}}, {'at': 2, 'set': 'a', 'acoustics': {}}");
  expect_near(tone_db(out.mix, 0, 100, 1.3, 1.9), -24.01 - 6.04, 0.05);
  expect_between(tone_db(out.mix, 0, 6000, 1.3, 1.9) + 30.01, -27, -15);
  expect_near(tone_db(out.mix, 0, 6000, 2.3, 2.9), -24.01, 0.01);
  expect_at_most(largest_kink(out.mix, 0.5, 0), 1.01 * largest_kink(out.mix, 0.1, 0.5));
  out = stage_render("'duration': 1,",
                     LISTENER ", {'air': 1}, {'sound': 'ui.pair', 'position': [0, 1.5, 50]}");
  // Air takes about 0.06 dB a metre at 6 kHz.
  expect_near(tone_db(out.mix, 0, 6000, 0, 0) - tone_db(out.mix, 0, 100, 0, 0), -2.8, 0.5);
}

// From the slope of the remaining energy between -5 and -25 dB, after Schroeder.
static double reverb_time(const earshot_clip *mix, double from) {
  double whole = rms_db(mix, 0, from, 0) + power_to_db((double)mix->frames / 48000 - from),
         times[2] = {0};
  for (int i = 0, step = 0; i < 2; i++) {
    do
      times[i] = from + step++ * 0.005;
    while (rms_db(mix, 0, times[i], 0) + power_to_db((double)mix->frames / 48000 - times[i]) >
           whole - 5 - 20 * i);
  }
  return 3 * (times[1] - times[0]);
}

static const char *room(double x, double y, double z, double absorption) {
  const double size[3] = {x / 2, y, z / 2};
  const char *boxes = "";
  for (int face = 0; face < 6; face++) {
    double low[3] = {-size[0] - 1, -1, -size[2] - 1},
           high[3] = {size[0] + 1, size[1] + 1, size[2] + 1};
    if (face % 2)
      low[face / 2] = size[face / 2];
    else
      high[face / 2] = low[face / 2] + 1;
    boxes = TEXT(
        "%s%s{'min': [%g, %g, %g], 'max': [%g, %g, %g], 'material': 'stone', 'absorption': %g}",
        boxes, face ? "," : "", low[0], low[1], low[2], high[0], high[1], high[2], absorption);
  }
  return boxes;
}

Test(physical, a_box_room_rings_for_eyrings_time) {
  const double rooms[][4] = {{6, 3, 8, 0.15}, {16, 7, 24, 0.12}, {30, 4, 10, 0.3}};
  for (size_t i = 0; i < COUNT(rooms); i++) {
    double x = rooms[i][0], y = rooms[i][1], z = rooms[i][2],
           eyring = 0.161 * x * y * z / (-2 * (x * y + y * z + x * z) * log(1 - rooms[i][3]));
    scene out = stage_render(TEXT("'duration': 4, 'boxes': [%s],", room(x, y, z, rooms[i][3])),
                             LISTENER ", {'at': 1, 'sound': 'ui.burst', 'position': [1, 1.5, 1]}");
    expect_near(reverb_time(out.mix, 1.1) / eyring, 1, 0.2);
  }
  expect_status(
      shell(
          "earshot render s.json -o a.wav --bits 32 --stems stems && EARSHOT_CPU=baseline earshot "
          "render s.json -o b.wav --bits 32 && cmp a.wav b.wav && test -s stems/reverb-return.wav"),
      0);
  scene field = stage_render("'duration': 2, 'boxes': [{'min': [-500, -1, -500], 'max': [500, 0, "
                             "500], 'material': 'stone'}],",
                             LISTENER ", {'at': 1, 'sound': 'ui.burst', 'position': [1, 0, 1]}");
  expect_at_most(rms_db(field.mix, 0, 1.1, 0), -120);
}

Test(physical, a_wall_lowers_level_and_highs_with_no_click_and_from_the_first_frame) {
  const char *wall =
      "'duration': 6, 'boxes': [{'min': [-2, -9, 4], 'max': [2, 9, 4.3], 'material': 'wood'}],";
  write_clip("lib/pair.wav",
             add_tone(add_tone(silence(48000, 1, 1), 100, -20, 0, 0), 6000, -80, 0, 0));
  const earshot_clip *mix =
      stage_render(wall, LISTENER
                   ", {'sound': 'ui.pair', 'loop': true, 'position': [-9, 1.5, 8], 'as': 'a'}, "
                   "{'set': 'a', 'position': [-9, 1.5, 8], 'move_to': [9, 1.5, 8], 'over': 6}")
          .mix;
  double low = tone_db(mix, 0, 100, 2.8, 3.2) - tone_db(mix, 0, 100, 0.2, 0.6),
         high = tone_db(mix, 0, 6000, 2.8, 3.2) - tone_db(mix, 0, 6000, 0.2, 0.6);
  expect_near(low, -12, 0.3);
  expect_at_most(high, low - 15);
  expect_at_most(largest_kink(mix, 0.5, 5.9), 1.2 * largest_kink(mix, 0.1, 0.5));
  mix = stage_render(wall, LISTENER ", {'at': 1.01, 'sound': 'ui.pair', 'position': [0, 1.5, 8]}")
            .mix;
  expect_near(tone_db(mix, 0, 100, 1.01, 1.05), -24.01 - 12, 0.5);
}

Test(physical, the_outdoor_bed_comes_from_the_doorway) {
  const char *hall =
      "'duration': 12, 'boxes': [{'min': [-99, -1, -99], 'max': [99, 0, 99], 'material': 'stone'}, "
      "{'min': [-6, 4, -6], 'max': [6, 5, 6], 'material': 'stone'},"
      "{'min': [-6, 0, -6], 'max': [-5, 4, 6], 'material': 'stone'}, {'min': [-6, 0, -6], 'max': "
      "[6, 4, -5], 'material': 'stone'}, {'min': [-6, 0, 5], 'max': [6, 4, 6], 'material': "
      "'stone'},"
      "{'min': [5, 0, -6], 'max': [6, 4, -1.5], 'material': 'stone'}, {'min': [5, 0, 1.5], 'max': "
      "[6, 4, 6], 'material': 'stone'}],";
  const earshot_clip *mix =
      stage_render(hall, "{'listener': {'position': [60, 1.5, 0]}}, {'sound': 'weather.rain', "
                         "'loop': true}, {'at': 2, 'listener': {'position': [1, 1.5, 0]}},"
                         "{'at': 9, 'listener': {'position': [1, 1.5, 0], 'right': [-1, 0, 0]}}")
          .mix;
  expect_near(tone_db(mix, 0, 6000, 1, 2), -20 + gain_to_db(0.32), 0.1);
  expect_at_most(tone_db(mix, 1, 100, 7, 9), tone_db(mix, 1, 100, 1, 2) - 6);
  expect_at_most(tone_db(mix, 1, 6000, 7, 9), tone_db(mix, 1, 100, 7, 9) - 6);
  expect_at_least(tone_db(mix, 1, 100, 7, 9) - tone_db(mix, 0, 100, 7, 9), 2);
  expect_at_least(tone_db(mix, 0, 100, 10, 12) - tone_db(mix, 1, 100, 10, 12), 2);
}

Test(physical, it_is_the_same_on_every_instruction_set_and_in_a_replay) {
  earshot_engine *engine = stage_engine((earshot_config){.capture = "game.json"});
  earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
  earshot_set_reverb(engine, &(earshot_reverb){1, 0.5F, 0.3F});
  earshot_set_air(engine, 2);
  earshot_set_acoustics(engine, earshot_play_sound(engine, "ui.pair", NULL).handle,
                        &(earshot_acoustics){3, 900, 0.5F, -0.2F});
  earshot_contact hits[] = {{"steel", "wood", 1.3F, 2, true, {20, 0, 3}},
                            {.material = "glass", .impulse = 0.2F},
                            {.material = "jelly", .impulse = 1}};
  earshot_post_contacts(engine, hits, COUNT(hits));
  const earshot_clip *live = pull(engine, 1);
  expect_equal(earshot_get_stats(engine).outcomes[EARSHOT_UNBOUND], 1);
  earshot_engine_destroy(engine);
  for (int i = 0; i < 2; i++) {
    expect_status(shell("EARSHOT_CPU=%s earshot render game.json -o replay.wav --bits 32",
                        i ? "avx2" : "baseline"),
                  0);
    earshot_clip *replay = read_clip("replay.wav");
    replay->frames = live->frames;
    cr_expect(same_samples(replay, live));
  }
}

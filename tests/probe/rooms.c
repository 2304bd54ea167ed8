#include "support/expect.h"
#include "support/stage.h"

#include <sched.h>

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

#define STONE(near, far)                                                                           \
  "{'min': [-99, -99, " #near "], 'max': [99, 99, " #far "], 'material': 'stone'}"
#define LOOP_AT_10 "{'sound': 'ui.pair', 'loop': true, 'position': [0, 1.5, 10]}"

// The level of the 100 Hz tone against what it is with nothing in the way.
static double loss_db(const earshot_clip *mix, double from, double to) {
  return -24.01 - tone_db(mix, 0, 100, from, to);
}

static scene among(const char *boxes, const char *events) {
  return stage_render(
      TEXT("'duration': 3, 'preset': {'physical': {'probe': {'reverb_level': 0}}}, 'boxes': [%s],",
           boxes),
      events);
}

Test(physical, a_loop_that_walls_silenced_comes_back) {
  const char *returns[] = {"{'at': 1, 'listener': {'position': [0, 1.5, 9]}}",
                           "{'at': 1, 'listener': null}"};
  for (size_t i = 0; i < COUNT(returns); i++) {
    const earshot_clip *mix = among(ITEMS(STONE(1, 2), STONE(3, 4), STONE(5, 6), STONE(7, 8)),
                                    ITEMS(LISTENER, LOOP_AT_10, returns[i]))
                                  .mix;
    expect_equal(rms_db(mix, 0, 0.5, 1), -INFINITY);
    expect_near(loss_db(mix, 2, 3), 0, 0.1);
  }
}

Test(physical, every_new_or_returning_sound_is_occluded_from_its_first_frame) {
  const char *lead_ins[] = {
      ITEMS(LISTENER, "{'sound': 'weather.rain', 'loop': true, 'volume': 0.001}", LOOP_AT_10),
      ITEMS(LOOP_AT_10, LISTENER),
      ITEMS("{'listener': {'position': [0, 1.5, -90]}}", LOOP_AT_10,
            "{'at': 0.01, 'listener': {'position': [0, 1.5, 0]}}")};
  for (size_t i = 0; i < COUNT(lead_ins); i++) {
    const earshot_clip *mix = among(STONE(4, 5), lead_ins[i]).mix;
    expect_near(loss_db(mix, 1, 2), 22, 0.2);
    expect_at_most(rms_db(mix, 0, 0, 0.1), rms_db(mix, 0, 1, 2) + 0.2);
  }
}

Test(physical, a_sound_in_plain_sight_is_clear_beside_a_wall_or_ceiling) {
  const char *places[] = {"0, 2.3, 5", "0.4, 1, 5", "-0.44, 2.39, 5", "0, 0, 5"};
  for (size_t i = 0; i < COUNT(places); i++) {
    const earshot_clip *mix =
        among(room(0.9, 2.4, 20, 0.2),
              TEXT(LISTENER ", {'sound': 'ui.pair', 'position': [%s]}", places[i]))
            .mix;
    expect_near(loss_db(mix, 0.2, 0.8), 0, 0.1);
  }
}

Test(physical, thin_and_flat_boxes_count_in_full) {
  double one = loss_db(among(STONE(4, 5), ITEMS(LISTENER, LOOP_AT_10)).mix, 1, 2);
  expect_near(loss_db(among(STONE(4, 4), ITEMS(LISTENER, LOOP_AT_10)).mix, 1, 2), one, 0.01);
  const char *pane =
      "{'min': [-99, -99, 3.995], 'max': [99, 99, 4], 'material': 'glass', 'transmission_db': -3}";
  expect_near(loss_db(among(ITEMS(pane, STONE(4, 5)), ITEMS(LISTENER, LOOP_AT_10)).mix, 1, 2),
              one + 3, 0.01);
  expect_contains(among(pane, LOOP_AT_10).run.err, "nothing without a listener");
}

#define HALL "{'reverb': {'decay': 8, 'level': 1}}, {'sound': 'ui.burst', 'acoustics': {'send': 1}}"

Test(physical, the_tail_follows_the_master_slider_and_outlasts_stop_all) {
  const earshot_clip
      *plain = stage_render("'duration': 2,", HALL).mix,
      *halved = stage_render("'duration': 2,", HALL ", {'at': 1, 'sliders': {'master': 0.5}}").mix;
  expect_near(rms_db(halved, 0, 1.2, 2) - rms_db(plain, 0, 1.2, 2), -6.02, 0.01);
  const earshot_clip *muted =
      stage_render("'duration': 2,", HALL ", {'at': 1, 'sliders': {'master': 0}}").mix;
  expect_at_most(rms_db(muted, 0, 1.2, 2), rms_db(plain, 0, 1.2, 2) - 120);
  expect_at_most(largest_kink(muted, 0.99, 1.2), 1.01 * largest_kink(plain, 0.99, 1.2));
  cr_expect(same_samples(stage_render("'duration': 2,", "{'stop_all': true, 'fade': 1}, " HALL).mix,
                         plain));
}

Test(physical, a_run_with_no_duration_waits_for_the_tail) {
  const earshot_clip *mix = stage_render("", HALL).mix;
  expect_at_most(rms_db(mix, 0, 7.9, 0), rms_db(mix, 0, 0, 0.2) - 55);
}

Test(physical, lengthening_the_decay_does_not_swell) {
  write_clip("lib/pair.wav", dark_noise(48000, 4, 2000, -30, 1));
  const earshot_clip *mix =
      stage_render("'duration': 2,",
                   "{'reverb': {'decay': 0.05, 'level': 1}}, {'sound': 'ui.pair', 'acoustics': "
                   "{'send': 1}}, {'at': 1, 'reverb': {'decay': 30, 'level': 1}}")
          .mix;
  expect_at_most(rms_db(mix, 0, 1.02, 1.5), rms_db(mix, 0, 0.5, 1) + 2);
}

static bool meets_a_wall(void *user, earshot_vector origin, earshot_vector direction, float reach,
                         earshot_hit *hit) {
  (void)user;
  *hit = (earshot_hit){(4 - origin.z) / direction.z, {0, 0, -1}, 0.5F, 20};
  return origin.z < 4 && direction.z > 0 && hit->distance <= reach;
}

Test(physical, a_prober_is_alone_and_takes_its_findings_with_it) {
  earshot_engine *engine = stage_engine((earshot_config){0});
  earshot_options options = earshot_default_options();
  options.loop = options.has_position = true;
  options.position.z = 10;
  earshot_set_listener(engine, &(earshot_listener){.right = {1, 0, 0}});
  earshot_handle hum = earshot_play_sound(engine, "ui.pair", &options).handle;
  double clear = tone_db(pull(engine, 1), 0, 100, 0.5, 1);
  earshot_error error;
  cr_expect(!earshot_prober_create(engine, NULL, NULL, &error));
  earshot_prober *prober = earshot_prober_create(engine, meets_a_wall, NULL, &error);
  cr_expect(prober && !earshot_prober_create(engine, meets_a_wall, NULL, &error));
  expect_contains(error.message, "already");
  while (earshot_get_surroundings(prober).outside.z == 0)
    sched_yield();
  expect_near(tone_db(pull(engine, 1), 0, 100, 0.5, 1), clear - 20, 1);
  earshot_prober_destroy(prober);
  expect_near(tone_db(pull(engine, 1), 0, 100, 0.5, 1), clear, 0.01);
  earshot_set_acoustics(engine, hum, &(earshot_acoustics){.loss_db = 6});
  earshot_set_acoustics(engine, hum, &(earshot_acoustics){.loss_db = NAN});
  earshot_set_reverb(engine, NULL);
  expect_near(tone_db(pull(engine, 1), 0, 100, 0.5, 1), clear - 6, 0.01);
  earshot_engine_destroy(engine);
}

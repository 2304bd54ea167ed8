#include "support/expect.h"
#include "support/mastering.h"

static earshot_clip *tone_at(double lufs) {
  return add_tone(silence(48000, 1, 2), 400, lufs + 0.7, 0, 0);
}

Test(level, each_material_reaches_its_target_or_names_what_stopped_it) {
  const struct {
    double in, out;
    earshot_material material;
    earshot_limit limit;
  } cases[] = {{-11, -15, EARSHOT_MATERIAL_MUSIC, 0},
               {-30, -24, EARSHOT_MATERIAL_MUSIC, EARSHOT_LIMIT_AUTHORITY},
               {-5, -11, EARSHOT_MATERIAL_MUSIC, EARSHOT_LIMIT_AUTHORITY},
               {-20, -16.5, EARSHOT_MATERIAL_AMBIENCE, 0},
               {-28, -15.5, EARSHOT_MATERIAL_VOICE, 0},
               {-40, -26, EARSHOT_MATERIAL_VOICE, EARSHOT_LIMIT_AUTHORITY},
               {-40, -28, EARSHOT_MATERIAL_INTERFACE, 0},
               {-15, -11, EARSHOT_MATERIAL_INTERFACE, 0},
               {-6, -18, EARSHOT_MATERIAL_EFFECT, 0},
               {-30, -30, EARSHOT_MATERIAL_EFFECT, 0},
               {10, -14, EARSHOT_MATERIAL_EFFECT, EARSHOT_LIMIT_AUTHORITY}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    mastered out = master_as(tone_at(cases[i].in), cases[i].material);
    expect_near(reference_lufs(out.clip), cases[i].out, 0.1);
    expect_equal(out.report.limited_by, cases[i].limit);
  }
}

static earshot_clip *with_thump(earshot_clip *clip, double db) {
  return add_tone(clip, 250, db, 1, 1.002);
}

Test(level, a_lift_stops_at_four_decibels_of_limiting) {
  mastered out = master_as(with_thump(tone_at(-40), -3), EARSHOT_MATERIAL_VOICE);
  expect_equal(out.report.limited_by, EARSHOT_LIMIT_HEADROOM);
  expect_near(tone_db(out.clip, 0, 400, 0.1, 0.9), -39.3 + 6, 0.2);
  expect_near(reference_true_peak_db(out.clip, false), -1, 0.05);
}

Test(level, an_interface_lift_stops_at_the_ceiling) {
  mastered out = master_as(with_thump(tone_at(-50), -6), EARSHOT_MATERIAL_INTERFACE);
  expect_near(reference_true_peak_db(out.clip, false), -1, 0.01);
  expect_at_most(out.report.limiter_db, 0.001);
}

Test(level, a_huge_peak_is_limited_and_does_not_turn_the_file_down) {
  mastered out = master_as(with_thump(tone_at(-30), 12), EARSHOT_MATERIAL_EFFECT);
  expect_near(tone_db(out.clip, 0, 400, 0.1, 0.99), -29.3, 0.05);
  expect_near(out.report.limiter_db, 13, 0.2);
  // One time constant after the peak, 63% of the way back from a gain of 0.224.
  expect_near(tone_db(out.clip, 0, 400, 1.112, 1.132) + 29.3, gain_to_db(1 - 0.776 / M_E), 0.2);
}

Test(level, loudness_that_the_limiter_takes_is_made_up) {
  mastered out = master_as(with_thump(tone_at(-26), -10), EARSHOT_MATERIAL_VOICE);
  expect_at_least(out.report.limiter_db, 0.5);
  expect_near(reference_lufs(out.clip), -15.5, 0.05);
}

Test(level, the_limiter_moves_both_channels_together) {
  earshot_clip *clip = add_tone(silence(48000, 2, 2), 400, -30, 0, 0);
  clip->plane[0][48000] = 4;
  mastered out = master_as(clip, EARSHOT_MATERIAL_EFFECT);
  expect_at_most(tone_db(out.clip, 1, 400, 1.005, 1.025), -35);
  expect_near(tone_db(out.clip, 1, 400, 1.005, 1.025), tone_db(out.clip, 0, 400, 1.005, 1.025),
              0.01);
}

Test(level, the_chains_meter_agrees_with_libebur128) {
  const int rates[] = {8000, 22050, 44100, 48000, 96000, 192000};
  for (size_t i = 0; i < 2 * COUNT(rates); i++) {
    earshot_profile profile = profile_for(EARSHOT_MATERIAL_VOICE);
    profile.rate = rates[i / 2];
    earshot_clip *clip =
        i % 2 ? add_noise(add_tone(silence(profile.rate, 2, 4), 25, -25, 0, 0), -10, i, 1, 2)
              : dark_noise(profile.rate, 0.13, 60, -15, i);
    mastered out = master_with(clip, profile);
    expect_near(out.report.lufs, reference_lufs(out.clip), 0.02);
  }
}

#include "support/expect.h"
#include "support/mastering.h"

// The change at a frequency, apart from the overall gain.
static double change_at(const earshot_clip *in, mastered out, double hz) {
  return tone_db(out.clip, 0, hz, 0, 0) - tone_db(in, 0, hz, 0, 0) - out.report.gain_db;
}

Test(shape, tilt_cuts_bright_material_by_at_most_its_limit) {
  earshot_clip *bright = add_tone(add_tone(silence(48000, 1, 2), 300, -30, 0, 0), 3200, -25, 0, 0);
  mastered out = master_as(bright, EARSHOT_MATERIAL_VOICE);
  expect_near(change_at(bright, out, 3200), -3, 0.05);
  expect_near(change_at(bright, out, 300), 0, 0.1);
  earshot_clip *airy = add_tone(
      add_tone(add_tone(silence(48000, 1, 2), 300, -40, 0, 0), 6500, -35, 0, 0), 18000, -40, 0, 0);
  out = master_as(airy, EARSHOT_MATERIAL_EFFECT);
  expect_near(change_at(airy, out, 6500), -1.25, 0.05);
  expect_near(change_at(airy, out, 18000), -2.5, 0.05);
}

Test(shape, tilt_takes_off_only_the_excess) {
  // Spread over 3000 Hz and not 600, the second tone is 15 dB under the first: 1 dB too many.
  earshot_clip *clip =
      add_tone(add_tone(silence(48000, 1, 3), 400, -20, 0, 0), 3200, -35 + 10 * log10(5), 0, 0);
  expect_near(change_at(clip, master_as(clip, EARSHOT_MATERIAL_VOICE), 3200), -1, 0.05);
}

Test(shape, a_clip_that_needs_nothing_comes_out_unchanged) {
  earshot_clip *clip = add_tone(silence(48000, 1, 1), 300, -30, 0, 0);
  cr_expect(same_samples(master_as(clip, EARSHOT_MATERIAL_EFFECT).clip, clip));
}

Test(shape, a_notch_is_deeper_when_higher_and_spares_effects) {
  earshot_clip *clip = add_tone(
      add_tone(add_tone(dark_noise(48000, 21, 100, -30, 3), 400, -16, 0, 0), 8000, -40, 0, 0), 2000,
      -40, 0, 0);
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_VOICE);
  profile.tilt.max_cut_db = 0;
  mastered out = master_with(clip, profile);
  expect_near(change_at(clip, out, 8000), -7, 0.1);
  expect_near(change_at(clip, out, 2000), -3, 0.1);
  expect_near(change_at(clip, out, 400), 0, 0.05);
  expect_near(change_at(clip, master_as(clip, EARSHOT_MATERIAL_EFFECT), 8000), 0, 0.05);
}

Test(shape, harshness_cuts_a_burst_and_not_a_steady_tone) {
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_EFFECT);
  profile.tilt.max_cut_db = 0;
  profile.harshness.high.threshold_offset_db = 100;
  // A tenth of the time, so 10 dB over the band's RMS: 3 dB over the threshold, cut by 2.
  mastered out = master_with(add_tone(silence(48000, 1, 5), 3400, -30, 2, 2.5), profile);
  // The detector's fast attack rides the ripple of its cells, which adds up to 0.3 dB.
  expect_between(tone_db(out.clip, 0, 3400, 2.2, 2.5), -32.3, -32);
  out = master_with(add_tone(silence(48000, 1, 30), 3400, -30, 2, 2.3), profile);
  expect_near(tone_db(out.clip, 0, 3400, 2.1, 2.3), -34, 0.05);
  out = master_with(add_tone(silence(48000, 1, 5), 3400, -30, 0, 0), profile);
  expect_near(tone_db(out.clip, 0, 3400, 1, 4), -30, 0.001);
}

static double mean_of(const earshot_clip *clip) {
  double sum = 0;
  for (size_t i = 0; i < clip->frames; i++)
    sum += clip->plane[0][i];
  return sum / (double)clip->frames;
}

Test(shape, an_offset_goes_and_the_bass_stays) {
  earshot_clip *clip = add_offset(add_tone(silence(44100, 1, 2), 40, -26, 0, 0), 0.1);
  mastered out = master_as(clip, EARSHOT_MATERIAL_EFFECT);
  expect_near(mean_of(out.clip), 0, 5e-4);
  expect_near(change_at(clip, out, 40), 0, 0.1);
  expect_near(out.clip->plane[0][0], 0, 0.01);
}

Test(shape, removing_an_offset_adds_no_step_and_leaves_silence_alone) {
  earshot_clip *clip = silence(48000, 1, 0.5);
  for (size_t i = 0; i < 4800; i++)
    clip->plane[0][4800 + i] = (float)(0.1 * sin(M_PI * (double)i / 4800));
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_EFFECT);
  profile.harshness.depth_db = 0;
  mastered out = master_with(clip, profile);
  cr_expect_gt(out.plan.dc_corner_hz, 0);
  expect_at_most(largest_kink(out.clip, 0, 0), 2e-4);
  expect_equal(rms_db(out.clip, 0, 0, 0.1), -INFINITY);
  expect_equal(rms_db(out.clip, 0, 0.2, 0), -INFINITY);
}

Test(shape, channels_fold_by_their_layout_and_twins_become_one) {
  expect_equal(master_as(add_tone(silence(48000, 2, 1), 300, -30, 0, 0), EARSHOT_MATERIAL_EFFECT)
                   .clip->channels,
               1);
  earshot_clip *surround = silence(48000, 6, 1);
  for (int c = 0; c < 6; c++)
    memcpy(surround->plane[c], add_tone(silence(48000, 1, 1), 200 + 100 * c, -40, 0, 0)->plane[0],
           48000 * sizeof(float));
  const earshot_clip *stereo = master_as(surround, EARSHOT_MATERIAL_EFFECT).clip;
  const double left[] = {-40, -99, -43.01, -99, -43.01, -99},
               right[] = {-99, -40, -43.01, -99, -99, -43.01};
  for (int c = 0; c < 6; c++) {
    expect_near(fmax(tone_db(stereo, 0, 200 + 100 * c, 0, 0), -99), left[c], 0.05);
    expect_near(fmax(tone_db(stereo, 1, 200 + 100 * c, 0, 0), -99), right[c], 0.05);
  }
}

Test(shape, resampling_keeps_the_band_and_rejects_the_rest) {
  earshot_profile profile = profile_for(EARSHOT_MATERIAL_EFFECT);
  profile.tilt.max_cut_db = profile.level.max_cut_db = profile.harshness.depth_db = 0;
  const earshot_clip *down =
      master_with(add_tone(add_tone(silence(96000, 1, 1), 30000, -12, 0, 0), 20000, -12, 0, 0),
                  profile)
          .clip;
  expect_equal(down->frames, 48000);
  expect_near(tone_db(down, 0, 20000, 0.1, 0.9), -12, 0.05);
  expect_at_most(tone_db(down, 0, 18000, 0.1, 0.9), -12 - 120);
  const earshot_clip *up =
      master_with(add_tone(silence(32000, 1, 1), 10000, -12, 0, 0), profile).clip;
  expect_at_most(tone_db(up, 0, 22000, 0.1, 0.9), -12 - 120);
}

Test(plan, prints_its_steps_and_a_broken_one_is_refused) {
  mastered out = master_as(add_offset(add_noise(silence(48000, 1, 1), -20, 1, 0, 0), 0.1),
                           EARSHOT_MATERIAL_MUSIC);
  char text[1024];
  size_t length = earshot_plan_print(&out.plan, text, sizeof text);
  expect_equal(length, strlen(text));
  expect_equal(earshot_plan_print(&out.plan, NULL, 0), length);
  expect_contains(text, "presence bell: -3.0 dB at 3200 Hz");
  expect_contains(text, "gain: to -15 LUFS");
  earshot_error error;
  cr_expect_not(earshot_plan_apply(&(earshot_plan){0}, out.clip, NULL, &error));
  expect_equal(error.status, EARSHOT_ERROR_INVALID);
}

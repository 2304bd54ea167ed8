#include "support/expect.h"
#include "support/mastering.h"

// How far any stretch of the crossfade strays from the level of the rest.
static double largest_swing(const earshot_clip *clip, double window) {
  double swing = 0, steady = rms_db(clip, 0, 0.2, 0);
  for (int i = 0; i * window < 0.12; i++)
    swing = fmax(swing, fabs(rms_db(clip, 0, i * window, (i + 1) * window) - steady));
  return swing;
}

Test(seal, a_clean_loop_keeps_its_length_even_through_an_uneven_rate_change) {
  earshot_clip *clip =
      add_tone(silence(44100, 1, 50021 / 44100.0), 44100.0 * 400 / 50021, -14, 0, 0);
  mastered out = master_as(clip, EARSHOT_MATERIAL_MUSIC);
  expect_equal(out.plan.seal, EARSHOT_SEAL_CLEAN);
  expect_equal(out.clip->frames, round(50021 * 48000.0 / 44100));
  expect_equal(out.clip->loop.end, out.clip->frames);
  expect_at_most(reference_seam(out.clip), 1.05);
  expect_at_most(largest_swing(out.clip, 1.0 / 352.65), 0.1);
}

Test(seal, a_crossfade_neither_dips_nor_bumps_at_any_phase) {
  for (int eighth = 1; eighth < 16; eighth++) {
    mastered out = master_as(add_tone(silence(48000, 1, 2 + eighth / 16.0 / 400), 400, -14, 0, 0),
                             EARSHOT_MATERIAL_MUSIC);
    expect_equal(out.plan.seal, EARSHOT_SEAL_CROSSFADE);
    expect_at_most(reference_seam(out.clip), 1.2);
    expect_at_most(largest_swing(out.clip, 0.01), 0.3);
  }
}

Test(seal, a_crossfade_of_unrelated_ends_keeps_their_power) {
  earshot_clip *clip = dark_noise(48000, 3, 1500, -20, 4);
  clip->plane[0][0] = 0.9F;
  mastered out = master_as(clip, EARSHOT_MATERIAL_AMBIENCE);
  expect_equal(out.clip->frames, 3 * 48000 - 5760);
  expect_at_most(largest_swing(out.clip, 0.04), 0.8);
  clip_set_frames(clip, 24000);
  expect_equal(master_as(clip, EARSHOT_MATERIAL_AMBIENCE).clip->frames, 21600);
}

Test(seal, a_piece_that_ends_keeps_its_length_and_its_attack) {
  earshot_clip *clip = silence(48000, 1, 2);
  for (size_t i = 0; i < clip->frames; i++)
    clip->plane[0][i] = (float)(0.4 * cos((double)i * 0.05) * exp((double)i / -20000));
  mastered out = master_as(clip, EARSHOT_MATERIAL_MUSIC);
  expect_equal(out.plan.seal, EARSHOT_SEAL_ENDING);
  expect_equal(out.clip->frames, 96000);
  expect_at_most(reference_seam(out.clip), 1.5);
  expect_near(rms_db(out.clip, 0, 0.003, 0.02) - out.report.gain_db, rms_db(clip, 0, 0.003, 0.02),
              0.1);
}

Test(seal, authored_points_keep_the_intro_and_the_loop_length) {
  const earshot_loop loops[] = {{20000, 70001}, {0, 70001}, {20000, 88200}, {0, 88200}};
  for (size_t i = 0; i < COUNT(loops); i++) {
    earshot_clip *clip = add_tone(silence(44100, 1, 2), 333.3, -30, 0, 0);
    clip->loop = loops[i];
    mastered out = master_as(clip, EARSHOT_MATERIAL_EFFECT);
    expect_equal(out.clip->frames, 96000);
    expect_near(out.clip->loop.start, (double)loops[i].start * 48000 / 44100, 1);
    expect_equal(out.clip->loop.end - out.clip->loop.start,
                 round((double)(loops[i].end - loops[i].start) * 48000 / 44100));
    expect_at_most(reference_seam(out.clip), 1.5);
    expect_near(tone_db(out.clip, 0, 333.3, 0.15, 0.4), -30, 0.01);
  }
}

Test(seal, limiting_at_the_end_carries_on_into_the_start) {
  earshot_clip *clip =
      add_tone(add_tone(silence(48000, 1, 2), 400, -16, 0, 0), 250, 6, 1.99, 1.992);
  const earshot_clip *out = master_as(clip, EARSHOT_MATERIAL_MUSIC).clip;
  expect_near(rms_db(out, 0, 0, 0.0025), rms_db(out, 0, 1.9975, 2), 0.3);
  expect_at_most(rms_db(out, 0, 0, 0.0025), rms_db(out, 0, 1, 1.5) - 3);
}

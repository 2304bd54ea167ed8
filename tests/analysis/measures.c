#include "analysis/loudness.h"
#include "support/expect.h"
#include "support/mastering.h"

Test(analysis, mono_counts_on_both_speakers_unless_asked) {
  earshot_clip *clip = add_tone(silence(44100, 1, 2), 1000, -23, 0, 0);
  earshot_analysis found = analysed(clip);
  expect_near(found.lufs, -23, 0.1);
  earshot_analysis_settings settings = profile_for(EARSHOT_MATERIAL_EFFECT).analysis;
  settings.single_mono = true;
  cr_assert(earshot_analyse(clip, &settings, &found, NULL));
  expect_near(found.lufs, -26.01, 0.1);
}

Test(analysis, a_short_clip_is_one_padded_block_and_silence_has_no_level) {
  earshot_analysis found = analysed(add_tone(silence(48000, 2, 0.1), 1000, -20, 0, 0));
  cr_expect(found.is_short);
  expect_near(found.lufs, -26.02, 0.1);
  expect_near(found.momentary_max_lufs, -26.02, 0.1);
  found = analysed(silence(48000, 1, 1));
  cr_expect(!found.is_short && isinf(found.lufs) && isinf(found.true_peak_db));
}

Test(analysis, offset_clipping_and_a_peak_in_the_last_frames) {
  earshot_clip *clip = add_offset(silence(48000, 1, 1), -0.02);
  clip->plane[0][47998] = clip->plane[0][47999] = 1;
  earshot_analysis found = analysed(clip);
  expect_near(found.dc, -0.02, 1e-4);
  expect_equal(found.clipped_samples, 2);
  expect_equal(found.sample_peak_db, 0);
  expect_near(found.true_peak_db, 2.1, 0.1);
}

Test(analysis, white_noise_has_its_own_density_in_every_band) {
  for (int rate = 32000; rate <= 96000; rate += 64000) {
    earshot_analysis found = analysed(add_noise(silence(rate, 1, 25), 0, 1, 0, 0));
    double density = power_to_db(1.0 / 3 / (rate / 2.0));
    expect_near(found.body_db, density, 0.3);
    expect_near(found.presence_db, density, 0.3);
    expect_near(found.air_db, density, 0.3);
    expect_equal(found.resonance_count, 0);
  }
}

Test(analysis, resonances_must_last_lie_in_range_and_stand_apart) {
  earshot_clip *clip = add_noise(silence(44100, 1, 21), -20, 2, 0, 0);
  add_tone(add_tone(add_tone(clip, 6100, -25, 0, 0), 6300, -36, 0, 0), 2500, -35, 0, 0);
  add_tone(add_tone(clip, 900, -25, 0, 0), 9500, -25, 0, 8);
  earshot_analysis found = analysed(clip);
  expect_equal(found.resonance_count, 2);
  expect_near(found.resonances[0].hz, 6100, 5);
  expect_near(found.resonances[1].hz, 2500, 5);
  clip_set_frames(clip, (size_t)19 * 44100);
  expect_equal(analysed(clip).resonance_count, 0);
}

Test(analysis, the_seam_agrees_with_the_reference) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    earshot_clip *clip = dark_noise(22050, 0.002 + 0.02 * (double)seed, 100, -20, seed);
    expect_near(analysed(clip).seam, reference_seam(clip), 1e-3);
  }
}

Test(streaming, long_silences_are_skipped_without_changing_a_figure) {
  earshot_clip *clip = silence(8000, 2, 70), *piece = silence(8000, 2, 0.032);
  const double starts[] = {5.37, 17.01, 22.9, 41.55, 55.123};
  for (size_t i = 0; i < COUNT(starts); i++)
    add_noise(clip, -10 - 3.0 * (double)i, i, starts[i], starts[i] + 1.3);
  loudness_meter *meter = loudness_open(clip, (loudness_options){0}, NULL);
  for (size_t first = 0; first + piece->frames <= clip->frames; first += piece->frames) {
    for (int c = 0; c < 2; c++)
      memcpy(piece->plane[c], clip->plane[c] + first, piece->frames * sizeof(float));
    cr_assert(loudness_add(meter, piece, NULL));
  }
  loudness found;
  cr_assert(loudness_close(meter, &found, NULL));
  expect_near(found.lufs, reference_lufs(clip), 1e-9);
  expect_near(found.lra, analysed(clip).lra, 1e-9);
}

#include "support/expect.h"

TestSuite(synth, SANDBOXED);

static const earshot_clip *rendered(const char *sound, const char *layer) {
  write_json("r.json", "{'sounds': [{'id': 's', %s, 'layers': [%s]}]}", sound, layer);
  expect_status(shell("earshot synth r.json -o lib"), 0);
  return read_clip("lib/s.wav");
}

Test(synth, oscillators_have_their_pitch_level_and_harmonics) {
  const char *sources[] = {"sine", "triangle", "saw", "square"};
  const double first[] = {1, 8 / (M_PI * M_PI), 2 / M_PI, 4 / M_PI},
               third[] = {0, 1 / 9.0, 1 / 3.0, 1 / 3.0};
  for (int i = 0; i < 4; i++) {
    const earshot_clip *clip =
        rendered("'duration': 1", TEXT("{'source': '%s', 'hz': 220, 'level_db': -12}", sources[i]));
    expect_near(tone_db(clip, 0, 220, 0, 0), gain_to_db(first[i]) - 12, 0.05);
    expect_near(db_to_gain(tone_db(clip, 0, 660, 0, 0) - tone_db(clip, 0, 220, 0, 0)), third[i],
                0.002);
  }
}

Test(synth, modes_and_envelopes_fall_sixty_decibels_in_their_decay) {
  const char *layers[] = {"{'source': 'modes', 'modes': [{'hz': 1000, 'decay': 1, 'gain': 0.5}]}",
                          "{'source': 'sine', 'hz': 1000, 'decay': 1}"};
  for (int i = 0; i < 2; i++) {
    const earshot_clip *clip = rendered("'duration': 1", layers[i]);
    expect_near(tone_db(clip, 0, 1000, 0.1, 0.2) - tone_db(clip, 0, 1000, 0.6, 0.7), 30, 0.1);
  }
}

Test(synth, notes_sound_at_their_times) {
  const earshot_clip *clip =
      rendered("'duration': 2",
               "{'source': 'sine', 'notes': 'A3 - | C#5+E5:2', 'beat': 0.5, 'level_db': -12}");
  expect_near(tone_db(clip, 0, 220, 0.05, 0.45), -12, 0.05);
  expect_at_most(rms_db(clip, 0, 0.52, 0.99), -90);
  expect_near(tone_db(clip, 0, 554.37, 1.1, 1.9), -12, 0.05);
  expect_near(tone_db(clip, 0, 659.26, 1.1, 1.9), -12, 0.05);
}

Test(synth, a_loop_is_seamless_and_at_its_loudness) {
  const earshot_clip *clip = rendered("'duration': 1.37, 'loop': true, 'lufs': -20",
                                      "{'source': 'brown', 'filters': [{'type': 'lowpass', 'hz': "
                                      "200}]}, {'source': 'sine', 'hz': 101},"
                                      "{'source': 'sine', 'hz': 300, 'length': 0.3, 'attack': 0.1, "
                                      "'release': 0.1, 'grains': {'per_second': 9}}");
  expect_at_most(reference_seam(clip), 1.2);
  expect_near(reference_lufs(clip), -20, 0.05);
}

Test(synth, a_mistake_is_named_with_its_place) {
  const char *cases[][2] = {
      {"{'source': 'sin', 'hz': 1}", "sounds[0].layers[0].source: expected one of"},
      {"{'source': 'saw'}", "needs \"hz\" or \"notes\""},
      {"{'source': 'saw', 'notes': 'A4 H2'}", "layers[0].notes: expected a step like"},
      {"{'source': 'pink', 'filters': [{'type': 'bell', 'hz': [5, 0]}]}", "filters[0].hz[1]"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    write_json("r.json", "{'sounds': [{'id': 's', 'duration': 1, 'layers': [%s]}]}", cases[i][0]);
    expect_failure(shell("earshot synth r.json -o lib"), 2, cases[i][1]);
  }
}

Test(synth, the_demo_library_repeats_exactly_and_masters_to_its_targets) {
  expect_status(shell("earshot synth %1$s -o a -j1 && earshot synth %1$s -o b -j3 && diff -r a b",
                      in_checkout("recipes")),
                0);
  ran run = shell("earshot master a --report-only");
  expect_status(run, 0);
  cr_expect_null(strstr(run.out, "authority"));
}

static double octave_db(const earshot_clip *clip, double hz) {
  double power = 0;
  for (int i = 0; i < 400; i++)
    power += pow(10, tone_db(clip, 0, hz * (1 + (i % 20) / 20.0), (i - i % 20) * 0.01,
                             (i - i % 20) * 0.01 + 0.2) /
                         10);
  return power_to_db(power);
}

Test(synth, noise_has_its_colour_and_filters_their_slopes) {
  const char *layers[] = {"'white'", "'pink'", "'brown'",
                          "'white', 'filters': [{'type': 'lowpass', 'hz': 60}]",
                          "'white', 'filters': [{'type': 'highpass', 'hz': 8000}]"};
  const double per_octave[] = {0, -3, -6, -12, 12};
  for (size_t i = 0; i < COUNT(layers); i++) {
    const earshot_clip *clip =
        rendered("'duration': 4, 'peak_db': -1", TEXT("{'source': %s}", layers[i]));
    expect_near((octave_db(clip, 1000) - octave_db(clip, 250)) / 2, per_octave[i], 0.7);
  }
}

Test(synth, a_sweep_moves_evenly_in_pitch_and_grains_keep_their_rate) {
  const earshot_clip *clip =
      rendered("'duration': 4", "{'source': 'sine', 'hz': [200, 800], 'level_db': -6}");
  expect_near(tone_db(clip, 0, 400, 1.98, 2.02), -6, 0.1);
  clip = rendered(
      "'duration': 2, 'loop': true",
      "{'source': 'sine', 'hz': 1000, 'length': 0.02, 'grains': {'per_second': 5, 'jitter': 0.5}}");
  int onsets = 0;
  for (size_t i = 0, quiet = 100; i < clip->frames; i++) {
    onsets += quiet >= 100 && clip->plane[0][i] != 0;
    quiet = clip->plane[0][i] == 0 ? quiet + 1 : 0;
  }
  expect_equal(onsets, 10);
}

Test(synth, a_slice_plays_its_stretch_at_its_pitch_and_a_tail_has_its_decay_and_level) {
  write_clip("field.wav", add_tone(add_tone(silence(44100, 2, 2), 300, -12, 0, 1), 700, -12, 1, 2));
  expect_near(
      tone_db(rendered("'duration': 0.4",
                       "{'source': 'slice', 'file': 'field.wav', 'from': 1.1, 'notes': 'A5'}"),
              0, 1400, 0.02, 0.38),
      -12, 0.05);
  const char *burst = "{'source': 'pink', 'length': 0.008, 'release': 0.002, 'level_db': -6}";
  const earshot_clip *clip =
      rendered("'duration': 2, 'tail': {'decay': 1.5, 'level_db': -6, 'damping': 0}", burst);
  expect_near(rms_db(clip, 0, 0.3, 0.6) - rms_db(clip, 0, 0.8, 1.1), 20, 1.5);
  expect_near(rms_db(clip, 0, 0.011, 0) + power_to_db(1.989) - rms_db(clip, 0, 0, 0.011) -
                  power_to_db(0.011),
              -6, 1.5);
}

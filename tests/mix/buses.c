#include "support/expect.h"
#include "support/stage.h"

TestSuite(mix, SANDBOXED);

Test(mix, a_sound_starts_on_its_frame_and_the_render_is_exactly_long) {
  stage_library(TRACK("ui.a", "blip", "sfx", ""), "");
  const int rates[] = {44100, 48000, 96000};
  for (size_t i = 0; i < COUNT(rates); i++) {
    scene out =
        stage_render(TEXT("'duration': 1.5, 'rate': %d,", rates[i]), "{'at': 1, 'sound': 'ui.a'}");
    expect_equal(out.mix->frames, 1.5 * rates[i]);
    expect_equal(rms_db(out.mix, 0, 0, 1), -INFINITY);
    expect_near(gain_at(out, 1, 1), 0.63, 0.2);
    expect_near(gain_at(out, 1, 1.05), 0.63, 0.002);
    expect_equal(rms_db(out.mix, 0, 1.1, 0), -INFINITY);
  }
  expect_equal(
      stage_render("",
                   "{'at': 0.3, 'sound': 'ui.a', 'pitch': 0.5}, {'sound': 'ui.a', 'loop': true}")
          .mix->frames,
      24000);
}

Test(mix, ids_choose_the_bus_and_every_gain_multiplies) {
  stage_library(ITEMS(SFX("sfx.build.x", ", 'volume': 0.5"), SFX("plain", ""),
                      SFX("sound_wildlife.x", ""), TRACK("ui.line", "level", "voice", ""),
                      TRACK("bed", "level", "ambience", ""),
                      TRACK("ambient.weather_rain", "level", "ambient", ""),
                      TRACK("alert.song", "level", "music", "")),
                ITEMS(CUE("alert.x", "'sfx.build.x'", ", 'volume': 0.8"),
                      CUE("x", "'sfx.build.x'", ""), CUE("ui.x", "'plain'", ", 'bus': 'weather'")));
  const struct {
    const char *event;
    double gain;
  } cases[] = {{"'cue': 'alert.x'", 0.8 * 0.5 * 0.79},
               {"'cue': 'x', 'volume': 0.5", 0.25 * 0.32},
               {"'cue': 'ui.x'", 0.32},
               {"'sound': 'plain'", 0.4},
               {"'sound': 'plain', 'bus': 'alert'", 0.79},
               {"'sound': 'sound_wildlife.x'", 0.25},
               {"'sound': 'ui.line'", 0.89},
               {"'sound': 'bed'", 0.3 * 0.5},
               {"'sound': 'ambient.weather_rain'", 0.3 * 0.32},
               {"'music': 'alert.song'", 0.45 * 0.5}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    scene out = stage_render("'duration': 0.1, 'sliders': {},", TEXT("{%s}", cases[i].event));
    for (int c = 0; c < 2; c++)
      expect_near(gain_at(out, c, 0), 0.7 * cases[i].gain, 1e-5);
  }
}

Test(mix, density_counts_three_buses_together_and_stacking_each_its_own) {
  stage_library(ITEMS(SFX("combat.x", ""), SFX("build.x", ""), SFX("alert.x", "")), "");
  expect_near(gain_at(stage_render("", "{'sound': 'combat.x', 'count': 3}"), 0, 1), 3 * 0.4, 1e-4);
  expect_near(
      gain_at(
          stage_render("", "{'sound': 'combat.x', 'count': 8}, {'sound': 'build.x', 'count': 4}"),
          0, 1),
      (8 * 0.4 + 4 * 0.32) / 2, 1e-4);
  expect_near(gain_at(stage_render("", "{'sound': 'alert.x', 'count': 4}"), 0, 1), 2 * 0.79, 1e-4);
  expect_near(
      gain_at(stage_render("'listening': 'night',", "{'sound': 'combat.x'}, {'sound': 'alert.x'}"),
              0, 1),
      0.7 * 0.4 + 0.79, 1e-4);
}

Test(mix, ducking_has_two_depths_and_glides_down_fast_and_up_slowly) {
  stage_library(ITEMS(TRACK("song", "level", "music", ""), TRACK("line", "level", "voice", ""),
                      SFX("alert.x", "")),
                "");
  const char *cases[] = {"'sound': 'line'", "'sound': 'line', 'priority': 7",
                         "'sound': 'alert.x', 'priority': 7", "'sound': 'alert.x', 'priority': 6"};
  const double depth[] = {0.85, 0.63, 0.63, 1};
  for (size_t i = 0; i < COUNT(cases); i++) {
    // Only just audible, so that the music is all there is to measure.
    scene out = stage_render("'duration': 3,", TEXT("{'music': 'song'}, {'at': 0.8, %s, 'volume': "
                                                    "0.0002, 'as': 'a'}, {'at': 1.6, 'stop': 'a'}",
                                                    cases[i]));
    expect_near(gain_at(out, 0, 0.79) / 0.5, 1, 1e-3);
    expect_near(gain_at(out, 0, 0.82) / 0.5, depth[i] + (1 - depth[i]) / M_E, 0.004);
    expect_near(gain_at(out, 0, 1.5) / 0.5, depth[i], 1e-3);
    expect_near(gain_at(out, 0, 1.95) / 0.5, 1 - (1 - depth[i]) / M_E, 0.004);
  }
}

Test(mix, listening_presets_compress_above_their_thresholds) {
  stage_library(TRACK("ui.a", "wheel", "sfx", ""), "");
  // Four at once come to 1.26, which is past the far end of every knee.
  const double in = 4 * 16 * 0.63 * LEVEL, out[] = {0.79, -1, 0.18 * pow(in / 0.18, 0.25)};
  const char *names[] = {"headphones", "speakers", "night"};
  for (int i = 0; i < 3; i += 2)
    expect_near(tone_db(stage_render(TEXT("'listening': '%s',", names[i]),
                                     "{'sound': 'ui.a', 'volume': 16, 'count': 4}")
                            .mix,
                        0, 200, 0.3, 0.8),
                gain_to_db(out[i]), 0.05);
  expect_near(tone_db(stage_render("'listening': 'speakers',",
                                   "{'sound': 'ui.a', 'volume': 16, 'count': 2}")
                          .mix,
                      0, 200, 0.3, 0.8),
              gain_to_db(0.35 * sqrt(in / 2 / 0.35)), 0.05);
  // At the threshold, a 6 dB knee at 2:1 takes off 3/8 dB.
  expect_near(tone_db(stage_render("'listening': 'speakers',",
                                   TEXT("{'sound': 'ui.a', 'volume': %f, 'count': 2}",
                                        0.35 / 2 / 0.63 / LEVEL))
                          .mix,
                      0, 200, 0.3, 0.8),
              gain_to_db(0.35) - 0.375, 0.02);
}

Test(mix, two_hundred_aligned_hits_stay_under_the_ceiling_unclamped) {
  stage_library(TRACK("ui.hit", "noise", "sfx", ""), "");
  write_clip("lib/noise.wav", add_noise(silence(48000, 2, 0.3), -1, 1, 0, 0));
  const earshot_clip *one =
      stage_render("'duration': 0.3,", "{'at': 0.1, 'sound': 'ui.hit', 'volume': 0.1}").mix;
  scene all = stage_render("'duration': 0.3, 'limits': {'voices': 200, 'sfx': 200},",
                           "{'at': 0.1, 'sound': 'ui.hit', 'count': 200}");
  expect_equal(number_at(all.summary, "accepted"), 200);
  expect_between(reference_true_peak_db(all.mix, false), gain_to_db(0.79) - 0.5,
                 gain_to_db(0.79) + 0.02);
  expect_near(number_at(all.summary, "output/true_peak_db"), reference_true_peak_db(all.mix, false),
              0.02);
  expect_near(number_at(all.summary, "output/lufs"), reference_lufs(all.mix), 0.02);
  // A limiter only scales: the gain from one sample to the next barely moves.
  double previous = 0, jump = 0;
  for (size_t i = 4800; i < one->frames; i++) {
    if (fabsf(one->plane[0][i]) < 0.01)
      continue;
    double gain = all.mix->plane[0][i] / one->plane[0][i];
    jump = previous > 0 ? fmax(jump, fabs(gain / previous - 1)) : 0;
    previous = gain;
  }
  expect_at_most(jump, 0.01);
}

Test(mix, pitch_is_exact_and_clean_at_every_speed) {
  stage_library(TRACK("ui.a", "pair", "sfx", ""), "");
  earshot_clip *pair = add_tone(silence(48000, 2, 1), 1000, -12, 0, 0);
  for (size_t i = 0; i < pair->frames; i++)
    pair->plane[1][i] *= -0.5F;
  write_clip("lib/pair.wav", pair);
  const double pitches[] = {0.31, 1.13, 2, 2.7};
  for (size_t i = 0; i < COUNT(pitches); i++) {
    const earshot_clip *mix =
        stage_render("'duration': 4,",
                     TEXT("{'sound': 'ui.a', 'loop': true, 'pitch': %g}", pitches[i]))
            .mix;
    double worst = 0;
    for (size_t n = 16; n < mix->frames; n++) {
      double ideal =
          0.63 * db_to_gain(-12) * sin(2 * M_PI * 1000 * (float)pitches[i] * (double)n / 48000);
      worst = fmax(worst, fmax(fabs(mix->plane[0][n] - ideal), fabs(mix->plane[1][n] + ideal / 2)));
    }
    expect_at_most(worst, 5e-5);
  }
}

Test(mix, a_loop_repeats_its_points_and_an_unsealed_one_is_blended) {
  stage_library(ITEMS(TRACK("ui.intro", "intro", "sfx", ""), TRACK("ui.raw", "raw", "sfx", "")),
                "");
  earshot_clip *intro =
      add_tone(add_tone(silence(48000, 1, 1), 300, -20, 0, 0.3), 500, -20, 0.3, 0.8);
  intro->loop = (earshot_loop){14400, 38400};
  write_clip("lib/intro.wav", intro);
  write_clip("lib/raw.wav", add_tone(silence(48000, 1, 0.30125), 200, -20, 0, 0));
  const earshot_clip *mix =
      stage_render("'duration': 3,", "{'sound': 'ui.intro', 'loop': true}").mix;
  expect_near(tone_db(mix, 0, 300, 0, 0.3), -24.01, 0.02);
  expect_near(tone_db(mix, 0, 500, 0.3, 3), -24.01, 0.02);
  expect_equal(stage_render("", "{'sound': 'ui.intro'}").mix->frames, 48000);
  mix = stage_render("'duration': 1,", "{'sound': 'ui.raw', 'loop': true}").mix;
  expect_at_most(largest_kink(mix, 0.01, 0), 3e-4);
  expect_near(mix->plane[0][2 * 14460 + 60], mix->plane[0][60], 1e-6);
}

Test(mix, stems_add_up_to_the_mix_and_buses_can_be_replaced) {
  stage_library(ITEMS(SFX("radio.x", ""), TRACK("ui.a", "tone", "sfx", "")), "");
  scene out =
      stage_render("'duration': 0.5, 'preset': {'mix': {'output_gain_db': 6.0206, 'buses': "
                   "{'weather': null, 'radio': {'gain': 0.1, 'prefixes': ['radio.']}}}},",
                   "{'sound': 'radio.x'}, {'at': 0.1, 'sound': 'ui.a', 'volume': 16, 'count': 3}");
  expect_near(gain_at(out, 0, 0.05), 0.2, 1e-4);
  expect_status(
      shell("earshot render s.json --stems stems --bits 32 && test ! -e stems/weather.wav"), 0);
  const earshot_clip *radio = read_clip("stems/radio.wav"),
                     *interface = read_clip("stems/interface.wav");
  cr_assert(radio->frames == 24000 && interface->frames == 24000);
  double worst = 0;
  for (size_t i = 0; i < 24000; i++)
    worst = fmax(worst, fabsf(radio->plane[1][i] + interface->plane[1][i] - out.mix->plane[1][i]));
  expect_at_most(worst, 1e-6);
}

Test(mix, the_render_path_calls_nothing_that_allocates_locks_or_enters_the_kernel) {
  ran run = shell("cd $(dirname $(command -v earshot))/src && ld -r mix/render.o mix/voice.o "
                  "mix/buses.o mix/output.o mix/room.o mix/contacts.o "
                  "mix/impact.o dsp/reverb.o dsp/limiter.o dsp/vector/*.o -o \"$OLDPWD/path.o\" && "
                  "nm -u \"$OLDPWD/path.o\" | awk '{print $2}' | grep -vxE "
                  "'mem(set|cpy|move)|__mem.*_chk|log2f|exp2f|log|exp|pow|sin|cos|sincos|expm1|"
                  "round|sqrt|__u?modti3|_GLOBAL_"
                  "OFFSET_TABLE_|__stack_chk_fail|__(a|ub|t)san.*'");
  cr_expect(run.status == 1 && !*run.err, "%s", run.err);
  cr_expect_str_eq(run.out, "");
}

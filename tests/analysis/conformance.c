// The tone cases of EBU Tech 3341 and 3342, synthesised, with their tolerances.
#include "support/expect.h"
#include "support/mastering.h"

typedef struct stretch {
  double seconds, db;
} stretch;

static earshot_analysis tones(const stretch *parts, size_t count, int repeats) {
  double total = 0, time = 0;
  for (size_t i = 0; i < count; i++)
    total += parts[i].seconds * repeats;
  earshot_clip *clip = silence(48000, 2, total);
  for (size_t i = 0; i < count * repeats; i++) {
    add_tone(clip, 1000, parts[i % count].db, time, time + parts[i % count].seconds);
    time += parts[i % count].seconds;
  }
  return analysed(clip);
}

#define TONES(repeats, ...)                                                                        \
  tones((stretch[]){__VA_ARGS__}, COUNT(((stretch[]){__VA_ARGS__})), repeats)

Test(tech_3341, steady_tones) {
  for (int db = -23; db >= -33; db -= 10) {
    earshot_analysis found = TONES(1, {20, db});
    expect_near(found.lufs, db, 0.1);
    expect_near(found.short_term_max_lufs, db, 0.1);
    expect_near(found.momentary_max_lufs, db, 0.1);
  }
}

Test(tech_3341, gating) {
  expect_near(TONES(1, {10, -36}, {60, -23}, {10, -36}).lufs, -23, 0.1);
  expect_near(TONES(1, {10, -72}, {10, -36}, {60, -23}, {10, -36}, {10, -72}).lufs, -23, 0.1);
  expect_near(TONES(1, {20, -26}, {20.1, -20}, {20, -26}).lufs, -23, 0.1);
}

Test(tech_3341, five_channels) {
  const double levels[] = {-28, -28, -24, -30, -30};
  earshot_clip *clip = add_tone(silence(48000, 5, 20), 1000, 0, 0, 0);
  for (int c = 0; c < 5; c++)
    for (size_t i = 0; i < clip->frames; i++)
      clip->plane[c][i] *= (float)db_to_gain(levels[c]);
  expect_near(analysed(clip).lufs, -23, 0.1);
}

Test(tech_3341, short_term_and_momentary_windows) {
  expect_near(TONES(5, {1.34, -20}, {1.66, -30}).short_term_max_lufs, -23, 0.1);
  expect_near(TONES(25, {0.18, -20}, {0.22, -30}).momentary_max_lufs, -23, 0.1);
  for (int i = 1; i < 20; i++) {
    expect_near(TONES(1, {i * 0.15, -INFINITY}, {3, -23}, {1, -INFINITY}).short_term_max_lufs, -23,
                0.1);
    expect_near(TONES(1, {i * 0.02, -INFINITY}, {0.4, -23}, {1, -INFINITY}).momentary_max_lufs, -23,
                0.1);
  }
}

Test(tech_3341, true_peak_of_tones) {
  const double cases[][4] = {
      {4, 0, 0.5, -6}, {4, 45, 0.5, -6}, {6, 60, 0.5, -6}, {8, 67.5, 0.5, -6}, {4, 45, 1.41, 3}};
  for (size_t n = 0; n < COUNT(cases); n++) {
    earshot_clip *clip = silence(48000, 2, 0.5);
    for (size_t i = 0; i < clip->frames; i++) {
      double fade = fmin(1, (double)MIN(i, clip->frames - i) / 480);
      clip->plane[0][i] = clip->plane[1][i] =
          (float)(fade * cases[n][2] *
                  sin(2 * M_PI * ((double)i / cases[n][0] + cases[n][1] / 360)));
    }
    expect_between(analysed(clip).true_peak_db, cases[n][3] - 0.4, cases[n][3] + 0.2);
  }
}

// One full-scale cycle at a quarter of the rate inside a half-scale tone at a sixth of it, made at
// four times the rate, band-limited, and sampled at each of the four offsets.
Test(tech_3341, true_peak_of_a_burst) {
  enum { FINE = 19200, BURST = 9600, REACH = 400 };
  static double fine[FINE];
  for (int i = 0; i < FINE; i++) {
    double fade = fmin(1, MIN(i, FINE - i) / 1920.0);
    fine[i] = i >= BURST && i < BURST + 16
                  ? sin(2 * M_PI * (i - BURST) / 16)
                  : 0.5 * fade * sin(2 * M_PI * (i < BURST ? i : i - 16) / 24);
  }
  for (int offset = 0; offset < 4; offset++) {
    earshot_clip *clip = silence(48000, 1, 0.1);
    for (int i = 0; i < FINE / 4; i++)
      for (int k = -REACH, centre = 4 * i + offset; k <= REACH; k++)
        if (centre + k >= 0 && centre + k < FINE)
          clip->plane[0][i] +=
              (float)(fine[centre + k] * (k ? sin(M_PI * k * 0.24) / (M_PI * k) : 0.24) *
                      (0.5 + 0.5 * cos(M_PI * k / REACH)));
    expect_between(analysed(clip).true_peak_db, -0.4, 0.2);
  }
}

Test(tech_3342, loudness_range) {
  expect_near(TONES(1, {20, -20}, {20, -30}).lra, 10, 1);
  expect_near(TONES(1, {20, -20}, {20, -15}).lra, 5, 1);
  expect_near(TONES(1, {20, -40}, {20, -20}).lra, 20, 1);
  expect_near(TONES(1, {20, -50}, {20, -35}, {20, -20}, {20, -35}, {20, -50}).lra, 15, 1);
}

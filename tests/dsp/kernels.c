// Each kernel against a plain version of itself, and bit for bit across instruction sets.
#include "dsp/filter.h"
#include "dsp/limiter.h"
#include "dsp/resonator.h"
#include "dsp/true_peak.h"
#include "support/expect.h"

enum { CELLS = 150, SAMPLES = CELLS * CELL };

typedef struct results {
  float filtered[SAMPLES], ramped[SAMPLES], banded[SAMPLES], rung[SAMPLES], energies[CELLS],
      peaks[CELLS];
  int32_t rounded[SAMPLES];
  double energy, sum, peak, clipped;
} results;

static void run_all(const kernel_table *table, const float *in, const section *sections, int count,
                    const float *gains, results *out) {
  cascade system;
  cascade_design(&system, sections, count);
  table->filter(&system, &(cascade_state){0}, in, out->filtered, CELLS);
  table->apply_gains(in, out->ramped, CELLS, gains, 0.5F);
  table->apply_band_gains(out->banded, in, CELLS, gains);
  table->cell_energies(in, CELLS, out->energies);
  table->cell_peaks(true_peak_filter(), in, CELLS, 0, out->peaks);
  table->quantise(in, out->rounded, CELLS, 16, 77);
  out->energy = table->energy(in, SAMPLES - 5);
  sample_stats stats = {0};
  table->survey(in, CELLS, &stats);
  out->sum = stats.sum, out->peak = stats.peak, out->clipped = (double)stats.clipped;
  resonator modes[8];
  for (int m = 0; m < count; m++)
    resonator_strike(&modes[m], (body_mode){300.0 * (m + 1), 0.2, 0.1}, 48000);
  table->ring(modes, count, out->rung, CELLS);
}

static void compare_with_plain(const results *got, const float *in, const section *sections,
                               int count, const float *gains) {
  double states[8][2] = {0}, energy = 0, sum = 0, peak = 0, clipped = 0, cell_energy[CELLS] = {0};
  double filter_error = 0, gain_error = 0, ring_error = 0, rounding_error = 0;
  for (int i = 0; i < SAMPLES; i++) {
    int cell = i / CELL;
    double value = in[i], rung = 0,
           gain = gains[cell] + (gains[cell + 1] - gains[cell]) * (double)(i % CELL) / CELL;
    for (int s = 0; s < count; s++) {
      value = section_step(&sections[s], states[s], value);
      rung += 0.1 * sin(2 * M_PI * 300 * (s + 1) * i / 48000) * pow(0.001, i / 9600.0);
    }
    filter_error = fmax(filter_error, fabs(value - got->filtered[i]));
    gain_error = fmax(gain_error, fabs(in[i] * gain / 2 - got->ramped[i]) +
                                      fabs(in[i] * (gain - 1) - got->banded[i]));
    ring_error = fmax(ring_error, fabs(rung - got->rung[i]));
    rounding_error =
        fmax(rounding_error, fabs(clamp(in[i] * 32768.0, -32768, 32767) - got->rounded[i]));
    energy += i < SAMPLES - 5 ? in[i] * in[i] : 0;
    cell_energy[cell] += in[i] * in[i];
    sum += in[i];
    peak = fmax(peak, fabsf(in[i]));
    clipped += fabsf(in[i]) >= 32767.0 / 32768;
  }
  expect_at_most(filter_error, 2e-5);
  expect_at_most(gain_error, 1e-6);
  expect_at_most(ring_error, 2e-5);
  expect_at_most(rounding_error, 1.5);
  expect_near(got->energy, energy, 1e-3);
  expect_near(got->sum, sum, 1e-3);
  expect_equal(got->peak, peak);
  expect_equal(got->clipped, clipped);
  for (int cell = 0; cell < CELLS; cell++)
    expect_near(got->energies[cell], cell_energy[cell], 1e-5);
}

Test(kernels, match_plain_code_and_each_other) {
  for (int count = 1; count <= 8; count++) {
    random_stream random = {count};
    const earshot_clip *noise = add_noise(silence(48000, 1, SAMPLES / 48000.0), 0.5, count, 0, 0);
    section sections[8];
    float gains[CELLS + 1];
    for (int s = 0; s < count; s++)
      sections[s] =
          section_bell(exp(random_between(&random, 2, 9.9)), random_between(&random, 0.3, 10),
                       random_between(&random, -9, 3), 48000);
    for (int i = 0; i <= CELLS; i++)
      gains[i] = (float)random_between(&random, 0, 1);
    results *by_level = arena_alloc(scratch(), 3, sizeof *by_level);
    for (int level = 0; kernels_at_level(level); level++) {
      run_all(kernels_at_level(level), noise->plane[0], sections, count, gains, &by_level[level]);
      cr_expect_arr_eq(&by_level[level], &by_level[0], sizeof *by_level, "%s differs",
                       kernels_at_level(level)->name);
    }
    compare_with_plain(by_level, noise->plane[0], sections, count, gains);
    expect_near(gain_to_db(clip_true_peak(noise, NULL, 0)), reference_true_peak_db(noise, false),
                0.01);
  }
}

Test(kernels, dither_is_unbiased_and_its_power_does_not_follow_the_signal) {
  enum { COUNT = 1 << 16 };
  static float in[COUNT];
  static int32_t out[COUNT];
  for (int step = -9; step < 10; step += 2) {
    double level = step / 8.0, sum = 0, squares = 0;
    for (int i = 0; i < COUNT; i++)
      in[i] = (float)(level / 32768);
    kernels()->quantise(in, out, COUNT / CELL, 16, 0);
    for (int i = 0; i < COUNT; i++)
      sum += out[i], squares += (out[i] - level) * (out[i] - level);
    expect_near(sum / COUNT, level, 0.01);
    expect_near(squares / COUNT, 0.25, 0.01);
  }
}

Test(limiter, never_gives_a_cell_more_gain_than_it_needs_and_recovers) {
  random_stream random = {5};
  static float needed[20000];
  limiter state;
  limiter_init(&state, 4, 120, 48000);
  int delay = limiter_delay(&state), too_high = 0;
  float gain = 0;
  for (int i = 0; i < 20000; i++) {
    needed[i] = i < 10000 && random_between(&random, 0, 1) < 0.002
                    ? (float)random_between(&random, 0.001, 1)
                    : 1;
    gain = limiter_step(&state, needed[i]);
    too_high += i > delay && gain > fminf(needed[i - delay], needed[i - delay - 1]) + 1e-6;
  }
  expect_equal(too_high, 0);
  expect_equal(gain, 1);
}

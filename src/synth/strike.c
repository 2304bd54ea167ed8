#include "synth/strike.h"

#include "dsp/filter.h"

#include <string.h>

#define CONCERT_A_HZ 440.0

// `progress` runs from 0 to 1. Frequencies move evenly in pitch.
static double sweep_at(sweep points, double progress, bool in_pitch) {
  if (points.count == 1)
    return points.items[0];
  double position = fmin(progress, 1) * (double)(points.count - 1);
  size_t before = MIN((size_t)position, points.count - 2);
  double from = points.items[before], to = points.items[before + 1],
         share = position - (double)before;
  return in_pitch ? from * pow(to / from, share) : from + (to - from) * share;
}

static double wobble_at(wobble motion, double seconds) {
  return motion.depth > 0 ? motion.depth * sin(2 * M_PI * motion.hz * seconds) : 0;
}

// What a step at phase 0 needs taken off it so that it does not alias (polyBLEP).
static double step_residue(double phase, double step) {
  if (phase < step)
    return (2 - phase / step) * (phase / step) - 1;
  double before = (phase - 1) / step;
  return before > -1 ? (before + 2) * before + 1 : 0;
}

static double wrapped(double phase) {
  return phase < 1 ? phase : phase - 1;
}

static double wave_at(layer_source source, double phase, double step) {
  if (source == SOURCE_SINE)
    return sinf((float)(2 * M_PI * phase));
  if (source == SOURCE_TRIANGLE)
    return 1 - 4 * fabs(wrapped(phase + 0.25) - 0.5);
  double opposite = wrapped(phase + 0.5);
  if (source == SOURCE_SAW)
    return 2 * opposite - 1 - step_residue(opposite, step);
  return (phase < 0.5 ? 1 : -1) + step_residue(phase, step) - step_residue(opposite, step);
}

static void oscillate(const layer *part, const strike *hit, int rate, float *out, size_t cells) {
  double phase = 0;
  for (size_t cell = 0; cell < cells; cell++) {
    double seconds = ((double)cell + 0.5) * CELL / rate;
    double hz = part->hz.count ? sweep_at(part->hz, seconds / hit->length, true) : CONCERT_A_HZ;
    double step = hz * hit->pitch * exp2(wobble_at(part->vibrato, seconds) / 12) / rate;
    for (int i = 0; i < CELL; i++) {
      *out++ = step < 0.5 ? (float)wave_at(part->source, phase, step) : 0;
      phase = wrapped(phase + MIN(step, 0.5));
    }
  }
}

// Each colour has an RMS of about 0.3.
static void make_noise(layer_source source, int rate, random_stream *random, float *out,
                       size_t count) {
  // Low-passes two octaves apart, each twice as strong as the one above it, add up to pink.
  enum { POLES = 6 };
  double state[POLES] = {0}, glide[POLES], brown_glide = 1 - exp(-2 * M_PI * 20 / rate);
  for (int p = 0; p < POLES; p++)
    glide[p] = 1 - exp(-2 * M_PI * 16 * (1 << 2 * p) / rate);
  for (size_t i = 0; i < count; i++) {
    double white = random_between(random, -0.52, 0.52), value = white;
    if (source == SOURCE_BROWN) {
      state[0] += (white - state[0]) * brown_glide;
      value = state[0] * sqrt(2 / brown_glide);
    } else if (source == SOURCE_PINK) {
      value = 0;
      for (int p = 0; p < POLES; p++) {
        state[p] += (white - state[p]) * glide[p];
        value = 2 * value + state[p] * 0.24;
      }
    }
    out[i] = (float)value;
  }
}

static void ring_modes(const layer *part, const strike *hit, int rate, float *out, size_t cells) {
  resonator modes[MAX_MODES];
  for (size_t m = 0; m < part->modes.count; m++) {
    body_mode mode = part->modes.items[m];
    mode.hz *= hit->pitch;
    resonator_strike(&modes[m], mode, rate);
  }
  memset(out, 0, cells * CELL * sizeof *out);
  kernels()->ring(modes, part->modes.count, out, cells);
}

static section filter_section(const layer_filter *filter, double hz, int rate) {
  hz = fmin(hz, 0.48 * rate);
  if (filter->type == FILTER_BELL)
    return section_bell(hz, filter->q, filter->gain_db, rate);
  return section_make(hz, filter->q, rate, filter->type == FILTER_HIGH_PASS,
                      filter->type == FILTER_BAND_PASS, filter->type == FILTER_LOW_PASS);
}

static void apply_filters(const layer *part, const strike *hit, int rate, float *samples,
                          size_t cells) {
  // Noise has no pitch but that of its filters.
  double pitch = part->source >= SOURCE_WHITE && part->source <= SOURCE_BROWN ? hit->pitch : 1;
  section fixed[MAX_FILTERS];
  int fixed_count = 0;
  EACH(filter, part->filters) {
    if (filter->hz.count == 1) {
      fixed[fixed_count++] = filter_section(filter, filter->hz.items[0] * pitch, rate);
      continue;
    }
    double state[2] = {0};
    for (size_t cell = 0; cell < cells; cell++) {
      section now = filter_section(
          filter, sweep_at(filter->hz, (double)cell * CELL / rate / hit->length, true) * pitch,
          rate);
      for (size_t i = cell * CELL; i < (cell + 1) * CELL; i++)
        samples[i] = (float)section_step(&now, state, samples[i]);
    }
  }
  if (!fixed_count)
    return;
  cascade system;
  cascade_design(&system, fixed, fixed_count);
  kernels()->filter(&system, &(cascade_state){0}, samples, samples, cells);
}

static float envelope_at(const layer *part, const strike *hit, bool steady, double seconds) {
  double db = wobble_at(part->tremolo, seconds) +
              (part->swell_db.count ? sweep_at(part->swell_db, seconds / hit->length, false) : 0);
  double gain = db == 0 ? 1 : db_to_gain(db), left = fmax(hit->length - seconds, 0);
  if (steady)
    return (float)gain;
  if (seconds < part->attack)
    gain *= ease(seconds / part->attack);
  else if (part->decay > 0)
    gain *= decay_over(seconds - part->attack, part->decay);
  return (float)(left < part->release ? gain * ease(left / part->release) : gain);
}

// Catmull-Rom, like the mixer, but on floats. Past the recording's end there is silence.
static void cut_slice(const earshot_clip *recording, double from, double pitch, float *out,
                      size_t count) {
  for (size_t i = 0; i < count; i++) {
    double position = round(from * recording->rate) + (double)i * pitch,
           t = position - floor(position);
    const float *x = recording->plane[0] + MIN((size_t)position, recording->frames + 2);
    out[i] = (float)(x[0] + t / 2 *
                                (x[1] - x[-1] +
                                 t * (2 * x[-1] - 5 * x[0] + 4 * x[1] - x[2] +
                                      t * (3 * (x[0] - x[1]) + x[2] - x[-1]))));
  }
}

void strike_render(const layer *part, const earshot_clip *recording, const strike *hit, bool steady,
                   int rate, random_stream *random, float *out, size_t frames) {
  size_t cells = cells_for(frames);
  if (part->source <= SOURCE_SQUARE)
    oscillate(part, hit, rate, out, cells);
  else if (part->source == SOURCE_MODES)
    ring_modes(part, hit, rate, out, cells);
  else if (part->source == SOURCE_SLICE)
    cut_slice(recording, random_between(random, part->from[0], part->from[1]), hit->pitch, out,
              cells * CELL);
  else
    make_noise(part->source, rate, random, out, cells * CELL);
  apply_filters(part, hit, rate, out, cells);
  float gains[2] = {0, envelope_at(part, hit, steady, 0)};
  for (size_t cell = 0; cell < cells; cell++) {
    gains[0] = gains[1];
    gains[1] = envelope_at(part, hit, steady, (double)(cell + 1) * CELL / rate);
    kernels()->apply_gains(out + cell * CELL, out + cell * CELL, 1, gains, 1);
  }
}

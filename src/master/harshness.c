// Dynamic cuts: a band is turned down while it stands far over its own level.
#include "base/split.h"
#include "dsp/filter.h"
#include "master/stages.h"

#include <string.h>

enum { CHUNK_CELLS = CHUNK / CELL };

typedef struct band_pass {
  cascade filter;
  earshot_clip *clip;
  bool circle;
  float *curve; // each cell's energy in the band, over all channels, and later its gain
} band_pass;

static cascade_state opening_state(const band_pass *band, int channel) {
  return band->circle ? cascade_state_from_wrap(&band->filter, band->clip, channel, 0)
                      : (cascade_state){0};
}

static void measure_span(void *context, span cells) {
  const band_pass *band = context;
  const earshot_clip *clip = band->clip;
  memset(band->curve + cells.first, 0, (cells.end - cells.first) * sizeof *band->curve);
  float chunk[CHUNK];
  for (int c = 0; c < clip->channels; c++) {
    cascade_state state = {0};
    if (cells.first == 0)
      state = opening_state(band, c);
    else
      kernels()->filter(&band->filter, &state, clip->plane[c] + cells.first * CELL - CHUNK, chunk,
                        CHUNK_CELLS);
    for (size_t first = cells.first; first < cells.end; first += CHUNK_CELLS) {
      size_t count = MIN(cells.end - first, (size_t)CHUNK_CELLS),
             last = clip->frames - first * CELL;
      kernels()->filter(&band->filter, &state, clip->plane[c] + first * CELL, chunk, count);
      // The padding after a clip that stops abruptly would ring in the band.
      for (size_t i = last; i < count * CELL; i++)
        chunk[i] = 0;
      kernels()->cell_energies(chunk, count, band->curve + first);
    }
  }
}

// Fills the curve with energies, and gives their mean.
static double measure_band(band_pass *band) {
  const earshot_clip *clip = band->clip;
  size_t cells = cells_for(clip->frames);
  clip_each_span(clip, cells, measure_span, band);
  sample_stats stats = {0};
  memset(band->curve + cells, 0, CELL * sizeof *band->curve);
  kernels()->survey(band->curve, cells_for(cells), &stats);
  return stats.sum * CELL / (double)clip->frames;
}

// Turns each cell's energy into the gain at its start, and gives the lowest gain.
static float follow_band(float *curve, size_t cells, float threshold,
                         const earshot_harshness *rules, const earshot_harshness_band *band,
                         int rate) {
  float attack = glide_step(band->attack_ms, rate, CELL),
        release = glide_step(band->release_ms, rate, CELL);
  float slope = (float)(1 / rules->ratio - 1), deepest = (float)db_to_gain(-rules->depth_db),
        envelope = 0, lowest = 1;
  for (size_t cell = 0; cell <= cells; cell++) {
    float level = sqrtf(curve[cell]);
    curve[cell] = envelope > threshold ? fmaxf(powf(envelope / threshold, slope), deepest) : 1;
    lowest = MIN(lowest, curve[cell]);
    float rising = envelope * (1 - attack) + level * attack,
          falling = envelope * (1 - release) + level * release;
    envelope = attack > release ? MAX(rising, falling) : MIN(rising, falling);
  }
  return lowest;
}

static bool all_unity(const float *gains, size_t count) {
  int cuts = 0;
  for (size_t i = 0; i < count; i++)
    cuts |= gains[i] < 1;
  return !cuts;
}

static void cut_channel(void *context, int channel) {
  const band_pass *band = context;
  size_t cells = cells_for(band->clip->frames);
  float chunk[CHUNK];
  cascade_state state = opening_state(band, channel);
  for (size_t first = 0; first < cells; first += CHUNK_CELLS) {
    size_t count = MIN(cells - first, (size_t)CHUNK_CELLS);
    // The filter may rest, as long as it starts again well before a cut does.
    if (all_unity(band->curve + first, MIN(cells - first, (size_t)CHUNK_CELLS * 3 / 2) + 1)) {
      state = (cascade_state){0};
      continue;
    }
    float *signal = band->clip->plane[channel] + first * CELL;
    kernels()->filter(&band->filter, &state, signal, chunk, count);
    kernels()->apply_band_gains(signal, chunk, count, band->curve + first);
  }
}

static float soften_band(earshot_clip *clip, const earshot_harshness *rules,
                         const earshot_harshness_band *band, bool circle, float *curve) {
  if (rules->depth_db <= 0 || !filter_fits(band->hz, clip->rate))
    return 1;
  section shape = section_band_pass(band->hz, band->q, clip->rate);
  band_pass job = {.clip = clip, .circle = circle, .curve = curve};
  cascade_design(&job.filter, &shape, 1);
  double threshold =
      sqrt(measure_band(&job)) * db_to_gain(rules->threshold_db + band->threshold_offset_db);
  float lowest =
      follow_band(curve, cells_for(clip->frames), (float)threshold, rules, band, clip->rate);
  if (lowest < 1) {
    pin_gains_at_wrap(clip, curve, band->attack_ms, band->release_ms);
    clip_each_channel(clip, cut_channel, &job);
    clip_set_frames(clip, clip->frames);
  }
  return lowest;
}

double soften_harshness(earshot_clip *clip, const earshot_harshness *rules, bool circle,
                        float *curve) {
  float low = soften_band(clip, rules, &rules->low, circle, curve),
        high = soften_band(clip, rules, &rules->high, circle, curve);
  return gain_to_db(1 / MIN(low, high));
}

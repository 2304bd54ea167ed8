#include "dsp/true_peak.h"

#include "base/split.h"

#include <pthread.h>
#include <string.h>

static peak_filter shared_filter;

static double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; k < 24; k++) {
    term *= x * x / (4.0 * k * k);
    sum += term;
  }
  return sum;
}

static double kaiser_sinc(double distance) {
  const double beta = 6, across = distance / (PEAK_REACH + 1);
  return sin(M_PI * distance) / (M_PI * distance) * bessel_i0(beta * sqrt(1 - across * across)) /
         bessel_i0(beta);
}

static void design_filter(void) {
  for (int phase = 0; phase < PEAK_PHASES / 2; phase++) {
    for (int tap = 0; tap < PEAK_REACH; tap++) {
      double offset = (phase + 1.0) / PEAK_PHASES;
      double before = kaiser_sinc(tap + offset), after = kaiser_sinc(tap + 1 - offset);
      shared_filter.even[phase][tap] = (float)((before + after) / 2);
      shared_filter.odd[phase][tap] = (float)((before - after) / 2);
    }
  }
}

const peak_filter *true_peak_filter(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, design_filter);
  return &shared_filter;
}

static float highest(const float *values, size_t count, float top) {
  for (size_t i = 0; i < count; i++)
    top = MAX(top, values[i]);
  return top;
}

static void meter_samples(peak_meter *meter, const float *const *planes, int channels, size_t first,
                          size_t count) {
  float samples[COUNT(meter->recent[0]) + CHUNK], peaks[CHUNK / CELL + 1] = {0};
  size_t kept = (size_t)2 * PEAK_REACH + meter->waiting, cells = (meter->waiting + count) / CELL;
  for (int c = 0; c < channels; c++) {
    memcpy(samples, meter->recent[c], kept * sizeof *samples);
    memcpy(samples + kept, planes[c] + first, count * sizeof *samples);
    kernels()->cell_peaks(true_peak_filter(), samples + PEAK_REACH, cells, meter->peak, peaks);
    memcpy(meter->recent[c], samples + cells * CELL,
           (kept + count - cells * CELL) * sizeof *samples);
  }
  meter->waiting = (meter->waiting + count) % CELL;
  meter->peak = highest(peaks, cells, meter->peak);
}

void peak_meter_add(peak_meter *meter, const earshot_clip *piece) {
  for (size_t first = 0; first < piece->frames; first += CHUNK)
    meter_samples(meter, (const float *const *)piece->plane, piece->channels, first,
                  MIN(piece->frames - first, (size_t)CHUNK));
}

float peak_meter_finish(peak_meter *meter) {
  static const float silence[2 * PEAK_REACH + CELL];
  meter_samples(meter, (const float *const[]){silence, silence}, 2, 0, COUNT(silence));
  return meter->peak;
}

// The true peak within a cell of the point where the loop wraps.
static float wrap_peak(const earshot_clip *clip) {
  float around[2 * (CELL + PEAK_REACH) + 1], peaks[2] = {0};
  for (int c = 0; c < clip->channels; c++) {
    clip_read_around(clip, c, clip->loop, -(CELL + PEAK_REACH), COUNT(around), around);
    kernels()->cell_peaks(true_peak_filter(), around + PEAK_REACH, 2, 0, peaks);
  }
  return MAX(peaks[0], peaks[1]);
}

typedef struct peak_search {
  const earshot_clip *clip;
  float *peaks, floor, tops[MOST_SPANS];
} peak_search;

// The higher the peak that is already known, the fewer cells need a close look.
static float glance_at_peak(const earshot_clip *clip, span cells) {
  enum { SEEN = 16, SKIPPED = 496 };
  sample_stats stats = {0};
  for (int c = 0; c < clip->channels; c++)
    for (size_t first = cells.first; first < cells.end; first += SEEN + SKIPPED)
      kernels()->survey(clip->plane[c] + first * CELL, MIN(cells.end - first, (size_t)SEEN),
                        &stats);
  return stats.peak;
}

static void search_span(void *context, span cells) {
  peak_search *search = context;
  const earshot_clip *clip = search->clip;
  float top = glance_at_peak(clip, cells), scratch[CHUNK / CELL] = {0};
  for (size_t first = cells.first; first < cells.end; first += COUNT(scratch)) {
    size_t count = MIN(cells.end - first, COUNT(scratch));
    float *found = search->peaks ? search->peaks + first : scratch;
    memset(found, 0, count * sizeof *found);
    for (int c = 0; c < clip->channels; c++)
      kernels()->cell_peaks(true_peak_filter(), clip->plane[c] + first * CELL, count,
                            search->peaks ? MIN(search->floor, top) : top, found);
    top = highest(found, count, top);
  }
  search->tops[cells.index] = top;
}

float clip_true_peak(const earshot_clip *clip, float *peaks, float floor) {
  peak_search search = {.clip = clip, .peaks = peaks, .floor = floor};
  clip_each_span(clip, cells_for(clip->frames), search_span, &search);
  float lead_in = 0, wrap = clip->loop.end ? wrap_peak(clip) : 0;
  for (int c = 0; c < clip->channels; c++)
    kernels()->cell_peaks(true_peak_filter(), clip->plane[c] - CELL, 1, 0, &lead_in);
  if (peaks) {
    peaks[0] = MAX(peaks[0], lead_in);
    if (clip->loop.end) {
      float *first = &peaks[clip->loop.start / CELL], *last = &peaks[(clip->loop.end - 1) / CELL];
      *first = MAX(*first, wrap);
      *last = MAX(*last, wrap);
    }
  }
  return highest(search.tops, MOST_SPANS, MAX(lead_in, wrap));
}

#include "dsp/vector/lanes.h"

// Float sums are moved into a double this often, before they lose precision.
enum { CELLS_PER_SUM = 64 };

double KERNEL(energy)(const float *in, size_t count) {
  double total = 0;
  while (count >= CELL) {
    floats sums[PARTS] = {0};
    for (size_t cell = 0; cell < CELLS_PER_SUM && count >= CELL; cell++, count -= CELL) {
      UNROLLED
      for (size_t p = 0; p < PARTS; p++, in += WIDTH)
        sums[p] += load(in) * load(in);
    }
    total += cell_sum(sums);
  }
  for (size_t i = 0; i < count; i++)
    total += in[i] * in[i];
  return total;
}

void KERNEL(cell_energies)(const float *in, size_t cells, float *energies) {
  for (size_t cell = 0; cell < cells; cell++) {
    floats squares[PARTS];
    UNROLLED
    for (size_t p = 0; p < PARTS; p++, in += WIDTH)
      squares[p] = load(in) * load(in);
    energies[cell] += cell_sum(squares);
  }
}

void KERNEL(survey)(const float *in, size_t cells, sample_stats *stats) {
  floats peak = splat(stats->peak);
  ints clipped = {0};
  while (cells) {
    floats sums[PARTS] = {0};
    for (size_t cell = 0; cell < CELLS_PER_SUM && cells; cell++, cells--) {
      UNROLLED
      for (size_t p = 0; p < PARTS; p++, in += WIDTH) {
        floats size = magnitude(load(in));
        sums[p] += load(in);
        peak = larger(peak, size);
        clipped -= size >= 32767.0F / 32768;
      }
    }
    stats->sum += cell_sum(sums);
  }
  stats->peak = largest_lane(peak);
  for (int i = 0; i < WIDTH; i++)
    stats->clipped += (size_t)clipped[i];
}

// The largest value half-way between each sample and the next.
INLINE floats midpoint_peaks(const peak_filter *filter, const float *in) {
  floats sum = {0};
  UNROLLED
  for (int tap = 0; tap < PEAK_REACH; tap++)
    sum += (load(in - tap) + load(in + 1 + tap)) * filter->even[PEAK_PHASES / 2 - 1][tap];
  return magnitude(sum);
}

// The same for the other six phases.
INLINE floats off_centre_peaks(const peak_filter *filter, const float *in) {
  enum { PAIRS = PEAK_PHASES / 2 - 1 };
  floats even[PAIRS] = {0}, odd[PAIRS] = {0}, peak = {0};
  for (int tap = 0; tap < PEAK_REACH; tap++) {
    floats before = load(in - tap), after = load(in + 1 + tap);
    UNROLLED
    for (int phase = 0; phase < PAIRS; phase++) {
      even[phase] += (before + after) * filter->even[phase][tap];
      odd[phase] += (before - after) * filter->odd[phase][tap];
    }
  }
  UNROLLED
  for (int phase = 0; phase < PAIRS; phase++)
    peak = larger(peak, magnitude(even[phase]) + magnitude(odd[phase]));
  return peak;
}

// A peak is sought only beside a sample within 7 dB of the floor, and refined only where the
// doubled rate comes within 3 dB of it, which is the most that the doubled rate can miss.
void KERNEL(cell_peaks)(const peak_filter *filter, const float *in, size_t cells, float floor,
                        float *peaks) {
  for (size_t cell = 0; cell < cells; cell++, in += CELL) {
    floats peak = {0};
    UNROLLED
    for (size_t i = 0; i < CELL; i += WIDTH)
      peak = larger(peak, larger(magnitude(load(in + i)), magnitude(load(in + i + 1))));
    float top = largest_lane(peak);
    if (top > 0.44F * floor) {
      for (size_t i = 0; i < CELL; i += WIDTH)
        peak = larger(peak, midpoint_peaks(filter, in + i));
      top = largest_lane(peak);
    }
    if (top > 0.7F * floor) {
      for (size_t i = 0; i < CELL; i += WIDTH)
        peak = larger(peak, off_centre_peaks(filter, in + i));
      top = largest_lane(peak);
    }
    peaks[cell] = MAX(peaks[cell], top);
  }
}

#include "dsp/vector/lanes.h"

INLINE floats load_pcm(const int16_t *from) {
  ints wide;
  UNROLLED
  for (int i = 0; i < WIDTH; i++)
    wide[i] = from[i];
  return __builtin_convertvector(wide, floats);
}

// For each lane, the sample at its index in the low half and the next one in the high half.
// `near` promises that the indices rise from the first by less than two vectors' worth.
INLINE ints pairs_at(const int16_t *source, ints index, bool near) {
  ints pairs;
#if WIDTH > 4 && !defined(__clang__)
  if (near) {
    ints even, odd;
    source += index[0];
    index -= index[0];
    memcpy(&even, source, sizeof even);
    memcpy(&odd, source + 1, sizeof odd);
    return __builtin_shuffle(even, odd, (index >> 1) + (index & 1) * WIDTH);
  }
#endif
  (void)near;
  UNROLLED
  for (int i = 0; i < WIDTH; i++) {
    int32_t pair;
    memcpy(&pair, source + index[i], sizeof pair);
    pairs[i] = pair;
  }
  return pairs;
}

INLINE floats low_sample(ints pairs) {
  return __builtin_convertvector((ints)((words)pairs << 16) >> 16, floats);
}
INLINE floats high_sample(ints pairs) {
  return __builtin_convertvector(pairs >> 16, floats);
}

// Catmull-Rom.
INLINE floats interpolate(const int16_t *source, ints index, floats fraction, bool near) {
  ints early = pairs_at(source - 1, index, near), late = pairs_at(source + 1, index, near);
  floats a = low_sample(early), b = high_sample(early), c = low_sample(late), d = high_sample(late);
  floats cubic = 3 * (b - c) + (d - a), square = (a - b) + (c - b) - cubic;
  return b + 0.5F * fraction * ((c - a) + fraction * (square + fraction * cubic));
}

typedef enum reading { READ_DIRECT, READ_NEAR, READ_FAR } reading;

// The last three arguments are constants at each call, so each use gets a loop of its own.
INLINE void mix_cells(const pcm_run *given, float *left, float *right, reading way, bool stereo,
                      bool steady) {
  const pcm_run run = *given;
  uint64_t position = run.fraction, step = run.step;
  const float bend = (float)run.bend * 0x1p-33F;
  for (size_t first = 0; first < run.count; first += CELL) {
    size_t base = way == READ_DIRECT ? first : position >> 32;
    UNROLLED
    for (size_t p = 0; p < PARTS; p++) {
      floats lane = lane_numbers(p), samples[2], gains[2];
      floats offset =
          (float)(uint32_t)position * 0x1p-32F + lane * ((float)(int64_t)step * 0x1p-32F);
      if (!steady)
        offset += lane * (lane - 1) * bend;
      ints index = __builtin_convertvector(offset, ints);
      UNROLLED
      for (int c = 0; c < 2; c++) {
        if (c && !stereo)
          samples[c] = samples[0];
        else if (way == READ_DIRECT)
          samples[c] = load_pcm(run.source[c] + base + p * WIDTH);
        else
          samples[c] =
              interpolate(run.source[c] + base, index,
                          offset - __builtin_convertvector(index, floats), way == READ_NEAR);
        gains[c] = splat(run.gain[c]);
        if (!steady)
          gains[c] = choose(lane < (float)(run.count - first),
                            gains[c] + (lane + (float)first) * run.slope[c], splat(0));
      }
      size_t at = first + p * WIDTH;
      store(left + at, load(left + at) + samples[0] * gains[0]);
      store(right + at, load(right + at) + samples[1] * gains[1]);
    }
    position += CELL * step + (steady ? 0 : (uint64_t)(run.bend * (CELL * (CELL - 1) / 2)));
    step += steady ? 0 : (uint64_t)(run.bend * CELL);
  }
}

INLINE void mix_reading(const pcm_run *run, float *left, float *right, reading way) {
  bool stereo = run->source[0] != run->source[1];
  bool steady = run->count % CELL == 0 && !run->bend && run->slope[0] == 0 && run->slope[1] == 0;
  if (stereo && steady)
    mix_cells(run, left, right, way, true, true);
  else if (stereo)
    mix_cells(run, left, right, way, true, false);
  else if (steady)
    mix_cells(run, left, right, way, false, true);
  else
    mix_cells(run, left, right, way, false, false);
}

void KERNEL(mix)(const pcm_run *run, float *left, float *right) {
  uint64_t fastest = run->step + (uint64_t)MAX(run->bend, 0) * run->count;
  if (run->step == ONE_FRAME && !run->bend && !run->fraction)
    mix_reading(run, left, right, READ_DIRECT);
  else if (fastest <= 2 * ONE_FRAME)
    mix_reading(run, left, right, READ_NEAR);
  else
    mix_reading(run, left, right, READ_FAR);
}

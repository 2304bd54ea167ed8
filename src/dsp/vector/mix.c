#include "dsp/vector/lanes.h"

#define FOUR_FROM(n) (n), (n) + 2, (n) + 4, (n) + 6
#if WIDTH == 4
#define EVERY_OTHER(n) FOUR_FROM(n)
#elif WIDTH == 8
#define EVERY_OTHER(n) FOUR_FROM(n), FOUR_FROM((n) + 8)
#else
#define EVERY_OTHER(n) FOUR_FROM(n), FOUR_FROM((n) + 8), FOUR_FROM((n) + 16), FOUR_FROM((n) + 24)
#endif

INLINE floats load_pcm(const int16_t *from) {
#if WIDTH == 4
  // SSE2 has no widening load, and compilers fall back to scalars unless this is spelt out.
  typedef int16_t shorts __attribute__((vector_size(16)));
  shorts narrow;
  memcpy(&narrow, from, sizeof narrow);
  ints wide = (ints)__builtin_shufflevector(narrow, narrow, 0, 0, 1, 1, 2, 2, 3, 3) >> 16;
#else
  ints wide;
  UNROLLED
  for (int i = 0; i < WIDTH; i++)
    wide[i] = from[i];
#endif
  return __builtin_convertvector(wide, floats);
}

INLINE int64_t four_around(const int16_t *sample) {
  int64_t four;
  memcpy(&four, sample - 1, sizeof four);
  return four;
}

// For each lane, the four samples around its index: two in `early` and two in `late`. `near`
// promises that the indices rise from the first by less than two vectors' worth.
INLINE void neighbours_at(const int16_t *source, ints index, bool near, ints *early, ints *late) {
#if WIDTH > 4 && !defined(__clang__)
  if (near) {
    ints pairs[4], relative = index - index[0], choice = (relative >> 1) + (relative & 1) * WIDTH;
    UNROLLED
    for (int i = 0; i < 4; i++)
      memcpy(&pairs[i], source + index[0] - 1 + i, sizeof pairs[i]);
    *early = __builtin_shuffle(pairs[0], pairs[1], choice);
    *late = __builtin_shuffle(pairs[2], pairs[3], choice);
    return;
  }
#endif
  (void)near;
  typedef int64_t quads __attribute__((vector_size(WIDTH * 4)));
  quads lower = {0}, upper = {0};
  UNROLLED
  for (int i = 0; i < WIDTH / 2; i++) {
    lower[i] = four_around(source + index[i]);
    upper[i] = four_around(source + index[i + WIDTH / 2]);
  }
  *early = (ints)__builtin_shufflevector((floats)lower, (floats)upper, EVERY_OTHER(0));
  *late = (ints)__builtin_shufflevector((floats)lower, (floats)upper, EVERY_OTHER(1));
}

INLINE floats low_sample(ints pairs) {
  return __builtin_convertvector((ints)((words)pairs << 16) >> 16, floats);
}
INLINE floats high_sample(ints pairs) {
  return __builtin_convertvector(pairs >> 16, floats);
}

// Catmull-Rom, at `fraction` of the way from each lane's sample to the next.
INLINE floats interpolate(ints early, ints late, floats fraction) {
  floats a = low_sample(early), b = high_sample(early), c = low_sample(late), d = high_sample(late);
  floats fall = b - c, cubic = 3 * fall + (d - a), square = (a - b) - fall - cubic;
  return b + 0.5F * fraction * ((c - a) + fraction * (square + fraction * cubic));
}

typedef enum reading { READ_DIRECT, READ_NEAR, READ_FAR } reading;

// Fetching and arithmetic are separate loops over a batch of cells. Together they would make one
// chain so long that the CPU could not overlap one cell with the next.
enum { BATCH = 8 * CELL };

typedef struct fetched {
  ints early[2][BATCH / WIDTH], late[2][BATCH / WIDTH];
  floats fraction[BATCH / WIDTH];
} fetched;

// Moves the run on by the batch.
INLINE void fetch(pcm_run *run, size_t count, reading way, bool stereo, bool steady, fetched *out) {
  const float bend = (float)run->bend * 0x1p-33F;
  for (size_t cell = 0; cell * CELL < count; cell++) {
    UNROLLED
    for (size_t p = 0, at = cell * PARTS; p < PARTS; p++, at++) {
      floats lane = lane_numbers(p), offset = (float)(uint32_t)run->fraction * 0x1p-32F +
                                              lane * ((float)(int64_t)run->step * 0x1p-32F);
      if (!steady)
        offset += lane * (lane - 1) * bend;
      ints index = __builtin_convertvector(offset, ints);
      out->fraction[at] = offset - __builtin_convertvector(index, floats);
      UNROLLED
      for (int c = 0; c <= (int)stereo; c++)
        neighbours_at(run->source[c] + (run->fraction >> 32), index, way == READ_NEAR,
                      &out->early[c][at], &out->late[c][at]);
    }
    run->fraction +=
        CELL * run->step + (steady ? 0 : (uint64_t)(run->bend * (CELL * (CELL - 1) / 2)));
    run->step += steady ? 0 : (uint64_t)(run->bend * CELL);
  }
}

// The last three arguments are constants at each call, so each use gets a loop of its own.
INLINE void mix_cells(const pcm_run *given, float *left, float *right, reading way, bool stereo,
                      bool steady) {
  pcm_run run = *given;
  fetched batch;
  for (size_t first = 0; first < run.count; first += BATCH) {
    size_t count = MIN(run.count - first, (size_t)BATCH);
    if (way != READ_DIRECT)
      fetch(&run, count, way, stereo, steady, &batch);
    floats frame = lane_numbers(0) + (float)first;
    for (size_t part = 0, at = first; part < cells_for(count) * PARTS;
         part++, at += WIDTH, frame += WIDTH) {
      floats samples[2], gains[2];
      UNROLLED
      for (int c = 0; c < 2; c++) {
        if (c && !stereo)
          samples[c] = samples[0];
        else if (way == READ_DIRECT)
          samples[c] = load_pcm(run.source[c] + at);
        else
          samples[c] = interpolate(batch.early[c][part], batch.late[c][part], batch.fraction[part]);
        gains[c] =
            steady ? splat(run.gain[c])
                   : choose(frame < (float)run.count, run.gain[c] + frame * run.slope[c], splat(0));
      }
      store(left + at, load(left + at) + samples[0] * gains[0]);
      store(right + at, load(right + at) + samples[1] * gains[1]);
    }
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

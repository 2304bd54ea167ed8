// The machine's own vectors. A cell is PARTS of them, and sums over a cell always pair its
// samples in the same order, so the width never shows in a result.
#include "dsp/kernels.h"

#include <string.h>

#if defined(__AVX512F__)
#define WIDTH 16
#elif defined(__AVX2__)
#define WIDTH 8
#else
#define WIDTH 4
#endif
#define PARTS (CELL / WIDTH)

#ifndef LEVEL
#define LEVEL baseline
#endif
#define JOIN_EXPANDED(name, level) name##_##level
#define JOIN(name, level) JOIN_EXPANDED(name, level)
#define KERNEL(name) JOIN(name, LEVEL)

#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline))

typedef float floats __attribute__((vector_size(WIDTH * 4)));
typedef int32_t ints __attribute__((vector_size(WIDTH * 4)));
typedef uint32_t words __attribute__((vector_size(WIDTH * 4)));
typedef float four_floats __attribute__((vector_size(16)));
typedef float eight_floats __attribute__((vector_size(32)));

INLINE floats load(const float *from) {
  floats value;
  memcpy(&value, from, sizeof value);
  return value;
}

INLINE void store(float *to, floats value) {
  memcpy(to, &value, sizeof value);
}

INLINE floats splat(float value) {
  return value - (floats){0};
}

// The indices within a cell of one part's samples.
INLINE floats lane_numbers(size_t part) {
  static const float numbers[CELL] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers + part * WIDTH);
}

INLINE floats choose(ints mask, floats yes, floats no) {
  return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

INLINE floats magnitude(floats value) {
  return (floats)((ints)value & INT32_MAX);
}

// For magnitudes, whose bits order as integers do. A NaN counts as the largest.
INLINE floats larger(floats a, floats b) {
  ints result = (ints)a, x = (ints)a, y = (ints)b;
  UNROLLED
  for (int i = 0; i < WIDTH; i++)
    result[i] = x[i] > y[i] ? x[i] : y[i];
  return (floats)result;
}

INLINE float largest_lane(floats value) {
#if WIDTH == 16
  value = larger(value, __builtin_shufflevector(value, value, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2,
                                                3, 4, 5, 6, 7));
#define SWAP(a, b, c, d, e, f, g, h)                                                               \
  __builtin_shufflevector(value, value, a, b, c, d, e, f, g, h, 8 + (a), 8 + (b), 8 + (c),         \
                          8 + (d), 8 + (e), 8 + (f), 8 + (g), 8 + (h))
#elif WIDTH == 8
#define SWAP(...) __builtin_shufflevector(value, value, __VA_ARGS__)
#else
#define SWAP(a, b, c, d, ...) __builtin_shufflevector(value, value, a, b, c, d)
#endif
#if WIDTH > 4
  value = larger(value, SWAP(4, 5, 6, 7, 0, 1, 2, 3));
#endif
  value = larger(value, SWAP(2, 3, 0, 1, 6, 7, 4, 5));
  return larger(value, SWAP(1, 0, 3, 2, 5, 4, 7, 6))[0];
}

INLINE float cell_sum(const floats part[PARTS]) {
#if WIDTH == 4
  four_floats four = (part[0] + part[2]) + (part[1] + part[3]);
#else
#if WIDTH == 8
  eight_floats eight = part[0] + part[1];
#else
  eight_floats eight = __builtin_shufflevector(part[0], part[0], 0, 1, 2, 3, 4, 5, 6, 7) +
                       __builtin_shufflevector(part[0], part[0], 8, 9, 10, 11, 12, 13, 14, 15);
#endif
  four_floats four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                     __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
#endif
  four += __builtin_shufflevector(four, four, 2, 3, 0, 1);
  return four[0] + four[1];
}

#define KERNEL_NAMES(X)                                                                            \
  X(filter)                                                                                        \
  X(energy)                                                                                        \
  X(cell_energies)                                                                                 \
  X(cell_peaks)                                                                                    \
  X(apply_gains)                                                                                   \
  X(apply_band_gains)                                                                              \
  X(survey)                                                                                        \
  X(quantise)                                                                                      \
  X(ring)                                                                                          \
  X(mix)                                                                                           \
  X(add_scaled)
#define DECLARE_KERNEL(name) __typeof__(*((kernel_table *)0)->name) KERNEL(name);
KERNEL_NAMES(DECLARE_KERNEL)

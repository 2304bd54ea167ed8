// Small arithmetic that every layer uses.
#ifndef EARSHOT_BASE_COMMON_H
#define EARSHOT_BASE_COMMON_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

static inline double clamp(double value, double low, double high) {
  return value < low ? low : MIN(value, high);
}

static inline double db_to_gain(double db) {
  return pow(10, db / 20);
}

static inline double power_to_db(double power) {
  // cppcheck-suppress invalidFunctionArg ; 0 never reaches it
  return power > 0 ? 10 * log10(power) : -INFINITY;
}

static inline double gain_to_db(double gain) {
  return 2 * power_to_db(gain);
}

static inline size_t seconds_to_frames(double seconds, int rate) {
  return (size_t)llround(seconds * rate);
}

// Rises from 0 to 1 as `position` does, with no slope at either end.
static inline double ease(double position) {
  return 0.5 - 0.5 * cos(M_PI * position);
}

// The share of the remaining distance that a one-pole glide covers in a step of `frames`.
static inline float glide_step(double milliseconds, int rate, int frames) {
  return (float)-expm1(-1000.0 * frames / (milliseconds * rate));
}

#endif

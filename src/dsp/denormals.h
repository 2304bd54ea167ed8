// Decaying filters reach denormal numbers, which can be a hundred times slower to work with.
#ifndef EARSHOT_DSP_DENORMALS_H
#define EARSHOT_DSP_DENORMALS_H

#include "base/common.h"

typedef uint64_t float_mode;

#if defined(__x86_64__)
enum { FLUSH_DENORMALS = 0x8040 };

static inline float_mode float_mode_get(void) {
  return __builtin_ia32_stmxcsr();
}

static inline void float_mode_set(float_mode mode) {
  __builtin_ia32_ldmxcsr((unsigned)mode);
}
#elif defined(__aarch64__)
enum { FLUSH_DENORMALS = 1 << 24 };

static inline float_mode float_mode_get(void) {
  float_mode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void float_mode_set(float_mode mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
#error "earshot supports x86-64 and AArch64"
#endif

// Returns the caller's mode, for float_mode_set.
static inline float_mode flush_denormals(void) {
  float_mode before = float_mode_get();
  float_mode_set(before | FLUSH_DENORMALS);
  return before;
}

#endif

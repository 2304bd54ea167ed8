// Seeded random numbers (SplitMix64) and a stable text hash: the same on every machine.
#ifndef EARSHOT_BASE_RANDOM_H
#define EARSHOT_BASE_RANDOM_H

#include "base/common.h"

#include <string.h>

typedef struct random_stream {
  uint64_t state;
} random_stream;

static inline uint64_t random_next(random_stream *stream) {
  uint64_t bits = stream->state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

// From `low` up to, but not including, `high`.
static inline double random_between(random_stream *stream, double low, double high) {
  return low + (high - low) * ((double)(random_next(stream) >> 11) * 0x1p-53);
}

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
  random_stream stirrer = {seed};
  uint64_t hash = random_next(&stirrer);
  for (size_t i = 0; i < size; i++)
    // The analyser takes the inner bytes of a known integer for garbage.
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
  stirrer.state = hash;
  return random_next(&stirrer);
}

static inline uint64_t hash_text(uint64_t seed, const char *text) {
  return hash_bytes(seed, text, strlen(text));
}

#endif

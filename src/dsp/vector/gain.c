#include "dsp/vector/lanes.h"

INLINE floats gain_line(const float *gains, size_t part) {
  return gains[0] + lane_numbers(part) * ((gains[1] - gains[0]) / CELL);
}

void KERNEL(apply_gains)(const float *in, float *out, size_t cells, const float *gains,
                         float scale) {
  for (size_t cell = 0; cell < cells; cell++) {
    UNROLLED
    for (size_t p = 0; p < PARTS; p++, in += WIDTH, out += WIDTH)
      store(out, load(in) * (gain_line(gains + cell, p) * scale));
  }
}

void KERNEL(apply_band_gains)(float *signal, const float *band, size_t cells, const float *gains) {
  for (size_t cell = 0; cell < cells; cell++) {
    UNROLLED
    for (size_t p = 0; p < PARTS; p++, signal += WIDTH, band += WIDTH)
      store(signal, load(signal) + load(band) * (gain_line(gains + cell, p) - 1));
  }
}

void KERNEL(add_scaled)(const float *in, float *out, size_t cells, float gain, float slope) {
  floats index = lane_numbers(0);
  for (size_t i = 0; i < cells * CELL; i += WIDTH, index += WIDTH)
    store(out + i, load(out + i) + load(in + i) * (gain + index * slope));
}

// Triangular between -1 and 1, from the two halves of a hash.
INLINE floats dither_at(words position) {
  words hash = position * 0x9E3779B1U;
  hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  hash ^= hash >> 16;
  return __builtin_convertvector((ints)(hash >> 16) - (ints)(hash & 0xFFFF), floats) * 0x1p-16F;
}

void KERNEL(quantise)(const float *in, int32_t *out, size_t cells, int bits, uint32_t position) {
  const float full_scale = (float)(1 << (bits - 1));
  const float silence = full_scale * 0x1p-21F; // the rounding noise that float filters leave
  words positions = __builtin_convertvector(lane_numbers(0), words) + position;
  for (size_t i = 0; i < cells * CELL; i += WIDTH, positions += WIDTH) {
    floats value = load(in + i) * full_scale;
    value = choose(value > full_scale - 1, splat(full_scale - 1), value);
    value = choose(value < -full_scale, splat(-full_scale), value);
    ints whole = __builtin_convertvector(value, ints);
    floats fraction = value - __builtin_convertvector(whole, floats);
    ints step = __builtin_convertvector(fraction + dither_at(positions) + 2.5F, ints) - 2;
    ints rounded = whole + (step & (fraction != 0));
    rounded &= (magnitude(value) >= silence) | (fraction == 0);
    rounded += (rounded >= (int32_t)full_scale) - (rounded < -(int32_t)full_scale);
    memcpy(out + i, &rounded, sizeof rounded);
  }
}

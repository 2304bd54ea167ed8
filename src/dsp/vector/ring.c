#include "dsp/vector/lanes.h"

// Turning a mode waits on its last turn, so several are turned side by side.
enum { ABREAST = 4 };

INLINE void ring_abreast(resonator *modes, size_t count, float *out, size_t cells) {
  for (size_t lane = 0; lane < CELL; lane += WIDTH) {
    floats real[ABREAST], imaginary[ABREAST];
    float turn_real[ABREAST], turn_imaginary[ABREAST];
    UNROLLED
    for (size_t m = 0; m < count; m++) {
      real[m] = load(modes[m].real + lane);
      imaginary[m] = load(modes[m].imaginary + lane);
      turn_real[m] = modes[m].turn_real;
      turn_imaginary[m] = modes[m].turn_imaginary;
    }
    for (size_t cell = 0; cell < cells; cell++) {
      floats sum = load(out + cell * CELL + lane);
      UNROLLED
      for (size_t m = 0; m < count; m++) {
        floats turned = real[m] * turn_real[m] - imaginary[m] * turn_imaginary[m];
        sum += imaginary[m];
        imaginary[m] = real[m] * turn_imaginary[m] + imaginary[m] * turn_real[m];
        real[m] = turned;
      }
      store(out + cell * CELL + lane, sum);
    }
    UNROLLED
    for (size_t m = 0; m < count; m++) {
      store(modes[m].real + lane, real[m]);
      store(modes[m].imaginary + lane, imaginary[m]);
    }
  }
}

void KERNEL(ring)(resonator *modes, size_t count, float *out, size_t cells) {
  for (; count >= ABREAST; count -= ABREAST, modes += ABREAST)
    ring_abreast(modes, ABREAST, out, cells);
  if (count == 3)
    ring_abreast(modes, 3, out, cells);
  else if (count == 2)
    ring_abreast(modes, 2, out, cells);
  else if (count == 1)
    ring_abreast(modes, 1, out, cells);
}

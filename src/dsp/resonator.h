#ifndef EARSHOT_DSP_RESONATOR_H
#define EARSHOT_DSP_RESONATOR_H

#include "dsp/kernels.h"

// One way in which a struck body rings. `decay` is the seconds that it takes to fall by 60 dB.
typedef struct body_mode {
  double hz, decay, gain;
} body_mode;

// The factor by which something that falls 60 dB in `decay` seconds falls in `seconds`.
static inline double decay_over(double seconds, double decay) {
  return exp(-3 * M_LN10 * seconds / decay);
}

// Starts a sine from zero. A mode at or over half the rate is silent.
static inline void resonator_strike(resonator *state, body_mode mode, int rate) {
  double angle = 2 * M_PI * mode.hz / rate, radius = decay_over(1.0 / rate, mode.decay);
  double step_real = radius * cos(angle), step_imaginary = radius * sin(angle), real = 1,
         imaginary = 0;
  double gain = angle < M_PI ? mode.gain : 0;
  for (int i = 0; i < CELL; i++) {
    state->real[i] = (float)(real * gain);
    state->imaginary[i] = (float)(imaginary * gain);
    double turned = real * step_real - imaginary * step_imaginary;
    imaginary = real * step_imaginary + imaginary * step_real;
    real = turned;
  }
  state->turn_real = (float)real;
  state->turn_imaginary = (float)imaginary;
}

#endif

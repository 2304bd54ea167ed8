// A feedback delay network: mono in, stereo out, with as much energy out as went in.
#ifndef EARSHOT_DSP_REVERB_H
#define EARSHOT_DSP_REVERB_H

#include "base/common.h"

enum { REVERB_LINES = 16, REVERB_BLOCK = 256 };

typedef struct reverb_network {
  int rate;
  float input_gain,
      kept; // the latter is the share of its energy that survives a trip; 0 if it is empty
  struct reverb_line {
    float *samples, now, before, last; // the two gains are a gentle low-pass
    size_t length, at;
  } lines[REVERB_LINES];
} reverb_network;

// The floats of zeroed memory that reverb_init needs.
size_t reverb_size(int rate);
void reverb_init(reverb_network *room, float *memory, int rate);

// `decay` is the seconds to fall 60 dB. With `damping` at 1, 8 kHz dies five times as fast. Returns
// how many times too loud a longer decay makes what it holds already.
float reverb_tune(reverb_network *room, double decay, double damping);

// One block, over which all that it holds is smoothly scaled by `keep`. It overwrites `out`.
void reverb_run(reverb_network *room, const float *in, float keep, float out[2][REVERB_BLOCK]);

#endif

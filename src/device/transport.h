// What the device's callback does: plays a deck, and fades when it is paused or replaced.
#ifndef EARSHOT_DEVICE_TRANSPORT_H
#define EARSHOT_DEVICE_TRANSPORT_H

#include "dsp/true_peak.h"
#include "scenario/deck.h"

typedef struct transport {
  deck *_Atomic playing;
  deck *_Atomic next;  // set to have it take over; cleared once it has
  atomic_bool in_step; // `next` is to carry on from the same position
  atomic_bool paused, silent;
  _Atomic float fade_step;
  _Atomic uint64_t underruns, slowest_nanoseconds, frames_past_end;
  uint64_t last_call;
  float gain, blend;
  int rate;
} transport;

void transport_init(transport *self, deck *first, int rate);
void transport_pause(transport *self, bool paused, double fade_seconds);

// The device's callback. SDL does not report underruns, so one is counted for each call that takes
// longer than the audio it makes, or comes later than the device's buffers could cover.
void transport_render(void *user, float *out, size_t frames);

#endif

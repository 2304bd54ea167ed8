// One playing clip, on the audio thread.
#ifndef EARSHOT_MIX_VOICE_H
#define EARSHOT_MIX_VOICE_H

#include "mix/motion.h"

typedef struct voice {
  pcm *clip; // NULL once it has ended
  playhead head;
  ramp volume, fade, side[2];
  ramp muffle, send; // the first is the pole of its low-pass, so 0 is none
  float duck, poles[4];
  uint8_t bus;
  bool loops, equal_power, stopping, in_room;
  uint64_t tag; // the ledger's name for it
} voice;

// Its gains on the left and right, before its bus.
void voice_gains(const voice *self, float gains[2]);

// Adds the voice's next `count` frames to a pair of buffers that have a cell to spare.
void voice_render(voice *self, const kernel_table *table, float *left, float *right, size_t count);

#endif

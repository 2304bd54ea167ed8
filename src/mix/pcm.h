// A resident clip: 16-bit planes that never change.
#ifndef EARSHOT_MIX_PCM_H
#define EARSHOT_MIX_PCM_H

#include "base/clip.h"

// A loop wraps this many frames after its end, so that interpolation never looks back across it.
enum { WRAP_DELAY = 2 };

// What a voice reads in place of the clip's own last frames, from frame `first` up to `end`.
typedef struct pcm_tail {
  const int16_t *plane[2];
  size_t first, end;
} pcm_tail;

typedef struct pcm {
  const int16_t *plane[2]; // the same twice for mono
  size_t frames, bytes;
  earshot_loop loop; // the whole clip if it has no loop points
  pcm_tail tail[2];  // for playing once, and for looping
  bool sealed;
  bool starts_mid_sound; // a sealed loop that needs fading in
  _Atomic int holders;
  int16_t samples[];
} pcm;

// From a mono or stereo clip, which is left rounded to 16 bits. It starts with one holder.
pcm *pcm_create(earshot_clip *clip, earshot_error *error);
void pcm_hold(pcm *clip);
void pcm_release(pcm *clip);

#endif

// Plain levels of a clip.
#ifndef EARSHOT_DSP_LEVEL_H
#define EARSHOT_DSP_LEVEL_H

#include "base/clip.h"
#include "dsp/kernels.h"

typedef struct clip_stats {
  sample_stats of[CLIP_MAX_CHANNELS];
} clip_stats;

clip_stats clip_survey(const earshot_clip *clip);
float clip_sample_peak(const earshot_clip *clip);

static inline float clip_frame_peak(const earshot_clip *clip, size_t frame) {
  float peak = 0;
  for (int c = 0; c < clip->channels; c++)
    peak = MAX(peak, fabsf(clip->plane[c][frame]));
  return peak;
}

// Over all channels, of `count` frames from `first`.
static inline double clip_mean_square(const earshot_clip *clip, size_t first, size_t count) {
  double energy = 0;
  for (int c = 0; c < clip->channels; c++)
    energy += kernels()->energy(clip->plane[c] + first, count);
  return count ? energy / (double)count / clip->channels : 0;
}

#endif

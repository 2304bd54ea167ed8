#include "dsp/fold.h"

static void fold_to_stereo(earshot_clip *clip) {
  const float half = (float)M_SQRT1_2;
  const float share[][2] = {[SPEAKER_LEFT] = {1, 0},
                            [SPEAKER_RIGHT] = {0, 1},
                            [SPEAKER_CENTRE] = {half, half},
                            [SPEAKER_LFE] = {0, 0},
                            [SPEAKER_LEFT_SURROUND] = {half, 0},
                            [SPEAKER_RIGHT_SURROUND] = {0, half},
                            [SPEAKER_REAR_CENTRE] = {0.5F, 0.5F}};
  for (size_t i = 0; i < clip->frames; i++) {
    float left = 0, right = 0;
    for (int c = 0; c < clip->channels; c++) {
      left += clip->plane[c][i] * share[clip->speakers[c]][0];
      right += clip->plane[c][i] * share[clip->speakers[c]][1];
    }
    clip->plane[0][i] = left;
    clip->plane[1][i] = right;
  }
  clip->channels = 2;
  clip->speakers[0] = SPEAKER_LEFT;
  clip->speakers[1] = SPEAKER_RIGHT;
}

void clip_fold(earshot_clip *clip) {
  if (clip->channels > 2)
    fold_to_stereo(clip);
  if (clip->channels == 1)
    return;
  for (size_t i = 0; i < clip->frames; i++)
    if (clip->plane[0][i] != clip->plane[1][i])
      return;
  clip->channels = 1;
  clip->speakers[0] = SPEAKER_CENTRE;
}

void clip_fold_to_mono(earshot_clip *clip) {
  clip_fold(clip);
  for (size_t i = 0; clip->channels == 2 && i < clip->frames; i++)
    clip->plane[0][i] = (clip->plane[0][i] + clip->plane[1][i]) / 2;
  clip->channels = 1;
  clip->speakers[0] = SPEAKER_CENTRE;
}

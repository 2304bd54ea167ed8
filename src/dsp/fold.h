#ifndef EARSHOT_DSP_FOLD_H
#define EARSHOT_DSP_FOLD_H

#include "base/clip.h"

// Leaves one or two channels: more are folded to stereo by ITU-R BS.775, which drops the LFE,
// and two that are identical become one.
void clip_fold(earshot_clip *clip);
void clip_fold_to_mono(earshot_clip *clip);

#endif

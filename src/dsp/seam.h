#ifndef EARSHOT_DSP_SEAM_H
#define EARSHOT_DSP_SEAM_H

#include "base/clip.h"

// The kink (second difference) where the loop wraps, over the largest within 50 ms of it. Over 1.5
// is a click. With `bits`, it is measured as it will be once dithered to that depth.
double seam_measure(const earshot_clip *clip, earshot_loop loop, int bits);

#endif

#ifndef EARSHOT_SYNTH_TAIL_H
#define EARSHOT_SYNTH_TAIL_H

#include "base/clip.h"
#include "synth/recipe.h"

// Adds the sound's reverberant tail. A loop's tail runs on into its start.
bool add_tail(const struct tail *wanted, earshot_clip *clip, earshot_error *error);

#endif

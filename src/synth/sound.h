#ifndef EARSHOT_SYNTH_SOUND_H
#define EARSHOT_SYNTH_SOUND_H

#include "base/clip.h"
#include "synth/recipe.h"

enum { SYNTH_RATE = 48000 };

// Renders one take, counted from 0. The samples depend only on the recipe and the take.
bool sound_render(const sound *whole, int take, earshot_clip *clip, const earshot_log *log,
                  earshot_error *error);

#endif

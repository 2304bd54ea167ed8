// The stages of the chain. Each works on the clip in place.
#ifndef EARSHOT_MASTER_STAGES_H
#define EARSHOT_MASTER_STAGES_H

#include "base/clip.h"
#include "dsp/kernels.h"

#include <earshot/master.h>

// Whether the clip loops from its last frame to its first, so that filters should run round it.
static inline bool is_circle(const earshot_clip *clip) {
  return clip->loop.start == 0 && clip->loop.end == clip->frames;
}

// Gives the clip its loop and makes the wrap continuous.
void seal_join(earshot_clip *clip, earshot_seal seal, const earshot_seal_rules *rules);

// Mends a wrap that still clicks after all else, without raising a peak. True if it had to.
bool seal_mend(earshot_clip *clip, const earshot_seal_rules *rules, bool *faded);

// Dips the level at the wrap, over `edge_fade_ms` on each side.
void seal_fade_at_wrap(earshot_clip *clip, const earshot_seal_rules *rules);

void remove_dc(earshot_clip *clip, double corner_hz, bool circle);
void apply_cuts(earshot_clip *clip, const earshot_cut *cuts, int count, bool circle);

// `curve` has room for a value at each cell's edge. Returns the deepest cut in dB.
double soften_harshness(earshot_clip *clip, const earshot_harshness *rules, bool circle,
                        float *curve);

// Sets the loudness and holds the ceiling, and fills in those parts of the report.
bool set_level(earshot_clip *clip, const earshot_level_goal *goal, float *curve,
               earshot_report *report, earshot_error *error);

// Lowers a curve of gains until it is level and equal on both sides of the clip's wrap.
void pin_gains_at_wrap(const earshot_clip *clip, float *gains, double attack_ms, double release_ms);

#endif

// Choosing among a cue's variants.
#ifndef EARSHOT_CUE_VARIANTS_H
#define EARSHOT_CUE_VARIANTS_H

#include "base/random.h"
#include "cue/cues.h"

// How fit a variant is to play now, from worst to best.
typedef enum fitness { FIT_UNLOADED, FIT_FAILED, FIT_LOADING, FIT_THROTTLED, FIT_READY } fitness;

// Of the variants that are furthest loaded, it avoids the half played last, prefers those that are
// ready, and draws by weight. `played` orders the variants by when they last played; 0 is never.
size_t variant_pick(const cue *entry, const fitness *fit, const uint64_t *played,
                    random_stream *random);

#endif

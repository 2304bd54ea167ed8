// Each sound's margin over the rest of the mix, and what masks it most.
#ifndef EARSHOT_REVIEW_AUDIBILITY_H
#define EARSHOT_REVIEW_AUDIBILITY_H

#include "review/history.h"
#include "review/spectra.h"

typedef struct audibility audibility;

audibility *audibility_open(history *past, int rate, double full_scale_spl, earshot_error *error);

void audibility_start(audibility *ears, const voice *started);
void audibility_block(audibility *ears, const mixer *state);

// Fills in the history's margins, and frees the rest. False if memory ran out on the way.
bool audibility_close(audibility *ears);

#endif

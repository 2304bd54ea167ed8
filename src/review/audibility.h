// Each sound's margin over the rest of the mix, and what masks it most.
#ifndef EARSHOT_REVIEW_AUDIBILITY_H
#define EARSHOT_REVIEW_AUDIBILITY_H

#include "review/evidence.h"
#include "review/spectra.h"

typedef struct audibility audibility;

audibility *audibility_open(case_file *file, int rate, double full_scale_spl, earshot_error *error);

void audibility_start(audibility *ears, const voice *started, uint64_t frame);
void audibility_block(audibility *ears, const mixer *state);

// Weighs what is left, and frees the rest. False if memory ran out on the way.
bool audibility_close(audibility *ears);

#endif

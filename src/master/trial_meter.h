// Integrated loudness of a mono or stereo clip as it would be under a gain. The chain asks several
// times a clip, so this runs on the vector kernels; a test holds it to libebur128.
#ifndef EARSHOT_MASTER_TRIAL_METER_H
#define EARSHOT_MASTER_TRIAL_METER_H

#include "base/clip.h"
#include "dsp/kernels.h"

typedef struct trial_meter {
  cascade weighting;
  size_t hop, hops;
  double *power; // of each 100 ms
} trial_meter;

bool trial_meter_open(trial_meter *meter, const earshot_clip *clip, earshot_error *error);

// Measures the clip under a curve of gains, one at each cell's edge, or as it is given NULL.
void trial_meter_run(trial_meter *meter, const earshot_clip *clip, const float *gains);

// The last measurement with `gain_db` added, or -INFINITY for silence.
double trial_meter_lufs(const trial_meter *meter, double gain_db);

void trial_meter_close(trial_meter *meter);

#endif

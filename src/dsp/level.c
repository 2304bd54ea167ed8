#include "dsp/level.h"

#include "base/split.h"

typedef struct survey {
  const earshot_clip *clip;
  clip_stats stats;
} survey;

static void survey_channel(void *context, int channel) {
  survey *job = context;
  sample_stats stats = {0};
  kernels()->survey(job->clip->plane[channel], cells_for(job->clip->frames), &stats);
  job->stats.of[channel] = stats;
}

clip_stats clip_survey(const earshot_clip *clip) {
  survey job = {.clip = clip};
  clip_each_channel(clip, survey_channel, &job);
  return job.stats;
}

float clip_sample_peak(const earshot_clip *clip) {
  clip_stats stats = clip_survey(clip);
  float peak = 0;
  for (int c = 0; c < clip->channels; c++)
    peak = fmaxf(peak, stats.of[c].peak);
  return peak;
}

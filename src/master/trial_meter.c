#include "master/trial_meter.h"

#include "analysis/loudness.h"
#include "base/split.h"
#include "dsp/filter.h"

#include <stdlib.h>
#include <string.h>

// ITU-R BS.1770.
enum { HOPS_PER_BLOCK = 4, ABSOLUTE_GATE_LUFS = -70, RELATIVE_GATE_RATIO = 10 };
#define LUFS_OFFSET (-0.691)

static void design_k_weighting(cascade *weighting, int rate) {
  double lift = db_to_gain(3.999843853973347);
  section stages[] = {section_make(1681.974450955533, 0.7071752369554196, rate, lift,
                                   pow(lift, 0.4996667741545416), 1),
                      section_make(38.13547087602444, 0.5003270373238773, rate, 1, 0, 0)};
  // The standard's high-pass is not normalised.
  stages[1].high = 1 + stages[1].warped_corner * (stages[1].warped_corner + stages[1].damping);
  cascade_design(weighting, stages, COUNT(stages));
}

bool trial_meter_open(trial_meter *meter, const earshot_clip *clip, earshot_error *error) {
  design_k_weighting(&meter->weighting, clip->rate);
  meter->hop = loudness_hop(clip->rate);
  meter->hops = MAX(clip->frames / meter->hop, (size_t)HOPS_PER_BLOCK);
  meter->power = malloc(meter->hops * sizeof *meter->power);
  return meter->power || fail_memory(error);
}

typedef struct trial {
  trial_meter *meter;
  const earshot_clip *clip;
  const float *gains;
} trial;

// A short clip is padded with silence, into which the filter rings.
static void weigh_chunk(const trial *job, int channel, size_t first, cascade_state *state,
                        float chunk[CHUNK]) {
  size_t clip_cells = cells_for(job->clip->frames), cell = MIN(first / CELL, clip_cells),
         cells = MIN(clip_cells - cell, (size_t)CHUNK / CELL);
  const float *in = job->clip->plane[channel] + cell * CELL;
  const cascade *weighting = &job->meter->weighting;
  if (job->gains)
    kernels()->apply_gains(in, chunk, cells, job->gains + cell, 1);
  kernels()->filter(weighting, state, job->gains ? chunk : in, chunk, cells);
  float *padding = chunk + cells * CELL;
  memset(padding, 0, (CHUNK - cells * CELL) * sizeof *chunk);
  kernels()->filter(weighting, state, padding, padding, CHUNK / CELL - cells);
}

static void measure_span(void *context, span hops) {
  const trial *job = context;
  size_t hop = job->meter->hop, start = hops.first * hop, stop = hops.end * hop;
  double weight = (job->clip->channels == 1 ? 2.0 : 1.0) / (double)hop;
  float chunk[CHUNK];
  for (int c = 0; c < job->clip->channels; c++) {
    cascade_state state = {0};
    // The filter forgets how it started within a hop.
    for (size_t first = (start - MIN(start, hop)) / CHUNK * CHUNK; first < stop; first += CHUNK) {
      weigh_chunk(job, c, first, &state, chunk);
      for (size_t at = MAX(first, start), end = MIN(first + CHUNK, stop), run; at < end;
           at += run) {
        run = MIN(end - at, hop - at % hop);
        job->meter->power[at / hop] += kernels()->energy(chunk + (at - first), run) * weight;
      }
    }
  }
}

void trial_meter_run(trial_meter *meter, const earshot_clip *clip, const float *gains) {
  memset(meter->power, 0, meter->hops * sizeof *meter->power);
  clip_each_span(clip, meter->hops, measure_span, &(trial){meter, clip, gains});
}

static double mean_of_blocks_over(const trial_meter *meter, double gate) {
  double sum = 0, count = 0;
  for (const double *hop = meter->power; hop + HOPS_PER_BLOCK <= meter->power + meter->hops;
       hop++) {
    double block = (hop[0] + hop[1] + hop[2] + hop[3]) / HOPS_PER_BLOCK;
    sum += block > gate ? block : 0;
    count += block > gate;
  }
  return count > 0 ? sum / count : 0;
}

double trial_meter_lufs(const trial_meter *meter, double gain_db) {
  double gate = pow(10, (ABSOLUTE_GATE_LUFS - LUFS_OFFSET - gain_db) / 10);
  gate = fmax(gate, mean_of_blocks_over(meter, gate) / RELATIVE_GATE_RATIO);
  return power_to_db(mean_of_blocks_over(meter, gate)) + LUFS_OFFSET + gain_db;
}

void trial_meter_close(trial_meter *meter) {
  free(meter->power);
}

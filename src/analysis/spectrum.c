#include "analysis/spectrum.h"

#include "analysis/fourier.h"
#include "base/arena.h"
#include "base/random.h"

#include <string.h>

// A frame lasts as long at every rate as 2048 points do at 48 kHz.
#define FRAME_SECONDS (2048.0 / 48000)

// Power a bin, about 100 dB under full scale, below which nothing stands out.
#define QUIETEST_BIN 1e-10

// A tone fills this many bins on each side of its own.
enum { MAIN_LOBE = 2 };

typedef struct survey {
  size_t bins, first, last; // resonances are sought from `first` up to `last`
  double bin_hz;
  int frames;
  float *power;    // of the current frame
  double *running; // its running sum
  double *mean, *excess_db;
  int *stood_out;
} survey;

static void compare_with_neighbours(survey *seen, const earshot_analysis_settings *settings) {
  double reach = exp2(settings->resonance.neighbourhood_octaves),
         stands = pow(10, settings->resonance.stands_db / 10);
  for (size_t i = 0; i < seen->bins; i++)
    seen->running[i + 1] = seen->running[i] + seen->power[i];
  for (size_t i = seen->first - 1; i <= seen->last; i++) {
    size_t lobe_start = i - MAIN_LOBE, lobe_end = i + MAIN_LOBE + 1;
    size_t low = MIN((size_t)((double)i / reach), lobe_start - 1),
           high = (size_t)clamp((double)i * reach + 1, (double)lobe_end, (double)seen->bins);
    double around = (seen->running[lobe_start] - seen->running[low] + seen->running[high] -
                     seen->running[lobe_end]) /
                    (double)(lobe_start - low + high - lobe_end);
    float ratio = (float)((seen->power[i] + QUIETEST_BIN) / (around + QUIETEST_BIN));
    seen->stood_out[i] += ratio > stands;
    seen->excess_db[i] += 10 * log10f(ratio) / (float)seen->frames;
  }
}

static earshot_resonance describe_resonance(const survey *seen, size_t bin) {
  const double *excess = seen->excess_db;
  size_t low = bin, high = bin;
  while (low > seen->first && excess[low - 1] > excess[bin] - 3)
    low--;
  while (high + 1 < seen->last && excess[high + 1] > excess[bin] - 3)
    high++;
  double bend = excess[bin - 1] - 2 * excess[bin] + excess[bin + 1];
  double centre =
      (double)bin +
      (bend < 0 ? clamp((excess[bin - 1] - excess[bin + 1]) / (2 * bend), -0.5, 0.5) : 0);
  return (earshot_resonance){centre * seen->bin_hz, excess[bin], centre / (double)(high - low + 1)};
}

static void pick_resonances(survey *seen, const earshot_analysis_settings *settings,
                            earshot_analysis *analysis) {
  while (analysis->resonance_count < EARSHOT_MAX_RESONANCES) {
    size_t best = 0;
    for (size_t i = seen->first; i < seen->last; i++)
      if (seen->stood_out[i] > settings->resonance.share * seen->frames &&
          seen->excess_db[i] >= settings->resonance.mean_db &&
          (!best || seen->excess_db[i] > seen->excess_db[best]))
        best = i;
    if (!best)
      return;
    analysis->resonances[analysis->resonance_count++] = describe_resonance(seen, best);
    for (size_t i = seen->first; i < seen->last; i++)
      if (fabs(log2((double)i / (double)best)) <= settings->resonance.merge_octaves)
        seen->stood_out[i] = 0;
  }
}

// Each bin counts by how much of it lies in the band. Past half the rate there is only silence.
static double density_db(const survey *seen, earshot_band band) {
  double low = band.low_hz / seen->bin_hz + 0.5, high = band.high_hz / seen->bin_hz + 0.5, sum = 0;
  for (size_t i = (size_t)low; i < seen->bins && (double)i < high; i++)
    sum += seen->mean[i] * (MIN(high, (double)i + 1) - MAX(low, (double)i));
  return power_to_db(sum / (band.high_hz - band.low_hz));
}

static void survey_frames(const earshot_clip *clip, const earshot_analysis_settings *settings,
                          fourier *transform, survey *seen) {
  // Frames overlap by three quarters and reach past both ends, so an opening attack counts in
  // full. A long clip is sampled evenly instead.
  size_t hop = transform->size / 4, span = clip->frames + transform->size;
  seen->frames = (int)MIN(span / hop, (size_t)settings->resonance.spectra);
  // Irregular steps, so that a steady beat cannot always fall between the frames.
  random_stream jitter = {0};
  double spread = span / hop > (size_t)seen->frames ? 0.5 : 0;
  double weight = (double)span / (double)clip->frames / seen->frames / clip->channels;
  for (int frame = 0; frame < seen->frames; frame++) {
    ptrdiff_t first = (ptrdiff_t)((frame + 0.5 + random_between(&jitter, -spread, spread)) *
                                  (double)span / seen->frames) -
                      (ptrdiff_t)transform->size;
    memset(seen->power, 0, seen->bins * sizeof *seen->power);
    for (int c = 0; c < clip->channels; c++)
      fourier_add_power(transform, clip->plane[c], clip->frames, first, seen->power);
    for (size_t i = 0; i < seen->bins; i++)
      seen->mean[i] += seen->power[i] * weight;
    if (seen->first < seen->last)
      compare_with_neighbours(seen, settings);
  }
}

static void conclude(survey *seen, const earshot_analysis_settings *settings,
                     earshot_analysis *analysis) {
  analysis->body_db = density_db(seen, settings->body);
  analysis->presence_db = density_db(seen, settings->presence);
  analysis->air_db = density_db(seen, settings->air);
  double step = pow(1000, 1.0 / (EARSHOT_SPECTRUM_POINTS - 1)), low_hz = 20 / sqrt(step);
  for (int i = 0; i < EARSHOT_SPECTRUM_POINTS; i++) {
    analysis->spectrum_db[i] = (float)density_db(seen, (earshot_band){low_hz, low_hz * step});
    low_hz *= step;
  }
  pick_resonances(seen, settings, analysis);
}

bool spectrum_analyse(const earshot_clip *clip, const earshot_analysis_settings *settings,
                      earshot_analysis *analysis, earshot_error *error) {
  fourier transform;
  if (!fourier_open(&transform, fourier_quick_size(FRAME_SECONDS * clip->rate), error))
    return false;
  arena memory = {0};
  size_t bins = transform.bins;
  survey seen = {.bins = bins,
                 .bin_hz = clip->rate / (double)transform.size,
                 .power = arena_alloc(&memory, bins, sizeof(float)),
                 .running = arena_alloc(&memory, bins + 1, sizeof(double)),
                 .mean = arena_alloc(&memory, bins, sizeof(double)),
                 .excess_db = arena_alloc(&memory, bins, sizeof(double)),
                 .stood_out = arena_alloc(&memory, bins, sizeof(int))};
  if ((double)clip->frames >= settings->resonance.min_seconds * clip->rate) {
    seen.first = (size_t)fmax(ceil(settings->resonance.range.low_hz / seen.bin_hz), MAIN_LOBE + 2);
    seen.last = (size_t)fmin(settings->resonance.range.high_hz / seen.bin_hz + 1,
                             (double)(bins - MAIN_LOBE - 1));
  }
  bool allocated = seen.power && seen.running && seen.mean && seen.excess_db && seen.stood_out;
  if (allocated) {
    survey_frames(clip, settings, &transform, &seen);
    conclude(&seen, settings, analysis);
  }
  arena_free(&memory);
  fourier_close(&transform);
  return allocated || fail_memory(error);
}

#include "analysis/loudness.h"
#include "analysis/spectrum.h"
#include "dsp/denormals.h"
#include "dsp/level.h"
#include "dsp/seam.h"
#include "dsp/true_peak.h"

static void survey_samples(const earshot_clip *clip, double edge_seconds,
                           earshot_analysis *analysis) {
  float peak = 0;
  clip_stats surveyed = clip_survey(clip);
  for (int c = 0; c < clip->channels; c++) {
    sample_stats stats = surveyed.of[c];
    double mean = stats.sum / (double)clip->frames;
    if (fabs(mean) > fabs(analysis->dc))
      analysis->dc = mean;
    analysis->clipped_samples += stats.clipped;
    peak = MAX(peak, stats.peak);
  }
  analysis->sample_peak_db = gain_to_db(peak);
  size_t edge = MIN(seconds_to_frames(edge_seconds, clip->rate), (clip->frames + 1) / 2);
  analysis->head_db = power_to_db(clip_mean_square(clip, 0, edge));
  analysis->tail_db = power_to_db(clip_mean_square(clip, clip->frames - edge, edge));
  analysis->seam = seam_measure(clip, clip_loop_or_whole(clip), 0);
}

static bool measure_levels(const earshot_clip *clip, const earshot_analysis_settings *settings,
                           earshot_analysis *analysis, earshot_error *error) {
  loudness heard = {-INFINITY, 0, -INFINITY, -INFINITY, false};
  analysis->true_peak_db = -INFINITY;
  if (settings->scope != EARSHOT_SCOPE_PLAN) {
    if (!loudness_of_clip(
            clip, (loudness_options){settings->single_mono, settings->scope == EARSHOT_SCOPE_ALL},
            &heard, error))
      return false;
    analysis->true_peak_db = gain_to_db(clip_true_peak(clip, NULL, 0));
  }
  analysis->lufs = heard.lufs;
  analysis->lra = heard.lra;
  analysis->short_term_max_lufs = heard.short_term_max;
  analysis->momentary_max_lufs = heard.momentary_max;
  analysis->is_short = heard.is_short;
  return true;
}

bool earshot_analyse(const earshot_clip *clip, const earshot_analysis_settings *settings,
                     earshot_analysis *analysis, earshot_error *error) {
  float_mode mode = flush_denormals();
  *analysis = (earshot_analysis){.info = earshot_clip_describe(clip)};
  survey_samples(clip, settings->edge_seconds, analysis);
  bool measured = measure_levels(clip, settings, analysis, error) &&
                  spectrum_analyse(clip, settings, analysis, error);
  float_mode_set(mode);
  return measured;
}

/* Measuring a clip. Any thread may call this. A level that does not exist is -INFINITY. */
#ifndef EARSHOT_ANALYSIS_H
#define EARSHOT_ANALYSIS_H

#include <earshot/clip.h>

EARSHOT_BEGIN

enum { EARSHOT_MAX_RESONANCES = 4, EARSHOT_SPECTRUM_POINTS = 96 };

typedef struct earshot_band {
  double low_hz, high_hz;
} earshot_band;

/* Each scope measures all that the next one does. */
typedef enum earshot_scope {
  EARSHOT_SCOPE_ALL,
  EARSHOT_SCOPE_LEVELS, /* without the momentary and short-term maxima */
  EARSHOT_SCOPE_PLAN    /* only what a plan needs: no loudness or true peak */
} earshot_scope;

/* Take these from a profile; earshot-preset(5) describes the fields. */
typedef struct earshot_analysis_settings {
  earshot_scope scope;
  bool single_mono; /* measure a mono clip on one speaker rather than both */
  earshot_band body, presence, air;
  double edge_seconds;
  struct {
    earshot_band range;
    double min_seconds, stands_db, share, mean_db, neighbourhood_octaves, merge_octaves;
    int spectra;
  } resonance;
} earshot_analysis_settings;

typedef struct earshot_resonance {
  double hz, excess_db, q;
} earshot_resonance;

typedef struct earshot_analysis {
  earshot_clip_info info;
  double lufs, lra, short_term_max_lufs, momentary_max_lufs;
  bool is_short; /* under 400 ms, so measured as one block padded with silence */
  double true_peak_db, sample_peak_db;
  size_t clipped_samples; /* at or over 16-bit full scale */
  double dc;              /* the mean of the channel whose mean is furthest from zero */
  double body_db, presence_db, air_db; /* mean power density, dBFS per Hz */
  int resonance_count;
  earshot_resonance resonances[EARSHOT_MAX_RESONANCES];
  double seam;             /* the kink at the wrap over the largest near it; over 1.5 clicks */
  double head_db, tail_db; /* RMS of the first and last `edge_seconds` */
  float spectrum_db[EARSHOT_SPECTRUM_POINTS]; /* density, log-spaced from 20 Hz to 20 kHz */
} earshot_analysis;

EARSHOT_API EARSHOT_CHECKED bool earshot_analyse(const earshot_clip *clip,
                                                 const earshot_analysis_settings *settings,
                                                 earshot_analysis *analysis, earshot_error *error);

EARSHOT_END

#endif

/* Mastering: analyse a clip, make a plan, apply it. Any thread may call these. */
#ifndef EARSHOT_MASTER_H
#define EARSHOT_MASTER_H

#include <earshot/profile.h>

EARSHOT_BEGIN

typedef enum earshot_seal {
  EARSHOT_SEAL_NONE,
  EARSHOT_SEAL_AUTHORED, /* the clip's own loop points are kept */
  EARSHOT_SEAL_CLEAN,    /* it wraps cleanly already and keeps its length */
  EARSHOT_SEAL_ENDING,   /* it dies away, so only its edges are faded */
  EARSHOT_SEAL_CROSSFADE /* its tail is folded into its head */
} earshot_seal;

typedef enum earshot_cut_kind {
  EARSHOT_CUT_PRESENCE,
  EARSHOT_CUT_AIR,
  EARSHOT_CUT_NOTCH
} earshot_cut_kind;

typedef struct earshot_cut {
  earshot_cut_kind kind;
  double hz, q, cut_db;
  double excess_db; /* the measurement that called for it */
} earshot_cut;

/* Plain data: print it, or edit it before it is applied. */
typedef struct earshot_plan {
  int rate;
  double dc_corner_hz; /* 0 when there is no offset to remove */
  int cut_count;
  earshot_cut cuts[2 + EARSHOT_MAX_RESONANCES];
  earshot_harshness harshness;
  earshot_level_goal level;
  earshot_seal seal;
  earshot_seal_rules seal_rules;
} earshot_plan;

typedef enum earshot_limit {
  EARSHOT_LIMIT_NONE,
  EARSHOT_LIMIT_AUTHORITY,
  EARSHOT_LIMIT_HEADROOM,
  EARSHOT_LIMIT_FIXED_GAIN
} earshot_limit;

/* What applying a plan did, and the measurements of what came out. */
typedef struct earshot_report {
  earshot_clip_info info;
  double lufs, true_peak_db, seam;
  double gain_db, limiter_db, harshness_db; /* the last two are the deepest reductions */
  earshot_limit limited_by;                 /* what kept it from its target */
  int encodings;                            /* how many a lossy file took */
  bool wrap_faded; /* nothing short of a dip would stop its loop clicking */
} earshot_report;

EARSHOT_API void earshot_plan_make(const earshot_analysis *analysis, const earshot_profile *profile,
                                   earshot_plan *plan);

/* One line a step. Like snprintf, it returns the length that the whole text needs. */
EARSHOT_API size_t earshot_plan_print(const earshot_plan *plan, char *text, size_t size);

/* Masters the clip in place. After a failure, the clip can only be destroyed. */
EARSHOT_API EARSHOT_CHECKED bool earshot_plan_apply(const earshot_plan *plan, earshot_clip *clip,
                                                    earshot_report *report, earshot_error *error);

/* Writes a clip that the plan has just mastered. A lossy format is decoded again, and corrected
 * and encoded again until what comes out holds the ceiling, the loudness and the seam; the clip
 * and the report then follow. */
EARSHOT_API EARSHOT_CHECKED bool earshot_deliver(const earshot_plan *plan, earshot_clip *clip,
                                                 const char *path, const earshot_encoding *encoding,
                                                 earshot_report *report, earshot_error *error);

EARSHOT_END

#endif

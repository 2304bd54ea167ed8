/* What mastering aims for. earshot-preset(5) describes each field. Any thread may call these. */
#ifndef EARSHOT_PROFILE_H
#define EARSHOT_PROFILE_H

#include <earshot/analysis.h>
#include <earshot/preset.h>

EARSHOT_BEGIN

typedef enum earshot_material {
  EARSHOT_MATERIAL_MUSIC,
  EARSHOT_MATERIAL_AMBIENCE,
  EARSHOT_MATERIAL_VOICE,
  EARSHOT_MATERIAL_INTERFACE,
  EARSHOT_MATERIAL_EFFECT,
  EARSHOT_MATERIAL_COUNT
} earshot_material;

typedef enum earshot_sealing {
  EARSHOT_SEALING_ALWAYS,
  EARSHOT_SEALING_WITH_LOOP_POINTS,
  EARSHOT_SEALING_NEVER
} earshot_sealing;

typedef struct earshot_level_goal {
  double target_lufs, max_lift_db, max_cut_db, max_limiting_db, ceiling_db;
  double gain_db;     /* a gain to apply whatever the target, or NAN */
  bool target_is_cap; /* ending up under the target is not a miss */
  double lookahead_ms, release_ms;
} earshot_level_goal;

typedef struct earshot_harshness_band {
  double hz, q, attack_ms, release_ms, threshold_offset_db;
} earshot_harshness_band;

typedef struct earshot_harshness {
  double threshold_db, depth_db, ratio;
  earshot_harshness_band low, high;
} earshot_harshness;

typedef struct earshot_seal_rules {
  double clean_seam, click_seam, crossfade_seconds, crossfade_share, ending_drop_db,
      ending_level_db, edge_fade_ms;
} earshot_seal_rules;

typedef struct earshot_profile {
  int rate;
  earshot_level_goal level;
  double limiting_warning_db;
  struct {
    double corner_hz, threshold_db;
  } dc;
  struct {
    double presence_db, air_db, max_cut_db, min_cut_db, bell_hz, bell_q, shelf_hz;
  } tilt;
  struct {
    bool enabled;
    double share, above_db, min_q, max_q, low_hz, low_max_db, high_hz, high_max_db;
  } notches;
  earshot_harshness harshness;
  earshot_sealing sealing;
  bool keep_length; /* seal without shortening, as stems must be */
  earshot_seal_rules seal;
  earshot_analysis_settings analysis;
} earshot_profile;

EARSHOT_API EARSHOT_CHECKED bool earshot_profile_get(const earshot_preset *preset,
                                                     earshot_material material,
                                                     earshot_profile *profile,
                                                     earshot_error *error);

EARSHOT_API const char *earshot_material_name(earshot_material material);

EARSHOT_END

#endif

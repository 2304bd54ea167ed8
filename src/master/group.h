// The one gain that a group of files shares, which keeps their balance.
#ifndef EARSHOT_MASTER_GROUP_H
#define EARSHOT_MASTER_GROUP_H

#include "base/common.h"

#include <earshot/profile.h>

// Starts zeroed.
typedef struct group_level {
  int members;
  double lowest_gain_db, deepest_cut_db;
  double layered_power; // of the layered members together, relative to their targets
} group_level;

// Takes the gain that a member would get on its own, and the loudness that it would reach.
static inline void group_level_add(group_level *level, bool layered, const earshot_profile *profile,
                                   double gain_db, double lufs) {
  if (!isfinite(lufs))
    return;
  level->lowest_gain_db = level->members ? fmin(level->lowest_gain_db, gain_db) : gain_db;
  level->deepest_cut_db = level->members++ ? fmin(level->deepest_cut_db, profile->level.max_cut_db)
                                           : profile->level.max_cut_db;
  if (layered)
    level->layered_power += pow(10, (lufs - gain_db - profile->level.target_lufs) / 10);
}

// The gain of the member that wants least, or less where layers would add up past their target.
// It is rounded so that it does not depend on the order in which members were added.
static inline double group_level_gain(const group_level *level) {
  double gain_db =
      fmin(level->lowest_gain_db, fmax(-power_to_db(level->layered_power), -level->deepest_cut_db));
  return round(gain_db * 1000) / 1000 + 0.0;
}

#endif

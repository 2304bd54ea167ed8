// Where a sound is, as gains on the left and right.
#ifndef EARSHOT_CUE_SPACE_H
#define EARSHOT_CUE_SPACE_H

#include "base/common.h"

#include <earshot/sound.h>

typedef struct space_rules {
  double full_volume_m, silent_m, pan_width_m, pan_depth;
} space_rules;

static inline earshot_vector vector_between(earshot_vector from, earshot_vector to) {
  return (earshot_vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline double vector_dot(earshot_vector a, earshot_vector b) {
  return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline double vector_length(earshot_vector a) {
  return sqrt(vector_dot(a, a));
}

// The near side stays at 1, and the far side falls as the pan goes from 0 to 1 or -1.
static inline void pan_gains(double pan, double gain, float sides[2]) {
  double far = pan == 0 ? gain : gain * cos(fabs(pan) * M_PI / 2);
  sides[0] = (float)(pan > 0 ? far : gain);
  sides[1] = (float)(pan > 0 ? gain : far);
}

// The listener's right vector has unit length.
static inline void space_gains(const space_rules *rules, const earshot_listener *listener,
                               earshot_vector position, float sides[2]) {
  earshot_vector offset = vector_between(listener->position, position);
  double nearness = clamp(
      (rules->silent_m - vector_length(offset)) / (rules->silent_m - rules->full_volume_m), 0, 1);
  pan_gains(clamp(vector_dot(offset, listener->right) / rules->pan_width_m, -1, 1) *
                rules->pan_depth,
            nearness * nearness, sides);
}

#endif

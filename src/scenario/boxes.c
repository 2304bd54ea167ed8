#include "scenario/boxes.h"

bool boxes_raycast(void *user, earshot_vector origin, earshot_vector direction, float reach,
                   earshot_hit *hit) {
  const double from[3] = {origin.x, origin.y, origin.z},
               heading[3] = {direction.x, direction.y, direction.z};
  double per_metre[3], nearest = reach;
  for (int axis = 0; axis < 3; axis++)
    per_metre[axis] = heading[axis] == 0 ? 1e30 : 1 / heading[axis];
  const box *found = NULL;
  double entries[3] = {0};
  EACH(solid, *(const box_list *)user) {
    double enter[3], latest = -INFINITY, soonest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
      double low = (solid->min[axis] - from[axis]) * per_metre[axis],
             high = (solid->max[axis] - from[axis]) * per_metre[axis];
      enter[axis] = MIN(low, high);
      latest = MAX(latest, enter[axis]);
      soonest = MIN(soonest, MAX(low, high));
    }
    // One test, which nearly always fails, is far quicker than three that the CPU must guess.
    if (!((latest >= 0) & (latest <= soonest) & (latest < nearest)))
      continue;
    nearest = latest;
    found = solid;
    for (int axis = 0; axis < 3; axis++)
      entries[axis] = enter[axis];
  }
  if (!found)
    return false;
  float normal[3] = {0};
  int face = entries[0] == nearest ? 0 : entries[1] == nearest ? 1 : 2;
  normal[face] = heading[face] > 0 ? -1 : 1;
  *hit = (earshot_hit){(float)nearest,
                       {normal[0], normal[1], normal[2]},
                       (float)found->absorption,
                       (float)-found->transmission_db};
  return true;
}

// A scenario's world: solid boxes along the axes.
#ifndef EARSHOT_SCENARIO_BOXES_H
#define EARSHOT_SCENARIO_BOXES_H

#include "base/arena.h"

#include <earshot/probe.h>

typedef struct box {
  double min[3], max[3], absorption, transmission_db; // the last two are NAN to take the material's
  const char *material;
} box;

typedef LIST(box) box_list;

// An earshot_raycast whose `user` is a box_list with every number filled in.
earshot_raycast boxes_raycast;

#endif

// What rays say about a place. Nothing here touches the engine.
#ifndef EARSHOT_PROBE_RAYS_H
#define EARSHOT_PROBE_RAYS_H

#include "base/random.h"
#include "mix/physical.h"

#include <earshot/probe.h>

typedef struct tracer {
  earshot_raycast *cast;
  void *user;
  const struct probe_rules *rules;
  random_stream random;
  uint64_t paths; // so far, which places the next one on the sphere
  int rays_left;
} tracer;

// Sums over paths. Scaling them all down before each probe makes them a rolling average.
typedef struct room_survey {
  double paths, escaped, outside[3];
  double flights, flight_metres, arrivals, absorbed;
} room_survey;

// Follows paths from the listener until the rays run out.
void survey_room(tracer *rays, earshot_vector listener, double keep, room_survey *sums);
earshot_surroundings survey_conclude(const room_survey *sums, const struct probe_rules *rules);

enum { OCCLUSION_SPOTS = 5, MOST_WALLS = 4 };

// The most rays that trace_occlusion casts.
enum { OCCLUSION_RAYS = OCCLUSION_SPOTS * (MOST_WALLS + 1) - 1 };

earshot_acoustics trace_occlusion(tracer *rays, earshot_vector listener, earshot_vector emitter);

#endif

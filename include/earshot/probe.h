/* Works out occlusion, reverb and openness by casting rays into the game's world, on a thread of
 * its own, and sets them with the calls in physical.h. The game never waits for it. */
#ifndef EARSHOT_PROBE_H
#define EARSHOT_PROBE_H

#include <earshot/physical.h>

EARSHOT_BEGIN

typedef struct earshot_hit {
  float distance;
  earshot_vector normal; /* unit length, facing the ray */
  float absorption;      /* the share of energy that is not reflected, from 0 to 1 */
  float loss_db;         /* of sound that passes through */
} earshot_hit;

/* Runs on the prober's thread. It finds the nearest surface that the ray enters within `reach`;
 * one that the ray leaves does not count. `direction` has unit length, and y is up. */
typedef bool earshot_raycast(void *user, earshot_vector origin, earshot_vector direction,
                             float reach, earshot_hit *hit);

typedef struct earshot_prober earshot_prober;

/* An engine has one at most. Destroy it before the engine; that clears what it had set. */
EARSHOT_API EARSHOT_CHECKED earshot_prober *earshot_prober_create(earshot_engine *engine,
                                                                  earshot_raycast *raycast,
                                                                  void *user, earshot_error *error);
EARSHOT_API void earshot_prober_destroy(earshot_prober *prober);

/* The listener's place, as a rolling average. Any thread but the audio thread may ask. */
typedef struct earshot_surroundings {
  earshot_reverb reverb;
  float openness;         /* 0 when shut in, and 1 outdoors */
  earshot_vector outside; /* towards the opening; the longer, up to 1, the surer */
} earshot_surroundings;

EARSHOT_API earshot_surroundings earshot_get_surroundings(earshot_prober *prober);

EARSHOT_END

#endif

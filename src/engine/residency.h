// Which tracks are in memory.
#ifndef EARSHOT_ENGINE_RESIDENCY_H
#define EARSHOT_ENGINE_RESIDENCY_H

#include "engine/state.h"

void track_load(earshot_engine *engine, track_state *source);
void load_by_policy(earshot_engine *engine, load_policy policy);

void track_use(track_state *source);
void track_unuse(earshot_engine *engine, track_state *source);

// The drop that the track's instance limit or cooldown calls for, if any.
static inline earshot_outcome track_throttle(const earshot_engine *engine,
                                             const track_state *source) {
  if (source->entry->max_instances && source->instances >= source->entry->max_instances)
    return EARSHOT_INSTANCE_LIMIT;
  return engine->now < source->cooldown_ends ? EARSHOT_RESOURCE_COOLDOWN : EARSHOT_ACCEPTED;
}

// Lands the loads that are due, and frees what the mixer has finished with.
void residency_catch_up(earshot_engine *engine);

residency engine_residency(earshot_engine *engine, const track *entry);

// Replays a captured landing, waiting for the decode if it must.
void engine_land(earshot_engine *engine, const char *id);

#endif

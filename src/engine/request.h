#ifndef EARSHOT_ENGINE_REQUEST_H
#define EARSHOT_ENGINE_REQUEST_H

#include "engine/state.h"

// As earshot_request, but the observer is not told.
earshot_result engine_request(earshot_engine *engine, earshot_kind kind, const char *id,
                              const earshot_options *options, const char *file, int line);

// Counts and traces a request that a layer above has dropped. `why` gives its outcome and source.
void engine_refuse(earshot_engine *engine, const char *id, const earshot_trace_entry *why);

// Decides a pending request, if its load has landed or its time is up.
void request_resume(earshot_engine *engine, instance *pending);

// Drops a pending request.
void request_abandon(earshot_engine *engine, instance *pending);

static inline bool silenced_by_distance(earshot_result result) {
  return result.out_of_earshot && result.outcome == EARSHOT_MUTED;
}

#endif

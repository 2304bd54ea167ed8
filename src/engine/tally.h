// Counting, tracing and warning about requests.
#ifndef EARSHOT_ENGINE_TALLY_H
#define EARSHOT_ENGINE_TALLY_H

#include "engine/state.h"

// NULL if memory ran out.
tally *tally_named(earshot_engine *engine, const char *id);

// Finds the request its tally, and warns of options that will be ignored. False if memory ran out.
bool tally_open(earshot_engine *engine, request *asked, const char *id);

// Completes the entry, and counts and traces it.
void tally_outcome(earshot_engine *engine, const request *asked, earshot_trace_entry *entry);

void tally_steal(earshot_engine *engine, tally *victim, earshot_handle handle, const char *thief);

json_t *engine_summary(earshot_engine *engine);

#endif

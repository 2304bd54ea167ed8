// Turns a playtest's trace into a scenario.
#ifndef EARSHOT_SCENARIO_TRACE_LOG_H
#define EARSHOT_SCENARIO_TRACE_LOG_H

#include "bank/library.h"

// Reads lines such as "audio cue [30.838s rts 1.0,2.0,3.0] cue -> resource: outcome (source)",
// passing over any others, and gives a scenario's list of events.
json_t *trace_log_events(FILE *stream, const char *name, const library *source,
                         earshot_error *error);

#endif

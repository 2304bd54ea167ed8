// Records a game's calls as a scenario. Callers check `engine->capture` first.
#ifndef EARSHOT_ENGINE_CAPTURE_H
#define EARSHOT_ENGINE_CAPTURE_H

#include "engine/state.h"
#include "schema/document.h"

bool capture_open(earshot_engine *engine, const char *path, earshot_error *error);

// These take over the event, and add its time. The second adds a fade too.
void capture_event(earshot_engine *engine, json_t *event);
void capture_change(earshot_engine *engine, json_t *event, float seconds);

void capture_request(earshot_engine *engine, const request *asked, const char *id,
                     earshot_result result);
void capture_listener(earshot_engine *engine, const earshot_listener *listener);

json_t *capture_name(earshot_handle handle);
json_t *capture_vector(earshot_vector vector);

#endif

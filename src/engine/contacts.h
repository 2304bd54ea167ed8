// The control side of contacts: their own pool, and an inbox that never makes a poster wait.
#ifndef EARSHOT_ENGINE_CONTACTS_H
#define EARSHOT_ENGINE_CONTACTS_H

#include "engine/state.h"

bool contacts_create(earshot_engine *engine);

// Takes in whatever other threads have posted.
void contacts_catch_up(earshot_engine *engine);

void contacts_stop_all(earshot_engine *engine, uint32_t frames);

// After a slider has moved.
void contacts_send_volume(earshot_engine *engine);

#endif

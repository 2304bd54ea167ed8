/* Loading and finding tracks. Any thread but the audio thread may call these. Only
 * earshot_wait_for_loads waits for a decode. An id may be an alias. */
#ifndef EARSHOT_LOADING_H
#define EARSHOT_LOADING_H

#include <earshot/sound.h>

EARSHOT_BEGIN

/* Queue the tracks whose load_policy is `screen`, and `mission`. */
EARSHOT_API void earshot_load_screen(earshot_engine *engine);
EARSHOT_API void earshot_load_mission(earshot_engine *engine);

/* Stops and frees the `mission` and `lazy` tracks. */
EARSHOT_API void earshot_unload_mission(earshot_engine *engine);

/* Both are false if there is no such track. Unloading stops whatever is playing it, but lets a
 * fade-out finish. */
EARSHOT_API bool earshot_load(earshot_engine *engine, const char *id);
EARSHOT_API bool earshot_unload(earshot_engine *engine, const char *id);

/* For tools and tests. Other calls wait while it does. */
EARSHOT_API void earshot_wait_for_loads(earshot_engine *engine);

EARSHOT_API bool earshot_is_decoded(earshot_engine *engine, const char *id);

/* Loaded or loading, off cooldown and under its instance limit. */
EARSHOT_API bool earshot_is_ready(earshot_engine *engine, const char *id);

/* Counts the tracks that have all the tags; a key given twice matches either value. The first
 * `capacity` of their ids, which last as long as the engine, go into `ids`. */
EARSHOT_API size_t earshot_find_tracks(const earshot_engine *engine, const earshot_pair *tags,
                                       size_t tag_count, const char **ids, size_t capacity);

EARSHOT_END

#endif

/* The director turns what happens in the game into music, beds and voices, by the rules in the
 * engine's preset. Any thread but the audio thread may tell it things. */
#ifndef EARSHOT_DIRECTOR_H
#define EARSHOT_DIRECTOR_H

#include <earshot/sound.h>

EARSHOT_BEGIN

typedef struct earshot_director earshot_director;

/* An engine has one at most. Create and destroy it while no other thread is using the engine, and
 * destroy it before the engine. */
EARSHOT_API EARSHOT_CHECKED earshot_director *earshot_director_create(earshot_engine *engine,
                                                                      earshot_error *error);
EARSHOT_API void earshot_director_destroy(earshot_director *director);

/* Runs the event's rules, and gives how many of them acted. Of `options`, which may be NULL, it
 * uses the position, the owner and the reason. */
EARSHOT_API size_t earshot_director_event(earshot_director *director, const char *event,
                                          const earshot_pair *facts, size_t fact_count,
                                          const earshot_options *options, const char *file,
                                          int line);

#define earshot_direct(director, event, /* facts, fact_count, options */...)                       \
  earshot_director_event(director, event, __VA_ARGS__, __FILE__, __LINE__)

/* Counts the rules that can match nothing in the library, whatever the facts. The first `capacity`
 * of their names, which last as long as the director, go into `names`. */
EARSHOT_API size_t earshot_director_dead_rules(const earshot_director *director, const char **names,
                                               size_t capacity);

EARSHOT_END

#endif

#ifndef EARSHOT_DIRECTOR_DIRECTOR_H
#define EARSHOT_DIRECTOR_DIRECTOR_H

#include "director/rules.h"
#include "engine/state.h"

#include <earshot/director.h>

// What a rule remembers about one of its queries.
typedef struct query_memory {
  uint64_t turn, left_at, mission;
  const track *last;
  double playhead; // where `last` was left, or -1
} query_memory;

// A music channel or a named loop, and what the director has put on it.
typedef struct layer_state {
  const char *id;
  earshot_handle handle;
  query_memory *chosen_by;
  const rule *started_by;
} layer_state;

typedef struct rule_state {
  random_stream random;
  layer_state *layer;
  uint64_t *times; // of the last `count` events
  uint64_t counted;
  bool warned;
} rule_state;

typedef struct group_state {
  uint64_t played_at;
  const char *id; // NULL until something has played
} group_state;

typedef struct remembered_facts {
  arena memory;
  pair_list facts;
  bool known;
  unsigned times_all_stopped; // the engine's count when they came
} remembered_facts;

struct earshot_director {
  pthread_mutex_t lock;
  earshot_engine *engine;
  arena memory;
  rule_set rules;
  rule_state *states;
  group_state *groups;
  remembered_facts *remembered; // for each of the set's events
  name_index layers, queries, unknown_events;
  uint64_t mission;  // rises as each begins or ends, so that none resumes another's music
  bool *file_exists; // for each track
};

// One event on its way through the rules.
typedef struct occasion {
  const char *event, *file;
  int line;
  earshot_options options;
  pair_list facts;
  text_list distant_cues; // those that its rules asked for and distance silenced
  arena memory;
} occasion;

// True if the rule played, changed or stopped something.
bool rule_run(earshot_director *director, const rule *step, occasion *now);

#endif

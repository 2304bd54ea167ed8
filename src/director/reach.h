// What rules could ever choose from a library, whatever their conditions.
#ifndef EARSHOT_DIRECTOR_REACH_H
#define EARSHOT_DIRECTOR_REACH_H

#include "bank/library.h"
#include "director/rules.h"

static inline bool rule_allows(const rule *step, const track *entry) {
  return step->category < 0 || step->category == (int)entry->category;
}

// Calls `visit`, if given, for each track that the rule could play, and says whether there was
// any. With `facts`, a value that is just {key} is held to the values that they or a rule give it.
bool rule_reach(const rule_set *rules, const rule *step, const library *source,
                const pair_list *facts, void (*visit)(void *context, const track *entry),
                void *context);

// Whether the rule is meant to play something, and nothing in the library could answer it.
bool rule_is_dead(const rule_set *rules, const rule *step, const library *source);

#endif

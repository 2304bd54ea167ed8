// What the game has said, and tests against it. Values compare without regard to letter case.
#ifndef EARSHOT_DIRECTOR_FACTS_H
#define EARSHOT_DIRECTOR_FACTS_H

#include "director/rules.h"

// Earlier facts hide later ones of the same key.
bool conditions_hold(const conditions *only, text_list words_in, pair_list facts);

// The text with each {key} replaced by that fact. NULL if one is missing or empty.
const char *fill_in(arena *memory, const char *text, pair_list facts);

#endif

// Keys with text values: a track's tags, a query, the facts of a game. A key may come twice.
#ifndef EARSHOT_BASE_PAIRS_H
#define EARSHOT_BASE_PAIRS_H

#include "base/arena.h"

#include <earshot/api.h>
#include <string.h>

typedef earshot_pair pair;

typedef LIST(pair) pair_list;

// The key's first value, or NULL.
static inline const char *pairs_get(pair_list pairs, const char *key) {
  EACH(item, pairs)
    if (strcmp(item->key, key) == 0)
      return item->value;
  return NULL;
}

static inline bool pairs_have(pair_list pairs, const char *key, const char *value) {
  EACH(item, pairs)
    if (strcmp(item->key, key) == 0 && strcmp(item->value, value) == 0)
      return true;
  return false;
}

#endif

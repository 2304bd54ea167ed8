#include "director/facts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

// Whether the key's fact matches any of the patterns that the list gives that key.
static bool matches_any(pair_list patterns, const char *key, pair_list facts) {
  const char *value = pairs_get(facts, key);
  EACH(pattern, patterns)
    if (strcmp(pattern->key, key) == 0 &&
        fnmatch(pattern->value, value ? value : "", FNM_CASEFOLD) == 0)
      return true;
  return false;
}

static bool is_set(pair_list facts, const char *key) {
  const char *value = pairs_get(facts, key);
  return value && *value && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0;
}

static bool is_letter(char byte) {
  return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

// Words end at anything that is not a letter, and at a capital after a small letter.
static bool is_word_edge(const char *text, size_t at) {
  return at == 0 || !is_letter(text[at - 1]) || !is_letter(text[at]) ||
         (islower((unsigned char)text[at - 1]) && isupper((unsigned char)text[at]));
}

static bool has_word(const char *text, const char *word) {
  size_t length = strlen(word);
  for (size_t at = 0; text && text[at]; at++)
    if (strncasecmp(text + at, word, length) == 0 && is_word_edge(text, at) &&
        is_word_edge(text, at + length))
      return true;
  return false;
}

bool conditions_hold(const conditions *only, text_list words_in, pair_list facts) {
  bool hold = true, word_found = !only->words.count;
  EACH(wanted, only->when)
    hold = hold && matches_any(only->when, wanted->key, facts);
  EACH(barred, only->unless)
    hold = hold && !matches_any(only->unless, barred->key, facts);
  EACH(key, only->has)
    hold = hold && is_set(facts, *key);
  EACH(key, only->lacks)
    hold = hold && !is_set(facts, *key);
  EACH(word, only->words)
    EACH(key, words_in)
      word_found = word_found || has_word(pairs_get(facts, *key), *word);
  return hold && word_found;
}

const char *fill_in(arena *memory, const char *text, pair_list facts) {
  const char *open = strchr(text, '{'), *close = open ? strchr(open, '}') : NULL;
  if (!close)
    return text;
  const char *key = arena_print(memory, "%.*s", (int)(close - open - 1), open + 1);
  const char *value = key ? pairs_get(facts, key) : NULL, *rest = fill_in(memory, close + 1, facts);
  return value && *value && rest
             ? arena_print(memory, "%.*s%s%s", (int)(open - text), text, value, rest)
             : NULL;
}

#ifndef EARSHOT_BASE_TEXT_H
#define EARSHOT_BASE_TEXT_H

#include "base/common.h"

// Text built up in a fixed buffer. `length` counts what did not fit too.
typedef struct text_buffer {
  char *bytes;
  size_t size, length;
} text_buffer;

void text_append(text_buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool text_starts_with(const char *text, const char *prefix) {
  while (*prefix && *text == *prefix) {
    text++;
    prefix++;
  }
  return !*prefix;
}

// A number written with a point or a comma, whatever the program's locale. NAN if it is none.
double text_to_number(const char *text);

// The index of `text` among NULL-terminated `choices`, or -1.
int text_choice(const char *text, const char *const *choices);

// Finds the candidate that is fewest edits away from a misspelt word. Start with only `word` set.
typedef struct nearest_word {
  const char *word, *best;
  size_t distance;
} nearest_word;

void nearest_offer(nearest_word *nearest, const char *candidate);

// The length of the valid UTF-8 sequence that the text starts with, or 0.
int text_sequence_length(const char *text);

// Replaces each byte that is not part of valid UTF-8 with '?'.
void text_make_utf8(char *text);

#endif

#include "base/text.h"

#include <ctype.h>
#include <langinfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(text_buffer *text, const char *format, ...) {
  size_t room = text->length < text->size ? text->size - text->length : 0;
  va_list arguments;
  va_start(arguments, format);
  text->length +=
      (size_t)vsnprintf(room ? text->bytes + text->length : NULL, room, format, arguments);
  va_end(arguments);
}

double text_to_number(const char *text) {
  char local[64], *end;
  snprintf(local, sizeof local, "%s", text);
  char *point = strpbrk(local, ".,");
  if (point)
    *point = *nl_langinfo(RADIXCHAR);
  double number = strtod(local, &end);
  return end > local ? number : NAN;
}

int text_choice(const char *text, const char *const *choices) {
  for (int i = 0; choices[i]; i++)
    if (strcmp(text, choices[i]) == 0)
      return i;
  return -1;
}

static size_t edit_distance(const char *from, const char *to) {
  enum { LONGEST = 96 };
  size_t row[LONGEST + 1], columns = strnlen(to, LONGEST), rows = strnlen(from, LONGEST);
  for (size_t j = 0; j <= columns; j++)
    row[j] = j;
  for (size_t i = 0; i < rows; i++) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < columns; j++) {
      size_t replace =
          diagonal + (tolower((unsigned char)from[i]) != tolower((unsigned char)to[j]));
      size_t skip = MIN(row[j], row[j + 1]) + 1;
      diagonal = row[j + 1];
      row[j + 1] = MIN(replace, skip);
    }
  }
  return row[columns];
}

void nearest_offer(nearest_word *nearest, const char *candidate) {
  size_t distance = edit_distance(nearest->word, candidate);
  if (nearest->best && distance >= nearest->distance)
    return;
  nearest->best = candidate;
  nearest->distance = distance;
}

int text_sequence_length(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (bytes[0] < 0x80)
    return 1;
  int length = __builtin_clz(~((uint32_t)bytes[0] << 24));
  if (length < 2 || length > 4)
    return 0;
  uint32_t code = bytes[0] & (0xFFU >> (length + 1));
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3FU);
  }
  return code >= smallest[length] && code <= 0x10FFFF && (code & ~0x7FFU) != 0xD800 ? length : 0;
}

void text_make_utf8(char *text) {
  while (*text) {
    int length = text_sequence_length(text);
    if (!length)
      *text = '?';
    text += MAX(length, 1);
  }
}

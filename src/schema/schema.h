// The one JSON reader. A format is a table of fields, and every error names the file, the JSON
// path, the value and what was expected.
#ifndef EARSHOT_SCHEMA_SCHEMA_H
#define EARSHOT_SCHEMA_SCHEMA_H

#include "base/arena.h"
#include "base/error.h"
#include "base/name_index.h"
#include "base/pairs.h"

typedef struct json_t json_t;

typedef enum field_type {
  FIELD_BOOL,   // bool
  FIELD_INT,    // int
  FIELD_NUMBER, // double
  FIELD_TEXT,   // const char *, owned by the document
  FIELD_PATH,   // the same, tidied
  FIELD_CHOICE, // an enum: the index among `choices`
  FIELD_OBJECT, // a struct of the fields in `inner`
  FIELD_TUPLE,  // `size` doubles
  FIELD_RANGE,  // two doubles in rising order, or one that stands for both
  FIELD_LIST,   // a LIST whose items take `size` bytes and are each read as `inner`
  FIELD_MAP,    // the same from an object; each item starts with its key, a const char *
  FIELD_PAIRS,  // a pair_list, from an object of plain values or lists of them
  FIELD_JSON    // json_t *, owned by the document and left for another table
} field_type;

// A table ends with an entry that has no key.
typedef struct field {
  const char *key;
  size_t offset, size;
  field_type type;
  bool required;
  bool or_single; // a list may be given as its only item
  double min, max, fallback;
  const char *const *choices;
  const struct field *inner;
} field;

#define FIELD_AS(name, owner, member, kind)                                                        \
  .key = (name), .offset = offsetof(owner, member), .type = (kind)
#define FIELD(owner, member, kind) FIELD_AS(#member, owner, member, kind)
#define BOOL_FIELD(owner, member) FIELD(owner, member, FIELD_BOOL)
#define TEXT_FIELD(owner, member) FIELD(owner, member, FIELD_TEXT)
#define INT_FIELD(owner, member, low, high)                                                        \
  FIELD(owner, member, FIELD_INT), .min = (low), .max = (high)
#define NUMBER_FIELD(owner, member, low, high)                                                     \
  FIELD(owner, member, FIELD_NUMBER), .min = (low), .max = (high)
#define RANGE_FIELD(owner, member, low, high)                                                      \
  FIELD(owner, member, FIELD_RANGE), .min = (low), .max = (high)
#define CHOICE_FIELD(owner, member, names) FIELD(owner, member, FIELD_CHOICE), .choices = (names)
#define OBJECT_FIELD(owner, member, table) FIELD(owner, member, FIELD_OBJECT), .inner = (table)
#define LIST_FIELD(owner, member, item)                                                            \
  FIELD(owner, member, FIELD_LIST), .size = sizeof *((owner *)0)->member.items, .inner = (item)
#define MAP_FIELD(owner, member, item)                                                             \
  FIELD(owner, member, FIELD_MAP), .size = sizeof *((owner *)0)->member.items, .inner = (item)
#define OBJECT_ITEM(table) (&(const field){.type = FIELD_OBJECT, .inner = (table)})
#define NUMBER_ITEM(low, high) (&(const field){.type = FIELD_NUMBER, .min = (low), .max = (high)})
#define TEXT_ITEM (&(const field){.type = FIELD_TEXT})

// A step on the way from a document's root, which is NULL, to a value.
typedef struct place {
  const struct place *parent;
  const char *key; // NULL for an item of a list
  size_t index;
} place;

#define AT_KEY(above, name) (&(const place){.parent = (above), .key = (name)})
#define AT_INDEX(above, number) (&(const place){.parent = (above), .index = (size_t)(number)})

typedef struct schema_reader {
  const char *file;
  arena *memory;
  earshot_error *error;
  const earshot_log *log;
  bool overlay;         // an absent key leaves the target as it is, rather than at its fallback
  bool foreign_keys;    // the file belongs to the game: an unknown key is a warning, given once
  bool null_is_a_value; // rather than the same as absent; in a map it still removes an entry
  name_index warned;
} schema_reader;

// Reads an object into a zeroed target. A null value counts as absent.
bool schema_read(schema_reader *reader, const place *at, json_t *object, const field *table,
                 void *target);

// A hash of the values in a struct whose table has only numbers, choices and objects of those.
uint64_t schema_fingerprint(const field *table, const void *source, uint64_t seed);

void schema_error(const schema_reader *reader, const place *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
void schema_warn(const schema_reader *reader, const place *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define schema_fail(...) (schema_error(__VA_ARGS__), false)

#endif

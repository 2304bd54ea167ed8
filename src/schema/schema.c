#include "schema/schema.h"

#include "base/path.h"
#include "base/random.h"
#include "base/text.h"

#include <jansson.h>
#include <stdarg.h>
#include <string.h>

static void append_place(text_buffer *text, const place *at) {
  if (!at)
    return;
  append_place(text, at->parent);
  if (at->key)
    text_append(text, "%s%s", at->parent ? "." : "", at->key);
  else
    text_append(text, "[%zu]", at->index);
}

PRINTF_LIKE(4, 0)
static void compose(earshot_error *out, const char *file, const place *at, const char *format,
                    va_list arguments) {
  char detail[sizeof out->message];
  vsnprintf(detail, sizeof detail, format, arguments);
  text_buffer text = {out->message, sizeof out->message, 0};
  text_append(&text, "%s: ", file);
  append_place(&text, at);
  text_append(&text, "%s%s", at ? ": " : "", detail);
  out->status = EARSHOT_ERROR_INVALID;
}

void schema_error(const schema_reader *reader, const place *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (reader->error)
    compose(reader->error, reader->file, at, format, arguments);
  va_end(arguments);
}

void schema_warn(const schema_reader *reader, const place *at, const char *format, ...) {
  earshot_error warning;
  va_list arguments;
  va_start(arguments, format);
  compose(&warning, reader->file, at, format, arguments);
  va_end(arguments);
  log_warning(reader->log, "%s", warning.message);
}

static void append_expectation(text_buffer *text, const field *row) {
  static const char *const kinds[] = {[FIELD_BOOL] = "true or false",
                                      [FIELD_INT] = "a whole number",
                                      [FIELD_NUMBER] = "a number",
                                      [FIELD_TEXT] = "text",
                                      [FIELD_PATH] = "a path",
                                      [FIELD_CHOICE] = "one of",
                                      [FIELD_OBJECT] = "an object",
                                      [FIELD_TUPLE] = "numbers",
                                      [FIELD_RANGE] = "a number or [low, high]",
                                      [FIELD_LIST] = "a list",
                                      [FIELD_MAP] = "an object",
                                      [FIELD_PAIRS] = "an object",
                                      [FIELD_JSON] = "a value"};
  if (row->type == FIELD_TUPLE)
    text_append(text, "a list of %zu ", row->size);
  text_append(text, "%s", kinds[row->type]);
  if (row->min < row->max)
    text_append(text, " from %.10g to %.10g", row->min, row->max);
  for (size_t i = 0; row->choices && row->choices[i]; i++)
    text_append(text, "%s \"%s\"", i ? "," : "", row->choices[i]);
}

static bool mismatch(const schema_reader *reader, const place *at, const field *row,
                     json_t *value) {
  char expected[512], found[80] = "";
  append_expectation(&(text_buffer){expected, sizeof expected, 0}, row);
  if (json_dumpb(value, found, sizeof found - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)) >=
      sizeof found)
    snprintf(found, sizeof found, "a long %s",
             json_is_string(value)  ? "text"
             : json_is_array(value) ? "list"
                                    : "object");
  return schema_fail(reader, at, "expected %s, found %s", expected, found);
}

static bool read_number(const field *row, json_t *value, double *number) {
  *number = json_number_value(value);
  return json_is_number(value) && *number >= row->min && *number <= row->max;
}

static bool read_numbers(const field *row, json_t *list, size_t count, double *numbers) {
  bool valid = json_array_size(list) == count;
  for (size_t i = 0; valid && i < count; i++)
    valid = read_number(row, json_array_get(list, i), &numbers[i]);
  return valid;
}

static bool read_scalar(const field *row, json_t *value, void *target) {
  double number, *numbers = target;
  switch (row->type) {
  case FIELD_BOOL:
    *(bool *)target = json_is_true(value);
    return json_is_boolean(value);
  case FIELD_INT:
    if (!read_number(row, value, &number) || number != floor(number))
      return false;
    *(int *)target = (int)number;
    return true;
  case FIELD_NUMBER:
    return read_number(row, value, target);
  case FIELD_TUPLE:
    return read_numbers(row, value, row->size, numbers);
  case FIELD_RANGE:
    if (json_is_array(value))
      return read_numbers(row, value, 2, numbers) && numbers[0] <= numbers[1];
    return read_number(row, value, &numbers[0]) && read_number(row, value, &numbers[1]);
  case FIELD_CHOICE:
    return json_is_string(value) &&
           (*(int *)target = text_choice(json_string_value(value), row->choices)) >= 0;
  case FIELD_JSON:
    *(json_t **)target = value;
    return true;
  default:
    *(const char **)target = json_string_value(value);
    return json_is_string(value) && (json_string_length(value) > 0 || !row->required);
  }
}

static bool read_value(schema_reader *reader, const place *at, json_t *value, const field *row,
                       void *target);

static bool read_collection(schema_reader *reader, const place *at, json_t *value, const field *row,
                            void *target) {
  bool is_map = row->type == FIELD_MAP;
  bool single = row->or_single && !json_is_array(value);
  if (!single && (is_map ? !json_is_object(value) : !json_is_array(value)))
    return mismatch(reader, at, row, value);
  size_t size = single ? 1 : json_object_size(value) + json_array_size(value), index, count = 0;
  char *items = arena_alloc(reader->memory, size, row->size);
  if (!items)
    return fail_memory(reader->error);
  if (single) {
    memcpy(target, &(any_list){items, 1, 1}, sizeof(any_list));
    return read_value(reader, at, value, row->inner, items);
  }
  const char *key;
  json_t *item;
  json_array_foreach(value, index, item) {
    if (!read_value(reader, AT_INDEX(at, index), item, row->inner, items + row->size * count++))
      return false;
  }
  json_object_foreach(value, key, item) {
    if (json_is_null(item))
      continue;
    char *entry = items + row->size * count++;
    memcpy(entry, &key, sizeof key);
    if (!read_value(reader, AT_KEY(at, key), item, row->inner, entry + row->inner->offset))
      return false;
  }
  memcpy(target, &(any_list){items, count, count}, sizeof(any_list));
  return true;
}

static bool read_pair(schema_reader *reader, const place *at, const char *key, json_t *value,
                      pair_list *pairs) {
  if (json_is_null(value))
    return true;
  if (json_is_object(value) || json_is_array(value))
    return schema_fail(reader, at, "expected text, a number, true or false, or a list of those");
  pair *added = LIST_ADD(reader->memory, pairs);
  if (!added)
    return fail_memory(reader->error);
  added->key = key;
  if (json_is_number(value))
    added->value = arena_print(reader->memory, "%.15g", json_number_value(value));
  else
    added->value = json_is_string(value) ? json_string_value(value)
                   : json_is_true(value) ? "true"
                                         : "false";
  return added->value || fail_memory(reader->error);
}

static bool read_pairs(schema_reader *reader, const place *at, json_t *object, const field *row,
                       pair_list *pairs) {
  if (!json_is_object(object))
    return mismatch(reader, at, row, object);
  const char *key;
  json_t *value;
  json_object_foreach(object, key, value) {
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++)
      if (!read_pair(reader, AT_KEY(at, key), key,
                     json_is_array(value) ? json_array_get(value, i) : value, pairs))
        return false;
  }
  return true;
}

static bool read_value(schema_reader *reader, const place *at, json_t *value, const field *row,
                       void *target) {
  if (row->type == FIELD_PAIRS)
    return read_pairs(reader, at, value, row, target);
  if (row->type == FIELD_OBJECT)
    return schema_read(reader, at, value, row->inner, target);
  if (row->type == FIELD_LIST || row->type == FIELD_MAP)
    return read_collection(reader, at, value, row, target);
  if (!read_scalar(row, value, target))
    return mismatch(reader, at, row, value);
  if (row->type != FIELD_PATH)
    return true;
  const char **path = target;
  *path = path_tidy(reader->memory, *path);
  return *path || fail_memory(reader->error);
}

static void set_fallback(const field *row, char *target) {
  double numbers[2] = {row->fallback, row->fallback};
  int whole = row->type == FIELD_INT || row->type == FIELD_CHOICE ? (int)row->fallback : 0;
  if (row->type == FIELD_BOOL)
    *(bool *)target = row->fallback != 0;
  else if (row->type == FIELD_INT || row->type == FIELD_CHOICE)
    memcpy(target, &whole, sizeof whole);
  else if (row->type == FIELD_NUMBER || row->type == FIELD_TUPLE)
    memcpy(target, numbers, sizeof(double));
  else if (row->type == FIELD_RANGE)
    memcpy(target, numbers, sizeof numbers);
  else if (row->type == FIELD_OBJECT)
    for (const field *inner = row->inner; inner->key; inner++)
      set_fallback(inner, target + inner->offset);
}

uint64_t schema_fingerprint(const field *table, const void *source, uint64_t seed) {
  static const size_t sizes[] = {[FIELD_BOOL] = sizeof(bool),
                                 [FIELD_INT] = sizeof(int),
                                 [FIELD_NUMBER] = sizeof(double),
                                 [FIELD_CHOICE] = sizeof(int),
                                 [FIELD_RANGE] = 2 * sizeof(double)};
  for (const field *row = table; row->key; row++) {
    const char *value = (const char *)source + row->offset;
    seed = row->type == FIELD_OBJECT ? schema_fingerprint(row->inner, value, seed)
                                     : hash_bytes(seed, value, sizes[row->type]);
  }
  return seed;
}

static bool unknown_key(schema_reader *reader, const place *at, const field *table) {
  if (name_index_find(&reader->warned, at->key))
    return true;
  nearest_word nearest = {.word = at->key, .best = "", .distance = SIZE_MAX};
  for (const field *row = table; row->key; row++)
    nearest_offer(&nearest, row->key);
  if (!reader->foreign_keys)
    return schema_fail(reader, at, "unknown key; the nearest is \"%s\"", nearest.best);
  schema_warn(reader, at, "unknown key, ignored; the nearest is \"%s\"", nearest.best);
  return name_index_add(&reader->warned, reader->memory, at->key, reader) ||
         fail_memory(reader->error);
}

bool schema_read(schema_reader *reader, const place *at, json_t *object, const field *table,
                 void *target) {
  if (!json_is_object(object))
    return mismatch(reader, at, OBJECT_ITEM(table), object);
  for (const field *row = table; row->key && !reader->overlay; row++)
    set_fallback(row, (char *)target + row->offset);
  const char *key;
  json_t *value;
  json_object_foreach(object, key, value) {
    const field *row = table;
    while (row->key && strcmp(row->key, key) != 0)
      row++;
    if (!row->key) {
      if (!unknown_key(reader, AT_KEY(at, key), table))
        return false;
    } else if ((row->required || reader->null_is_a_value || !json_is_null(value)) &&
               !read_value(reader, AT_KEY(at, key), value, row, (char *)target + row->offset)) {
      return false;
    }
  }
  for (const field *row = table; row->key && !reader->overlay; row++)
    if (row->required && !json_object_get(object, row->key))
      return schema_fail(reader, at, "\"%s\" is missing", row->key);
  return true;
}

#include "schema/document.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DOCUMENT_MB = 128 };

json_t *document_parse(const char *name, const void *bytes, size_t size, earshot_error *error) {
  size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  json_error_t problem;
  json_t *document =
      json_loadb((const char *)bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
  if (document)
    return document;
  if (!problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
    error_set(error, EARSHOT_ERROR_MEMORY, "%s: out of memory", name);
  else
    error_set(error, EARSHOT_ERROR_INVALID, "%s:%d:%d: not valid JSON: %s%s", name, problem.line,
              problem.column, problem.text,
              json_error_code(&problem) == json_error_invalid_utf8 ? " (save it as UTF-8)" : "");
  return NULL;
}

static json_t *read_and_parse(FILE *stream, const char *path, earshot_error *error) {
  size_t size = fseeko(stream, 0, SEEK_END) == 0 ? (size_t)ftello(stream) : 0;
  rewind(stream);
  if (size > (size_t)MAX_DOCUMENT_MB << 20) {
    error_set(error, EARSHOT_ERROR_INVALID, "%s: larger than the limit of %d MB", path,
              MAX_DOCUMENT_MB);
    return NULL;
  }
  char *bytes = malloc(size + 1);
  json_t *document = NULL;
  if (bytes && fread(bytes, 1, size, stream) == size)
    document = document_parse(path, bytes, size, error);
  else
    error_set_system(error, "read", path);
  free(bytes);
  return document;
}

json_t *document_load(const char *path, earshot_error *error) {
  return document_read(input_open(path, error), path, error);
}

json_t *document_read(FILE *stream, const char *name, earshot_error *error) {
  if (!stream) {
    if (error && error->status == EARSHOT_ERROR_SYSTEM)
      error->status = EARSHOT_ERROR_INVALID;
    return NULL;
  }
  json_t *document = read_and_parse(stream, name, error);
  fclose(stream);
  return document;
}

static bool print_indented(const json_t *document, size_t indent, FILE *stream) {
  return document &&
         json_dumpf(document, stream, JSON_INDENT(indent) | JSON_REAL_PRECISION(15)) == 0 &&
         fputc('\n', stream) != EOF;
}

bool document_print(const json_t *document, FILE *stream) {
  return print_indented(document, 2, stream);
}

bool document_print_like(const json_t *document, const char *path, FILE *stream) {
  char start[64] = "";
  FILE *old = input_open(path, NULL);
  if (old) {
    start[fread(start, 1, sizeof start - 1, old)] = '\0';
    fclose(old);
  }
  size_t indent = strchr(start, '\n') ? strspn(strchr(start, '\n') + 1, " ") : 0;
  return print_indented(document, indent > 0 && indent <= 8 ? indent : 2, stream);
}

bool document_save(const json_t *document, const char *path, earshot_error *error) {
  output_file file;
  if (!document)
    return fail_memory(error);
  return output_open(&file, path, error) &&
         output_close(&file,
                      document_print_like(document, path, file.stream) ||
                          fail_system(error, "write", path),
                      error);
}

json_t *json_rounded(double value, int decimals) {
  double scale = pow(10, decimals);
  // Adding zero turns -0 into 0.
  return isfinite(value) ? json_real(round(value * scale) / scale + 0.0) : json_null();
}

json_t *json_text(const char *text) {
  if (!text)
    return json_null();
  char *valid = strdup(text);
  if (valid)
    text_make_utf8(valid);
  json_t *value = json_string(valid);
  free(valid);
  return value;
}

json_t *json_with(json_t *object, const char *key, json_t *value) {
  if (json_object_set_new(object, key, value) == 0)
    return object;
  json_decref(object);
  return NULL;
}

json_t *json_with_item(json_t *array, json_t *item) {
  if (json_array_append_new(array, item) == 0)
    return array;
  json_decref(array);
  return NULL;
}

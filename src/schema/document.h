// Loading, building and saving JSON documents. Other folders get jansson through this header.
#ifndef EARSHOT_SCHEMA_DOCUMENT_H
#define EARSHOT_SCHEMA_DOCUMENT_H

#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

json_t *document_load(const char *path, earshot_error *error);

// The same from a stream, which it closes. A NULL stream is one that failed to open.
json_t *document_read(FILE *stream, const char *name, earshot_error *error);

// `name` is what an error calls the text.
json_t *document_parse(const char *name, const void *bytes, size_t size, earshot_error *error);

// Indented, with a final newline. A NULL document is one that ran out of memory while being built.
bool document_print(const json_t *document, FILE *stream);
// With the indent of the file at `path`, so that an edit changes as few lines as it can.
bool document_print_like(const json_t *document, const char *path, FILE *stream);
bool document_save(const json_t *document, const char *path, earshot_error *error);

// Rounded to `decimals`, or null when it is not finite.
json_t *json_rounded(double value, int decimals);

// Null for NULL. Bytes that are not UTF-8, which a file name may hold, become '?'.
json_t *json_text(const char *text);

// These take over both arguments and give back the first, or NULL if either was NULL or memory
// ran out, so that a document can be built up and checked once.
json_t *json_with(json_t *object, const char *key, json_t *value);
json_t *json_with_item(json_t *array, json_t *item);

#endif

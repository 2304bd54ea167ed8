// A temporary folder to work in, and ways to run the tool there. All that these return lasts
// until the process ends.
#ifndef EARSHOT_TESTS_SUPPORT_SANDBOX_H
#define EARSHOT_TESTS_SUPPORT_SANDBOX_H

#include "base/arena.h"
#include "schema/document.h"
#include "support/signals.h"

arena *scratch(void);
#define TEXT(...) arena_print(scratch(), __VA_ARGS__)

// Makes a fresh folder the working one. It is removed by leave_sandbox.
void enter_sandbox(void);
void leave_sandbox(void);
#define SANDBOXED .init = enter_sandbox, .fini = leave_sandbox

// A path in the checkout, and one in the shared corpus, which is NULL when it is not there.
const char *in_checkout(const char *relative);
const char *in_corpus(const char *relative);

void write_bytes(const char *path, const void *bytes, size_t size);

// Single quotes become double ones, which keeps JSON readable inside C.
void write_json(const char *path, const char *format, ...) PRINTF_LIKE(2, 3);

const char *with_double_quotes(const char *text);

// As float WAV, so that nothing is lost.
void write_clip(const char *path, const earshot_clip *clip);

// Through libsndfile, as another tool would. `format` is its SF_FORMAT bits.
void write_as(const char *path, const earshot_clip *clip, int format);

const char *read_bytes(const char *path, size_t *size);
json_t *read_json(const char *path);
bool same_bytes(const char *first, const char *second);

typedef struct ran {
  int status;
  const char *out, *err;
  json_t *json; // standard output, if that is JSON
} ran;

// Runs a shell command in which `earshot` is the tool under test.
ran shell(const char *format, ...) PRINTF_LIKE(1, 2);

// Follows steps separated by '/'. A step in a list is an index, or key=text to search by.
json_t *at(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);    // NAN if there is none
const char *text_at(const json_t *json, const char *path); // "" if there is none

#endif

#ifndef EARSHOT_BASE_ERROR_H
#define EARSHOT_BASE_ERROR_H

#include "base/common.h"

#include <earshot/error.h>

void error_set(earshot_error *error, earshot_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
void error_set_system(earshot_error *error, const char *action, const char *path);

// These record an error and are false, so that a caller can `return fail(...)`.
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
#define fail_memory(error) fail(error, EARSHOT_ERROR_MEMORY, "out of memory")
#define fail_system(error, action, path) (error_set_system(error, action, path), false)

// Puts "context: " in front of a recorded message.
void error_prefix(earshot_error *error, const char *context);

void log_warning(const earshot_log *log, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(earshot_error *error, earshot_status status, const char *format, ...) {
  if (!error)
    return;
  error->status = status;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void error_set_system(earshot_error *error, const char *action, const char *path) {
  error_set(error, errno == ENOMEM ? EARSHOT_ERROR_MEMORY : EARSHOT_ERROR_SYSTEM,
            "cannot %s %s: %s", action, path, strerror(errno));
}

void error_prefix(earshot_error *error, const char *context) {
  if (!error)
    return;
  earshot_error cause = *error;
  error_set(error, cause.status, "%s: %s", context, cause.message);
}

void log_warning(const earshot_log *log, const char *format, ...) {
  if (!log || !log->write)
    return;
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  log->write(log->user, message);
}

#include "cli/console.h"

#include "cli/options.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static bool is_quiet;

void console_set_quiet(bool quiet) {
  is_quiet = quiet;
}

PRINTF_LIKE(3, 0)
static void print_line(const char *label, const char *colour, const char *format,
                       va_list arguments) {
  bool terminal = isatty(STDERR_FILENO), coloured = terminal && !getenv("NO_COLOR");
  flockfile(stderr);
  fprintf(stderr, "%s%s%s%s", terminal ? CLEAR_LINE : "", coloured ? colour : "", label,
          coloured ? "\033[0m" : "");
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  funlockfile(stderr);
}

void console_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  print_line("error: ", "\033[31m", format, arguments);
  va_end(arguments);
}

void console_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  if (!is_quiet)
    print_line("", "", format, arguments);
  va_end(arguments);
}

static void print_warning(void *user, const char *message) {
  (void)user;
  console_note("warning: %s", message);
}

const earshot_log console_log = {.write = print_warning};

int console_fail(const earshot_error *error) {
  console_error("%s", error->message);
  return error->status == EARSHOT_ERROR_INVALID ? EXIT_USAGE : EXIT_FAILED;
}

void console_progress(double share, const char *name) {
  enum { BAR = 20 };
  struct winsize size;
  if (is_quiet || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
    return;
  int filled = (int)(share * BAR), room = MAX((size.ws_col ? size.ws_col : 80) - BAR - 10, 0);
  if (share >= 1)
    fputs(CLEAR_LINE, stderr);
  else
    fprintf(stderr, CLEAR_LINE "[%-*.*s] %3.0f%% %.*s", BAR, filled, "####################",
            share * 100, room, name);
}

const char *level_text(double value, char text[32]) {
  if (!isfinite(value))
    return "-";
  snprintf(text, 32, "%.1f", round(value * 10) / 10 + 0.0);
  return text;
}

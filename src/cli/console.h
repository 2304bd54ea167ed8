// Messages and progress, on standard error.
#ifndef EARSHOT_CLI_CONSOLE_H
#define EARSHOT_CLI_CONSOLE_H

#include "base/error.h"

// Prints each warning, unless the console is quiet.
extern const earshot_log console_log;

void console_set_quiet(bool quiet);

void console_error(const char *format, ...) PRINTF_LIKE(1, 2);
void console_note(const char *format, ...) PRINTF_LIKE(1, 2);

// Prints the error, and gives the exit status that goes with it.
int console_fail(const earshot_error *error);

// Only on a terminal. A share of 1 clears the line.
void console_progress(double share, const char *name);

// A level with one decimal, or a dash for one that does not exist. Each use has its own buffer.
#define LEVEL_TEXT(value) level_text(value, (char[32]){0})
const char *level_text(double value, char text[32]);

#endif

// Users' text, written so that it stays text.
#ifndef EARSHOT_BASE_ESCAPE_H
#define EARSHOT_BASE_ESCAPE_H

#include <stdio.h>

void write_xml_text(FILE *stream, const char *text);
void write_markdown_text(FILE *stream, const char *text);

void write_markdown_row(FILE *stream, const char *const cells[], size_t count);

// Quoted, and with a leading sign that a spreadsheet would take for a formula disarmed.
void write_csv_field(FILE *stream, const char *text);

// For GitHub's workflow commands. A property has more to escape than a message.
void write_annotation_text(FILE *stream, const char *text, int is_property);

// Quoted for a POSIX shell, if it needs to be.
void write_shell_word(FILE *stream, const char *text);

#endif

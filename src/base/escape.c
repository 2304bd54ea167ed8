#include "base/escape.h"

#include "base/text.h"

#include <string.h>

void write_xml_text(FILE *stream, const char *text) {
  for (int length; *text; text += MAX(length, 1)) {
    length = text_sequence_length(text);
    if (strchr("<>&\"'\n\t", *text))
      fprintf(stream, "&#%d;", *text);
    else if (!length || (unsigned char)*text < ' ' || text_starts_with(text, "\xEF\xBF\xBE") ||
             text_starts_with(text, "\xEF\xBF\xBF"))
      fputc('?', stream);
    else
      fwrite(text, 1, (size_t)length, stream);
  }
}

void write_markdown_text(FILE *stream, const char *text) {
  for (; *text; text++) {
    if (strchr("<>&@", *text))
      fprintf(stream, "&#%d;", *text);
    else if (strchr("\\`*_[]|#~$!", *text))
      fprintf(stream, "\\%c", *text);
    else
      fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
  }
}

void write_markdown_row(FILE *stream, const char *const cells[], size_t count) {
  for (size_t i = 0; i < count; i++) {
    fputs("| ", stream);
    write_markdown_text(stream, cells[i]);
    fputc(' ', stream);
  }
  fputs("|\n", stream);
}

void write_csv_field(FILE *stream, const char *text) {
  fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
  for (; *text; text++) {
    if (*text == '"')
      fputc('"', stream);
    fputc(*text, stream);
  }
  fputc('"', stream);
}

void write_annotation_text(FILE *stream, const char *text, int is_property) {
  for (; *text; text++) {
    if (strchr(is_property ? "%\r\n:," : "%\r\n", *text))
      fprintf(stream, "%%%02X", (unsigned)*text);
    else
      fputc(*text, stream);
  }
}

void write_shell_word(FILE *stream, const char *text) {
  bool plain =
      *text &&
      !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-")];
  fputs(plain ? "" : "'", stream);
  for (; *text; text++) {
    if (*text == '\'')
      fputs("'\\'", stream);
    fputc(*text, stream);
  }
  fputs(plain ? "" : "'", stream);
}

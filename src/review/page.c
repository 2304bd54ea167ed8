#include "review/page.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char *embedded_page(const char *name, size_t length) {
  for (const embedded_file *file = embedded_pages; file->name; file++)
    if (strlen(file->name) == length && memcmp(file->name, name, length) == 0)
      return (const char *)file->bytes;
  return "";
}

// With no '<' in it, the data cannot end its script element.
static int write_escaped(const char *text, size_t size, void *stream) {
  for (const char *end = text + size, *bracket; text < end; text = bracket + 1) {
    bracket = memchr(text, '<', (size_t)(end - text));
    fwrite(text, 1, (size_t)((bracket ? bracket : end) - text), stream);
    if (!bracket)
      break;
    fputs("\\u003c", stream);
  }
  return 0;
}

bool page_write(const char *template_name, const json_t *data, const char *path,
                earshot_error *error) {
  output_file file;
  if (!data)
    return fail_memory(error);
  if (!output_open(&file, path, error))
    return false;
  bool written = true;
  for (const char *text = embedded_page(template_name, strlen(template_name)); *text;) {
    if (text_starts_with(text, "@DATA@")) {
      written = json_dump_callback(data, write_escaped, file.stream,
                                   JSON_COMPACT | JSON_REAL_PRECISION(10)) == 0 ||
                fail_memory(error);
      text += strlen("@DATA@");
    } else if (text_starts_with(text, "/*@")) {
      size_t length = strcspn(text + 3, "*");
      fputs(embedded_page(text + 3, length), file.stream);
      text += length + strlen("/*@*/");
    } else {
      fputc(*text++, file.stream);
    }
  }
  return output_close(&file, written, error);
}

json_t *json_url(const char *path) {
  char url[3 * PATH_MAX] = "";
  text_buffer text = {url, sizeof url, 0};
  for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
    if (*byte < 0x80 && (isalnum(*byte) || strchr("/._-", *byte)))
      text_append(&text, "%c", *byte);
    else
      text_append(&text, "%%%02X", *byte);
  }
  return json_string(url);
}

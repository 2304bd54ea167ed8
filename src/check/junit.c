#include "check/junit.h"

#include "base/escape.h"
#include "base/file.h"

static void write_case(FILE *stream, const junit_case *test) {
  fputs("  <testcase classname=\"", stream);
  write_xml_text(stream, test->group);
  fputs("\" name=\"", stream);
  write_xml_text(stream, test->name);
  fputs(test->failed ? "\"><failure message=\"" : "\">", stream);
  if (test->failed)
    write_xml_text(stream, test->message);
  if (test->message) {
    fputs(test->failed ? "\">" : "<system-out>", stream);
    write_xml_text(stream, test->message);
    fputs(test->failed ? "</failure>" : "</system-out>", stream);
  }
  fputs("</testcase>\n", stream);
}

bool junit_write(const char *path, const char *suite, junit_cases cases, earshot_error *error) {
  output_file file;
  if (!output_open(&file, path, error))
    return false;
  size_t failures = 0;
  EACH(test, cases)
    failures += test->failed;
  fprintf(file.stream,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"%s\" "
          "tests=\"%zu\" failures=\"%zu\">\n",
          suite, cases.count, failures);
  EACH(test, cases)
    write_case(file.stream, test);
  fputs("</testsuite>\n</testsuites>\n", file.stream);
  return output_close(&file, true, error);
}

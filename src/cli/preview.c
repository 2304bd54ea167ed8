#include "review/preview.h"
#include "cli/files.h"

static void print_page_name(const batch *files, const options *given) {
  (void)files;
  printf("%s/index.html\n", given->output);
}

static bool work(batch *files, const options *given, earshot_error *error) {
  return preview_write(files, given->scenarios, error);
}

static int run(const options *given) {
  if (!given->output)
    return usage_error(&preview_command, "give an output folder with -o");
  return run_on_files(&(file_command){work, print_page_name, "previewed", true}, given,
                      given->output);
}

const command preview_command = {
    "preview",
    "PATH... -o DIR",
    "Render files before and after mastering, with a page to compare them",
    "output scenarios material rate preset jobs json quiet",
    1,
    SIZE_MAX,
    run};

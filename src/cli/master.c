#include "batch/master.h"
#include "cli/console.h"
#include "cli/files.h"
#include "master/account.h"

static void print_account(const batch *files, const options *given) {
  (void)given;
  EACH(slot, files->assets) {
    const asset *file = *slot;
    if (file->error || file->recalled)
      continue;
    printf("%s (%s): %s -> %s LUFS, %s -> %s dBTP\n", file->name, material_names[file->material],
           LEVEL_TEXT(file->input.lufs), LEVEL_TEXT(file->result.lufs),
           LEVEL_TEXT(file->input.true_peak_db), LEVEL_TEXT(file->result.true_peak_db));
    char lines[2048];
    account_append(&(text_buffer){lines, sizeof lines, 0}, &file->input, &file->plan,
                   &file->result);
    for (const char *line = lines, *end; (end = strchr(line, '\n')); line = end + 1)
      printf("  %.*s\n", (int)(end - line), line);
  }
}

static bool work(batch *files, const options *given, earshot_error *error) {
  return batch_master(files,
                      &(master_job){{(earshot_format)given->format, given->bits, given->quality},
                                    given->force,
                                    given->shard.number,
                                    given->shard.count},
                      error);
}

static int run(const options *given) {
  if (!given->output && !given->report_only)
    return usage_error(&master_command, "give an output folder with -o, or --report-only");
  return run_on_files(
      &(file_command){work, print_account, given->report_only ? "planned" : "mastered", true},
      given, given->report_only ? NULL : given->output);
}

const command master_command = {
    "master",
    "PATH... -o DIR",
    "Master files, folders and libraries",
    "output material format rate bits quality report-only force shard preset jobs json quiet",
    1,
    SIZE_MAX,
    run};

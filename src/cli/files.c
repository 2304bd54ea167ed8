#include "cli/files.h"

#include "batch/asset_json.h"
#include "cli/console.h"

#include <stdlib.h>

static void warn_about(const asset *file) {
  if (file->result.wrap_faded)
    log_warning(
        &console_log,
        "%s: its loop is faded briefly at the wrap, because nothing gentler stopped the click",
        file->name);
  if (file->result.limiter_db > file->profile->limiting_warning_db + 0.05)
    log_warning(&console_log,
                "%s: the limiter took off %.1f dB, because its peaks are far over the ceiling",
                file->name, file->result.limiter_db);
}

static int report(const file_command *job, const batch *files, const options *given) {
  bool printed = !given->json || batch_print_json(files, job->masters, stdout);
  if (!given->json && !given->quiet)
    job->print(files, given);
  size_t recalled = 0;
  EACH(slot, files->assets) {
    const asset *file = *slot;
    if (file->error)
      console_error("%s: %s", file->name, file->error);
    else if (job->masters && !file->recalled)
      warn_about(file);
    recalled += !file->error && file->recalled;
  }
  size_t failures = batch_failures(files);
  if (recalled)
    console_note("%zu %s, %zu up to date, %zu failed", files->assets.count - failures - recalled,
                 job->done, recalled, failures);
  else
    console_note("%zu %s, %zu failed", files->assets.count - failures, job->done, failures);
  return failures || !printed ? EXIT_FAILED : EXIT_SUCCESS;
}

int run_on_files(const file_command *job, const options *given, const char *output_folder) {
  batch_options wanted = {.preset = given->preset,
                          .log = &console_log,
                          .output_folder = output_folder,
                          .material = given->material,
                          .rate = given->rate,
                          .jobs = given->jobs,
                          .progress = console_progress};
  batch files;
  earshot_error error;
  bool ran = batch_discover(&files, &wanted, given->operands, given->operand_count, &error) &&
             job->work(&files, given, &error);
  int status = ran ? report(job, &files, given) : console_fail(&error);
  batch_free(&files);
  return status;
}

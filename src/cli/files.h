// What the commands that work through a batch of files share.
#ifndef EARSHOT_CLI_FILES_H
#define EARSHOT_CLI_FILES_H

#include "batch/batch.h"
#include "cli/options.h"

typedef struct file_command {
  bool (*work)(batch *files, const options *given, earshot_error *error);
  void (*print)(const batch *files, const options *given); // for people
  const char *done;                                        // "mastered", say
  bool masters;
} file_command;

int run_on_files(const file_command *job, const options *given, const char *output_folder);

#endif

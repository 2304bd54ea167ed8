// A library's catalogues, and where its files come from.
#ifndef EARSHOT_BANK_LIBRARY_H
#define EARSHOT_BANK_LIBRARY_H

#include "cue/cues.h"

#include <earshot/engine.h>
#include <stdio.h>

typedef struct library {
  arena memory;
  text_list folders;
  name_index in_memory; // of earshot_memory_file
  manifest files;
  cue_sheet sheet;
} library;

// Uses the config's library, search paths, files and log. Call library_close whatever the result.
bool library_open(library *source, const earshot_config *config, earshot_error *error);
// The same, with the catalogues that `before`, if given, has read.
bool library_open_again(library *source, const earshot_config *config, const library *before,
                        earshot_error *error);
void library_close(library *source);

// Where a file is: in the first folder that has it, else in memory, else, to name in an error, in
// the first folder. Any thread may call these.
const char *library_locate(const library *source, const char *path, arena *memory,
                           const earshot_memory_file **held);
FILE *library_open_file(const library *source, const char *path, earshot_error *error);
bool library_has_file(const library *source, const char *path);

#endif

// Opening inputs, and writing outputs that appear complete or not at all.
#ifndef EARSHOT_BASE_FILE_H
#define EARSHOT_BASE_FILE_H

#include "base/error.h"

#include <limits.h>
#include <stdio.h>

// Only a regular file: a pipe or a device could block for ever.
FILE *input_open(const char *path, earshot_error *error);

// Copies the rest of one stream to another. False if reading failed; `to` keeps its own errors.
bool copy_stream(FILE *from, FILE *to);

bool make_folders(const char *folder, earshot_error *error);

// In one step, so that nothing else can be left in its place. One that is there already is kept.
bool create_empty_file(const char *path, earshot_error *error);

// Waits until no other run is editing the folder. Close the descriptor to let go; -1 is a failure.
int lock_folder(const char *folder, earshot_error *error);

typedef struct output_file {
  FILE *stream;
  char *buffer;
  char path[PATH_MAX], temporary[PATH_MAX];
} output_file;

// Creates missing folders, and opens `stream` on a hidden file beside `path`.
bool output_open(output_file *file, const char *path, earshot_error *error);

// Puts "cannot write PATH" in front of the error, and is false.
bool output_blame(const output_file *file, earshot_error *error);

// Moves the file into place if `keep` is set and every write went through; else removes it.
bool output_close(output_file *file, bool keep, earshot_error *error);

// For an output that need not be written again: removes the hidden file of a run that was killed.
void output_tidy(const char *path);

#endif

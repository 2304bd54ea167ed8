#include "base/file.h"

#include "base/path.h"
#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 120 << 10 };

FILE *input_open(const char *path, earshot_error *error) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    error_set(error, EARSHOT_ERROR_SYSTEM, "cannot open %s: it is %s", path,
              S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    return NULL;
  }
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    error_set_system(error, "open", path);
  return stream;
}

bool copy_stream(FILE *from, FILE *to) {
  char bytes[1 << 16];
  for (size_t count; (count = fread(bytes, 1, sizeof bytes, from));)
    fwrite(bytes, 1, count, to);
  return !ferror(from);
}

// Creates the folders named by the first `length` bytes of `path`.
static bool make_leading_folders(const char *path, size_t length, earshot_error *error) {
  char folder[PATH_MAX];
  for (size_t end = 1; end <= length; end++) {
    if (end < length && path[end] != '/')
      continue;
    snprintf(folder, sizeof folder, "%.*s", (int)end, path);
    if (!path_is_folder(folder) && mkdir(folder, 0777) != 0 &&
        !(errno == EEXIST && path_is_folder(folder)))
      return fail_system(error, "create the folder", folder);
  }
  return true;
}

bool make_folders(const char *folder, earshot_error *error) {
  return make_leading_folders(folder, strlen(folder), error);
}

int lock_folder(const char *folder, earshot_error *error) {
  int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    error_set(error, EARSHOT_ERROR_INVALID, "cannot open %s: %s", folder, strerror(errno));
  else
    flock(descriptor, LOCK_EX);
  return descriptor;
}

bool create_empty_file(const char *path, earshot_error *error) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  return (descriptor >= 0 && close(descriptor) == 0) || fail_system(error, "write", path);
}

// The name depends only on the output's, so a run takes over whatever a killed one left behind.
static void name_temporary(char temporary[PATH_MAX], const char *path, uint64_t attempt) {
  const char *name = path_name(path);
  snprintf(temporary, PATH_MAX, "%.*s.earshot-%016llx.part", (int)(name - path), path,
           (unsigned long long)hash_text(attempt, name));
}

// A lock shows whether another writer is still alive, in which case the next name is tried.
static FILE *create_temporary(output_file *file) {
  for (uint64_t attempt = 0;; attempt++) {
    name_temporary(file->temporary, file->path, attempt);
    int descriptor = open(file->temporary, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0)
      return NULL;
    struct stat opened, named;
    bool ours = (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
                fstat(descriptor, &opened) == 0 && stat(file->temporary, &named) == 0 &&
                opened.st_ino == named.st_ino;
    FILE *stream = ours && (!opened.st_size || ftruncate(descriptor, 0) == 0)
                       ? fdopen(descriptor, "w+b")
                       : NULL;
    if (stream)
      return stream;
    if (ours)
      unlink(file->temporary);
    close(descriptor);
    if (ours)
      return NULL;
  }
}

bool output_open(output_file *file, const char *path, earshot_error *error) {
  file->stream = NULL;
  if (strlen(path) >= sizeof file->path - 32) {
    errno = ENAMETOOLONG;
    return fail_system(error, "write", path);
  }
  struct stat status;
  // Moving a file into place would replace a link, and following one could reach any file at all.
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(error, EARSHOT_ERROR_SYSTEM, "cannot write %s: it is %s", path,
                S_ISLNK(status.st_mode) ? "a symbolic link" : "not a regular file");
  snprintf(file->path, sizeof file->path, "%s", path);
  file->stream = create_temporary(file);
  if (!file->stream && errno == ENOENT) {
    if (!make_leading_folders(path, (size_t)(path_name(path) - path), error))
      return false;
    file->stream = create_temporary(file);
  }
  if (!file->stream)
    return fail_system(error, "write", path);
  file->buffer = malloc(BUFFER_BYTES);
  if (file->buffer)
    setvbuf(file->stream, file->buffer, _IOFBF, BUFFER_BYTES);
  return true;
}

bool output_blame(const output_file *file, earshot_error *error) {
  error_prefix(error, file->path);
  if (error) {
    earshot_error cause = *error;
    error_set(error, cause.status, "cannot write %s", cause.message);
  }
  return false;
}

bool output_close(output_file *file, bool keep, earshot_error *error) {
  if (!file->stream)
    return false;
  // A second descriptor keeps the lock until the name is given up.
  int lock = dup(fileno(file->stream));
  bool written = !ferror(file->stream);
  written = fclose(file->stream) == 0 && written;
  bool kept = keep && written && rename(file->temporary, file->path) == 0;
  if (keep && !kept)
    error_set_system(error, "write", file->path);
  if (!kept)
    unlink(file->temporary);
  if (lock >= 0)
    close(lock);
  free(file->buffer);
  file->stream = NULL;
  return kept;
}

void output_tidy(const char *path) {
  output_file file;
  name_temporary(file.temporary, path, 0);
  if (path_exists(file.temporary) && output_open(&file, path, NULL))
    output_close(&file, false, NULL);
}

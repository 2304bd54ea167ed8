#include "base/file.h"

#include "base/path.h"
#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static FILE *create_temporary(output_file *file, int folder_length) {
  for (int attempt = 0;; attempt++) {
    unsigned long long tag = hash_text((uint64_t)getpid() << 16 | (uint64_t)attempt, file->path);
    snprintf(file->temporary, sizeof file->temporary, "%.*s.earshot-%016llx.part", folder_length,
             file->path, tag);
    FILE *stream = fopen(file->temporary, "w+bxe");
    if (stream || errno != EEXIST)
      return stream;
  }
}

bool output_open(output_file *file, const char *path, earshot_error *error) {
  file->stream = NULL;
  if (strlen(path) >= sizeof file->path - 32) {
    errno = ENAMETOOLONG;
    return fail_system(error, "write", path);
  }
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(error, EARSHOT_ERROR_SYSTEM, "cannot write %s: it is not a regular file", path);
  snprintf(file->path, sizeof file->path, "%s", path);
  int folder_length = (int)(path_name(path) - path);
  file->stream = create_temporary(file, folder_length);
  if (!file->stream && errno == ENOENT) {
    if (!make_leading_folders(path, (size_t)folder_length, error))
      return false;
    file->stream = create_temporary(file, folder_length);
  }
  return file->stream || fail_system(error, "write", path);
}

bool output_close(output_file *file, bool keep, earshot_error *error) {
  if (!file->stream)
    return false;
  bool written = !ferror(file->stream);
  written = fclose(file->stream) == 0 && written;
  file->stream = NULL;
  if (keep && written && rename(file->temporary, file->path) == 0)
    return true;
  if (keep)
    error_set_system(error, "write", file->path);
  unlink(file->temporary);
  return false;
}
